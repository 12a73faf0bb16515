//! What other pallets call: opening and closing batches.

use crate::*;
use alloc::vec::Vec;
use codec::Encode;
use frame_support::{ensure, traits::Get};
use frame_system::pallet_prelude::BlockNumberFor;
use sp_runtime::{SaturatedConversion, traits::Zero};
use tacit_protocol::{BatchId, ClosedBatch, Excused, Version, Votes};

/// Why votes did not close a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuorumError {
    /// The batch is settled already, or was never cut.
    NotOpen,
    /// A vote is repeated, out of order, from no executor or wrongly signed.
    BadVote,
    /// No majority signed these results.
    NoMajority,
}

impl<T: Config> Pallet<T> {
    /// The hash of block zero, which binds signatures and proofs to this chain.
    pub fn genesis() -> Hash {
        frame_system::Pallet::<T>::block_hash(BlockNumberFor::<T>::zero()).0
    }

    /// Whether `account` is a current executor's key.
    pub fn is_executor(account: &T::AccountId) -> bool {
        account.using_encoded(|key| Set::<T>::get().members.iter().any(|member| member == key))
    }

    /// For each executor, how many dissents are on record.
    pub fn dissents() -> Vec<u32> {
        let count = |executor| Evidence::<T>::get(executor).map_or(0, |last| last.count);
        Set::<T>::get().members.into_iter().map(count).collect()
    }

    /// The batch `id`, if it awaits results.
    pub fn batch(id: BatchId) -> Option<Batch> {
        OpenBatches::<T>::get().into_iter().find(|batch| batch.id == id)
    }

    /// How many batches await results.
    pub fn open_count() -> u32 {
        OpenBatches::<T>::decode_len().unwrap_or(0).saturated_into()
    }

    /// Opens a batch over the inputs that `cut` hashes. With no room for one, `cut` is not called.
    pub fn open(cut: impl FnOnce(BatchId) -> Hash) -> Option<BatchId> {
        let id = NextBatch::<T>::get();
        let next = id.checked_add(1).filter(|_| Self::open_count() < T::MaxOpenBatches::get())?;
        let (inputs, opened) =
            (cut(id), frame_system::Pallet::<T>::block_number().saturated_into());
        OpenBatches::<T>::try_append(Batch { version: Version::V1, id, inputs, opened }).ok()?;
        NextBatch::<T>::put(next);
        Self::deposit_event(Event::BatchOpened { batch: id, inputs });
        Some(id)
    }

    /// Closes the batch `id` if a majority of `votes` is for `results`, and keeps the other votes
    /// as evidence.
    pub fn close(id: BatchId, results: Hash, votes: &Votes) -> Result<(), QuorumError> {
        let mut open = OpenBatches::<T>::get();
        let batch = *open.iter().find(|batch| batch.id == id).ok_or(QuorumError::NotOpen)?;
        Self::count_votes(batch, results, votes, Excused::Nothing)?;
        open.retain(|batch| batch.id != id);
        OpenBatches::<T>::put(open);
        Self::deposit_event(Event::BatchClosed { batch: id, results });
        Ok(())
    }

    /// Checks that a majority of `votes` on `batch` is for `results`, and remembers the batch for
    /// later dissents. Each other vote is kept as evidence, unless it is `excused`.
    pub fn count_votes(
        batch: Batch,
        results: Hash,
        votes: &Votes,
        excused: Excused,
    ) -> Result<(), QuorumError> {
        let set = Set::<T>::get();
        ensure!(votes.is_sorted_by(|a, b| a.executor < b.executor), QuorumError::BadVote);
        let agreeing = votes.iter().filter(|vote| vote.results == results).count();
        ensure!(agreeing >= set.majority(), QuorumError::NoMajority);

        let signers = votes.iter().map(|vote| Self::signer(&set, &batch, vote));
        let signers = signers.collect::<Option<Vec<_>>>().ok_or(QuorumError::BadVote)?;

        let mut closed =
            ClosedBatch { batch, set: set.id, results, excused, on_record: Default::default() };
        for (executor, vote) in signers.into_iter().zip(votes) {
            if closed.lacks_dissent(vote) {
                Self::put_on_record(&mut closed, executor, vote.clone());
            }
        }
        Self::remember(closed);
        Ok(())
    }
}
