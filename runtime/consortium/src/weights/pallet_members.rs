//! Written by `make weights` on Intel(R) Xeon(R) Processor @ 2.60GHz. Time is in picoseconds, and proof size in bytes.

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

pub struct Measured<T>(PhantomData<T>);

impl<T: frame_system::Config> pallet_members::WeightInfo for Measured<T> {
    /// Its own proof was 248497 bytes.
    fn change_roster() -> Weight {
        Weight::from_parts(3_592_374_000, 880_612)
            .saturating_add(T::DbWeight::get().reads_writes(264, 266))
    }

    /// Its own proof was 55231 bytes.
    fn appoint_validators() -> Weight {
        Weight::from_parts(196_155_000, 56_716)
            .saturating_add(T::DbWeight::get().reads_writes(3, 4))
    }

    /// Its own proof was 6 bytes.
    fn set_paused() -> Weight {
        Weight::from_parts(17_383_000, 1_491).saturating_add(T::DbWeight::get().reads_writes(1, 1))
    }

    /// Its own proof was 234 bytes.
    fn sponsor() -> Weight {
        Weight::from_parts(79_187_000, 3_699).saturating_add(T::DbWeight::get().reads_writes(4, 3))
    }

    /// Its own proof was 479 bytes.
    fn adopt() -> Weight {
        Weight::from_parts(145_920_000, 6_419).saturating_add(T::DbWeight::get().reads_writes(5, 3))
    }

    /// Its own proof was 357 bytes.
    fn set_suspended() -> Weight {
        Weight::from_parts(61_272_000, 3_822).saturating_add(T::DbWeight::get().reads_writes(2, 1))
    }

    /// Its own proof was 393 bytes.
    fn check_member() -> Weight {
        Weight::from_parts(34_199_000, 3_858).saturating_add(T::DbWeight::get().reads_writes(4, 1))
    }
}
