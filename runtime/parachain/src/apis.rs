//! The APIs that only this runtime has.

use crate::{common::apis::*, *};
use cumulus_primitives_core::{CollationInfo, ParaId};
use sp_runtime::traits::LazyBlock as _;

pub const VERSIONS: sp_version::ApisVec = RUNTIME_API_VERSIONS;

/// A block's weights in state depend on the size of its storage proof, which a call over RPC does not record. So this
/// leaves the weights and the state root to the relay chain.
fn replay_block(block: LazyBlock) {
    Executive::initialize_block(block.header());
    for extrinsic in block.extrinsics() {
        frame_system::BlockWeight::<Runtime>::kill();
        let is_valid = extrinsic.is_ok_and(|it| Executive::apply_extrinsic(it).is_ok());
        assert!(is_valid, "the block holds an invalid extrinsic");
    }
}

runtime_apis! {
    impl cumulus_primitives_aura::AuraUnincludedSegmentApi<Block> for Runtime {
        fn can_build_upon(included: H256, slot: cumulus_primitives_aura::Slot) -> bool {
            consensus::Pace::can_build_upon(included, slot)
        }
    }

    impl cumulus_primitives_core::CollectCollationInfo<Block> for Runtime {
        fn collect_collation_info(header: &Header) -> CollationInfo {
            ParachainSystem::collect_collation_info(header)
        }
    }

    impl cumulus_primitives_core::GetParachainInfo<Block> for Runtime {
        fn parachain_id() -> ParaId {
            ParachainInfo::parachain_id()
        }
    }

    impl cumulus_primitives_core::RelayParentOffsetApi<Block> for Runtime {
        fn relay_parent_offset() -> u32 {
            consensus::RELAY_PARENT_OFFSET
        }

        fn max_claim_queue_offset() -> u8 {
            ParachainSystem::max_claim_queue_offset()
        }
    }

    impl cumulus_primitives_core::SchedulingV3EnabledApi<Block> for Runtime {
        fn scheduling_v3_enabled() -> bool {
            false
        }
    }
}
