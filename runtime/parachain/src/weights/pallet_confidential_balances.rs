//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656131 bytes.
    fn create_asset() -> Weight {
        Weight::from_parts(146_046_977_000, 674_446)
            .saturating_add(T::DbWeight::get().reads_writes(20, 11))
    }

    /// Its own proof was 657099 bytes.
    fn register() -> Weight {
        Weight::from_parts(155_981_064_000, 675_414)
            .saturating_add(T::DbWeight::get().reads_writes(17, 9))
    }

    /// Its own proof was 1631 bytes.
    fn issue() -> Weight {
        Weight::from_parts(149_032_000, 7_571)
            .saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 2008 bytes.
    fn deposit() -> Weight {
        Weight::from_parts(184_515_000, 7_948)
            .saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 4263 bytes.
    fn transfer() -> Weight {
        Weight::from_parts(9_952_684_000, 12_678)
            .saturating_add(T::DbWeight::get().reads_writes(21, 17))
    }

    /// Its own proof was 161897 + 14352 n bytes. `n` ran from 1 to 9.
    fn small_bundle(n: u32) -> Weight {
        Weight::from_parts(107_460_134_966, 167_828)
            .saturating_add(T::DbWeight::get().reads_writes(13, 6))
            .saturating_add(Weight::from_parts(496_792_100, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_301).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(9).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 164802 + 14354 n bytes. `n` ran from 10 to 55.
    fn large_bundle(n: u32) -> Weight {
        Weight::from_parts(128_276_792_420, 170_735)
            .saturating_add(T::DbWeight::get().reads_writes(13, 6))
            .saturating_add(Weight::from_parts(214_602_103, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_306).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(9).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 396 bytes.
    fn seal() -> Weight {
        Weight::from_parts(30_686_000, 3_861).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 293819 bytes.
    fn refresh() -> Weight {
        Weight::from_parts(67_542_168_000, 299_759)
            .saturating_add(T::DbWeight::get().reads_writes(17, 5))
    }

    /// Its own proof was 3900 bytes.
    fn withdraw() -> Weight {
        Weight::from_parts(7_783_489_000, 9_840)
            .saturating_add(T::DbWeight::get().reads_writes(17, 14))
    }

    /// Its own proof was 1985 + 28679 c bytes. `c` ran from 1 to 64.
    fn settle(c: u32) -> Weight {
        Weight::from_parts(1_451_960_973, 40_083)
            .saturating_add(T::DbWeight::get().reads_writes(22, 20))
            .saturating_add(Weight::from_parts(204_963_516, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 31_154).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(7).saturating_mul(c.into()))
    }

    /// Its own proof was 30673 + 14477 t bytes. `t` ran from 0 to 95.
    fn settle_more_terms(t: u32) -> Weight {
        Weight::from_parts(1_757_589_854, 68_809)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(Weight::from_parts(63_505_230, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 16_952).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(4).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(4).saturating_mul(t.into()))
    }

    /// Its own proof was 64 bytes.
    fn set_issuer() -> Weight {
        Weight::from_parts(57_806_000, 3_529).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3584 bytes.
    fn control() -> Weight {
        Weight::from_parts(129_703_000, 9_524)
            .saturating_add(T::DbWeight::get().reads_writes(10, 9))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        Weight::from_parts(6_930_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 686 + 744 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        Weight::from_parts(5_203_585, 4_727)
            .saturating_add(T::DbWeight::get().reads_writes(5, 3))
            .saturating_add(Weight::from_parts(40_514_885, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 4_465).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(3).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 344 bytes.
    fn forget_payment() -> Weight {
        Weight::from_parts(29_064_000, 3_809).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 128.
    fn verify_together(n: u32) -> Weight {
        Weight::from_parts(1_241_521, 0)
            .saturating_add(T::DbWeight::get().reads_writes(0, 0))
            .saturating_add(Weight::from_parts(468, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1921 bytes.
    fn check_caller() -> Weight {
        Weight::from_parts(55_964_000, 5_386).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 2121 bytes.
    fn check_ledger_call() -> Weight {
        Weight::from_parts(107_420_000, 10_536)
            .saturating_add(T::DbWeight::get().reads_writes(10, 0))
    }
}
