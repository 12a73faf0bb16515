//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.
//! `seal`, `control` and `cut_batch` were measured on an Intel Xeon at 2.60 GHz.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 655971 bytes.
    fn create_asset() -> Weight {
        Weight::from_parts(175_916_757_000, 669_336)
            .saturating_add(T::DbWeight::get().reads_writes(18, 11))
    }

    /// Its own proof was 656906 bytes.
    fn register() -> Weight {
        Weight::from_parts(186_050_800_000, 670_271)
            .saturating_add(T::DbWeight::get().reads_writes(15, 9))
    }

    /// Its own proof was 1828 bytes.
    fn issue() -> Weight {
        Weight::from_parts(218_921_000, 7_768)
            .saturating_add(T::DbWeight::get().reads_writes(16, 17))
    }

    /// Its own proof was 2473 bytes.
    fn deposit() -> Weight {
        Weight::from_parts(280_697_000, 8_413)
            .saturating_add(T::DbWeight::get().reads_writes(17, 17))
    }

    /// Its own proof was 4631 bytes.
    fn transfer() -> Weight {
        Weight::from_parts(12_804_540_000, 13_046)
            .saturating_add(T::DbWeight::get().reads_writes(24, 20))
    }

    /// Its own proof was 396 bytes.
    fn seal() -> Weight {
        Weight::from_parts(120_006_000, 3_861).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 294061 bytes.
    fn refresh() -> Weight {
        Weight::from_parts(85_569_715_000, 302_476)
            .saturating_add(T::DbWeight::get().reads_writes(18, 5))
    }

    /// Its own proof was 3998 bytes.
    fn withdraw() -> Weight {
        Weight::from_parts(9_698_736_000, 9_938)
            .saturating_add(T::DbWeight::get().reads_writes(20, 17))
    }

    /// Its own proof was 1995 + 28450 c + 14281 t bytes. `c` ran from 1 to 64. `t` ran from 0 to 32.
    fn settle(c: u32, t: u32) -> Weight {
        Weight::from_parts(158_675_793, 40_146)
            .saturating_add(T::DbWeight::get().reads_writes(22, 19))
            .saturating_add(Weight::from_parts(517_386_995, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(109_252_357, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 30_925).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 16_756).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(5).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(t.into()))
    }

    /// Its own proof was 161 bytes.
    fn set_issuer() -> Weight {
        Weight::from_parts(68_528_000, 3_626).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3584 bytes.
    fn control() -> Weight {
        Weight::from_parts(445_835_000, 9_524)
            .saturating_add(T::DbWeight::get().reads_writes(10, 9))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        Weight::from_parts(16_811_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 384 + 418 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        Weight::from_parts(321_609_391, 4_434)
            .saturating_add(T::DbWeight::get().reads_writes(4, 3))
            .saturating_add(Weight::from_parts(49_044_614, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 4_139).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 664 bytes.
    fn forget_payment() -> Weight {
        Weight::from_parts(57_188_000, 4_129).saturating_add(T::DbWeight::get().reads_writes(4, 5))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 64.
    fn verify_together(n: u32) -> Weight {
        Weight::from_parts(6_290_896, 0)
            .saturating_add(T::DbWeight::get().reads_writes(0, 0))
            .saturating_add(Weight::from_parts(662_989, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1560 bytes.
    fn check_caller() -> Weight {
        Weight::from_parts(68_588_000, 5_025).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 2660 bytes.
    fn check_ledger_call() -> Weight {
        Weight::from_parts(158_357_000, 11_075)
            .saturating_add(T::DbWeight::get().reads_writes(13, 0))
    }
}
