//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_governance::WeightInfo for Measured<T> {
    /// Its own proof was 36860 bytes.
    fn propose() -> Weight {
        measured(2_842_559_000, 40_325).saturating_add(T::DbWeight::get().reads_writes(5, 5))
    }

    /// Its own proof was 643300 bytes.
    fn vote() -> Weight {
        measured(416_731_000, 646_765).saturating_add(T::DbWeight::get().reads_writes(6, 5))
    }

    /// Its own proof was 41732 bytes.
    fn close() -> Weight {
        measured(163_794_000, 45_197).saturating_add(T::DbWeight::get().reads_writes(5, 5))
    }
}
