//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_programs::WeightInfo for Measured<T> {
    /// Its own proof was 459 bytes.
    fn register() -> Weight {
        measured(218_416_000, 3_924).saturating_add(T::DbWeight::get().reads_writes(7, 3))
    }

    /// Its own proof was 18570 bytes.
    fn submit() -> Weight {
        measured(265_737_000, 22_035).saturating_add(T::DbWeight::get().reads_writes(7, 4))
    }

    /// Its own proof was 17981 bytes.
    fn settle() -> Weight {
        measured(1_294_240_000, 56_096).saturating_add(T::DbWeight::get().reads_writes(23, 23))
    }

    /// Its own proof was 441 bytes.
    fn announce() -> Weight {
        measured(15_413_000, 3_906).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 15421 + 624 r bytes. `r` ran from 0 to 8.
    fn expire(r: u32) -> Weight {
        measured(19_166_300, 17_721)
            .saturating_add(T::DbWeight::get().reads_writes(1, 2))
            .saturating_add(measured(15_219_025, 0).saturating_mul(r.into()))
            .saturating_add(Weight::from_parts(0, 2_981).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(r.into()))
    }

    /// Its own proof was 459 bytes.
    fn register_joint() -> Weight {
        measured(37_105_000, 3_924).saturating_add(T::DbWeight::get().reads_writes(7, 3))
    }

    /// Its own proof was 25096 bytes.
    fn propose() -> Weight {
        measured(179_868_000, 65_686).saturating_add(T::DbWeight::get().reads_writes(24, 37))
    }

    /// Its own proof was 7165 bytes.
    fn post() -> Weight {
        measured(64_626_000, 10_630).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 1574 bytes.
    fn check_program_call() -> Weight {
        measured(42_553_000, 5_039).saturating_add(T::DbWeight::get().reads_writes(4, 1))
    }
}
