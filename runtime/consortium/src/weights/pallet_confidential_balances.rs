//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656130 bytes.
    fn create_asset() -> Weight {
        measured(10_046_424_000, 674_445).saturating_add(T::DbWeight::get().reads_writes(20, 11))
    }

    /// Its own proof was 657098 bytes.
    fn register() -> Weight {
        measured(11_682_434_000, 675_413).saturating_add(T::DbWeight::get().reads_writes(17, 9))
    }

    /// Its own proof was 1501 bytes.
    fn issue() -> Weight {
        measured(103_915_000, 7_441).saturating_add(T::DbWeight::get().reads_writes(15, 14))
    }

    /// Its own proof was 1757 bytes.
    fn deposit() -> Weight {
        measured(123_874_000, 7_697).saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 4400 bytes.
    fn transfer() -> Weight {
        measured(385_846_000, 12_815).saturating_add(T::DbWeight::get().reads_writes(24, 17))
    }

    /// Its own proof was 162006 + 14405 n bytes. `n` ran from 1 to 9.
    fn small_bundle(n: u32) -> Weight {
        measured(7_716_887_883, 167_927)
            .saturating_add(T::DbWeight::get().reads_writes(15, 6))
            .saturating_add(measured(160_726_683, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_355).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(10).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 164995 + 14408 n bytes. `n` ran from 10 to 55.
    fn large_bundle(n: u32) -> Weight {
        measured(8_528_908_220, 170_918)
            .saturating_add(T::DbWeight::get().reads_writes(15, 6))
            .saturating_add(measured(145_904_896, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_358).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(10).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 182 bytes.
    fn seal() -> Weight {
        measured(21_112_000, 3_647).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 293603 bytes.
    fn refresh() -> Weight {
        measured(5_912_649_000, 299_543).saturating_add(T::DbWeight::get().reads_writes(17, 5))
    }

    /// Its own proof was 3648 bytes.
    fn withdraw() -> Weight {
        measured(1_622_429_000, 9_588).saturating_add(T::DbWeight::get().reads_writes(17, 14))
    }

    /// Its own proof was 20890 bytes.
    fn change_circle() -> Weight {
        measured(839_412_000, 160_480).saturating_add(T::DbWeight::get().reads_writes(115, 115))
    }

    /// Its own proof was 39868 bytes.
    fn change_list() -> Weight {
        measured(438_524_000, 48_283).saturating_add(T::DbWeight::get().reads_writes(12, 11))
    }

    /// Its own proof was 477 bytes.
    fn append_to_list() -> Weight {
        measured(30_235_000, 3_942).saturating_add(T::DbWeight::get().reads_writes(3, 2))
    }

    /// Its own proof was 1193 bytes.
    fn tend_list() -> Weight {
        measured(288_881_000, 7_133).saturating_add(T::DbWeight::get().reads_writes(6, 133))
    }

    /// Its own proof was 3955 + 40 n bytes. `n` ran from 1 to 55.
    fn check_listed(n: u32) -> Weight {
        measured(103_160_767, 7_266)
            .saturating_add(T::DbWeight::get().reads_writes(6, 4))
            .saturating_add(measured(17_461_641, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 2_519).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(n.into()))
    }

    /// Its own proof was 10328 bytes.
    fn open_cycle() -> Weight {
        measured(302_742_000, 149_918).saturating_add(T::DbWeight::get().reads_writes(62, 5))
    }

    /// Its own proof was 22263 bytes.
    fn row_lines() -> Weight {
        measured(2_126_351_000, 161_853).saturating_add(T::DbWeight::get().reads_writes(173, 171))
    }

    /// Its own proof was 16006 + 14849 n bytes. `n` ran from 2 to 56.
    fn settle_cycle(n: u32) -> Weight {
        measured(189_075_889, 21_770)
            .saturating_add(T::DbWeight::get().reads_writes(13, 5))
            .saturating_add(measured(103_461_958, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_799).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(8).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(11).saturating_mul(n.into()))
    }

    /// Its own proof was 45139 bytes.
    fn end_cycle() -> Weight {
        measured(1_988_195_000, 184_729).saturating_add(T::DbWeight::get().reads_writes(346, 232))
    }

    /// Its own proof was 1986 + 28678 c bytes. `c` ran from 1 to 64.
    fn settle(c: u32) -> Weight {
        measured(990_316_095, 40_094)
            .saturating_add(T::DbWeight::get().reads_writes(22, 20))
            .saturating_add(measured(152_723_818, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 31_153).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(7).saturating_mul(c.into()))
    }

    /// Its own proof was 30651 + 14477 t bytes. `t` ran from 0 to 255.
    fn settle_more_terms(t: u32) -> Weight {
        measured(1_276_865_037, 68_769)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(43_974_472, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 16_953).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(4).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(4).saturating_mul(t.into()))
    }

    /// Its own proof was 30652 + 452 t bytes. `t` ran from 0 to 255.
    fn settle_shared_terms(t: u32) -> Weight {
        measured(1_167_379_568, 68_772)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(measured(26_286_909, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 2_927).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(2).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(2).saturating_mul(t.into()))
    }

    /// Its own proof was 64 bytes.
    fn set_issuer() -> Weight {
        measured(35_152_000, 3_529).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3405 bytes.
    fn control() -> Weight {
        measured(95_462_000, 9_345).saturating_add(T::DbWeight::get().reads_writes(10, 10))
    }

    /// Its own proof was 363 + 57 n bytes. `n` ran from 1 to 128.
    fn set_holders_approved(n: u32) -> Weight {
        measured(7_098_768, 3_828)
            .saturating_add(T::DbWeight::get().reads_writes(1, 0))
            .saturating_add(measured(5_479_062, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 2_533).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(1).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(n.into()))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        measured(4_947_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 829 + 1581 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        measured(89_624_000, 4_864)
            .saturating_add(T::DbWeight::get().reads_writes(5, 3))
            .saturating_add(measured(39_083_144, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 11_481).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 307 bytes.
    fn forget_payment() -> Weight {
        measured(19_920_000, 3_772).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 128.
    fn verify_together(n: u32) -> Weight {
        measured(1_179_232_097, 0)
            .saturating_add(T::DbWeight::get().reads_writes(0, 0))
            .saturating_add(measured(332_830_643, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1920 bytes.
    fn check_caller() -> Weight {
        measured(41_212_000, 5_385).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 261 bytes.
    fn check_ledger_call() -> Weight {
        measured(17_085_000, 3_726).saturating_add(T::DbWeight::get().reads_writes(1, 0))
    }
}
