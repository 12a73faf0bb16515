//! Each pallet's configuration.

use crate::*;
use frame_support::{
    PalletId, derive_impl, parameter_types,
    traits::{
        AsEnsureOriginWithArg, ConstBool, ConstU32, ConstU64, Contains, ContainsPair, EnsureOrigin,
        Get,
    },
    weights::constants::ParityDbWeight,
};
use frame_system::{
    EnsureNever, EnsureRoot, RawOrigin,
    limits::{BlockLength, BlockWeights},
};
use tacit_protocol::{Amount, AssetId, MAX_ASSET_NAME};

const DAY_MILLIS: u64 = 24 * 60 * 60 * 1000;

type MaxValidators = ConstU32<64>;
type Governance = EnsureRoot<AccountId>;

parameter_types! {
    pub const Version: RuntimeVersion = VERSION;
    pub Length: BlockLength = limits::length();
    pub Weights: BlockWeights = limits::weights();
    pub IsDevelopment: bool = pallet_zk_verifier::Development::<Runtime>::get();
    pub const LedgerId: PalletId = PalletId(*b"tacit/cb");
}

/// Hands public money on to a registered account. Any other payee could be reaped, lose its nonce
/// and have its old transfers replayed.
fn is_public_payment(call: &RuntimeCall) -> bool {
    use pallet_assets::Call::{transfer, transfer_all, transfer_keep_alive};
    let RuntimeCall::Assets(
        transfer { target: MultiAddress::Id(payee), .. }
        | transfer_keep_alive { target: MultiAddress::Id(payee), .. }
        | transfer_all { dest: MultiAddress::Id(payee), .. },
    ) = call
    else {
        return false;
    };
    pallet_confidential_balances::CurrentEpoch::<Runtime>::contains_key(payee)
}

/// The ledger alone counts supply, so `pallet-assets` does nothing but public payments, whatever
/// calls a later version of it adds. Governance, like an upgrade, is above this filter.
pub struct CallFilter;

impl Contains<RuntimeCall> for CallFilter {
    fn contains(call: &RuntimeCall) -> bool {
        !matches!(call, RuntimeCall::Assets(_)) || is_public_payment(call)
    }
}

/// Outside the ledger, an account may use programs and make public payments, and the sudo key
/// anything.
pub struct OtherCalls;

impl ContainsPair<AccountId, RuntimeCall> for OtherCalls {
    fn contains(signer: &AccountId, call: &RuntimeCall) -> bool {
        matches!(call, RuntimeCall::Programs(_))
            || is_public_payment(call)
            || pallet_sudo::Key::<Runtime>::get().as_ref() == Some(signer)
    }
}

/// Governance or, on a development chain, any account.
pub struct GovernanceOrDeveloper;

impl EnsureOrigin<RuntimeOrigin> for GovernanceOrDeveloper {
    type Success = ();

    fn try_origin(origin: RuntimeOrigin) -> Result<(), RuntimeOrigin> {
        match frame_support::traits::OriginTrait::as_system_ref(&origin) {
            Some(RawOrigin::Signed(_)) if <IsDevelopment as Get<bool>>::get() => Ok(()),
            _ => Governance::try_origin(origin),
        }
    }
}

