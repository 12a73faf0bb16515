//! Which member answers for each account.

use crate::*;
use frame_support::{dispatch::DispatchResult, ensure};
use frame_system::{ensure_signed, pallet_prelude::*};
use sp_core::sr25519;
use sp_runtime::{DispatchError, traits::Zero};
use tacit_protocol::{MemberId, Signature, Sponsorship, adoption_message};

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
                Some(it) if !Standings::<T>::contains_key(it.member) => {
                    Err(Error::<T>::SponsorLeft)
                }
                Some(it) if it.is_suspended => Err(Error::<T>::Suspended),
                Some(it) => Ok(it.member),
            },
        }
    }

    pub(crate) fn sponsor_new(member: MemberId, account: Account) -> DispatchResult {
        ensure!(!Sponsorships::<T>::contains_key(&account), Error::<T>::AlreadySponsored);
        Self::provide_for(&account);
        Self::enrol(account, Sponsorship { member, adoptions: 0, is_suspended: false })
    }

    pub(crate) fn take_over(
        member: MemberId,
        account: Account,
        consent: Signature,
    ) -> DispatchResult {
        let old = Sponsorships::<T>::get(&account).ok_or(Error::<T>::NotSponsored)?;
        ensure!(old.member != member, Error::<T>::Unchanged);
        let owner = sr25519::Public::from_raw(*account.as_ref());
        let message = adoption_message(&Self::genesis(), &account, &old, member);
        ensure!(
            sp_io::crypto::sr25519_verify(&consent.into(), &message, &owner),
            Error::<T>::BadConsent
        );

        Standings::<T>::mutate(old.member, |standing| {
            standing.iter_mut().for_each(|it| it.accounts = it.accounts.saturating_sub(1));
        });
        let adoptions = old.adoptions.checked_add(1).ok_or(Error::<T>::BadConsent)?;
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
        Sponsorships::<T>::insert(&account, sponsorship);
        Self::deposit_event(Event::Sponsored { account, member });
        Ok(())
    }

    pub(crate) fn genesis() -> tacit_protocol::Hash {
        frame_system::Pallet::<T>::block_hash(BlockNumberFor::<T>::zero()).0
    }
}
