//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656130 bytes.
    fn create_asset() -> Weight {
        measured(9_435_112_000, 674_445).saturating_add(T::DbWeight::get().reads_writes(20, 11))
    }

    /// Its own proof was 657098 bytes.
    fn register() -> Weight {
        measured(11_327_064_000, 675_413).saturating_add(T::DbWeight::get().reads_writes(17, 9))
    }

    /// Its own proof was 1594 bytes.
    fn issue() -> Weight {
        measured(94_201_000, 7_534).saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 1971 bytes.
    fn deposit() -> Weight {
        measured(127_500_000, 7_911).saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 4224 bytes.
    fn transfer() -> Weight {
        measured(397_683_000, 12_639).saturating_add(T::DbWeight::get().reads_writes(21, 17))
    }

    /// Its own proof was 161850 + 14352 n bytes. `n` ran from 1 to 9.
    fn small_bundle(n: u32) -> Weight {
        measured(7_669_854_883, 167_772)
            .saturating_add(T::DbWeight::get().reads_writes(13, 6))
            .saturating_add(measured(111_730_483, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_301).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(9).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 164851 + 14354 n bytes. `n` ran from 10 to 55.
    fn large_bundle(n: u32) -> Weight {
        measured(8_279_642_100, 170_758)
            .saturating_add(T::DbWeight::get().reads_writes(13, 6))
            .saturating_add(measured(141_731_920, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_304).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(9).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 396 bytes.
    fn seal() -> Weight {
        measured(25_478_000, 3_861).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 293817 bytes.
    fn refresh() -> Weight {
        measured(5_959_068_000, 299_757).saturating_add(T::DbWeight::get().reads_writes(17, 5))
    }

    /// Its own proof was 3862 bytes.
    fn withdraw() -> Weight {
        measured(1_565_364_000, 9_802).saturating_add(T::DbWeight::get().reads_writes(17, 14))
    }

    /// Its own proof was 20890 bytes.
    fn change_circle() -> Weight {
        measured(777_280_000, 160_480).saturating_add(T::DbWeight::get().reads_writes(115, 115))
    }

    /// Its own proof was 10328 bytes.
    fn open_cycle() -> Weight {
        measured(271_705_000, 149_918).saturating_add(T::DbWeight::get().reads_writes(62, 5))
    }

    /// Its own proof was 22477 bytes.
    fn row_lines() -> Weight {
        measured(2_119_722_000, 162_067).saturating_add(T::DbWeight::get().reads_writes(173, 171))
    }

    /// Its own proof was 15838 + 14795 n bytes. `n` ran from 2 to 56.
    fn settle_cycle(n: u32) -> Weight {
        measured(51_089_760, 21_613)
            .saturating_add(T::DbWeight::get().reads_writes(11, 5))
            .saturating_add(measured(103_913_255, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_745).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(7).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(11).saturating_mul(n.into()))
    }

    /// Its own proof was 41976 bytes.
    fn end_cycle() -> Weight {
        measured(1_681_698_000, 181_566).saturating_add(T::DbWeight::get().reads_writes(288, 232))
    }

    /// Its own proof was 1986 + 28678 c bytes. `c` ran from 1 to 64.
    fn settle(c: u32) -> Weight {
        measured(1_323_227_930, 40_094)
            .saturating_add(T::DbWeight::get().reads_writes(22, 20))
            .saturating_add(measured(156_314_269, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 31_153).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(7).saturating_mul(c.into()))
    }

    /// Its own proof was 30651 + 14477 t bytes. `t` ran from 0 to 255.
    fn settle_more_terms(t: u32) -> Weight {
        measured(1_358_832_357, 68_769)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(50_233_000, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 16_953).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(4).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(4).saturating_mul(t.into()))
    }

    /// Its own proof was 30652 + 452 t bytes. `t` ran from 0 to 255.
    fn settle_shared_terms(t: u32) -> Weight {
        measured(1_601_810_498, 68_772)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(25_229_118, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 2_927).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(2).saturating_mul(t.into()))
    }

    /// Its own proof was 64 bytes.
    fn set_issuer() -> Weight {
        measured(30_696_000, 3_529).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3584 bytes.
    fn control() -> Weight {
        measured(96_184_000, 9_524).saturating_add(T::DbWeight::get().reads_writes(10, 9))
    }

    fn set_holders_approved(n: u32) -> Weight {
        Self::control().saturating_mul(n.max(1).into())
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        measured(5_148_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 795 + 1581 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        measured(9_088_689, 4_830)
            .saturating_add(T::DbWeight::get().reads_writes(5, 3))
            .saturating_add(measured(39_502_078, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 11_481).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 307 bytes.
    fn forget_payment() -> Weight {
        measured(21_021_000, 3_772).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 128.
    fn verify_together(n: u32) -> Weight {
        measured(1_396_682_058, 0)
            .saturating_add(T::DbWeight::get().reads_writes(0, 0))
            .saturating_add(measured(351_445_935, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1920 bytes.
    fn check_caller() -> Weight {
        measured(27_882_000, 5_385).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 261 bytes.
    fn check_ledger_call() -> Weight {
        measured(16_094_000, 3_726).saturating_add(T::DbWeight::get().reads_writes(1, 0))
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
