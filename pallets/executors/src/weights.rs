use frame_support::weights::{Weight, constants::WEIGHT_REF_TIME_PER_MILLIS};

/// The cost of this pallet's calls.
pub trait WeightInfo {
    /// Replacing the set with the largest one.
    fn set_executors() -> Weight;
}

/// An estimate. It does not come from FRAME benchmarks, and counts no proof size.
impl WeightInfo for () {
    fn set_executors() -> Weight {
        Weight::from_parts(WEIGHT_REF_TIME_PER_MILLIS, 0)
    }
}
