//! The chain's own validators author and finalize.

use crate::*;
use frame_support::{
    ensure, parameter_types,
    traits::{ConstBool, ConstU32, ConstU64},
    weights::Weight,
};
use pallet_members::WeightInfo as _;
use sp_runtime::{AccountId32, DispatchError, DispatchResult};
use tacit_protocol::{MAX_VALIDATORS, Seat, Validator};

type MemberWeights = weights::pallet_members::Measured<Runtime>;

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

parameter_types! {
    pub RosterWeight: Weight =
        MemberWeights::change_roster().saturating_add(MemberWeights::appoint_validators());
}

pub struct Roster;

impl pallet_validators::Roster<AccountId32> for Roster {
    fn is_author(key: &[u8; 32]) -> bool {
        pallet_aura::Authorities::<Runtime>::get()
            .iter()
            .any(|it| it.clone().into_inner().0 == *key)
    }

    fn is_voter(key: &[u8; 32]) -> bool {
        Grandpa::grandpa_authorities().into_iter().any(|(it, _)| it.into_inner().0 == *key)
    }

    fn replace(seats: Vec<Seat<AccountId32>>) -> DispatchResult {
        // GRANDPA takes one change in a block, so this waits for the next.
        ensure!(Grandpa::pending_change().is_none(), DispatchError::Unavailable);
        Members::replace_roster(seats)
    }
}

impl pallet_validators::Config for Runtime {
    type Roster = Roster;
    type RosterWeight = RosterWeight;
}
