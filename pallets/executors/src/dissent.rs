//! The record of votes against the majority, whether they come with a settlement or after it.

use crate::*;
use frame_support::ensure;
use tacit_protocol::{ClosedBatch, ExecutorSet};

/// How many closed batches and runs are remembered. Each new one then displaces the oldest.
pub const KEPT_BATCHES: u32 = 1024;

impl<T: Config> Pallet<T> {
    /// The key of the member of `set` that signed `vote` on `batch`, if one did.
    pub(crate) fn signer(set: &ExecutorSet, batch: &Batch, vote: &Vote) -> Option<[u8; 32]> {
        let key = *set.members.get(vote.executor as usize)?;
        let digest = batch.digest(&Self::genesis(), set.id, &vote.results);
        sp_io::crypto::sr25519_verify(&vote.signature.into(), &digest, &key.into()).then_some(key)
    }

    pub(crate) fn remember(closed: ClosedBatch) {
        let (place, inputs) = (NextClosed::<T>::get(), closed.batch.inputs);
        if let Some(oldest) = ClosedRing::<T>::mutate(place, |slot| slot.replace(inputs)) {
            Closed::<T>::remove(oldest);
        }
        Closed::<T>::insert(inputs, closed);
        NextClosed::<T>::put(place.saturating_add(1) % KEPT_BATCHES);
    }

    /// Checks that `vote` is a dissent that the record lacks. Returns its batch and its signer.
    pub fn check_dissent(inputs: &Hash, vote: &Vote) -> Result<(ClosedBatch, [u8; 32]), Error<T>> {
        let closed = Closed::<T>::get(inputs).ok_or(Error::<T>::UnknownBatch)?;
        ensure!(closed.lacks_dissent(vote), Error::<T>::NoDissent);
        let set = Some(Set::<T>::get())
            .filter(|set| set.id == closed.set)
            .or_else(|| PreviousSet::<T>::get().filter(|set| set.id == closed.set))
            .ok_or(Error::<T>::UnknownBatch)?;
        let executor = Self::signer(&set, &closed.batch, vote).ok_or(Error::<T>::BadVote)?;
        Ok((closed, executor))
    }

    /// Keeps `vote` as evidence against `executor`. The caller stores `closed`.
    pub(crate) fn put_on_record(closed: &mut ClosedBatch, executor: [u8; 32], vote: Vote) {
        // It has room for each member of a set, and none is listed twice.
        let _ = closed.on_record.try_push(vote.executor);
        let count = Evidence::<T>::get(executor).map_or(1, |last| last.count.saturating_add(1));
        let (set, batch, settled) = (closed.set, closed.batch, closed.results);
        Evidence::<T>::insert(executor, Dissent { count, set, batch, settled, vote });
        Self::deposit_event(Event::Dissented { executor, batch: batch.id });
    }
}
