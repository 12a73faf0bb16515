//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656131 bytes.
    fn create_asset() -> Weight {
        measured(129_700_096_000, 674_446).saturating_add(T::DbWeight::get().reads_writes(20, 11))
    }

    /// Its own proof was 657099 bytes.
    fn register() -> Weight {
        measured(134_888_464_000, 675_414).saturating_add(T::DbWeight::get().reads_writes(17, 9))
    }

    /// Its own proof was 1538 bytes.
    fn issue() -> Weight {
        measured(128_832_000, 7_478).saturating_add(T::DbWeight::get().reads_writes(15, 14))
    }

    /// Its own proof was 1794 bytes.
    fn deposit() -> Weight {
        measured(153_579_000, 7_734).saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 4438 bytes.
    fn transfer() -> Weight {
        measured(7_793_284_000, 12_853).saturating_add(T::DbWeight::get().reads_writes(24, 17))
    }

    /// Its own proof was 162044 + 14405 n bytes. `n` ran from 1 to 9.
    fn small_bundle(n: u32) -> Weight {
        measured(97_247_285_991, 167_965)
            .saturating_add(T::DbWeight::get().reads_writes(15, 6))
            .saturating_add(measured(372_959_175, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_355).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(10).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 165033 + 14408 n bytes. `n` ran from 10 to 55.
    fn large_bundle(n: u32) -> Weight {
        measured(101_011_182_951, 170_956)
            .saturating_add(T::DbWeight::get().reads_writes(15, 6))
            .saturating_add(measured(290_166_393, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_358).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(10).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 182 bytes.
    fn seal() -> Weight {
        measured(27_481_000, 3_647).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 293605 bytes.
    fn refresh() -> Weight {
        measured(60_249_281_000, 299_545).saturating_add(T::DbWeight::get().reads_writes(17, 5))
    }

    /// Its own proof was 3686 bytes.
    fn withdraw() -> Weight {
        measured(6_714_975_000, 9_626).saturating_add(T::DbWeight::get().reads_writes(17, 14))
    }

    /// Its own proof was 20890 bytes.
    fn change_circle() -> Weight {
        measured(1_083_676_000, 160_480).saturating_add(T::DbWeight::get().reads_writes(115, 115))
    }

    /// Its own proof was 39905 bytes.
    fn change_list() -> Weight {
        measured(519_565_000, 48_320).saturating_add(T::DbWeight::get().reads_writes(12, 11))
    }

    /// Its own proof was 514 bytes.
    fn append_to_list() -> Weight {
        measured(39_128_000, 3_979).saturating_add(T::DbWeight::get().reads_writes(3, 2))
    }

    /// Its own proof was 1230 bytes.
    fn tend_list() -> Weight {
        measured(328_771_000, 7_170).saturating_add(T::DbWeight::get().reads_writes(6, 133))
    }

    /// Its own proof was 3992 + 40 n bytes. `n` ran from 1 to 55.
    fn check_listed(n: u32) -> Weight {
        measured(97_482_741, 7_303)
            .saturating_add(T::DbWeight::get().reads_writes(6, 4))
            .saturating_add(measured(21_649_446, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 2_519).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(n.into()))
    }

    /// Its own proof was 10328 bytes.
    fn open_cycle() -> Weight {
        measured(395_751_000, 149_918).saturating_add(T::DbWeight::get().reads_writes(62, 5))
    }

    /// Its own proof was 22263 bytes.
    fn row_lines() -> Weight {
        measured(2_639_887_000, 161_853).saturating_add(T::DbWeight::get().reads_writes(173, 171))
    }

    /// Its own proof was 16043 + 14849 n bytes. `n` ran from 2 to 56.
    fn settle_cycle(n: u32) -> Weight {
        measured(131_269_051, 21_807)
            .saturating_add(T::DbWeight::get().reads_writes(13, 5))
            .saturating_add(measured(145_196_860, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_799).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(8).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(11).saturating_mul(n.into()))
    }

    /// Its own proof was 45176 bytes.
    fn end_cycle() -> Weight {
        measured(2_879_054_000, 184_766).saturating_add(T::DbWeight::get().reads_writes(346, 232))
    }

    /// Its own proof was 1987 + 28678 c bytes. `c` ran from 1 to 64.
    fn settle(c: u32) -> Weight {
        measured(1_418_389_025, 40_095)
            .saturating_add(T::DbWeight::get().reads_writes(22, 20))
            .saturating_add(measured(195_410_793, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 31_153).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(7).saturating_mul(c.into()))
    }

    /// Its own proof was 30675 + 14477 t bytes. `t` ran from 0 to 95.
    fn settle_more_terms(t: u32) -> Weight {
        measured(1_704_365_720, 68_809)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(60_759_740, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 16_952).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(4).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(4).saturating_mul(t.into()))
    }

    /// Its own proof was 30669 + 452 t bytes. `t` ran from 0 to 95.
    fn settle_shared_terms(t: u32) -> Weight {
        measured(1_677_423_106, 68_790)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(30_250_790, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 2_927).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(2).saturating_mul(t.into()))
    }

    /// Its own proof was 64 bytes.
    fn set_issuer() -> Weight {
        measured(53_570_000, 3_529).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3405 bytes.
    fn control() -> Weight {
        measured(127_340_000, 9_345).saturating_add(T::DbWeight::get().reads_writes(10, 10))
    }

    /// Its own proof was 363 + 57 n bytes. `n` ran from 1 to 128.
    fn set_holders_approved(n: u32) -> Weight {
        measured(2_229_725, 3_829)
            .saturating_add(T::DbWeight::get().reads_writes(1, 0))
            .saturating_add(measured(7_486_264, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 2_533).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(1).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(n.into()))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        measured(6_740_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 720 + 744 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        measured(14_795_834, 4_761)
            .saturating_add(T::DbWeight::get().reads_writes(5, 3))
            .saturating_add(measured(31_622_843, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 4_465).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 344 bytes.
    fn forget_payment() -> Weight {
        measured(29_024_000, 3_809).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 128.
    fn verify_together(n: u32) -> Weight {
        measured(1_188_532, 0)
            .saturating_add(T::DbWeight::get().reads_writes(0, 0))
            .saturating_add(measured(481, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1921 bytes.
    fn check_caller() -> Weight {
        measured(54_872_000, 5_386).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 2121 bytes.
    fn check_ledger_call() -> Weight {
        measured(97_756_000, 10_536).saturating_add(T::DbWeight::get().reads_writes(10, 0))
    }
}
