//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656001 bytes.
    fn create_asset() -> Weight {
        Weight::from_parts(45_053_371_000, 669_366)
            .saturating_add(T::DbWeight::get().reads_writes(17, 11))
    }

    /// Its own proof was 656978 bytes.
    fn register() -> Weight {
        Weight::from_parts(43_680_246_000, 670_343)
            .saturating_add(T::DbWeight::get().reads_writes(15, 9))
    }

    /// Its own proof was 1864 bytes.
    fn issue() -> Weight {
        Weight::from_parts(224_320_000, 7_804)
            .saturating_add(T::DbWeight::get().reads_writes(15, 17))
    }

    /// Its own proof was 2472 bytes.
    fn deposit() -> Weight {
        Weight::from_parts(283_622_000, 8_412)
            .saturating_add(T::DbWeight::get().reads_writes(17, 17))
    }

    /// Its own proof was 4665 bytes.
    fn transfer() -> Weight {
        Weight::from_parts(4_250_370_000, 13_080)
            .saturating_add(T::DbWeight::get().reads_writes(24, 20))
    }

    /// Its own proof was 591 bytes.
    fn seal() -> Weight {
        Weight::from_parts(54_292_000, 4_056).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 294132 bytes.
    fn refresh() -> Weight {
        Weight::from_parts(19_528_869_000, 302_547)
            .saturating_add(T::DbWeight::get().reads_writes(18, 5))
    }

    /// Its own proof was 3996 bytes.
    fn withdraw() -> Weight {
        Weight::from_parts(2_850_715_000, 9_936)
            .saturating_add(T::DbWeight::get().reads_writes(20, 17))
    }

    /// Its own proof was 1946 + 28452 c + 14279 t bytes. `c` ran from 1 to 64. `t` ran from 0 to 192.
    fn settle(c: u32, t: u32) -> Weight {
        Weight::from_parts(17_759_190_000, 40_053)
            .saturating_add(T::DbWeight::get().reads_writes(22, 19))
            .saturating_add(Weight::from_parts(372_678_685, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(38_791_362, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 30_927).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 16_754).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(5).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(t.into()))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        Weight::from_parts(18_364_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 46631 bytes.
    fn cut_batch() -> Weight {
        Weight::from_parts(4_697_538_000, 681_221)
            .saturating_add(T::DbWeight::get().reads_writes(389, 69))
    }

    /// Its own proof was 700 bytes.
    fn forget_payment() -> Weight {
        Weight::from_parts(52_679_000, 4_165).saturating_add(T::DbWeight::get().reads_writes(4, 5))
    }

    /// Its own proof was 3775 bytes. `n` ran from 1 to 64.
    fn verify_ahead(n: u32) -> Weight {
        Weight::from_parts(6_661_084_150, 12_190)
            .saturating_add(T::DbWeight::get().reads_writes(13, 0))
            .saturating_add(Weight::from_parts(1_472_232_594, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1758 bytes.
    fn check_caller() -> Weight {
        Weight::from_parts(86_102_000, 5_223).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 2732 bytes.
    fn check_ledger_call() -> Weight {
        Weight::from_parts(201_337_000, 11_147)
            .saturating_add(T::DbWeight::get().reads_writes(13, 0))
    }
}
