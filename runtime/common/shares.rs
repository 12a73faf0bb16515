//! How a block is shared out between ordinary calls, and settlements and governance.

use crate::limits::{BLOCK_BYTES, BLOCK_WEIGHT, ORDINARY_WEIGHT, RESERVED_WEIGHT};
use frame_support::{dispatch::DispatchClass, weights::constants::ExtrinsicBaseWeight};
use frame_system::limits::{BlockLength, BlockWeights};
use sp_runtime::Perbill;

/// Bytes that only settlements and governance may use: two full batches of results.
const RESERVED_BYTES: u32 = 2 << 20;

pub fn length() -> BlockLength {
    BlockLength::builder()
        .max_length(BLOCK_BYTES)
        .modify_max_length_for_class(DispatchClass::Normal, |max| *max -= RESERVED_BYTES)
        .build()
}

/// Only settlements and governance may use the reserved weight.
pub fn weights() -> BlockWeights {
    BlockWeights::builder()
        .for_class(DispatchClass::all(), |class| class.base_extrinsic = ExtrinsicBaseWeight::get())
        .for_class(DispatchClass::Normal, |class| class.max_total = Some(ORDINARY_WEIGHT))
        .for_class(DispatchClass::Operational, |class| {
            class.max_total = Some(BLOCK_WEIGHT);
            class.reserved = Some(RESERVED_WEIGHT);
        })
        .avg_block_initialization(Perbill::from_percent(10))
        .build()
        .unwrap_or_default()
}
