//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_programs::WeightInfo for Measured<T> {
    /// Its own proof was 247 bytes.
    fn register() -> Weight {
        Weight::from_parts(450_545_000, 3_712).saturating_add(T::DbWeight::get().reads_writes(3, 3))
    }

    /// Its own proof was 18467 bytes.
    fn submit() -> Weight {
        Weight::from_parts(500_098_000, 21_932)
            .saturating_add(T::DbWeight::get().reads_writes(4, 3))
    }

    /// Its own proof was 17956 bytes.
    fn settle() -> Weight {
        Weight::from_parts(2_011_521_000, 56_071)
            .saturating_add(T::DbWeight::get().reads_writes(21, 20))
    }

    /// Its own proof was 345 bytes.
    fn announce() -> Weight {
        Weight::from_parts(35_547_000, 3_810).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 15374 + 618 r bytes. `r` ran from 0 to 8.
    fn expire(r: u32) -> Weight {
        Weight::from_parts(36_817_566, 17_624)
            .saturating_add(T::DbWeight::get().reads_writes(1, 2))
            .saturating_add(Weight::from_parts(31_956_366, 0).saturating_mul(r.into()))
            .saturating_add(Weight::from_parts(0, 2_981).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(r.into()))
    }

    /// Its own proof was 1549 bytes.
    fn check_program_call() -> Weight {
        Weight::from_parts(75_521_000, 5_014).saturating_add(T::DbWeight::get().reads_writes(4, 1))
    }
}
