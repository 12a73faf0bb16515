//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_confidential_balances::WeightInfo for Measured<T> {
    /// Its own proof was 656130 bytes.
    fn create_asset() -> Weight {
        Weight::from_parts(19_712_100_000, 674_445)
            .saturating_add(T::DbWeight::get().reads_writes(20, 11))
    }

    /// Its own proof was 657098 bytes.
    fn register() -> Weight {
        Weight::from_parts(19_348_778_000, 675_413)
            .saturating_add(T::DbWeight::get().reads_writes(17, 9))
    }

    /// Its own proof was 1594 bytes.
    fn issue() -> Weight {
        Weight::from_parts(143_123_000, 7_534)
            .saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 1971 bytes.
    fn deposit() -> Weight {
        Weight::from_parts(186_699_000, 7_911)
            .saturating_add(T::DbWeight::get().reads_writes(13, 14))
    }

    /// Its own proof was 4224 bytes.
    fn transfer() -> Weight {
        Weight::from_parts(921_554_000, 12_639)
            .saturating_add(T::DbWeight::get().reads_writes(21, 17))
    }

    /// Its own proof was 161857 + 14352 n bytes. `n` ran from 1 to 9.
    fn small_bundle(n: u32) -> Weight {
        Weight::from_parts(15_814_414_583, 167_789)
            .saturating_add(T::DbWeight::get().reads_writes(13, 6))
            .saturating_add(Weight::from_parts(19_366_116, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_301).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(9).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 164764 + 14354 n bytes. `n` ran from 10 to 55.
    fn large_bundle(n: u32) -> Weight {
        Weight::from_parts(12_981_485_653, 170_697)
            .saturating_add(T::DbWeight::get().reads_writes(13, 6))
            .saturating_add(Weight::from_parts(406_380_832, 0).saturating_mul(n.into()))
            .saturating_add(Weight::from_parts(0, 19_306).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().reads(9).saturating_mul(n.into()))
            .saturating_add(T::DbWeight::get().writes(12).saturating_mul(n.into()))
    }

    /// Its own proof was 396 bytes.
    fn seal() -> Weight {
        Weight::from_parts(39_068_000, 3_861).saturating_add(T::DbWeight::get().reads_writes(3, 1))
    }

    /// Its own proof was 293817 bytes.
    fn refresh() -> Weight {
        Weight::from_parts(10_967_037_000, 299_757)
            .saturating_add(T::DbWeight::get().reads_writes(17, 5))
    }

    /// Its own proof was 3862 bytes.
    fn withdraw() -> Weight {
        Weight::from_parts(2_241_343_000, 9_802)
            .saturating_add(T::DbWeight::get().reads_writes(17, 14))
    }

    /// Its own proof was 1984 + 28679 c bytes. `c` ran from 1 to 64.
    fn settle(c: u32) -> Weight {
        Weight::from_parts(1_480_338_278, 40_082)
            .saturating_add(T::DbWeight::get().reads_writes(22, 20))
            .saturating_add(Weight::from_parts(221_672_563, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 31_154).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(7).saturating_mul(c.into()))
    }

    /// Its own proof was 30641 + 14477 t bytes. `t` ran from 0 to 255.
    fn settle_more_terms(t: u32) -> Weight {
        Weight::from_parts(1_685_436_509, 68_758)
            .saturating_add(T::DbWeight::get().reads_writes(28, 27))
            .saturating_add(Weight::from_parts(79_057_251, 0).saturating_mul(t.into()))
            .saturating_add(Weight::from_parts(0, 16_953).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().reads(4).saturating_mul(t.into()))
            .saturating_add(T::DbWeight::get().writes(4).saturating_mul(t.into()))
    }

    /// Its own proof was 64 bytes.
    fn set_issuer() -> Weight {
        Weight::from_parts(56_544_000, 3_529).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 3584 bytes.
    fn control() -> Weight {
        Weight::from_parts(142_983_000, 9_524)
            .saturating_add(T::DbWeight::get().reads_writes(10, 9))
    }

    /// Its own proof was 0 bytes.
    fn set_recheck() -> Weight {
        Weight::from_parts(7_281_000, 0).saturating_add(T::DbWeight::get().reads_writes(0, 1))
    }

    /// Its own proof was 795 + 1581 c bytes. `c` ran from 2 to 64.
    fn cut_batch(c: u32) -> Weight {
        Weight::from_parts(194_580_000, 4_830)
            .saturating_add(T::DbWeight::get().reads_writes(5, 3))
            .saturating_add(Weight::from_parts(79_449_465, 0).saturating_mul(c.into()))
            .saturating_add(Weight::from_parts(0, 11_481).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().reads(6).saturating_mul(c.into()))
            .saturating_add(T::DbWeight::get().writes(1).saturating_mul(c.into()))
    }

    /// Its own proof was 307 bytes.
    fn forget_payment() -> Weight {
        Weight::from_parts(32_438_000, 3_772).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 0 bytes. `n` ran from 1 to 128.
    fn verify_together(n: u32) -> Weight {
        Weight::from_parts(3_396_320_968, 0)
            .saturating_add(T::DbWeight::get().reads_writes(0, 0))
            .saturating_add(Weight::from_parts(498_584_857, 0).saturating_mul(n.into()))
    }

    /// Its own proof was 1920 bytes.
    fn check_caller() -> Weight {
        Weight::from_parts(87_671_000, 5_385).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }

    /// Its own proof was 261 bytes.
    fn check_ledger_call() -> Weight {
        Weight::from_parts(26_139_000, 3_726).saturating_add(T::DbWeight::get().reads_writes(1, 0))
    }
}