#[derive_impl(frame_system::config_preludes::SolochainDefaultConfig)]
impl frame_system::Config for Runtime {
    type AccountData = pallet_balances::AccountData<u64>;
    type BaseCallFilter = CallFilter;
    type Block = Block;
    type BlockHashCount = ConstU32<4096>;
    type BlockLength = Length;
    type BlockWeights = Weights;
    type DbWeight = ParityDbWeight;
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

impl pallet_aura::Config for Runtime {
    type AllowMultipleBlocksPerSlot = ConstBool<false>;
    type AuthorityId = sp_consensus_aura::sr25519::AuthorityId;
    type DisabledValidators = ();
    type MaxAuthorities = MaxValidators;
    type SlotDuration = ConstU64<{ limits::SLOT_MILLIS }>;
}

impl pallet_grandpa::Config for Runtime {
    type EquivocationReportSystem = ();
    type KeyOwnerProof = sp_core::Void;
    type MaxAuthorities = MaxValidators;
    type MaxNominators = ConstU32<0>;
    type MaxSetIdSessionEntries = ConstU64<0>;
    type RuntimeEvent = RuntimeEvent;
    type WeightInfo = ();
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
    type Backend = pallet_zk_verifier::Host;
    type KeyOrigin = Governance;
    type WeightInfo = ();
}

impl pallet_executors::Config for Runtime {
    type MaxOpenBatches = ConstU32<8>;
    type SetOrigin = Governance;
    type WeightInfo = ();
}

impl pallet_confidential_balances::Config for Runtime {
    type AssetOrigin = GovernanceOrDeveloper;
    type BatchThreshold = ConstU32<128>;
    type BatchTimeout = ConstU32<2>;
    type IdWindow = ConstU64<{ 30 * DAY_MILLIS }>;
    type MaxAssets = ConstU32<1024>;
    type MaxPageTerms = ConstU32<31_000>;
    type MaxPendingTerms = ConstU32<20_000>;
    type MaxSpendableTerms = ConstU32<1_000>;
    type OpenRegistration = IsDevelopment;
    type OtherCalls = OtherCalls;
    type PalletId = LedgerId;
    type Public = Assets;
    type RecheckOrigin = Governance;
    type Time = Timestamp;
    type WeightInfo = ();
}

impl pallet_programs::Config for Runtime {
    type ComputeBlocks = ConstU32<2400>;
    type KeptRuns = ConstU32<100_000>;
    type MaxCallsPerBlock = ConstU32<8>;
    type MaxPrograms = ConstU32<8192>;
    type MaxProgramsPerAuthor = ConstU32<256>;
    type MaxQueuedBytes = ConstU64<{ 8 << 30 }>;
    type MaxQueuedRuns = ConstU32<256>;
    type QueueShares = ConstU32<4>;
    type WeightInfo = ();
}

#[cfg(test)]
mod tests {
    use super::*;
    use pallet_assets::Call;

    const MEMBER: AccountId = AccountId::new([1; 32]);
    const STRANGER: AccountId = AccountId::new([2; 32]);

    #[test]
    fn public_money_can_be_handed_to_members_but_not_made_or_destroyed() {
        sp_io::TestExternalities::default().execute_with(|| {
            pallet_confidential_balances::CurrentEpoch::<Runtime>::insert(MEMBER, 0);
            let (id, who) = (0.into(), || MultiAddress::Id(MEMBER));
            let verdicts = |call| {
                let call = RuntimeCall::Assets(call);
                [CallFilter::contains(&call), OtherCalls::contains(&MEMBER, &call)]
            };
            assert_eq!(verdicts(Call::transfer { id, target: who(), amount: 1 }), [true; 2]);
            for call in [
                Call::transfer { id, target: STRANGER.into(), amount: 1 },
                Call::create { id, admin: who(), min_balance: 1 },
                Call::mint { id, beneficiary: who(), amount: 1 },
                Call::burn { id, who: who(), amount: 1 },
                Call::force_transfer { id, source: who(), dest: who(), amount: 1 },
                Call::refund { id, allow_burn: true },
                Call::start_destroy { id },
            ] {
                assert_eq!(verdicts(call), [false; 2]);
            }
        });
    }

    #[test]
    fn only_the_sudo_key_gets_other_calls_into_a_block() {
        sp_io::TestExternalities::default().execute_with(|| {
            pallet_sudo::Key::<Runtime>::put(MEMBER);
            let remark = RuntimeCall::System(frame_system::Call::remark { remark: vec![] });
            for call in [remark.clone(), pallet_sudo::Call::sudo { call: remark.into() }.into()] {
                assert!(
                    OtherCalls::contains(&MEMBER, &call) && !OtherCalls::contains(&STRANGER, &call)
                );
            }
        });
    }

    #[test]
    fn any_account_may_create_assets_on_a_development_chain_only() {
        sp_io::TestExternalities::default().execute_with(|| {
            let may = |origin| GovernanceOrDeveloper::try_origin(origin).is_ok();
            let account = || RuntimeOrigin::signed(AccountId::new([1; 32]));
            assert!(may(RuntimeOrigin::root()) && !may(account()));
            pallet_zk_verifier::Development::<Runtime>::put(true);
            assert!(may(account()) && !may(RuntimeOrigin::none()));
        });
    }
}
