//! Written by `make weights` on Intel(R) Xeon(R) Processor @ 2.60GHz. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_programs::WeightInfo for Measured<T> {
    /// Its own proof was 247 bytes.
    fn register() -> Weight {
        Weight::from_parts(390_631_000, 3_712).saturating_add(T::DbWeight::get().reads_writes(3, 3))
    }

    /// Its own proof was 18467 bytes.
    fn submit() -> Weight {
        Weight::from_parts(468_451_000, 21_932)
            .saturating_add(T::DbWeight::get().reads_writes(4, 3))
    }

    /// Its own proof was 17883 bytes.
    fn settle() -> Weight {
        Weight::from_parts(1_794_219_000, 55_998)
            .saturating_add(T::DbWeight::get().reads_writes(21, 20))
    }

    /// Its own proof was 345 bytes.
    fn announce() -> Weight {
        Weight::from_parts(30_774_000, 3_810).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 15374 + 618 r bytes. `r` ran from 0 to 8.
    fn expire(r: u32) -> Weight {
        Weight::from_parts(38_829_633, 17_624)
            .saturating_add(T::DbWeight::get().reads_writes(1, 2))
            .saturating_add(Weight::from_parts(30_250_641, 0).saturating_mul(r.into()))
            .saturating_add(Weight::from_parts(0, 2_981).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(r.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(r.into()))
    }

    /// Its own proof was 1476 bytes.
    fn check_program_call() -> Weight {
        Weight::from_parts(56_682_000, 4_941).saturating_add(T::DbWeight::get().reads_writes(4, 1))
    }
}
