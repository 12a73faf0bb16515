//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_zk_verifier::WeightInfo for Measured<T> {
    /// Its own proof was 367 bytes.
    fn set_key() -> Weight {
        Weight::from_parts(8_396_754_000, 3_832)
            .saturating_add(T::DbWeight::get().reads_writes(2, 13))
    }

    /// Its own proof was 145066 bytes.
    fn prepare_point() -> Weight {
        Weight::from_parts(28_992_823_000, 148_531)
            .saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 225 + 73 p bytes. `p` ran from 0 to 128.
    fn sweep(p: u32) -> Weight {
        Weight::from_parts(11_244_400, 3_681)
            .saturating_add(T::DbWeight::get().reads_writes(1, 1))
            .saturating_add(Weight::from_parts(1_290_118, 0).saturating_mul(p.into()))
            .saturating_add(Weight::from_parts(0, 2_548).saturating_mul(p.into()))
            .saturating_add(T::DbWeight::get().reads(1).saturating_mul(p.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(p.into()))
    }
}
