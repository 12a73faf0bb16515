//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 655929 bytes.
    fn create_asset() -> Weight {
        Weight::from_parts(182_616_029_000, 669_294)
            .saturating_add(T::DbWeight::get().reads_writes(17, 11))
    }

    /// Its own proof was 656906 bytes.
    fn register() -> Weight {
        Weight::from_parts(194_843_437_000, 670_271)
            .saturating_add(T::DbWeight::get().reads_writes(15, 9))
    }

    /// Its own proof was 1828 bytes.
    fn issue() -> Weight {
        Weight::from_parts(236_443_000, 7_768)
            .saturating_add(T::DbWeight::get().reads_writes(15, 17))
    }

    /// Its own proof was 2436 bytes.
    fn deposit() -> Weight {
        Weight::from_parts(532_499_000, 8_376)
            .saturating_add(T::DbWeight::get().reads_writes(17, 17))
    }

    /// Its own proof was 4631 bytes.
    fn transfer() -> Weight {
        Weight::from_parts(13_648_693_000, 13_046)
            .saturating_add(T::DbWeight::get().reads_writes(24, 20))
    }

    /// Its own proof was 518 bytes.
    fn seal() -> Weight {
        Weight::from_parts(55_113_000, 3_983).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 294061 bytes.
    fn refresh() -> Weight {
        Weight::from_parts(87_598_048_000, 302_476)
            .saturating_add(T::DbWeight::get().reads_writes(18, 5))
    }

    /// Its own proof was 3961 bytes.
    fn withdraw() -> Weight {
        Weight::from_parts(10_314_041_000, 9_901)
            .saturating_add(T::DbWeight::get().reads_writes(20, 17))
    }

    /// Its own proof was 1995 + 28450 c + 14281 t bytes. `c` ran from 1 to 64. `t` ran from 0 to 32.
    fn settle(c: u32, t: u32) -> Weight {
        Weight::from_parts(2_508_727_180, 40_146)
            .saturating_add(T::DbWeight::get().reads_writes(22, 19))
            .saturating_add(Weight::from_parts(491_335_950, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(65_934_686, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 30_925).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 16_756).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(5).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(3).saturating_mul(t.into()))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        Weight::from_parts(17_132_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 27649 bytes.
    fn cut_batch() -> Weight {
        Weight::from_parts(2_726_102_000, 266_239)
            .saturating_add(T::DbWeight::get().reads_writes(229, 69))
    }

    /// Its own proof was 664 bytes.
    fn forget_payment() -> Weight {
        Weight::from_parts(52_419_000, 4_129).saturating_add(T::DbWeight::get().reads_writes(4, 5))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 64.
    fn verify_ahead(n: u32) -> Weight {
        Weight::from_parts(5_423_284, 0)
            .saturating_add(T::DbWeight::get().reads_writes(0, 0))
            .saturating_add(Weight::from_parts(824_804, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1652 bytes.
    fn check_caller() -> Weight {
        Weight::from_parts(91_672_000, 5_117).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 2660 bytes.
    fn check_ledger_call() -> Weight {
        Weight::from_parts(154_429_000, 11_075)
            .saturating_add(T::DbWeight::get().reads_writes(13, 0))
    }
}
