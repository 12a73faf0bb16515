//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656131 bytes.
    fn create_asset() -> Weight {
        measured(118_533_241_000, 674_446).saturating_add(T::DbWeight::get().reads_writes(20, 11))
    }

    /// Its own proof was 657099 bytes.
    fn register() -> Weight {
        measured(124_604_176_000, 675_414).saturating_add(T::DbWeight::get().reads_writes(17, 9))
    }

    /// Its own proof was 1631 bytes.
    fn issue() -> Weight {
        measured(109_893_000, 7_571).saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 2008 bytes.
    fn deposit() -> Weight {
        measured(144_025_000, 7_948).saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 4263 bytes.
    fn transfer() -> Weight {
        measured(6_969_796_000, 12_678).saturating_add(T::DbWeight::get().reads_writes(21, 17))
    }

    /// Its own proof was 161889 + 14352 n bytes. `n` ran from 1 to 9.
    fn small_bundle(n: u32) -> Weight {
        measured(87_958_791_249, 167_811)
            .saturating_add(T::DbWeight::get().reads_writes(13, 6))
            .saturating_add(measured(245_523_250, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_301).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(9).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 164889 + 14354 n bytes. `n` ran from 10 to 55.
    fn large_bundle(n: u32) -> Weight {
        measured(90_943_771_661, 170_796)
            .saturating_add(T::DbWeight::get().reads_writes(13, 6))
            .saturating_add(measured(228_876_872, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_304).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(9).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 396 bytes.
    fn seal() -> Weight {
        measured(24_557_000, 3_861).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 293819 bytes.
    fn refresh() -> Weight {
        measured(52_426_453_000, 299_759).saturating_add(T::DbWeight::get().reads_writes(17, 5))
    }

    /// Its own proof was 3900 bytes.
    fn withdraw() -> Weight {
        measured(5_986_890_000, 9_840).saturating_add(T::DbWeight::get().reads_writes(17, 14))
    }

    /// Its own proof was 20890 bytes.
    fn change_circle() -> Weight {
        measured(1_055_064_000, 160_480).saturating_add(T::DbWeight::get().reads_writes(115, 115))
    }

    /// Its own proof was 10328 bytes.
    fn open_cycle() -> Weight {
        measured(356_091_000, 149_918).saturating_add(T::DbWeight::get().reads_writes(62, 5))
    }

    /// Its own proof was 22477 bytes.
    fn row_lines() -> Weight {
        measured(2_549_382_000, 162_067).saturating_add(T::DbWeight::get().reads_writes(173, 171))
    }

    /// Its own proof was 15875 + 14795 n bytes. `n` ran from 2 to 56.
    fn settle_cycle(n: u32) -> Weight {
        measured(82_530_054, 21_650)
            .saturating_add(T::DbWeight::get().reads_writes(11, 5))
            .saturating_add(measured(122_312_161, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_745).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(7).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(11).saturating_mul(n.into()))
    }

    /// Its own proof was 42013 bytes.
    fn end_cycle() -> Weight {
        measured(2_201_824_000, 181_603).saturating_add(T::DbWeight::get().reads_writes(288, 232))
    }

    /// Its own proof was 1987 + 28678 c bytes. `c` ran from 1 to 64.
    fn settle(c: u32) -> Weight {
        measured(1_203_125_692, 40_095)
            .saturating_add(T::DbWeight::get().reads_writes(22, 20))
            .saturating_add(measured(160_360_782, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 31_153).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(7).saturating_mul(c.into()))
    }

    /// Its own proof was 30675 + 14477 t bytes. `t` ran from 0 to 95.
    fn settle_more_terms(t: u32) -> Weight {
        measured(1_509_488_402, 68_809)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(48_723_172, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 16_952).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(4).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(4).saturating_mul(t.into()))
    }

    /// Its own proof was 30669 + 452 t bytes. `t` ran from 0 to 95.
    fn settle_shared_terms(t: u32) -> Weight {
        measured(1_468_385_725, 68_790)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(26_609_787, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 2_927).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(2).saturating_mul(t.into()))
    }

    /// Its own proof was 64 bytes.
    fn set_issuer() -> Weight {
        measured(44_026_000, 3_529).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3584 bytes.
    fn control() -> Weight {
        measured(105_878_000, 9_524).saturating_add(T::DbWeight::get().reads_writes(10, 9))
    }

    fn set_holders_approved(n: u32) -> Weight {
        Self::control().saturating_mul(n.max(1).into())
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        measured(5_719_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 686 + 744 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        measured(3_639_519, 4_727)
            .saturating_add(T::DbWeight::get().reads_writes(5, 3))
            .saturating_add(measured(24_474_356, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 4_465).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 344 bytes.
    fn forget_payment() -> Weight {
        measured(23_134_000, 3_809).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 128.
    fn verify_together(_n: u32) -> Weight {
        measured(1_018_208, 0).saturating_add(T::DbWeight::get().reads_writes(0, 0))
    }

    /// Its own proof was 1921 bytes.
    fn check_caller() -> Weight {
        measured(32_649_000, 5_386).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 2121 bytes.
    fn check_ledger_call() -> Weight {
        measured(82_323_000, 10_536).saturating_add(T::DbWeight::get().reads_writes(10, 0))
    }

    fn change_list() -> Weight {
        Self::open_cycle()
    }

    fn append_to_list() -> Weight {
        Self::open_cycle()
    }

    fn tend_list() -> Weight {
        Self::open_cycle()
    }

    fn check_listed(_: u32) -> Weight {
        Self::open_cycle()
    }
}
