use frame_support::weights::Weight;

/// The cost of this pallet's calls.
pub trait WeightInfo {
    /// Replacing the set with the largest one.
    fn set_executors() -> Weight;
}

#[cfg(feature = "std")]
impl WeightInfo for crate::Free {
    fn set_executors() -> Weight {
        Weight::zero()
    }
}
