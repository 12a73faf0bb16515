use frame_support::weights::{Weight, constants::WEIGHT_REF_TIME_PER_MICROS};

/// The cost of this pallet's work.
pub trait WeightInfo {
    /// Registering the largest program.
    fn register() -> Weight;
    /// Queuing a run of it, last in a full queue.
    fn submit() -> Weight;
    /// Settling a run with the most votes.
    fn settle() -> Weight;
    /// Announcing the longest URL.
    fn announce() -> Weight;
    /// Reading a full queue, and expiring this many `runs`.
    fn expire(runs: u32) -> Weight;
}

/// Estimates. They do not come from FRAME benchmarks, and count no proof size.
impl WeightInfo for () {
    fn register() -> Weight {
        Weight::from_parts(3_000 * WEIGHT_REF_TIME_PER_MICROS, 0)
    }

    fn submit() -> Weight {
        Self::register().saturating_add(Self::expire(1))
    }

    fn settle() -> Weight {
        Weight::from_parts(4_000 * WEIGHT_REF_TIME_PER_MICROS, 0)
    }

    fn announce() -> Weight {
        Weight::from_parts(200 * WEIGHT_REF_TIME_PER_MICROS, 0)
    }

    fn expire(runs: u32) -> Weight {
        Self::announce().saturating_mul(u64::from(runs).saturating_add(1))
    }
}
