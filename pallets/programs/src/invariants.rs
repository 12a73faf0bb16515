//! What must hold between any two calls.

use crate::*;
use alloc::{collections::BTreeMap, vec::Vec};
use frame_support::{ensure, traits::Get};

impl<T: Config> Pallet<T> {
    /// Reads all of the pallet's storage, so it is for tests and `try-runtime` only.
    pub fn check_invariants() -> Result<(), &'static str> {
        let mut authored = BTreeMap::<_, u32>::new();
        for author in Programs::<T>::iter_values().filter_map(|listing| listing.author) {
            *authored.entry(author).or_default() += 1;
        }
        ensure!(authored == Authored::<T>::iter().collect(), "an author's count is wrong");

        let queue = Queue::<T>::get();
        for ticket in &queue {
            let run = Self::queued(ticket.run).ok_or("a ticket's run is not queued")?;
            ensure!(run.owner == ticket.owner && run.bytes == ticket.bytes, "a ticket is wrong");
            ensure!(Self::is_within_budget(&queue, &run.owner), "the queue is over its budget");
        }
        let mut listed = Vec::from_iter(Ended::<T>::iter_values());
        ensure!(listed.len() <= T::KeptRuns::get() as usize, "too many ended runs are kept");
        ensure!(listed.iter().all(|&id| Self::queued(id).is_none()), "an ended run is queued");

        let mut stored = Vec::new();
        for (id, run) in Runs::<T>::iter() {
            ensure!(run.has_id(id), "a run is under another's ID");
            ensure!(Programs::<T>::contains_key(&run.request.program), "a run has no program");
            stored.push(id);
        }
        listed.extend(queue.iter().map(|ticket| ticket.run));
        listed.sort();
        stored.sort();
        ensure!(listed == stored, "a run is not listed exactly once");
        Ok(())
    }
}
