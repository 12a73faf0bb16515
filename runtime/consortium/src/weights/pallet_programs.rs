//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_programs::WeightInfo for Measured<T> {
    /// Its own proof was 289 bytes.
    fn register() -> Weight {
        measured(219_287_000, 3_754).saturating_add(T::DbWeight::get().reads_writes(5, 3))
    }

    /// Its own proof was 18510 bytes.
    fn submit() -> Weight {
        measured(258_887_000, 21_975).saturating_add(T::DbWeight::get().reads_writes(7, 4))
    }

    /// Its own proof was 17920 bytes.
    fn settle() -> Weight {
        measured(1_365_737_000, 56_035).saturating_add(T::DbWeight::get().reads_writes(23, 23))
    }

    /// Its own proof was 382 bytes.
    fn announce() -> Weight {
        measured(12_328_000, 3_847).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 15411 + 618 r bytes. `r` ran from 0 to 8.
    fn expire(r: u32) -> Weight {
        measured(14_522_400, 17_661)
            .saturating_add(T::DbWeight::get().reads_writes(1, 2))
            .saturating_add(measured(14_055_050, 0).saturating_mul(r.into()))
            .saturating_add(Weight::from_parts(0, 2_981).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(r.into()))
    }

    /// Its own proof was 1513 bytes.
    fn check_program_call() -> Weight {
        measured(31_838_000, 4_978).saturating_add(T::DbWeight::get().reads_writes(4, 1))
    }
}
