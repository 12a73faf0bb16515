use frame_support::weights::Weight;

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
    /// [`crate::CheckProgramCall`], in a block.
    fn check_program_call() -> Weight;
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

    fn check_program_call() -> Weight {
        Weight::zero()
    }
}
