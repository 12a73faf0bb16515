//! The configuration of each pallet that both runtimes have.

use super::{callers::*, metadata_hash, mortality, shares};
use crate::*;
use frame_support::{
    PalletId, derive_impl, parameter_types,
    traits::{AsEnsureOriginWithArg, ConstU32, ConstU64},
};
use frame_system::{
    EnsureNever,
    limits::{BlockLength, BlockWeights},
};
use tacit_protocol::{Amount, AssetId, MAX_ASSET_NAME, MAX_VALIDATORS};

const MINUTE_MILLIS: u64 = 60 * 1000;
pub const DAY_MILLIS: u64 = 24 * 60 * MINUTE_MILLIS;

parameter_types! {
    pub const Version: RuntimeVersion = VERSION;
    pub Length: BlockLength = shares::length();
    pub Weights: BlockWeights = shares::weights();
    pub const LedgerId: PalletId = PalletId(*b"tacit/cb");
}

#[derive_impl(frame_system::config_preludes::SolochainDefaultConfig)]
impl frame_system::Config for Runtime {
    type AccountData = pallet_balances::AccountData<u64>;
    type BaseCallFilter = CallFilter;
    type Block = Block;
    type BlockHashCount = ConstU32<{ mortality::KEPT_HASHES }>;
    type BlockLength = Length;
    type BlockWeights = Weights;
    type DbWeight = limits::DbWeight;
    type ExtensionsWeightInfo = frame_system::SubstrateExtensionsWeight<Self>;
    type OnSetCode = consensus::SetCode;
    type PostTransactions = mortality::PackHashes;
    type PreInherents = metadata_hash::Record;
    type SS58Prefix = frame_support::traits::ConstU16<42>;
    type Version = Version;
}

impl pallet_timestamp::Config for Runtime {
    type MinimumPeriod = ConstU64<0>;
    type Moment = u64;
    type OnTimestampSet = Aura;
    type WeightInfo = pallet_timestamp::weights::SubstrateWeight<Self>;
}

impl pallet_sudo::Config for Runtime {
    type RuntimeCall = RuntimeCall;
    type RuntimeEvent = RuntimeEvent;
    type WeightInfo = pallet_sudo::weights::SubstrateWeight<Self>;
}

impl pallet_utility::Config for Runtime {
    type PalletsOrigin = OriginCaller;
    type RuntimeCall = RuntimeCall;
    type RuntimeEvent = RuntimeEvent;
    type WeightInfo = pallet_utility::weights::SubstrateWeight<Self>;
}

impl pallet_aura::Config for Runtime {
    type AllowMultipleBlocksPerSlot = consensus::SeveralBlocksPerSlot;
    type AuthorityId = sp_consensus_aura::sr25519::AuthorityId;
    type DisabledValidators = ();
    type MaxAuthorities = ConstU32<MAX_VALIDATORS>;
    type SlotDuration = ConstU64<{ limits::SLOT_MILLIS }>;
}

impl pallet_balances::Config for Runtime {
    type AccountStore = System;
    type Balance = u64;
    type DoneSlashHandler = ();
    type DustRemoval = ();
    type ExistentialDeposit = ConstU64<1>;
    type FreezeIdentifier = ();
    type MaxFreezes = ();
    type MaxLocks = ();
    type MaxReserves = ();
    type ReserveIdentifier = ();
    type RuntimeEvent = RuntimeEvent;
    type RuntimeFreezeReason = RuntimeFreezeReason;
    type RuntimeHoldReason = RuntimeHoldReason;
    type WeightInfo = ();
}

