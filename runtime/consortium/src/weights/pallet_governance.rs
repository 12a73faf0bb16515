//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_governance::WeightInfo for Measured<T> {
    /// Its own proof was 36860 bytes.
    fn propose() -> Weight {
        Weight::from_parts(3_748_161_000, 40_325)
            .saturating_add(T::DbWeight::get().reads_writes(5, 5))
    }

    /// Its own proof was 643300 bytes.
    fn vote() -> Weight {
        Weight::from_parts(674_556_000, 646_765)
            .saturating_add(T::DbWeight::get().reads_writes(6, 5))
    }

    /// Its own proof was 41732 bytes.
    fn close() -> Weight {
        Weight::from_parts(250_714_000, 45_197)
            .saturating_add(T::DbWeight::get().reads_writes(5, 5))
    }
}
