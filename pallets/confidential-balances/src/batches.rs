//! A batch's inputs, and applying its results.

use crate::*;
use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;
use frame_support::{dispatch::DispatchResult, ensure};
use pallet_executors::QuorumError;
use sp_runtime::DispatchError;
use tacit_ckks::ledger::{CellCiphertext, PaymentCiphertext};
use tacit_protocol::*;

/// The positions of the `count` oldest pending terms of `cell`.
fn oldest(cell: &Cell, count: u32) -> Range<u32> {
    cell.applied..cell.applied.saturating_add(count)
}

impl<T: Config> Pallet<T> {
    /// Commits to every ciphertext that `cuts` read, through the digests in cells and terms.
    pub(crate) fn inputs_hash(cuts: &[Cut<T::AccountId>]) -> Hash {
        let input = |Cut { cell: id, terms }: &Cut<T::AccountId>| {
            let cell = Cells::<T>::get(id)?;
            let terms = Vec::from_iter(oldest(&cell, *terms).map(|at| Terms::<T>::get(id, at)));
            Some((id.clone(), cell.digest, terms))
        };
        hash("tacit/inputs/v1", &Vec::from_iter(cuts.iter().map(input)))
    }

    /// What executors compute for the open batch `id`.
    pub fn work(id: BatchId) -> Option<Work> {
        let mut builder = WorkBuilder::<T>::new();
        for cut in Batches::<T>::get(id)? {
            let (cell, start) = Self::cell(&cut.cell)?;
            builder.add_job(&cut.cell, start, oldest(&cell, cut.terms))?;
        }
        Some(builder.work)
    }

    /// The sum of a cell's pending terms from position `from`, at most [`TERMS_PER_QUERY`] of them.
    pub fn pending_sum(id: &CellId<T::AccountId>, from: u32) -> Option<CellCiphertext> {
        let end = Cells::<T>::get(id)?.terms.min(from.saturating_add(TERMS_PER_QUERY));
        let mut builder = WorkBuilder::<T>::new();
        builder.add_job(id, CellCiphertext::default(), from..end)?;
        builder.work.evaluate()?.pop()
    }

    /// Returns how many terms it applied.
    pub(crate) fn apply_settlement(
        Settlement { batch, results, votes }: Settlement,
    ) -> Result<u32, DispatchError> {
        Executors::<T>::close(batch, results_hash(&results), &votes).map_err(
            |error| match error {
                QuorumError::NotOpen => Error::<T>::BatchNotOpen,
                QuorumError::BadVote => Error::<T>::BadVote,
                QuorumError::NoMajority => Error::<T>::NoMajority,
            },
        )?;
        if Recheck::<T>::get() {
            let expected = Self::work(batch).and_then(Work::evaluate).ok_or(Error::<T>::Corrupt)?;
            ensure!(*results == expected, Error::<T>::WrongResults);
        }
        let cuts = Batches::<T>::take(batch).ok_or(Error::<T>::BatchNotOpen)?;
        ensure!(cuts.len() == results.len(), Error::<T>::WrongResults);
        let terms = cuts.iter().map(|cut| cut.terms).fold(0, u32::saturating_add);
        cuts.into_iter()
            .zip(&results)
            .try_for_each(|(cut, result)| Self::apply_result(cut, result))?;
        Ok(terms)
    }

    fn apply_result(
        Cut { cell: id, terms }: Cut<T::AccountId>,
        result: &CellCiphertext,
    ) -> DispatchResult {
        let cell = Cells::<T>::get(&id).ok_or(Error::<T>::Corrupt)?;
        let applied = oldest(&cell, terms);
        for at in applied.clone() {
            Self::note_applied(Terms::<T>::take(&id, at).ok_or(Error::<T>::Corrupt)?.payment)?;
        }
        Load::<T>::mutate(|load| {
            load.pending = load.pending.saturating_sub(terms);
            load.batched = load.batched.saturating_sub(terms);
        });
        let cell = Cell { applied: applied.end, digest: cell_digest(result), ..cell };
        CellCiphertexts::<T>::insert(&id, result);
        Cells::<T>::insert(&id, &cell);
        if cell.pending() > 0 {
            Self::mark_dirty(id);
        }
        Ok(())
    }
}

/// Gathers terms into [`Work`], reading each payment's ciphertext once.
struct WorkBuilder<T: Config> {
    work: Work,
    positions: BTreeMap<(T::AccountId, PaymentId), u32>,
}

impl<T: Config> WorkBuilder<T> {
    fn new() -> Self {
        Self { work: Work::default(), positions: BTreeMap::new() }
    }

    fn add_job(
        &mut self,
        cell: &CellId<T::AccountId>,
        start: CellCiphertext,
        terms: Range<u32>,
    ) -> Option<()> {
        let operations = terms.map(|at| self.operation(Terms::<T>::get(cell, at)?));
        let operations = operations.collect::<Option<_>>()?;
        self.work.jobs.push(Job { start, operations });
        Some(())
    }

    fn operation(&mut self, term: Term<T::AccountId>) -> Option<Operation> {
        Some(match (term.movement, term.side) {
            (Movement::Transfer(_), Side::Credit) => {
                Operation::Credit(self.position(term.payment)?)
            }
            (Movement::Transfer(_), Side::Debit) => Operation::Debit(self.position(term.payment)?),
            (Movement::Issue(amount) | Movement::Deposit(amount), _) => {
                Operation::CreditPublic(amount)
            }
            (Movement::Withdrawal(amount) | Movement::Burn(amount), _) => {
                Operation::DebitPublic(amount)
            }
        })
    }

    fn position(&mut self, key: PaymentKey<T::AccountId>) -> Option<u32> {
        let name = (key.sender.clone(), key.id);
        if let Some(&known) = self.positions.get(&name) {
            return Some(known);
        }
        let ciphertext: PaymentCiphertext = PaymentCiphertexts::<T>::get(key)?;
        let position = self.work.payments.len().try_into().ok()?;
        self.work.payments.push(ciphertext);
        self.positions.insert(name, position);
        Some(position)
    }
}
