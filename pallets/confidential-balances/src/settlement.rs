//! Applying the results of a batch, once a majority of executors has signed them.

use crate::{batches::oldest, tally::Tally, *};
use alloc::vec::Vec;
use frame_support::{dispatch::DispatchResult, ensure, weights::Weight};
use pallet_executors::QuorumError;
use sp_runtime::DispatchError;
use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::*;

type Outcome<T> = Result<T, DispatchError>;

impl<T: Config> Pallet<T> {
    /// Closes the batch, and returns the results that came with the votes, if they may be applied.
    pub(crate) fn accept_results(
        Settlement { batch, results, votes }: Settlement,
    ) -> Outcome<Vec<CellCiphertext>> {
        Self::close(batch, results_hash(&results), &votes)?;
        if Recheck::<T>::get() {
            ensure!(*results == Self::compute(batch)?, Error::<T>::WrongResults);
        }
        let cells = Batches::<T>::decode_len(batch);
        ensure!(cells == Some(results.len()), Error::<T>::WrongResults);
        Ok(results.into())
    }

    /// Closes the batch, and returns its results if they are the ones that a majority signed. The votes are counted
    /// before anything is computed.
    pub(crate) fn accept_digest(batch: BatchId, votes: &Votes) -> Outcome<Vec<CellCiphertext>> {
        let support = |vote: &&Vote| votes.iter().filter(|it| it.results == vote.results).count();
        let signed = votes.iter().max_by_key(support).ok_or(Error::<T>::NoMajority)?.results;
        Self::close(batch, signed, votes)?;
        let results = Self::compute(batch)?;
        ensure!(results_hash(&results) == signed, Error::<T>::WrongResults);
        Ok(results)
    }

    fn close(batch: BatchId, results: Hash, votes: &Votes) -> Result<(), Error<T>> {
        Executors::<T>::close(batch, results, votes).map_err(|error| match error {
            QuorumError::NotOpen => Error::<T>::BatchNotOpen,
            QuorumError::BadVote => Error::<T>::BadVote,
            QuorumError::NoMajority => Error::<T>::NoMajority,
        })
    }

    fn compute(batch: BatchId) -> Result<Vec<CellCiphertext>, Error<T>> {
        Self::work(batch).and_then(Work::evaluate).ok_or(Error::<T>::Corrupt)
    }

    /// Stores the accepted `results` of `batch`, and returns the weight of its whole settlement.
    pub(crate) fn apply_results(batch: BatchId, results: &[CellCiphertext]) -> Outcome<Weight> {
        let cuts = Batches::<T>::take(batch).ok_or(Error::<T>::BatchNotOpen)?;
        let mut tally = Tally::default();
        for (cut, result) in cuts.into_iter().zip(results) {
            Self::apply_result(cut, result, &mut tally)?;
        }
        Ok(tally.weight())
    }

    fn apply_result(
        Cut { cell: id, terms }: Cut<T::AccountId>,
        result: &CellCiphertext,
        tally: &mut Tally<T>,
    ) -> DispatchResult {
        let cell = Cells::<T>::get(&id).ok_or(Error::<T>::Corrupt)?;
        let applied = oldest(&cell, terms);
        for at in applied.clone() {
            let term = Terms::<T>::take(&id, at).ok_or(Error::<T>::Corrupt)?;
            tally.add_term(&term);
            Self::note_term(term, id.slot)?;
        }
        Load::<T>::mutate(|load| {
            load.pending = load.pending.saturating_sub(terms);
            load.batched = load.batched.saturating_sub(terms);
        });
        let cell = Cell { applied: applied.end, digest: cell_digest(result), ..cell };
        CellCiphertexts::<T>::insert(&id, result);
        Cells::<T>::insert(&id, &cell);
        tally.add_cell(&cell);
        if cell.pending() > 0 {
            Self::mark_dirty(id);
        }
        Ok(())
    }

    /// Tells the payments that wait for `term` that it is applied, and deletes a ciphertext that no term needs.
    /// No payment waits for a term of a position.
    fn note_term(term: Term<T::AccountId>, slot: Slot) -> DispatchResult {
        let ciphertext = term.ciphertext_key();
        if let Side::BundleDebit(ids) = term.side {
            for id in ids {
                Self::note_applied(&PaymentKey { sender: term.payment.sender.clone(), id })?;
            }
        } else if !matches!(slot, Slot::Position(_))
            && Self::note_applied(&term.payment)?
            && let Some(CiphertextKey::Transfer(key)) = &ciphertext
        {
            PaymentCiphertexts::<T>::remove(key);
        }
        match ciphertext {
            Some(CiphertextKey::Bundle(key)) => Self::note_bundle_term(&key),
            _ => Ok(()),
        }
    }
}
