//! A block's time and size, which the node must agree with.

use frame_support::{
    dispatch::DispatchClass,
    weights::{
        Weight,
        constants::{ExtrinsicBaseWeight, WEIGHT_REF_TIME_PER_MILLIS},
    },
};
use frame_system::limits::{BlockLength, BlockWeights};
use sp_runtime::Perbill;

/// Milliseconds between blocks.
pub const SLOT_MILLIS: u64 = 500;

/// The most bytes in a block. In hex it still fits the 15 MB of an RPC message, and block sync's
/// fixed limit of 16 MiB.
pub const BLOCK_BYTES: u32 = 7 << 20;
/// Bytes that only settlements and governance may use: two full batches of results.
const RESERVED_BYTES: u32 = 2 << 20;

/// The most time that a block may take to execute.
const BLOCK_WEIGHT: Weight = Weight::from_parts(450 * WEIGHT_REF_TIME_PER_MILLIS, u64::MAX);
/// The share of that time that only settlements and governance may use.
const RESERVED_WEIGHT: Perbill = Perbill::from_percent(35);

pub(crate) fn length() -> BlockLength {
    BlockLength::builder()
        .max_length(BLOCK_BYTES)
        .modify_max_length_for_class(DispatchClass::Normal, |max| *max -= RESERVED_BYTES)
        .build()
}

pub(crate) fn weights() -> BlockWeights {
    let reserved = RESERVED_WEIGHT * BLOCK_WEIGHT;
    BlockWeights::builder()
        .for_class(DispatchClass::all(), |class| class.base_extrinsic = ExtrinsicBaseWeight::get())
        .for_class(DispatchClass::Normal, |class| class.max_total = Some(BLOCK_WEIGHT - reserved))
        .for_class(DispatchClass::Operational, |class| {
            class.max_total = Some(BLOCK_WEIGHT);
            class.reserved = Some(reserved);
        })
        .avg_block_initialization(Perbill::from_percent(5))
        .build()
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use codec::MaxEncodedLen;
    use pallet_confidential_balances::WeightInfo;
    use tacit_protocol::{MAX_BATCH_CELLS, Settlement};

    #[test]
    fn two_full_settlements_fit_the_reserve() {
        assert_eq!(weights().max_block, BLOCK_WEIGHT);
        assert!(2 * Settlement::max_encoded_len() < RESERVED_BYTES as usize);
        let reserved = weights().get(DispatchClass::Operational).reserved.unwrap();
        assert!((<() as WeightInfo>::settle(MAX_BATCH_CELLS) * 2).all_lt(reserved));
    }
}
