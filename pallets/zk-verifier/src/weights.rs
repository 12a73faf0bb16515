use frame_support::weights::Weight;

/// The cost of this pallet's work.
pub trait WeightInfo {
    /// Validating and storing the largest verifying key.
    fn set_key() -> Weight;
    /// Folding one ledger key into a point, and storing it.
    fn prepare_point() -> Weight;
    /// Deleting this many `points` of a retired verifying key.
    fn sweep(points: u32) -> Weight;
}
