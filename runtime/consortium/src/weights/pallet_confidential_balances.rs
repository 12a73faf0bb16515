//! Written by `make weights` on Intel(R) Xeon(R) Processor @ 2.60GHz. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 655967 bytes.
    fn create_asset() -> Weight {
        Weight::from_parts(38_303_469_000, 669_332)
            .saturating_add(T::DbWeight::get().reads_writes(18, 11))
    }

    /// Its own proof was 656902 bytes.
    fn register() -> Weight {
        Weight::from_parts(40_950_798_000, 670_267)
            .saturating_add(T::DbWeight::get().reads_writes(15, 9))
    }

    /// Its own proof was 1271 bytes.
    fn issue() -> Weight {
        Weight::from_parts(209_060_000, 7_211)
            .saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 1916 bytes.
    fn deposit() -> Weight {
        Weight::from_parts(254_515_000, 7_856)
            .saturating_add(T::DbWeight::get().reads_writes(14, 14))
    }

    /// Its own proof was 4072 bytes.
    fn transfer() -> Weight {
        Weight::from_parts(651_655_000, 12_487)
            .saturating_add(T::DbWeight::get().reads_writes(21, 17))
    }

    /// Its own proof was 396 bytes.
    fn seal() -> Weight {
        Weight::from_parts(69_295_000, 3_861).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 293597 bytes.
    fn refresh() -> Weight {
        Weight::from_parts(19_045_113_000, 302_012)
            .saturating_add(T::DbWeight::get().reads_writes(18, 5))
    }

    /// Its own proof was 3440 bytes.
    fn withdraw() -> Weight {
        Weight::from_parts(2_990_642_000, 9_380)
            .saturating_add(T::DbWeight::get().reads_writes(17, 14))
    }

    /// Its own proof was 1394 + 28452 c + 14279 t bytes. `c` ran from 1 to 64. `t` ran from 0 to 192.
    fn settle(c: u32, t: u32) -> Weight {
        Weight::from_parts(1_680_791_411, 39_501)
            .saturating_add(T::DbWeight::get().reads_writes(20, 17))
            .saturating_add(Weight::from_parts(254_015_938, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(77_868_994, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 30_927).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 16_754).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(5).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(t.into()))
    }

    /// Its own proof was 64 bytes.
    fn set_issuer() -> Weight {
        Weight::from_parts(48_685_000, 3_529).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3584 bytes.
    fn control() -> Weight {
        Weight::from_parts(496_804_000, 9_524)
            .saturating_add(T::DbWeight::get().reads_writes(10, 9))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        Weight::from_parts(13_628_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 435 + 713 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        Weight::from_parts(26_810_453, 4_470)
            .saturating_add(T::DbWeight::get().reads_writes(4, 3))
            .saturating_add(Weight::from_parts(58_676_804, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 10_613).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 307 bytes.
    fn forget_payment() -> Weight {
        Weight::from_parts(44_676_000, 3_772).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 128.
    fn verify_together(n: u32) -> Weight {
        Weight::from_parts(3_548_160_770, 0)
            .saturating_add(T::DbWeight::get().reads_writes(0, 0))
            .saturating_add(Weight::from_parts(617_860_019, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1560 bytes.
    fn check_caller() -> Weight {
        Weight::from_parts(64_459_000, 5_025).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 261 bytes.
    fn check_ledger_call() -> Weight {
        Weight::from_parts(55_902_000, 3_726).saturating_add(T::DbWeight::get().reads_writes(1, 0))
    }
}
