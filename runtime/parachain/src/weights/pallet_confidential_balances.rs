//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656131 bytes.
    fn create_asset() -> Weight {
        measured(120_602_638_000, 674_446).saturating_add(T::DbWeight::get().reads_writes(20, 11))
    }

    /// Its own proof was 657099 bytes.
    fn register() -> Weight {
        measured(122_095_274_000, 675_414).saturating_add(T::DbWeight::get().reads_writes(17, 9))
    }

    /// Its own proof was 1538 bytes.
    fn issue() -> Weight {
        measured(113_530_000, 7_478).saturating_add(T::DbWeight::get().reads_writes(15, 14))
    }

    /// Its own proof was 1794 bytes.
    fn deposit() -> Weight {
        measured(134_600_000, 7_734).saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 4438 bytes.
    fn transfer() -> Weight {
        measured(6_646_253_000, 12_853).saturating_add(T::DbWeight::get().reads_writes(24, 17))
    }

    /// Its own proof was 162044 + 14405 n bytes. `n` ran from 1 to 9.
    fn small_bundle(n: u32) -> Weight {
        measured(86_584_900_174, 167_965)
            .saturating_add(T::DbWeight::get().reads_writes(15, 6))
            .saturating_add(measured(542_669_825, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_355).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(10).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 165033 + 14408 n bytes. `n` ran from 10 to 55.
    fn large_bundle(n: u32) -> Weight {
        measured(93_632_634_161, 170_956)
            .saturating_add(T::DbWeight::get().reads_writes(15, 6))
            .saturating_add(measured(186_954_861, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_358).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(10).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 182 bytes.
    fn seal() -> Weight {
        measured(23_685_000, 3_647).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 293605 bytes.
    fn refresh() -> Weight {
        measured(54_405_916_000, 299_545).saturating_add(T::DbWeight::get().reads_writes(17, 5))
    }

    /// Its own proof was 3686 bytes.
    fn withdraw() -> Weight {
        measured(5_822_545_000, 9_626).saturating_add(T::DbWeight::get().reads_writes(17, 14))
    }

    /// Its own proof was 20890 bytes.
    fn change_circle() -> Weight {
        measured(851_880_000, 160_480).saturating_add(T::DbWeight::get().reads_writes(115, 115))
    }

    /// Its own proof was 39905 bytes.
    fn change_list() -> Weight {
        measured(436_942_000, 48_320).saturating_add(T::DbWeight::get().reads_writes(12, 11))
    }

    /// Its own proof was 514 bytes.
    fn append_to_list() -> Weight {
        measured(33_480_000, 3_979).saturating_add(T::DbWeight::get().reads_writes(3, 2))
    }

    /// Its own proof was 1230 bytes.
    fn tend_list() -> Weight {
        measured(232_747_000, 7_170).saturating_add(T::DbWeight::get().reads_writes(6, 133))
    }

    /// Its own proof was 3992 + 40 n bytes. `n` ran from 1 to 55.
    fn check_listed(n: u32) -> Weight {
        measured(71_763_206, 7_303)
            .saturating_add(T::DbWeight::get().reads_writes(6, 4))
            .saturating_add(measured(17_843_921, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 2_519).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(n.into()))
    }

    /// Its own proof was 10328 bytes.
    fn open_cycle() -> Weight {
        measured(307_048_000, 149_918).saturating_add(T::DbWeight::get().reads_writes(62, 5))
    }

    /// Its own proof was 22263 bytes.
    fn row_lines() -> Weight {
        measured(2_178_579_000, 161_853).saturating_add(T::DbWeight::get().reads_writes(173, 171))
    }

    /// Its own proof was 16043 + 14849 n bytes. `n` ran from 2 to 56.
    fn settle_cycle(n: u32) -> Weight {
        measured(101_408_907, 21_807)
            .saturating_add(T::DbWeight::get().reads_writes(13, 5))
            .saturating_add(measured(120_470_037, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_799).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(8).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(11).saturating_mul(n.into()))
    }

    /// Its own proof was 45176 bytes.
    fn end_cycle() -> Weight {
        measured(2_428_051_000, 184_766).saturating_add(T::DbWeight::get().reads_writes(346, 232))
    }

    /// Its own proof was 1987 + 28678 c bytes. `c` ran from 1 to 64.
    fn settle(c: u32) -> Weight {
        measured(1_276_717_088, 40_095)
            .saturating_add(T::DbWeight::get().reads_writes(22, 20))
            .saturating_add(measured(169_611_029, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 31_153).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(7).saturating_mul(c.into()))
    }

    /// Its own proof was 30675 + 14477 t bytes. `t` ran from 0 to 95.
    fn settle_more_terms(t: u32) -> Weight {
        measured(1_456_347_788, 68_809)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(51_685_301, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 16_952).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(4).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(4).saturating_mul(t.into()))
    }

    /// Its own proof was 30669 + 452 t bytes. `t` ran from 0 to 95.
    fn settle_shared_terms(t: u32) -> Weight {
        measured(1_493_760_646, 68_790)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(27_344_800, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 2_927).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(2).saturating_mul(t.into()))
    }

    /// Its own proof was 64 bytes.
    fn set_issuer() -> Weight {
        measured(50_045_000, 3_529).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3405 bytes.
    fn control() -> Weight {
        measured(112_838_000, 9_345).saturating_add(T::DbWeight::get().reads_writes(10, 10))
    }

    /// Its own proof was 363 + 57 n bytes. `n` ran from 1 to 128.
    fn set_holders_approved(n: u32) -> Weight {
        measured(14_260_894, 3_829)
            .saturating_add(T::DbWeight::get().reads_writes(1, 0))
            .saturating_add(measured(6_291_877, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 2_533).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(1).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(n.into()))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        measured(5_958_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 720 + 744 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        measured(3_131_197, 4_761)
            .saturating_add(T::DbWeight::get().reads_writes(5, 3))
            .saturating_add(measured(25_332_853, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 4_465).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 344 bytes.
    fn forget_payment() -> Weight {
        measured(23_715_000, 3_809).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 128.
    fn verify_together(_n: u32) -> Weight {
        measured(1_049_649, 0).saturating_add(T::DbWeight::get().reads_writes(0, 0))
    }

    /// Its own proof was 1921 bytes.
    fn check_caller() -> Weight {
        measured(29_954_000, 5_386).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 2121 bytes.
    fn check_ledger_call() -> Weight {
        measured(86_288_000, 10_536).saturating_add(T::DbWeight::get().reads_writes(10, 0))
    }
}
