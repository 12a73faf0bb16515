use crate::{Config, Pallet};
use frame_support::weights::Weight;

/// The cost of this pallet's calls.
pub trait WeightInfo {
    /// Replacing the set with the largest one.
    fn set_executors() -> Weight;
}

/// These are not measured. Each counts `set_executors`, which reads and writes the largest set, once
/// for every entry that it touches, and that errs high in both time and proof size.
impl<T: Config> Pallet<T> {
    /// It also keeps the previous set.
    pub(crate) fn set_executors_weight() -> Weight {
        T::WeightInfo::set_executors().saturating_mul(2)
    }

    /// Checking and recording a later dissent: five entries, and as much again for its signature.
    pub fn dissent_weight() -> Weight {
        T::WeightInfo::set_executors().saturating_mul(10)
    }

    /// What remembering its batch adds to a settlement.
    pub fn closing_weight() -> Weight {
        T::WeightInfo::set_executors().saturating_mul(5)
    }
}

#[cfg(feature = "std")]
impl WeightInfo for crate::Free {
    fn set_executors() -> Weight {
        Weight::zero()
    }
}
