//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_zk_verifier::WeightInfo for Measured<T> {
    /// Its own proof was 366 bytes.
    fn set_key() -> Weight {
        measured(6_815_365_000, 3_831).saturating_add(T::DbWeight::get().reads_writes(2, 13))
    }

    /// Its own proof was 145065 bytes.
    fn prepare_point() -> Weight {
        measured(1_901_396_000, 148_530).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 224 + 73 p bytes. `p` ran from 0 to 128.
    fn sweep(p: u32) -> Weight {
        measured(7_974_666, 3_680)
            .saturating_add(T::DbWeight::get().reads_writes(1, 1))
            .saturating_add(measured(889_542, 0).saturating_mul(p.into()))
            .saturating_add(Weight::from_parts(0, 2_548).saturating_mul(p.into()))
            .saturating_add(T::DbWeight::get().reads(1).saturating_mul(p.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(p.into()))
    }
}
