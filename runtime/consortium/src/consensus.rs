//! The chain's own validators author and finalize.

use crate::{shared::config::MaxAuthors, *};
use frame_support::traits::{ConstBool, ConstU32, ConstU64};

pub type SetCode = ();
pub type SeveralBlocksPerSlot = ConstBool<false>;

impl pallet_grandpa::Config for Runtime {
    type EquivocationReportSystem = ();
    type KeyOwnerProof = sp_core::Void;
    type MaxAuthorities = MaxAuthors;
    type MaxNominators = ConstU32<0>;
    type MaxSetIdSessionEntries = ConstU64<0>;
    type RuntimeEvent = RuntimeEvent;
    type WeightInfo = ();
}
