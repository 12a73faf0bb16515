//! A block's time and size. A relay chain allows 2 s to validate one, and 10 MiB with its proof.

use frame_support::weights::{Weight, constants::WEIGHT_REF_TIME_PER_MILLIS as MILLIS};

pub(crate) type DbWeight = frame_support::weights::constants::RocksDbWeight;

/// Milliseconds between blocks: one for each of the relay chain's.
pub const SLOT_MILLIS: u64 = 6000;

pub(crate) const BLOCK_BYTES: u32 = 5 << 20;

/// Four fifths of what is allowed. Relay validators meter the stack and read state from the proof,
/// which benchmarks do not, and a collator stops at 85% of the proof's size.
pub(crate) const BLOCK_WEIGHT: Weight = Weight::from_parts(1600 * MILLIS, 8 << 20);
pub(crate) const ORDINARY_WEIGHT: Weight = BLOCK_WEIGHT.saturating_sub(RESERVED_WEIGHT);
pub(crate) const RESERVED_WEIGHT: Weight = Weight::from_parts(200 * MILLIS, 4 << 20);
/// Added to measured times. Others choose a relay chain's validators, and one that is too slow rejects the block.
pub(crate) const MARGIN_PERCENT: u64 = 100;

/// A recheck puts every term's ciphertext in the proof, and two batches must fit a block.
pub(crate) const BATCH_TERMS: u32 = 96;
pub(crate) const CUTS_PER_BLOCK: u32 = 1;
/// About three minutes of settling.
pub(crate) const PENDING_TERMS: u32 = 4096;
