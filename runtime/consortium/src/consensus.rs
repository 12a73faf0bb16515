//! The chain's own validators author and finalize.

use crate::*;
use frame_support::traits::{ConstBool, ConstU32, ConstU64};
use tacit_protocol::{MAX_VALIDATORS, Validator};

pub type SetCode = ();
pub type SeveralBlocksPerSlot = ConstBool<false>;

impl pallet_grandpa::Config for Runtime {
    type EquivocationReportSystem = ();
    type KeyOwnerProof = sp_core::Void;
    type MaxAuthorities = ConstU32<MAX_VALIDATORS>;
    type MaxNominators = ConstU32<0>;
    type MaxSetIdSessionEntries = ConstU64<0>;
    type RuntimeEvent = RuntimeEvent;
    type WeightInfo = ();
}

/// The new voters take over once the old ones have finalized this block.
pub fn appoint_voters(validators: &[Validator]) {
    let voter = |keys: &Validator| (sp_core::ed25519::Public::from(keys.grandpa).into(), 1);
    if Grandpa::schedule_change(validators.iter().map(voter).collect(), 0, None).is_ok() {
        pallet_grandpa::CurrentSetId::<Runtime>::mutate(|id| *id = id.saturating_add(1));
    }
}
