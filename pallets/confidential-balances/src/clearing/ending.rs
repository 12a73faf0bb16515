//! Ending a cycle, freeing its storage and forgetting it.

use super::{CycleOf, position};
use crate::{circles::retain, fifo::Fifo, *};
use frame_support::{
    dispatch::DispatchResult,
    traits::{Get, Time},
    weights::WeightMeter,
};
use tacit_protocol::*;

/// The most cycles that idle time checks in a block, the most that it frees, and the most that it forgets.
const TENDED_PER_BLOCK: u64 = 4;

type EndedQueue<T> = Fifo<CycleId, EndedCycles<T>, EndedCycleSpan<T>>;
type PastQueue<T> = Fifo<(CycleId, u64), PastCycles<T>, PastCycleSpan<T>>;

impl<T: Config> Pallet<T> {
    /// Any participant may, since it could as well withhold its confirmation.
    pub(crate) fn abandon_cycle(caller: &T::AccountId, id: CycleId) -> DispatchResult {
        let cycle = Cycles::<T>::get(id).filter(|cycle| cycle.outcome.is_none());
        let cycle = cycle.ok_or(Error::<T>::CycleClosed)?;
        let index = cycle.index_of(caller).ok_or(Error::<T>::NotMember)?;
        let (why, who) = Self::why_over(&cycle)
            .unwrap_or((CycleFailure::Abandoned, ParticipantSet::from_iter([index])));
        Self::close_cycle(id, cycle, CycleOutcome::Failed(why, who));
        Ok(())
    }

    /// Why a `cycle` that has not ended can no longer settle, if it cannot.
    fn why_over(cycle: &CycleOf<T>) -> Option<(CycleFailure, ParticipantSet)> {
        let late = || {
            // All were current if a freeze was lifted, and nobody confirmed again.
            Self::why_unsettled(cycle).unwrap_or((CycleFailure::Barred, ParticipantSet::default()))
        };
        Self::why_void(cycle).or_else(|| (Self::now() > cycle.deadline).then(late))
    }

    pub(super) fn close_cycle(id: CycleId, mut cycle: CycleOf<T>, outcome: CycleOutcome) {
        OpenCycles::<T>::mutate_exists(cycle.circle, |open| retain(open, |it| it.cycle != id));
        Self::deposit_event(Event::CycleEnded { cycle: id, asset: cycle.asset, outcome });
        cycle.outcome = Some(outcome);
        Cycles::<T>::insert(id, cycle);
        RunningCycles::<T>::remove(id);
        EndedQueue::<T>::push(id);
    }

    /// Looks at the cycles in turn, out of the time that a block has left.
    pub(crate) fn tend_cycles(meter: &mut WeightMeter) {
        if meter.try_consume(T::DbWeight::get().reads_writes(5, 1)).is_err() {
            return;
        }
        // Ended cycles have a queue of their own, so that no number of open ones delays their members' next.
        let Span { start, end } = EndedCycleSpan::<T>::get();
        for _ in 0..end.wrapping_sub(start).min(TENDED_PER_BLOCK) {
            if meter.try_consume(WeightOf::<T>::end_cycle()).is_ok() {
                Self::free_next_cycle();
            }
        }
        for _ in 0..TENDED_PER_BLOCK {
            if !meter.can_consume(WeightOf::<T>::end_cycle()) || Self::check_next_cycle().is_none()
            {
                break;
            }
            meter.consume(WeightOf::<T>::end_cycle());
        }
        for _ in 0..TENDED_PER_BLOCK {
            let is_old = |it: &(_, u64)| T::Time::now().saturating_sub(it.1) > T::IdWindow::get();
            let Some((id, _)) = PastQueue::<T>::peek().filter(is_old) else { break };
            if meter.try_consume(T::DbWeight::get().reads_writes(1, 3)).is_ok() {
                Cycles::<T>::remove(id);
                PastQueue::<T>::pop();
            }
        }
    }

    /// Ends the next running cycle, if it can no longer settle. Returns `None` after the last.
    pub(crate) fn check_next_cycle() -> Option<()> {
        let id = match LastCheckedCycle::<T>::take().map(RunningCycles::<T>::hashed_key_for) {
            Some(last) => RunningCycles::<T>::iter_keys_from(last).next(),
            None => RunningCycles::<T>::iter_keys().next(),
        }?;
        LastCheckedCycle::<T>::put(id);
        let cycle = Cycles::<T>::get(id)?;
        if let Some((why, who)) = Self::why_over(&cycle) {
            Self::close_cycle(id, cycle, CycleOutcome::Failed(why, who));
        }
        Some(())
    }

    pub(crate) fn free_next_cycle() -> Option<()> {
        let id = EndedQueue::<T>::pop()?;
        let cycle = Cycles::<T>::get(id)?;
        // An audit reads the positions from the state of the block that settled them.
        let is_fresh =
            matches!(cycle.outcome, Some(CycleOutcome::Settled(at, _)) if at.block == Self::now());
        if is_fresh || !Self::free_cycle(id, &cycle) {
            EndedQueue::<T>::push(id);
        }
        Some(())
    }

    /// Returns false while a position has pending terms, whose batch could otherwise never settle.
    fn free_cycle(id: CycleId, cycle: &CycleOf<T>) -> bool {
        let positions = || cycle.accounts().map(|account| position(id, cycle, account));
        if positions().filter_map(Cells::<T>::get).any(|cell| cell.pending() > 0) {
            return false;
        }
        for cell in positions() {
            Cells::<T>::remove(&cell);
            CellCiphertexts::<T>::remove(&cell);
            Confirmations::<T>::remove(id, &cell.owner);
            Engagements::<T>::mutate_exists(&cell.owner, |list| retain(list, |it| *it != id));
        }
        PastQueue::<T>::push((id, T::Time::now()));
        true
    }
}
