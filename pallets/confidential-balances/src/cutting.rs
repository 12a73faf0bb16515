//! When pending terms are cut into batches, and how many.
//!
//! A cell's result is nearly as large as a transfer, so block space goes furthest when each result
//! takes in many terms. A quiet chain settles at once, and a busy one lets terms gather.

use crate::{cells::DirtyQueue, *};
use alloc::vec::Vec;
use frame_support::{
    dispatch::DispatchClass,
    traits::Get,
    weights::{Weight, WeightMeter},
};
use tacit_protocol::*;

/// The most open batches, unless the chain is [`Unbuffered`]. Executors that return from an outage
/// send the results of all of them at once.
pub const OPEN_BATCHES: u32 = 8;

/// Blocks for which one busy block keeps the chain busy. A loaded pool fills blocks unevenly, and the
/// results cut in a thin one would take the time that the next ones need.
const RUSH_BLOCKS: u8 = 8;
/// An empty block counts for this many, so that a queue drains soon after its last payment.
const EMPTY_BLOCK: u8 = RUSH_BLOCKS / 2;

/// The most that a batch holds.
#[derive(Clone, Copy)]
pub struct Size {
    pub cells: u32,
    pub terms: u32,
    terms_of_a_cell: u32,
}

impl Size {
    const ONE_PAYMENT: Self = Self { cells: 2, terms: 2, terms_of_a_cell: 1 };

    pub fn full<T: Config>() -> Self {
        let terms = T::MaxBatchTerms::get();
        Self { cells: MAX_BATCH_CELLS, terms, terms_of_a_cell: terms }
    }

    fn current<T: Config>() -> Self {
        if Unbuffered::<T>::get() { Self::ONE_PAYMENT } else { Self::full::<T>() }
    }
}

impl<T: Config> Pallet<T> {
    /// Every block has room for one cut. This makes more, out of the time that it has left.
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
        let waiting = pending.saturating_sub(batched);
        if Unbuffered::<T>::get() {
            true
        } else if open >= OPEN_BATCHES {
            false
        } else if Self::busy_blocks_left() > 0 {
            Self::would_fill_a_batch(waiting) || waited >= T::BusyTimeout::get()
        } else {
            open == 0 || waiting >= T::BatchThreshold::get() || waited >= T::BatchTimeout::get()
        }
    }

    /// For how many more blocks the chain is busy. A block is, if ordinary calls take over half of their time.
    pub(crate) fn busy_blocks_left() -> u8 {
        let most = T::BlockWeights::get().get(DispatchClass::Normal).max_total;
        let used = frame_system::Pallet::<T>::block_weight();
        let [ordinary, settling] =
            [DispatchClass::Normal, DispatchClass::Operational].map(|it| used.get(it).ref_time());
        if most.is_some_and(|most| ordinary > most.ref_time() / 2) {
            return RUSH_BLOCKS;
        }
        Rush::<T>::get().saturating_sub(if ordinary == 0 && settling == 0 {
            EMPTY_BLOCK
        } else {
            1
        })
    }

    /// Whether the oldest cells should have a full batch of terms. Each cell joins the queue with one
    /// term, so the oldest have gathered about twice as many more as the mean.
    fn would_fill_a_batch(waiting: u32) -> bool {
        let (size, dirty) = (Size::full::<T>(), DirtyQueue::<T>::len());
        let at_the_front = (2 * u64::from(waiting)).saturating_sub(dirty) * u64::from(size.cells);
        waiting >= size.terms && at_the_front >= dirty.saturating_mul(size.terms.into())
    }

    /// Moves the oldest dirty cells into the batch `id`, and returns the hash of its inputs.
    pub(crate) fn cut(id: BatchId) -> Hash {
        let (mut cuts, mut batched, size) = (Vec::new(), 0, Size::current::<T>());
        while cuts.len() < size.cells as usize
            && batched < size.terms
            && let Some(DirtyCell { cell, .. }) = DirtyQueue::<T>::pop()
        {
            let pending = Cells::<T>::get(&cell).map_or(0, |cell| cell.pending());
            let terms = pending.min(size.terms_of_a_cell).min(size.terms - batched);
            cuts.push(Cut { cell, terms });
            batched += terms;
        }
        let inputs = Self::inputs_hash(&cuts);
        Load::<T>::mutate(|load| load.batched = load.batched.saturating_add(batched));
        Batches::<T>::insert(id, Cuts::truncate_from(cuts));
        inputs
    }
}
