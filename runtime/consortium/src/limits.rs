//! A block's time and size, which the node must agree with.

use frame_support::weights::{Weight, constants::WEIGHT_REF_TIME_PER_MILLIS as MILLIS};

pub(crate) type DbWeight = frame_support::weights::constants::ParityDbWeight;

/// Milliseconds between blocks.
pub const SLOT_MILLIS: u64 = 500;

/// The most bytes in a block. In hex it still fits the 15 MB of an RPC message, and block sync's
/// fixed limit of 16 MiB.
pub const BLOCK_BYTES: u32 = 7 << 20;

/// Up to 512 MiB, in Wasm pages. A full block is decoded several times over, and the SDK allows 128.
pub const HEAP_PAGES: u32 = 8192;

/// The two shares below, and about 40 ms for cutting batches. Validators have the whole state, so no proof limits a block.
pub(crate) const BLOCK_WEIGHT: Weight = Weight::from_parts(500 * MILLIS, u64::MAX);
pub(crate) const ORDINARY_WEIGHT: Weight = Weight::from_parts(350 * MILLIS, u64::MAX / 2);
pub(crate) const RESERVED_WEIGHT: Weight = Weight::from_parts(110 * MILLIS, u64::MAX / 2);
/// Added to measured times, for validators that are slower than the machine that measured them.
pub(crate) const MARGIN_PERCENT: u64 = 25;

pub(crate) const BATCH_TERMS: u32 = tacit_protocol::MAX_BATCH_TERMS;
/// A block that is full of payments changes about this many batches of cells.
pub(crate) const CUTS_PER_BLOCK: u32 = 4;
pub(crate) const PENDING_TERMS: u32 = 20_000;
