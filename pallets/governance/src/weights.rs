use frame_support::weights::Weight;

/// The cost of this pallet's work.
pub trait WeightInfo {
    /// Opening the longest motion beside the most others.
    fn propose() -> Weight;
    /// Casting the last vote on the longest motion, apart from the call that it makes.
    fn vote() -> Weight;
    /// Closing a motion unpassed, beside the most others.
    fn close() -> Weight;
}

#[cfg(test)]
impl WeightInfo for () {
    fn propose() -> Weight {
        Weight::zero()
    }

    fn vote() -> Weight {
        Weight::zero()
    }

    fn close() -> Weight {
        Weight::zero()
    }
}
