//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_executors::WeightInfo for Measured<T> {
    /// Its own proof was 1059 bytes.
    fn set_executors() -> Weight {
        measured(22_283_000, 2_544).saturating_add(T::DbWeight::get().reads_writes(1, 2))
    }
}
