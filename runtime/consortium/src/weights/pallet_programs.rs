//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_programs::WeightInfo for Measured<T> {
    /// Its own proof was 459 bytes.
    fn register() -> Weight {
        measured(210_433_000, 3_924).saturating_add(T::DbWeight::get().reads_writes(7, 3))
    }

    /// Its own proof was 18570 bytes.
    fn submit() -> Weight {
        measured(272_297_000, 22_035).saturating_add(T::DbWeight::get().reads_writes(7, 4))
    }

    /// Its own proof was 17980 bytes.
    fn settle() -> Weight {
        measured(1_325_216_000, 56_095).saturating_add(T::DbWeight::get().reads_writes(23, 23))
    }

    /// Its own proof was 441 bytes.
    fn announce() -> Weight {
        measured(12_859_000, 3_906).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 15421 + 624 r bytes. `r` ran from 0 to 8.
    fn expire(r: u32) -> Weight {
        measured(16_306_866, 17_721)
            .saturating_add(T::DbWeight::get().reads_writes(1, 2))
            .saturating_add(measured(13_914_616, 0).saturating_mul(r.into()))
            .saturating_add(Weight::from_parts(0, 2_981).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(r.into()))
    }

    /// Its own proof was 459 bytes.
    fn register_joint() -> Weight {
        measured(32_048_000, 3_924).saturating_add(T::DbWeight::get().reads_writes(7, 3))
    }

    /// Its own proof was 25096 bytes.
    fn propose() -> Weight {
        measured(163_724_000, 65_686).saturating_add(T::DbWeight::get().reads_writes(24, 37))
    }

    /// Its own proof was 7165 bytes.
    fn post() -> Weight {
        measured(60_820_000, 10_630).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 1573 bytes.
    fn check_program_call() -> Weight {
        measured(40_070_000, 5_038).saturating_add(T::DbWeight::get().reads_writes(4, 1))
    }
}
