//! The runtime API. Clients read programs and runs through it, so storage can change under them.

use crate::*;
use alloc::vec::Vec;
use codec::Codec;
use tacit_programs::{Endpoint, Listing, Name, PROGRAMS_PER_QUERY, Run};
use tacit_protocol::ExecutorSet;

sp_api::decl_runtime_apis! {
    /// Reads programs and runs. Every answer is bounded in size.
    pub trait ProgramsApi<AccountId> where AccountId: Codec {
        /// The program `name`.
        fn program(name: Name) -> Option<Listing<AccountId>>;
        /// Up to 64 programs that are not retired, in a fixed order, from the first or from the one
        /// `after` a name.
        fn programs(after: Option<Name>) -> Vec<(Name, Listing<AccountId>)>;
        /// A run that is queued, or is among those that ended last.
        fn run(id: RunId) -> Option<Run<AccountId>>;
        /// The runs that await an outcome, oldest first.
        fn queue() -> Vec<(RunId, Run<AccountId>)>;
        /// The executor set, and what each of its members last announced.
        fn endpoints() -> (ExecutorSet, Vec<Option<Endpoint>>);
    }
}

impl<T: Config> Pallet<T> {
    /// Answers [`ProgramsApi::programs`].
    pub fn programs(after: Option<Name>) -> Vec<(Name, Listing<T::AccountId>)> {
        let mut names = Programs::<T>::iter_keys();
        if let Some(name) = after {
            names.set_last_raw_key(Programs::<T>::hashed_key_for(name));
        }
        let live = names.filter(|name| !Retired::<T>::contains_key(name));
        let listed = live.filter_map(|name| Programs::<T>::get(&name).map(|found| (name, found)));
        listed.take(PROGRAMS_PER_QUERY).collect()
    }

    /// Answers [`ProgramsApi::queue`].
    pub fn queue() -> Vec<(RunId, Run<T::AccountId>)> {
        let tickets = Queue::<T>::get().into_iter();
        tickets.filter_map(|Ticket { run, .. }| Some((run, Runs::<T>::get(run)?))).collect()
    }

    /// Answers [`ProgramsApi::endpoints`].
    pub fn endpoints() -> (ExecutorSet, Vec<Option<Endpoint>>) {
        let set = pallet_executors::Set::<T>::get();
        let endpoints = set.members.iter().map(Endpoints::<T>::get).collect();
        (set, endpoints)
    }
}
