//! Members and their motions.

use super::{callers::*, config::DAY_MILLIS};
use crate::*;
use alloc::vec::Vec;
use frame_support::{
    parameter_types,
    traits::{ChangeMembers, ConstU32, Contains},
    weights::Weight,
};
use frame_system::EnsureNever;
use sp_runtime::BoundedVec;
use tacit_protocol::{MAX_MEMBERS, QUOTA_SECONDS, Validator};

parameter_types! {
    pub PaymentWeight: Weight = ConfidentialBalances::transfer_weight();
}

pub struct Appointments;

impl pallet_members::Appointments for Appointments {
    fn governors(mut governors: Vec<AccountId>) {
        governors.sort();
        Council::set_members_sorted(&governors, &pallet_collective::Members::<Runtime>::get());
    }

    fn executors(executors: Vec<[u8; 32]>) {
        // The roster's executors are distinct, and there is at least one.
        let _ = Executors::replace_set(BoundedVec::truncate_from(executors));
    }

    fn validators(validators: Vec<Validator>) {
        let authors =
            validators.iter().map(|keys| sp_core::sr25519::Public::from(keys.aura).into());
        Aura::change_authorities(BoundedVec::truncate_from(authors.collect()));
        consensus::appoint_voters(&validators);
    }

    #[cfg(feature = "runtime-benchmarks")]
    fn prepare_benchmark() {
        pallet_governance::benchmarking::fill_council::<Runtime>().expect("the council is empty");
    }
}

pub struct Registered;

impl Contains<AccountId> for Registered {
    fn contains(account: &AccountId) -> bool {
        pallet_confidential_balances::CurrentEpoch::<Runtime>::contains_key(account)
    }
}

impl pallet_members::Config for Runtime {
    type Appointments = Appointments;
    type CallWeight = PaymentWeight;
    type MaxLength = super::bounds::MaxLength;
    type QuotaBlocks = ConstU32<{ QUOTA_SECONDS * 1000 / limits::SLOT_MILLIS as u32 }>;
    type Registered = Registered;
    type Roles = Roles;
    type RosterOrigin = Authority;
    type Throttle = Throttle;
    type WeightInfo = weights::pallet_members::Measured<Self>;
    type WellKnownKeys = WellKnownKeys;
}

impl pallet_collective::Config for Runtime {
    type Consideration = ();
    type DefaultVote = pallet_collective::PrimeDefaultVote;
    type DisapproveOrigin = EnsureNever<()>;
    type KillOrigin = EnsureNever<()>;
    type MaxMembers = ConstU32<MAX_MEMBERS>;
    type MaxProposalWeight = MaxMotionWeight;
    type MaxProposals = ConstU32<{ pallet_governance::MAX_MOTIONS }>;
    type MotionDuration = ConstU32<{ (7 * DAY_MILLIS / limits::SLOT_MILLIS) as u32 }>;
    type Proposal = RuntimeCall;
    type RuntimeEvent = RuntimeEvent;
    type RuntimeOrigin = RuntimeOrigin;
    type SetMembersOrigin = EnsureNever<()>;
    type WeightInfo = ();
}

impl pallet_governance::Config for Runtime {
    type Supermajority = pallet_collective::EnsureProportionMoreThan<AccountId, (), 2, 3>;
    type WeightInfo = weights::pallet_governance::Measured<Self>;
}
