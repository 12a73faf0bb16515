//! Written by `make weights` on Intel(R) Xeon(R) Processor @ 2.60GHz. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_zk_verifier::WeightInfo for Measured<T> {
    /// Its own proof was 300 bytes.
    fn set_key() -> Weight {
        Weight::from_parts(10_157_172_000, 3_765)
            .saturating_add(T::DbWeight::get().reads_writes(2, 13))
    }

    /// Its own proof was 144998 bytes.
    fn prepare_point() -> Weight {
        Weight::from_parts(7_579_138_000, 148_463)
            .saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 224 + 73 p bytes. `p` ran from 0 to 128.
    fn sweep(p: u32) -> Weight {
        Weight::from_parts(16_742_100, 3_680)
            .saturating_add(T::DbWeight::get().reads_writes(1, 1))
            .saturating_add(Weight::from_parts(1_686_392, 0).saturating_mul(p.into()))
            .saturating_add(Weight::from_parts(0, 2_548).saturating_mul(p.into()))
            .saturating_add(T::DbWeight::get().reads(1).saturating_mul(p.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(p.into()))
    }
}
