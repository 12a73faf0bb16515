//! How a block is shared out between ordinary calls, and settlements and governance.

use frame_support::{
    dispatch::DispatchClass,
    weights::{Weight, constants::ExtrinsicBaseWeight},
};
use frame_system::limits::{BlockLength, BlockWeights};
use sp_runtime::Perbill;

/// Bytes that only settlements and governance may use: two full batches of results.
const RESERVED_BYTES: u32 = 2 << 20;

pub fn length(most: u32) -> BlockLength {
    BlockLength::builder()
        .max_length(most)
        .modify_max_length_for_class(DispatchClass::Normal, |max| *max -= RESERVED_BYTES)
        .build()
}

/// Of `most`, only settlements and governance may use what is `reserved`.
pub fn weights(most: Weight, reserved: Weight) -> BlockWeights {
    BlockWeights::builder()
        .for_class(DispatchClass::all(), |class| class.base_extrinsic = ExtrinsicBaseWeight::get())
        .for_class(DispatchClass::Normal, |class| class.max_total = Some(most - reserved))
        .for_class(DispatchClass::Operational, |class| {
            class.max_total = Some(most);
            class.reserved = Some(reserved);
        })
        .avg_block_initialization(Perbill::from_percent(10))
        .build()
        .unwrap_or_default()
}
