//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_programs::WeightInfo for Measured<T> {
    /// Its own proof was 289 bytes.
    fn register() -> Weight {
        measured(230_564_000, 3_754).saturating_add(T::DbWeight::get().reads_writes(5, 3))
    }

    /// Its own proof was 18510 bytes.
    fn submit() -> Weight {
        measured(260_839_000, 21_975).saturating_add(T::DbWeight::get().reads_writes(7, 4))
    }

    /// Its own proof was 17921 bytes.
    fn settle() -> Weight {
        measured(1_313_059_000, 56_036).saturating_add(T::DbWeight::get().reads_writes(23, 23))
    }

    /// Its own proof was 382 bytes.
    fn announce() -> Weight {
        measured(14_913_000, 3_847).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 15411 + 618 r bytes. `r` ran from 0 to 8.
    fn expire(r: u32) -> Weight {
        measured(19_011_266, 17_661)
            .saturating_add(T::DbWeight::get().reads_writes(1, 2))
            .saturating_add(measured(15_599_858, 0).saturating_mul(r.into()))
            .saturating_add(Weight::from_parts(0, 2_981).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(r.into()))
    }

    /// Its own proof was 1514 bytes.
    fn check_program_call() -> Weight {
        measured(36_764_000, 4_979).saturating_add(T::DbWeight::get().reads_writes(4, 1))
    }
}
