//! Changing who the members are.

use crate::*;
use alloc::vec::Vec;
use frame_support::{
    dispatch::DispatchResult, ensure, storage::with_storage_layer, traits::Contains,
};
use tacit_protocol::*;

type Seats = [Seat<Account>];

fn governors(seats: &Seats) -> Vec<Account> {
    seats.iter().map(|seat| seat.member.governor.clone()).collect()
}

fn executors(seats: &Seats) -> Vec<[u8; 32]> {
    seats.iter().flat_map(|seat| &seat.member.executors).map(|peer| peer.key).collect()
}

fn validators(seats: &Seats) -> Vec<Validator> {
    seats.iter().flat_map(|seat| &seat.member.validators).copied().collect()
}

fn officers(member: &Member<Account>) -> [(&Account, Role); 2] {
    [(&member.governor, Role::Governor), (&member.registrar, Role::Registrar)]
}

impl<T: Config> Pallet<T> {
    /// Whether the chain has never had a member. The last one cannot leave.
    pub fn is_open() -> bool {
        NextMember::<T>::get() == 0
    }

    pub(crate) fn new_seat(member: Member<Account>) -> Seat<Account> {
        let id = NextMember::<T>::get();
        NextMember::<T>::put(id.saturating_add(1));
        Seat { id, member }
    }

    pub(crate) fn change_roster(
        change: impl FnOnce(&mut Vec<Seat<Account>>) -> Result<Event<T>, Error<T>>,
    ) -> DispatchResult {
        let old = Roster::<T>::get().into_inner();
        let mut new = old.clone();
        let event = change(&mut new)?;
        ensure!(new != old, Error::<T>::Unchanged);
        Self::store_roster(&old, new.clone())?;
        Self::appoint_changed(&old, &new);
        Self::deposit_event(event);
        Ok(())
    }

    /// Goes on with `seats` alone after the other members were lost, and appoints their validators at
    /// once. Each must be a present member's, and may have new keys. A refusal changes nothing.
    pub fn replace_roster(mut seats: Vec<Seat<Account>>) -> DispatchResult {
        let old = Roster::<T>::get().into_inner();
        seats.sort_by_key(|seat| seat.id);
        ensure!(seats.is_sorted_by(|a, b| a.id < b.id), Error::<T>::RepeatedMember);
        // A member that has left has no count of its accounts any more.
        let is_present = |seat: &Seat<Account>| old.iter().any(|it| it.id == seat.id);
        ensure!(seats.iter().all(is_present), Error::<T>::UnknownMember);
        with_storage_layer(|| Self::store_roster(&old, seats.clone()))?;
        Self::appoint_changed(&old, &seats);
        for was in &old {
            match seats.iter().find(|seat| seat.id == was.id) {
                None => Self::deposit_event(Event::Removed { member: was.id }),
                Some(seat) if seat != was => Self::deposit_event(Event::Amended { member: was.id }),
                Some(_) => {}
            }
        }
        Self::appoint_validators();
        Ok(())
    }

    fn appoint_changed(old: &Seats, new: &Seats) {
        if governors(new) != governors(old) {
            T::Appointments::governors(governors(new));
        }
        if executors(new) != executors(old) {
            T::Appointments::executors(executors(new));
        }
        if validators(new) != validators(old) {
            ValidatorsChanged::<T>::put(true);
        }
    }

    pub(crate) fn store_roster(old: &Seats, new: Vec<Seat<Account>>) -> DispatchResult {
        check_roster(new.iter().map(|seat| &seat.member)).map_err(Error::<T>::from)?;
        for Seat { id, member } in old.iter().filter(|seat| !new.contains(seat)) {
            officers(member).into_iter().for_each(|(account, _)| Officers::<T>::remove(account));
            if new.iter().all(|seat| seat.id != *id) {
                Standings::<T>::remove(id);
                RegistrarCalls::<T>::remove(id);
            }
        }
        for Seat { id, member } in new.iter().filter(|seat| !old.contains(seat)) {
            ensure!(
                !member.keys().any(|key| T::WellKnownKeys::contains(&key)),
                Error::<T>::WellKnownKey
            );
            for (account, role) in officers(member) {
                Officers::<T>::insert(account, (id, role));
                Self::provide_for(account);
            }
            let quota = member.quota;
            let unused = Standing { quota, accounts: 0, period: 0, calls: 0, votes: 0 };
            Standings::<T>::insert(
                id,
                Standing { quota, ..Standings::<T>::get(id).unwrap_or(unused) },
            );
        }
        Roster::<T>::put(BoundedVec::truncate_from(new));
        Ok(())
    }

    /// An account must exist before it can sign. It is never reaped, so its nonce never starts again.
    pub(crate) fn provide_for(account: &Account) {
        if frame_system::Pallet::<T>::providers(account) == 0 {
            frame_system::Pallet::<T>::inc_providers(account);
        }
    }

    pub(crate) fn appoint_validators() {
        ValidatorsChanged::<T>::kill();
        T::Appointments::validators(validators(&Roster::<T>::get()));
    }

    /// What must hold between any two calls.
    #[cfg(any(feature = "std", feature = "try-runtime"))]
    pub fn check_invariants() -> Result<(), &'static str> {
        let seats = Roster::<T>::get();
        ensure!(seats.is_empty() == Self::is_open(), "the last member has left");
        ensure!(Officers::<T>::iter().count() == 2 * seats.len(), "an officer has no member");
        ensure!(Standings::<T>::iter().count() == seats.len(), "a standing has no member");
        let is_member = |id: MemberId| Standings::<T>::contains_key(id);
        ensure!(
            RegistrarCalls::<T>::iter_keys().all(is_member),
            "a registrar's count has no member"
        );
        let is_offered =
            |it: Account| Sponsorships::<T>::get(it).is_some_and(|it| it.adoptions == 0);
        ensure!(Contested::<T>::iter_keys().all(is_offered), "a contest has no open offer");
        for Seat { id, member } in &seats {
            let is_listed = |(account, role)| Officers::<T>::get(account) == Some((*id, role));
            ensure!(officers(member).into_iter().all(is_listed), "an officer is missing");
            let accounts = Sponsorships::<T>::iter_values().filter(|it| it.member == *id).count();
            let standing = Standings::<T>::get(id).map(|it| (it.quota, it.accounts as usize));
            ensure!(standing == Some((member.quota, accounts)), "a standing is wrong");
        }
        Ok(())
    }
}
