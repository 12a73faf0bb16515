//! Listed collators author, and the relay chain finalizes. The chain sends and takes no messages.

use crate::*;
use cumulus_pallet_parachain_system::{ParachainSetCode, RelayNumberMonotonicallyIncreases};
use frame_support::traits::{ConstBool, ConstU32};

const RELAY_SLOT_MILLIS: u32 = 6000;
const BLOCKS_PER_RELAY_BLOCK: u32 = 1;
/// Blocks that may await inclusion: one being built, one being backed and one being made available.
const UNINCLUDED_BLOCKS: u32 = 3;

/// Collators build on the relay chain's newest block.
pub const RELAY_PARENT_OFFSET: u32 = 0;

/// An upgrade waits for the relay chain's go-ahead.
pub type SetCode = ParachainSetCode<Runtime>;
pub type SeveralBlocksPerSlot = ConstBool<true>;
pub type Pace = cumulus_pallet_aura_ext::FixedVelocityConsensusHook<
    Runtime,
    RELAY_SLOT_MILLIS,
    BLOCKS_PER_RELAY_BLOCK,
    UNINCLUDED_BLOCKS,
>;

impl cumulus_pallet_parachain_system::Config for Runtime {
    type CheckAssociatedRelayNumber = RelayNumberMonotonicallyIncreases;
    type ConsensusHook = Pace;
    type DmpQueue = ();
    type OnSystemEvent = ();
    type OutboundXcmpMessageSource = ();
    type RelayParentOffset = ConstU32<RELAY_PARENT_OFFSET>;
    type ReservedDmpWeight = ();
    type ReservedXcmpWeight = ();
    type RuntimeEvent = RuntimeEvent;
    type SchedulingSignatureVerifier = ();
    type SelfParaId = ParachainInfo;
    type WeightInfo = ();
    type XcmpMessageHandler = ();
}

impl cumulus_pallet_aura_ext::Config for Runtime {}

impl cumulus_pallet_weight_reclaim::Config for Runtime {
    type WeightInfo = ();
}

impl parachain_info::Config for Runtime {}

/// The relay chain has its own.
pub fn appoint_voters(_: &[tacit_protocol::Validator]) {}
