//! Written by `make weights` on AMD EPYC. Time is in picoseconds, and proof size in bytes.

use super::margin::measured;
use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_members::WeightInfo for Measured<T> {
    /// Its own proof was 248498 bytes.
    fn change_roster() -> Weight {
        measured(2_153_542_000, 880_613).saturating_add(T::DbWeight::get().reads_writes(264, 267))
    }

    /// Its own proof was 55057 bytes.
    fn appoint_validators() -> Weight {
        measured(96_965_000, 56_542).saturating_add(T::DbWeight::get().reads_writes(1, 2))
    }

    /// Its own proof was 6 bytes.
    fn set_paused() -> Weight {
        measured(7_651_000, 1_491).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 234 bytes.
    fn sponsor() -> Weight {
        measured(39_148_000, 3_699).saturating_add(T::DbWeight::get().reads_writes(4, 3))
    }

    /// Its own proof was 594 bytes.
    fn adopt() -> Weight {
        measured(88_262_000, 6_534).saturating_add(T::DbWeight::get().reads_writes(6, 4))
    }

    /// Its own proof was 357 bytes.
    fn set_suspended() -> Weight {
        measured(30_856_000, 3_822).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 393 bytes.
    fn check_member() -> Weight {
        measured(19_379_000, 3_858).saturating_add(T::DbWeight::get().reads_writes(5, 1))
    }
}
