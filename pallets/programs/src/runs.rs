//! A run's life: queued, then settled or expired, and at last forgotten.

use crate::*;
use alloc::{collections::BTreeSet, vec::Vec};
use frame_support::{dispatch::DispatchResult, ensure, traits::Get};
use pallet_executors::QuorumError;
use sp_runtime::{ArithmeticError, SaturatedConversion, traits::Convert};
use tacit_programs::{MAX_UPLOAD_BLOCKS, Outcome, Plan, Request, Run, RunSettlement};
use tacit_protocol::{Batch, Excused, Version, Votes, hash};

/// The most runs that one block expires. The rest wait for the next.
pub const EXPIRIES_PER_BLOCK: usize = 8;

impl<T: Config> Pallet<T> {
    pub(crate) fn now() -> BlockNumber {
        frame_system::Pallet::<T>::block_number().saturated_into()
    }

    /// Counts a new run, and returns its number.
    pub(crate) fn next_number() -> Result<u64, ArithmeticError> {
        let number = RunCount::<T>::get();
        RunCount::<T>::put(number.checked_add(1).ok_or(ArithmeticError::Overflow)?);
        Ok(number)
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
        ensure!(!Retired::<T>::contains_key(&request.program), Error::<T>::ProgramRetired);
        let inputs = hash("tacit/run-inputs/v1", &(&owner, &request, program.digest()));
        let bytes = Plan::new(program).and_then(|plan| plan.admit(&request.parts));
        let bytes = bytes.map_err(Error::<T>::from)?;

        let number = Self::next_number()?;
        let batch = Batch { version: Version::V1, id: number, inputs, opened: Self::now() };
        let run = Run { owner: owner.clone(), request, batch, bytes, outcome: None };
        let deadline = run.upload_deadline().saturating_add(T::ComputeBlocks::get());
        let (ticket, mut queue) =
            (Ticket { run: id, owner: owner.clone(), bytes, deadline }, Queue::<T>::get());
        let queued = BTreeSet::from_iter(queue.iter().map(|ticket| ticket.run));
        queue.try_push(ticket).map_err(|_| Error::<T>::QueueFull)?;

        let (member, mut sponsors) = (T::Sponsor::convert(owner.clone()), RunSponsors::<T>::get());
        sponsors.retain(|(run, _)| queued.contains(run));
        if let Some(member) = member {
            sponsors.try_push((id, member)).map_err(|_| Error::<T>::QueueFull)?;
        }
        let of_member = sponsors.iter().filter(|(_, sponsor)| Some(*sponsor) == member);
        let of_member = BTreeSet::from_iter(of_member.map(|(run, _)| *run));
        // An account that has moved to another member takes its own runs along.
        let is_own = |it: &Ticket<T::AccountId>| it.owner == owner || of_member.contains(&it.run);
        ensure!(Self::is_within_budget(&queue, is_own), Error::<T>::QueueFull);

        Queue::<T>::put(queue);
        RunSponsors::<T>::put(sponsors);
        Runs::<T>::insert(id, run);
        Self::deposit_event(Event::Submitted { run: id, owner });
        Ok(())
    }

    /// Whether `queue` is within its limits, and the tickets that `is_own` picks within one share.
    pub(crate) fn is_within_budget(
        queue: &[Ticket<T::AccountId>],
        is_own: impl Fn(&Ticket<T::AccountId>) -> bool,
    ) -> bool {
        let fits = |tickets: Vec<&Ticket<T::AccountId>>, shares: u64| {
            let bytes = tickets.iter().map(|ticket| ticket.bytes).fold(0, u64::saturating_add);
            (tickets.len() as u64).saturating_mul(shares) <= T::MaxQueuedRuns::get().into()
                && bytes.saturating_mul(shares) <= T::MaxQueuedBytes::get()
        };
        let own = queue.iter().filter(|&ticket| is_own(ticket));
        fits(queue.iter().collect(), 1) && fits(own.collect(), T::QueueShares::get().into())
    }

    /// The run `id`, if it awaits an outcome.
    pub(crate) fn queued(id: RunId) -> Option<Run<T::AccountId>> {
        Runs::<T>::get(id).filter(|run| run.outcome.is_none())
    }

    /// What executors sign for a run of either kind, if it awaits an outcome.
    pub(crate) fn batch_of(id: RunId) -> Option<Batch> {
        Self::queued(id).map(|run| run.batch).or_else(|| Self::open_run(id).ok()?.batch())
    }

    pub(crate) fn count_votes(
        batch: Batch,
        outcome: Outcome,
        votes: &Votes,
        excused: Excused,
    ) -> Result<(), Error<T>> {
        Executors::<T>::count_votes(batch, outcome.digest(), votes, excused).map_err(|error| {
            match error {
                QuorumError::BadVote => Error::<T>::BadVote,
                QuorumError::NoMajority | QuorumError::NotOpen => Error::<T>::NoQuorum,
            }
        })
    }

    pub(crate) fn apply(settlement: RunSettlement) -> DispatchResult {
        let Some(run) = Self::queued(settlement.run) else { return Self::apply_joint(settlement) };
        let RunSettlement { run: id, outcome, votes } = settlement;
        let is_possible = match outcome {
            Outcome::Done(_) | Outcome::Malformed => true,
            Outcome::Missing => Self::now() >= run.upload_deadline(),
            Outcome::Expired => false,
        };
        ensure!(is_possible, Error::<T>::NoQuorum);

        // An owner can send its bytes to some executors only, which must not put any in the wrong.
        let excused = match outcome {
            Outcome::Missing => Excused::Everything,
            _ => Excused::Results(Outcome::Missing.digest()),
        };
        Self::count_votes(run.batch, outcome, &votes, excused)?;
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