impl pallet_assets::Config for Runtime {
    type ApprovalDeposit = ();
    type AssetAccountDeposit = ();
    type AssetDeposit = ();
    type AssetId = AssetId;
    type AssetIdAllocator = ();
    type AssetIdParameter = codec::Compact<AssetId>;
    type Balance = Amount;
    #[cfg(feature = "runtime-benchmarks")]
    type BenchmarkHelper = ();
    type CallbackHandle = ();
    type CreateOrigin = AsEnsureOriginWithArg<EnsureNever<AccountId>>;
    type Currency = Balances;
    type Extra = ();
    type ForceOrigin = EnsureNever<()>;
    type Freezer = ();
    type Holder = ();
    type MetadataDepositBase = ();
    type MetadataDepositPerByte = ();
    type RemoveItemsLimit = ConstU32<1>;
    type ReserveData = ();
    type RuntimeEvent = RuntimeEvent;
    type StringLimit = ConstU32<MAX_ASSET_NAME>;
    type WeightInfo = pallet_assets::weights::SubstrateWeight<Self>;
}

impl pallet_zk_verifier::Config for Runtime {
    type Backend = Verifier;
    type KeyOrigin = Authority;
    type WeightInfo = weights::pallet_zk_verifier::Measured<Self>;
}

impl pallet_executors::Config for Runtime {
    // Only an unbuffered chain opens more than sixteen.
    type MaxOpenBatches = ConstU32<256>;
    type SetOrigin = Authority;
    type WeightInfo = weights::pallet_executors::Measured<Self>;
}

impl pallet_confidential_balances::Config for Runtime {
    type Agents = super::custody::Wrappers;
    type AssetOrigin = AuthorityOrDeveloper;
    type BatchThreshold = ConstU32<{ limits::BATCH_TERMS / 2 }>;
    type BatchTimeout = ConstU32<2>;
    type CutsPerBlock = ConstU32<{ limits::CUTS_PER_BLOCK }>;
    type IdWindow = ConstU64<{ 30 * DAY_MILLIS }>;
    type MaxAssets = ConstU32<1024>;
    type MaxBatchTerms = ConstU32<{ limits::BATCH_TERMS }>;
    type MaxCycleBlocks = ConstU32<{ (DAY_MILLIS / limits::SLOT_MILLIS) as u32 }>;
    type MaxPageTerms = ConstU32<16_000>;
    type MaxPendingTerms = ConstU32<{ limits::PENDING_TERMS }>;
    type MaxSpendableTerms = ConstU32<1_000>;
    type OpenRegistration = IsOpen;
    type OtherCalls = OtherCalls;
    type PalletId = LedgerId;
    type Public = Assets;
    type AdminOrigin = Authority;
    type Time = Timestamp;
    type WeightInfo = weights::pallet_confidential_balances::Measured<Self>;
}

/// The member that sponsors an account.
pub struct Sponsor;

impl sp_runtime::traits::Convert<AccountId, Option<tacit_protocol::MemberId>> for Sponsor {
    fn convert(account: AccountId) -> Option<tacit_protocol::MemberId> {
        pallet_members::Sponsorships::<Runtime>::get(account).map(|it| it.member)
    }
}

impl pallet_programs::Config for Runtime {
    type ComputeBlocks = ConstU32<{ (20 * MINUTE_MILLIS / limits::SLOT_MILLIS) as u32 }>;
    type JointRunBlocks =
        ConstU32<{ (tacit_programs::joint::LIFETIME_MILLIS / limits::SLOT_MILLIS) as u32 }>;
    type JointRunsPerMember = ConstU32<16_384>;
    type KeptRuns = ConstU32<100_000>;
    type MaxCallsPerBlock = ConstU32<8>;
    type MaxPrograms = ConstU32<8192>;
    type MaxProgramsPerAuthor = ConstU32<256>;
    type MaxQueuedBytes = ConstU64<{ 8 << 30 }>;
    type MaxQueuedRuns = ConstU32<256>;
    type MaxRegistrations = ConstU32<4096>;
    type QueueShares = ConstU32<4>;
    type Sponsor = Sponsor;
    type WeightInfo = weights::pallet_programs::Measured<Self>;
}
