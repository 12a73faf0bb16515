//! The runtime API.

use crate::*;
use alloc::vec::Vec;
use tacit_protocol::{MemberId, Seat, Sponsorship};

sp_api::decl_runtime_apis! {
    /// Reads the roster.
    pub trait MembersApi {
        /// The members, oldest first. There are none on an open chain.
        fn roster() -> Vec<Seat<Account>>;
        /// How many accounts a member sponsors.
        fn accounts(member: MemberId) -> u32;
        /// Who sponsors an account.
        fn sponsorship(account: Account) -> Option<Sponsorship>;
        /// Whether clients' calls are stopped.
        fn is_paused() -> bool;
    }
}

impl<T: Config> Pallet<T> {
    /// Answers [`MembersApi::accounts`].
    pub fn accounts(member: MemberId) -> u32 {
        Standings::<T>::get(member).map_or(0, |standing| standing.accounts)
    }
}
