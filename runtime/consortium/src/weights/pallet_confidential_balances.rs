//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656043 bytes.
    fn create_asset() -> Weight {
        Weight::from_parts(38_408_812_000, 669_408)
            .saturating_add(T::DbWeight::get().reads_writes(18, 11))
    }

    /// Its own proof was 656978 bytes.
    fn register() -> Weight {
        Weight::from_parts(40_500_674_000, 670_343)
            .saturating_add(T::DbWeight::get().reads_writes(15, 9))
    }

    /// Its own proof was 1864 bytes.
    fn issue() -> Weight {
        Weight::from_parts(255_960_000, 7_804)
            .saturating_add(T::DbWeight::get().reads_writes(15, 17))
    }

    /// Its own proof was 2509 bytes.
    fn deposit() -> Weight {
        Weight::from_parts(316_583_000, 8_449)
            .saturating_add(T::DbWeight::get().reads_writes(17, 17))
    }

    /// Its own proof was 4665 bytes.
    fn transfer() -> Weight {
        Weight::from_parts(4_241_382_000, 13_080)
            .saturating_add(T::DbWeight::get().reads_writes(24, 20))
    }

    /// Its own proof was 591 bytes.
    fn seal() -> Weight {
        Weight::from_parts(56_245_000, 4_056).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 294132 bytes.
    fn refresh() -> Weight {
        Weight::from_parts(19_604_772_000, 302_547)
            .saturating_add(T::DbWeight::get().reads_writes(18, 5))
    }

    /// Its own proof was 4033 bytes.
    fn withdraw() -> Weight {
        Weight::from_parts(2_926_378_000, 9_973)
            .saturating_add(T::DbWeight::get().reads_writes(20, 17))
    }

    /// Its own proof was 1946 + 28452 c + 14279 t bytes. `c` ran from 1 to 64. `t` ran from 0 to 192.
    fn settle(c: u32, t: u32) -> Weight {
        Weight::from_parts(1_193_028_629, 40_053)
            .saturating_add(T::DbWeight::get().reads_writes(22, 19))
            .saturating_add(Weight::from_parts(527_327_712, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(84_461_298, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 30_927).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 16_754).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(5).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(t.into()))
    }

    /// Its own proof was 234 bytes.
    fn set_issuer() -> Weight {
        Weight::from_parts(64_221_000, 3_699).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        Weight::from_parts(17_493_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 46631 bytes.
    fn cut_batch() -> Weight {
        Weight::from_parts(4_547_617_000, 681_221)
            .saturating_add(T::DbWeight::get().reads_writes(389, 69))
    }

    /// Its own proof was 700 bytes.
    fn forget_payment() -> Weight {
        Weight::from_parts(55_884_000, 4_165).saturating_add(T::DbWeight::get().reads_writes(4, 5))
    }

    /// Its own proof was 3775 bytes. `n` ran from 1 to 64.
    fn verify_ahead(n: u32) -> Weight {
        Weight::from_parts(6_603_259_766, 12_190)
            .saturating_add(T::DbWeight::get().reads_writes(13, 0))
            .saturating_add(Weight::from_parts(1_394_971_377, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1632 bytes.
    fn check_caller() -> Weight {
        Weight::from_parts(75_732_000, 5_097).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 2732 bytes.
    fn check_ledger_call() -> Weight {
        Weight::from_parts(152_596_000, 11_147)
            .saturating_add(T::DbWeight::get().reads_writes(13, 0))
    }
}
