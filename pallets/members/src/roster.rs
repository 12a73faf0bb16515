//! Changing who the members are.

use crate::*;
use alloc::vec::Vec;
use frame_support::{dispatch::DispatchResult, ensure, traits::Contains};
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
        if governors(&new) != governors(&old) {
            T::Appointments::governors(governors(&new));
        }
        if executors(&new) != executors(&old) {
            T::Appointments::executors(executors(&new));
        }
        if validators(&new) != validators(&old) {
            ValidatorsChanged::<T>::put(true);
        }
        Self::deposit_event(event);
        Ok(())
    }

    pub(crate) fn store_roster(old: &Seats, new: Vec<Seat<Account>>) -> DispatchResult {
        check_roster(new.iter().map(|seat| &seat.member)).map_err(Error::<T>::from)?;
        for Seat { id, member } in old.iter().filter(|seat| !new.contains(seat)) {
            officers(member).into_iter().for_each(|(account, _)| Officers::<T>::remove(account));
            if new.iter().all(|seat| seat.id != *id) {
                Standings::<T>::remove(id);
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
