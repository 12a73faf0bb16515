//! How a measured time becomes a weight. Each runtime's `weights` includes this file.

use crate::limits::MARGIN_PERCENT;
use frame_support::weights::Weight;

/// The weight of what a benchmark measured, with the margin for slower validators.
pub const fn measured(picoseconds: u64, proof_bytes: u64) -> Weight {
    let margin = (picoseconds / 100).saturating_mul(MARGIN_PERCENT);
    Weight::from_parts(picoseconds.saturating_add(margin), proof_bytes)
}
