//! When pending terms are cut into batches, and how many.

use crate::{
    batches::{Input, inputs_hash, oldest},
    cells::DirtyQueue,
    *,
};
use alloc::vec::Vec;
use frame_support::{
    traits::Get,
    weights::{Weight, WeightMeter},
};
use tacit_protocol::*;

/// The most open batches, unless the chain is [`Unbuffered`].
pub const OPEN_BATCHES: u32 = 16;
/// The same, while results travel. Executors that return from an outage send those of all at once.
const OPEN_BATCHES_WITHOUT_RECHECK: u32 = 8;

/// A term reads and writes at least three entries, and a bundle's debit one more for each of its payments.
const RECORDS_PER_TERM: usize = 3;

/// How many of a batch's terms one with this `side` counts as.
pub fn size_of_term(side: &Side) -> u32 {
    match side {
        Side::BundleDebit(ids) => 1 + ids.len().div_ceil(RECORDS_PER_TERM) as u32,
        _ => 1,
    }
}

/// The most that a batch holds.
#[derive(Clone, Copy)]
pub struct Size {
    pub cells: u32,
    pub terms: u32,
    terms_of_a_cell: u32,
}

impl Size {
    const ONE_PAYMENT: Self = Self { cells: 2, terms: 2, terms_of_a_cell: 1 };

    fn current<T: Config>() -> Self {
        let terms = T::MaxBatchTerms::get();
        let full = Self { cells: MAX_BATCH_CELLS, terms, terms_of_a_cell: terms };
        if Unbuffered::<T>::get() { Self::ONE_PAYMENT } else { full }
    }
}

impl<T: Config> Pallet<T> {
    /// The cuts that every block has room for, so that settlement keeps up with a chain of full blocks.
    pub(crate) fn cut_in_reserved_time() {
        (0..T::CutsPerBlock::get()).map_while(|_| Self::cut_if_due()).for_each(drop);
    }

    /// Makes more cuts, out of the time that a block has left.
    pub(crate) fn cut_while_idle(meter: &mut WeightMeter) {
        let each: Weight = WeightOf::<T>::cut_batch(Size::current::<T>().cells);
        while meter.can_consume(each) && Self::cut_if_due().is_some() {
            meter.consume(each);
        }
    }

    pub(crate) fn cut_if_due() -> Option<BatchId> {
        Self::is_batch_due().then(|| Executors::<T>::open(Self::cut))?
    }

    fn is_batch_due() -> bool {
        let Some(oldest) = DirtyQueue::<T>::peek() else { return false };
        let (open, waited) =
            (Executors::<T>::open_count(), Self::now().saturating_sub(oldest.since));
        let TermCounts { pending, batched } = Load::<T>::get();
        let is_full = pending.saturating_sub(batched) >= T::BatchThreshold::get();
        let most = if Recheck::<T>::get() { OPEN_BATCHES } else { OPEN_BATCHES_WITHOUT_RECHECK };
        Unbuffered::<T>::get()
            || open < most && (open == 0 || is_full || waited >= T::BatchTimeout::get())
    }

    /// Moves the oldest dirty cells into `batch`, and returns the hash of its inputs.
    pub(crate) fn cut(batch: BatchId) -> Hash {
        let (mut inputs, size) = (Vec::new(), Size::current::<T>());
        let mut room = size.terms;
        while inputs.len() < size.cells as usize
            && let Some(DirtyCell { cell: id, .. }) = DirtyQueue::<T>::peek()
            && let Some(cell) = Cells::<T>::get(&id)
        {
            let mut terms = Vec::new();
            let pending = oldest(&cell, cell.pending().min(size.terms_of_a_cell));
            for term in pending.map_while(|at| Terms::<T>::get(&id, at)) {
                // The first term always fits, so that no cell can wait for ever.
                let is_first = inputs.is_empty() && terms.is_empty();
                let left = room.checked_sub(size_of_term(&term.side)).or(is_first.then_some(0));
                let Some(left) = left else { break };
                room = left;
                terms.push(term);
            }
            if terms.is_empty() {
                break;
            }
            DirtyQueue::<T>::pop();
            inputs.push((id, cell.digest, terms));
        }
        let cut = |(id, _, terms): &Input<T::AccountId>| Cut {
            cell: id.clone(),
            terms: terms.len() as u32,
        };
        let cuts = Vec::from_iter(inputs.iter().map(cut));
        let batched = cuts.iter().map(|cut| cut.terms).fold(0, u32::saturating_add);
        Load::<T>::mutate(|load| load.batched = load.batched.saturating_add(batched));
        Batches::<T>::insert(batch, Cuts::truncate_from(cuts));
        inputs_hash(&inputs)
    }
}
