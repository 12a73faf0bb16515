//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_members::WeightInfo for Measured<T> {
    /// Its own proof was 248498 bytes.
    fn change_roster() -> Weight {
        Weight::from_parts(2_931_853_000, 880_613)
            .saturating_add(T::DbWeight::get().reads_writes(264, 267))
    }

    /// Its own proof was 55057 bytes.
    fn appoint_validators() -> Weight {
        Weight::from_parts(119_509_000, 56_542)
            .saturating_add(T::DbWeight::get().reads_writes(1, 2))
    }

    /// Its own proof was 6 bytes.
    fn set_paused() -> Weight {
        Weight::from_parts(10_365_000, 1_491).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 234 bytes.
    fn sponsor() -> Weight {
        Weight::from_parts(50_065_000, 3_699).saturating_add(T::DbWeight::get().reads_writes(4, 3))
    }

    /// Its own proof was 557 bytes.
    fn adopt() -> Weight {
        Weight::from_parts(117_355_000, 6_497).saturating_add(T::DbWeight::get().reads_writes(6, 4))
    }

    /// Its own proof was 357 bytes.
    fn set_suspended() -> Weight {
        Weight::from_parts(38_888_000, 3_822).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 393 bytes.
    fn check_member() -> Weight {
        Weight::from_parts(24_066_000, 3_858).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }
}
