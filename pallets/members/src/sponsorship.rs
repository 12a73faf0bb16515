//! Which member answers for each account.

use crate::{consent::is_given, *};
use frame_support::{dispatch::DispatchResult, ensure, traits::Contains};
use frame_system::{ensure_signed, pallet_prelude::*};
use sp_runtime::{DispatchError, traits::Zero};
use tacit_protocol::{Consent, MemberId, Sponsorship, adoption_message};

impl<T: Config> Pallet<T> {
    pub(crate) fn ensure_registrar(origin: OriginFor<T>) -> Result<MemberId, DispatchError> {
        Ok(Self::member_behind(&ensure_signed(origin)?, Role::Registrar)?)
    }

    /// Whether the network would take a client's call from `account`, quota apart.
    pub fn may_act(account: &Account) -> bool {
        Self::is_open() || Self::member_behind(account, Role::Client).is_ok()
    }

    /// The member for which `account` may act in `role`.
    pub(crate) fn member_behind(account: &Account, role: Role) -> Result<MemberId, Error<T>> {
        let officer = || Officers::<T>::get(account).filter(|it| it.1 == role).map(|it| it.0);
        match role {
            Role::Governor => officer().ok_or(Error::<T>::NotGovernor),
            Role::Registrar => officer().ok_or(Error::<T>::NotRegistrar),
            Role::Client | Role::Other => match Sponsorships::<T>::get(account) {
                None => Err(Error::<T>::NotSponsored),
                Some(_) if Contested::<T>::contains_key(account) => Err(Error::<T>::Contested),
                Some(it) if !Standings::<T>::contains_key(it.member) => {
                    Err(Error::<T>::SponsorLeft)
                }
                Some(it) if it.is_suspended => Err(Error::<T>::Suspended),
                Some(it) => Ok(it.member),
            },
        }
    }

    /// Whether the owner of `account` has accepted its `sponsorship`, by acting or by a consent.
    fn is_accepted(account: &Account, sponsorship: &Sponsorship) -> bool {
        !Contested::<T>::contains_key(account)
            && (sponsorship.adoptions > 0
                || !frame_system::Pallet::<T>::account_nonce(account).is_zero()
                || T::Registered::contains(account))
    }

    /// An offer binds only once it is accepted, so a stranger that comes first captures nothing.
    pub(crate) fn sponsor_new(member: MemberId, account: Account) -> DispatchResult {
        let Some(first) = Sponsorships::<T>::get(&account) else {
            return Self::enrol(account, Sponsorship { member, adoptions: 0, is_suspended: false });
        };
        let may_contest = first.member != member && !Self::is_accepted(&account, &first);
        ensure!(may_contest, Error::<T>::AlreadySponsored);
        Contested::<T>::insert(&account, ());
        Self::deposit_event(Event::Contested { account, member });
        Ok(())
    }

    pub(crate) fn take_over(
        member: MemberId,
        account: Account,
        consent: &Consent<Account>,
    ) -> DispatchResult {
        let adoptions = Sponsorships::<T>::get(&account).map_or(0, |it| it.adoptions);
        let message = adoption_message(&Self::genesis(), &account, adoptions, member);
        ensure!(is_given(consent, &account, &message), Error::<T>::BadConsent);
        Self::bind(member, account)
    }

    /// Makes `member` the sponsor beyond contest, and ends every consent that was given before.
    pub(crate) fn bind(member: MemberId, account: Account) -> DispatchResult {
        let old = Sponsorships::<T>::get(&account);
        if let Some(old) = &old {
            let is_new = old.member != member || !Self::is_accepted(&account, old);
            ensure!(is_new, Error::<T>::Unchanged);
            Standings::<T>::mutate(old.member, |standing| {
                standing.iter_mut().for_each(|it| it.accounts = it.accounts.saturating_sub(1));
            });
        }
        Contested::<T>::remove(&account);
        let adoptions = old.map_or(0, |it| it.adoptions).checked_add(1);
        let adoptions = adoptions.ok_or(Error::<T>::BadConsent)?;
        Self::enrol(account, Sponsorship { member, adoptions, is_suspended: false })
    }

    pub(crate) fn suspend(member: MemberId, account: Account, on: bool) -> DispatchResult {
        let old = Sponsorships::<T>::get(&account).ok_or(Error::<T>::NotSponsored)?;
        ensure!(old.member == member, Error::<T>::OtherSponsor);
        Sponsorships::<T>::insert(&account, Sponsorship { is_suspended: on, ..old });
        Self::deposit_event(Event::SuspensionSet { account, on });
        Ok(())
    }

    fn enrol(account: Account, sponsorship: Sponsorship) -> DispatchResult {
        let member = sponsorship.member;
        let mut standing = Standings::<T>::get(member).ok_or(Error::<T>::UnknownMember)?;
        ensure!(standing.accounts < standing.quota.accounts, Error::<T>::TooManyAccounts);
        standing.accounts += 1;
        Standings::<T>::insert(member, standing);
        Self::provide_for(&account);
        Sponsorships::<T>::insert(&account, sponsorship);
        Self::deposit_event(Event::Sponsored { account, member });
        Ok(())
    }

    pub(crate) fn genesis() -> tacit_protocol::Hash {
        frame_system::Pallet::<T>::block_hash(BlockNumberFor::<T>::zero()).0
    }
}
