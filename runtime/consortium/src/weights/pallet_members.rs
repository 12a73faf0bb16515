//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_members::WeightInfo for Measured<T> {
    /// Its own proof was 248497 bytes.
    fn change_roster() -> Weight {
        measured(2_092_280_000, 880_612).saturating_add(T::DbWeight::get().reads_writes(264, 267))
    }

    /// Its own proof was 55231 bytes.
    fn appoint_validators() -> Weight {
        measured(102_993_000, 56_716).saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 6 bytes.
    fn set_paused() -> Weight {
        measured(6_870_000, 1_491).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 234 bytes.
    fn sponsor() -> Weight {
        measured(39_088_000, 3_699).saturating_add(T::DbWeight::get().reads_writes(4, 3))
    }

    /// Its own proof was 557 bytes.
    fn adopt() -> Weight {
        measured(87_611_000, 6_497).saturating_add(T::DbWeight::get().reads_writes(6, 4))
    }

    /// Its own proof was 357 bytes.
    fn set_suspended() -> Weight {
        measured(30_255_000, 3_822).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 393 bytes.
    fn check_member() -> Weight {
        measured(16_465_000, 3_858).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }
}
