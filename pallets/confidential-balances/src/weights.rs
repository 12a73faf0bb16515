use frame_support::weights::{Weight, constants::WEIGHT_REF_TIME_PER_MICROS};

/// The cost of this pallet's work.
#[allow(missing_docs)]
pub trait WeightInfo {
    fn create_asset() -> Weight;
    fn register() -> Weight;
    fn issue() -> Weight;
    fn deposit() -> Weight;
    fn transfer() -> Weight;
    fn seal() -> Weight;
    fn refresh() -> Weight;
    fn withdraw() -> Weight;
    /// Settling `cells` cells, with the most terms and votes.
    fn settle(cells: u32) -> Weight;
    fn set_recheck() -> Weight;
    /// Cutting the largest batch.
    fn cut_batch() -> Weight;
    /// Deleting one payment that has left the ID window.
    fn forget_payment() -> Weight;
}

const fn micros(time: u64) -> Weight {
    Weight::from_parts(time.saturating_mul(WEIGHT_REF_TIME_PER_MICROS), 0)
}

/// Estimates for the host backend with a cold cache. They do not come from FRAME benchmarks, and
/// count no proof size.
impl WeightInfo for () {
    fn create_asset() -> Weight {
        micros(42_000)
    }

    fn register() -> Weight {
        micros(45_000)
    }

    fn issue() -> Weight {
        micros(800)
    }

    fn deposit() -> Weight {
        micros(900)
    }

    fn transfer() -> Weight {
        micros(4_500)
    }

    fn seal() -> Weight {
        micros(200)
    }

    fn refresh() -> Weight {
        micros(21_000)
    }

    fn withdraw() -> Weight {
        micros(3_500)
    }

    fn settle(cells: u32) -> Weight {
        micros(45_000).saturating_add(micros(400).saturating_mul(cells.into()))
    }

    fn set_recheck() -> Weight {
        micros(100)
    }

    fn cut_batch() -> Weight {
        micros(8_000)
    }

    fn forget_payment() -> Weight {
        micros(300)
    }
}
