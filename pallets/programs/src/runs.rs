//! A run's life: queued, then settled or expired, and at last forgotten.

use crate::*;
use alloc::vec::Vec;
use frame_support::{dispatch::DispatchResult, ensure, traits::Get};
use pallet_executors::QuorumError;
use sp_runtime::{ArithmeticError, SaturatedConversion};
use tacit_programs::{MAX_UPLOAD_BLOCKS, Outcome, Plan, Request, Run, RunSettlement};
use tacit_protocol::{Batch, Version, hash};

/// The most runs that one block expires. The rest wait for the next.
pub const EXPIRIES_PER_BLOCK: usize = 8;

impl<T: Config> Pallet<T> {
    fn now() -> BlockNumber {
        frame_system::Pallet::<T>::block_number().saturated_into()
    }

    pub(crate) fn enqueue(owner: T::AccountId, request: Request) -> DispatchResult {
        let id = request.id(&owner);
        ensure!(!Runs::<T>::contains_key(id), Error::<T>::RunExists);
        ensure!(
            (1..=MAX_UPLOAD_BLOCKS.min(T::ComputeBlocks::get())).contains(&request.upload_blocks),
            Error::<T>::BadUploadTime
        );
        let program =
            Programs::<T>::get(&request.program).ok_or(Error::<T>::UnknownProgram)?.program;
        let inputs = hash("tacit/run-inputs/v1", &(&owner, &request, program.digest()));
        let bytes = Plan::new(program).and_then(|plan| plan.admit(&request.parts));
        let bytes = bytes.map_err(Error::<T>::from)?;

        let number = RunCount::<T>::get();
        RunCount::<T>::put(number.checked_add(1).ok_or(ArithmeticError::Overflow)?);
        let batch = Batch { version: Version::V1, id: number, inputs, opened: Self::now() };
        let run = Run { owner: owner.clone(), request, batch, bytes, outcome: None };
        let deadline = run.upload_deadline().saturating_add(T::ComputeBlocks::get());
        let (ticket, mut queue) =
            (Ticket { run: id, owner: owner.clone(), bytes, deadline }, Queue::<T>::get());
        queue.try_push(ticket).map_err(|_| Error::<T>::QueueFull)?;
        ensure!(Self::is_within_budget(&queue, &owner), Error::<T>::QueueFull);

        Queue::<T>::put(queue);
        Runs::<T>::insert(id, run);
        Self::deposit_event(Event::Submitted { run: id, owner });
        Ok(())
    }

    /// Whether `queue` is within its limits, and `owner` within its share of them.
    pub(crate) fn is_within_budget(queue: &[Ticket<T::AccountId>], owner: &T::AccountId) -> bool {
        let fits = |tickets: Vec<&Ticket<T::AccountId>>, shares: u64| {
            let bytes = tickets.iter().map(|ticket| ticket.bytes).fold(0, u64::saturating_add);
            (tickets.len() as u64).saturating_mul(shares) <= T::MaxQueuedRuns::get().into()
                && bytes.saturating_mul(shares) <= T::MaxQueuedBytes::get()
        };
        let own = queue.iter().filter(|ticket| ticket.owner == *owner);
        fits(queue.iter().collect(), 1) && fits(own.collect(), T::QueueShares::get().into())
    }

    /// The run `id`, if it awaits an outcome.
    pub(crate) fn queued(id: RunId) -> Option<Run<T::AccountId>> {
        Runs::<T>::get(id).filter(|run| run.outcome.is_none())
    }

    pub(crate) fn apply(settlement: RunSettlement) -> DispatchResult {
        let RunSettlement { run: id, outcome, votes } = settlement;
        let run = Self::queued(id).ok_or(Error::<T>::NotQueued)?;
        let is_possible = match outcome {
            Outcome::Done(_) | Outcome::Malformed => true,
            Outcome::Missing => Self::now() >= run.upload_deadline(),
            Outcome::Expired => false,
        };
        ensure!(is_possible, Error::<T>::NoQuorum);

        // An owner can send its bytes to some executors only, which must not put any in the wrong.
        let is_excused =
            |voted: &_| outcome == Outcome::Missing || *voted == Outcome::Missing.digest();
        Executors::<T>::count_votes(run.batch, outcome.digest(), &votes, is_excused).map_err(
            |error| match error {
                QuorumError::BadVote => Error::<T>::BadVote,
                QuorumError::NoMajority | QuorumError::NotOpen => Error::<T>::NoQuorum,
            },
        )?;
        Queue::<T>::mutate(|queue| queue.retain(|ticket| ticket.run != id));
        Self::end(id, outcome);
        Ok(())
    }

    /// Ends the oldest runs whose deadline has come, and returns how many.
    pub(crate) fn expire(now: BlockNumber) -> u32 {
        let mut queue = Queue::<T>::get();
        let overdue = queue.iter().filter(|ticket| ticket.deadline <= now);
        let overdue = Vec::from_iter(overdue.map(|ticket| ticket.run).take(EXPIRIES_PER_BLOCK));
        if !overdue.is_empty() {
            queue.retain(|ticket| !overdue.contains(&ticket.run));
            Queue::<T>::put(queue);
        }
        overdue.iter().for_each(|&id| Self::end(id, Outcome::Expired));
        overdue.len().saturated_into()
    }

    fn end(id: RunId, outcome: Outcome) {
        Runs::<T>::mutate_extant(id, |run| run.outcome = Some(outcome));
        let place = NextEnded::<T>::get();
        if let Some(oldest) = Ended::<T>::mutate(place, |slot| slot.replace(id)) {
            Runs::<T>::remove(oldest);
        }
        NextEnded::<T>::put(place.saturating_add(1).checked_rem(T::KeptRuns::get()).unwrap_or(0));
        Self::deposit_event(Event::Ended { run: id, outcome });
    }
}
