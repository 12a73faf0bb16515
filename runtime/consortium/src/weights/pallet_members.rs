//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_members::WeightInfo for Measured<T> {
    /// Its own proof was 248497 bytes.
    fn change_roster() -> Weight {
        Weight::from_parts(3_284_428_000, 880_612)
            .saturating_add(T::DbWeight::get().reads_writes(264, 267))
    }

    /// Its own proof was 55231 bytes.
    fn appoint_validators() -> Weight {
        Weight::from_parts(164_946_000, 56_716)
            .saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 6 bytes.
    fn set_paused() -> Weight {
        Weight::from_parts(9_324_000, 1_491).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 234 bytes.
    fn sponsor() -> Weight {
        Weight::from_parts(54_111_000, 3_699).saturating_add(T::DbWeight::get().reads_writes(4, 3))
    }

    /// Its own proof was 557 bytes.
    fn adopt() -> Weight {
        Weight::from_parts(135_973_000, 6_497).saturating_add(T::DbWeight::get().reads_writes(6, 4))
    }

    /// Its own proof was 357 bytes.
    fn set_suspended() -> Weight {
        Weight::from_parts(45_909_000, 3_822).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 393 bytes.
    fn check_member() -> Weight {
        Weight::from_parts(27_361_000, 3_858).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }
}
