use crate::{Config, Executors, Pallet};
use frame_support::weights::Weight;
use tacit_programs::joint::MAX_TEXT_BYTES;

/// The cost of this pallet's work.
pub trait WeightInfo {
    /// Registering the costliest program.
    fn register() -> Weight;
    /// Queuing a run of it, last in a full queue.
    fn submit() -> Weight;
    /// Settling a run with the most votes.
    fn settle() -> Weight;
    /// Announcing the longest URL.
    fn announce() -> Weight;
    /// Reading a full queue, and expiring this many `runs`.
    fn expire(runs: u32) -> Weight;
    /// Registering the longest joint program.
    fn register_joint() -> Weight;
    /// Proposing a run of it with the most parties, which displaces another such run.
    fn propose() -> Weight;
    /// The last post of such a run. It bounds an objection too.
    fn post() -> Weight;
    /// [`crate::CheckProgramCall`], in a block.
    fn check_program_call() -> Weight;
}

/// The measured weights leave out the entries that count for members and mark retired programs.
impl<T: Config> Pallet<T> {
    /// An announcement reads and writes one entry, so it bounds the cost of each further one.
    fn with_entries(weight: Weight, entries: u64) -> Weight {
        weight.saturating_add(<T as Config>::WeightInfo::announce().saturating_mul(entries))
    }

    pub(crate) fn register_weight() -> Weight {
        Self::with_entries(<T as Config>::WeightInfo::register(), 6)
    }

    pub(crate) fn register_joint_weight() -> Weight {
        Self::with_entries(<T as Config>::WeightInfo::register_joint(), 6)
    }

    /// A retirement reads a program of either kind, and changes the counts that a registration does.
    pub(crate) fn retire_weight() -> Weight {
        Self::register_weight().add_proof_size(MAX_TEXT_BYTES.into())
    }

    pub(crate) fn propose_weight() -> Weight {
        Self::with_entries(<T as Config>::WeightInfo::propose(), 1)
    }

    /// The queue's sponsors count for six entries, since they are as many as its runs.
    pub(crate) fn submit_weight() -> Weight {
        Self::with_entries(<T as Config>::WeightInfo::submit(), 8)
    }

    /// It bounds a joint run's too, which is shorter than the queue that it does not read.
    pub(crate) fn settle_weight() -> Weight {
        <T as Config>::WeightInfo::settle().saturating_add(Executors::<T>::closing_weight())
    }
}

#[cfg(test)]
impl WeightInfo for pallet_executors::Free {
    fn register() -> Weight {
        Weight::zero()
    }

    fn submit() -> Weight {
        Weight::zero()
    }

    fn settle() -> Weight {
        Weight::zero()
    }

    fn announce() -> Weight {
        Weight::zero()
    }

    fn expire(_: u32) -> Weight {
        Weight::zero()
    }

    fn register_joint() -> Weight {
        Weight::zero()
    }

    fn propose() -> Weight {
        Weight::zero()
    }

    fn post() -> Weight {
        Weight::zero()
    }

    fn check_program_call() -> Weight {
        Weight::zero()
    }
}
