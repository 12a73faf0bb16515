use frame_support::weights::{Weight, constants::WEIGHT_REF_TIME_PER_MILLIS};

/// The cost of this pallet's work.
pub trait WeightInfo {
    /// Validating and storing the largest verifying key.
    fn set_key() -> Weight;
    /// Folding one polynomial into a point.
    fn prepare_point() -> Weight;
}

/// Estimates for the host backend. They do not come from FRAME benchmarks, and count no proof size.
impl WeightInfo for () {
    fn set_key() -> Weight {
        Weight::from_parts(100 * WEIGHT_REF_TIME_PER_MILLIS, 0)
    }

    fn prepare_point() -> Weight {
        Weight::from_parts(8 * WEIGHT_REF_TIME_PER_MILLIS, 0)
    }
}
