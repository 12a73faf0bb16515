//! What nodes and clients call in either runtime.

use super::callers::Roles;
use crate::*;
use codec::Encode;
use frame_support::{dispatch::GetDispatchInfo, ensure};
use pallet_members::Role;
use sp_runtime::{
    MultiAddress,
    generic::Preamble,
    traits::{BlakeTwo256, Block as BlockT, Convert, Hash as _},
    transaction_validity::InvalidTransaction,
};
pub use {
    super::dry_runs::may_dry_run,
    alloc::vec::Vec,
    frame_support::genesis_builder_helper,
    pallet_zk_verifier::api::{Claim, VerifyingKey},
    sp_consensus_aura::{SlotDuration, sr25519::AuthorityId as AuraId},
    sp_core::{H256, OpaqueMetadata, crypto::KeyTypeId},
    sp_genesis_builder::PresetId,
    sp_inherents::{CheckInherentsResult, InherentData},
    sp_runtime::{
        ApplyExtrinsicResult, ExtrinsicInclusionMode,
        transaction_validity::{TransactionSource, TransactionValidity},
    },
    sp_version::RuntimeVersion,
    tacit_ckks::ledger::{CellCiphertext, PublicKey},
    tacit_programs::{Endpoint, Listing, Name, Run, RunId},
    tacit_protocol::*,
};

pub type Ledger = ConfidentialBalances;
pub type LazyBlock = <Block as BlockT>::LazyBlock;

/// Who a client's call claims to be from. Any member can sponsor an executor's or an officer's key, which
/// must not let it bar that key from its other calls.
#[allow(dead_code, reason = "only the consortium runtime screens its pool")]
pub fn client(extrinsic: &Extrinsic) -> Option<AccountId> {
    let Preamble::Signed(MultiAddress::Id(signer), ..) = &extrinsic.preamble else { return None };
    (Roles::convert(&extrinsic.function) == Role::Client).then(|| signer.clone())
}

pub fn validate(source: TransactionSource, extrinsic: Extrinsic, at: H256) -> TransactionValidity {
    let role = Roles::convert(&extrinsic.function);
    let signer = match (&extrinsic.preamble, role) {
        (Preamble::Signed(MultiAddress::Id(signer), ..), Role::Client | Role::Registrar) => {
            signer.clone()
        }
        _ => {
            let validity = Executive::validate_transaction(source, extrinsic, at)?;
            // No throttle counts a governor's calls, so none may wait in a pool for another.
            ensure!(
                validity.requires.is_empty() || role == Role::Other,
                InvalidTransaction::Future
            );
            return Ok(validity);
        }
    };
    let (name, length) = extrinsic.using_encoded(|bytes| (BlakeTwo256::hash(bytes).0, bytes.len()));
    let cost = Members::cost(role, extrinsic.function.get_dispatch_info().call_weight, length);
    let validation = || Executive::validate_transaction(source, extrinsic, at);
    Members::throttled(&signer, role, &name, cost, validation)
}

/// An author leaves out what this refuses, and undoes its writes. So it never makes a block that
/// [`execute_block`] would refuse.
pub fn apply_extrinsic(extrinsic: Extrinsic) -> ApplyExtrinsicResult {
    let (outcome, claims) = ZkVerifier::deferring(|| Executive::apply_extrinsic(extrinsic));
    ensure!(ZkVerifier::all_hold(&claims), InvalidTransaction::BadProof);
    outcome
}

pub fn execute_block(block: LazyBlock) {
    let ((), claims) = ZkVerifier::deferring(|| Executive::execute_block(block));
    // A panic is how this API refuses a block.
    assert!(ZkVerifier::all_hold(&claims), "the block holds a false proof");
}

/// Implements the shared APIs beside a runtime's own, since the SDK wants them all in one place.
/// The caller imports everything from this module.
macro_rules! runtime_apis {
($($own:tt)*) => { sp_api::impl_runtime_apis! {
    impl pallet_confidential_balances::api::LedgerApi<Block, AccountId> for Runtime {
        fn overview() -> Overview {
            Ledger::overview()
        }

        fn assets() -> Vec<(AssetId, Asset<AccountId>)> {
            Ledger::assets()
        }

        fn account_keys(account: AccountId) -> Option<(AccountKeys, PublicKey)> {
            Ledger::account_keys(&account)
        }

        fn holding(account: AccountId, asset: AssetId) -> Holding {
            pallet_confidential_balances::Holdings::<Runtime>::get(asset, account)
        }

        fn public_balance(account: AccountId, asset: AssetId) -> Amount {
            Assets::balance(asset, account)
        }

        fn cell(id: CellId<AccountId>) -> Option<(Cell, CellCiphertext)> {
            Ledger::cell(&id)
        }

        fn pending_sum(id: CellId<AccountId>, from: u32) -> Option<CellCiphertext> {
            Ledger::pending_sum(&id, from)
        }

        fn payment(key: PaymentKey<AccountId>) -> Option<Payment<AccountId>> {
            pallet_confidential_balances::Payments::<Runtime>::get(key)
        }

        fn activity(
            account: AccountId,
            asset: AssetId,
            from: u64,
        ) -> Vec<(u64, PaymentKey<AccountId>, Payment<AccountId>)> {
            Ledger::activity(&account, asset, from)
        }

        fn batches() -> (ExecutorSet, Vec<Batch>) {
            Ledger::batches()
        }

        fn work(batch: BatchId) -> Option<Work> {
            Ledger::work(batch)
        }

        fn dissents() -> Vec<u32> {
            Executors::dissents()
        }
    }

    impl pallet_confidential_balances::api::ControlsApi<Block, AccountId> for Runtime {
        fn controls(account: AccountId, asset: AssetId) -> Controls {
            pallet_confidential_balances::Restrictions::<Runtime>::get(asset, account)
        }

        fn order(account: AccountId, asset: AssetId) -> Option<ForcedOrder<AccountId>> {
            pallet_confidential_balances::Orders::<Runtime>::get(account, asset).map(|(_, it)| it)
        }

        fn tenures(asset: AssetId) -> Vec<Tenure<AccountId>> {
            Ledger::tenures(asset)
        }

        fn key_set(account: AccountId, epoch: Epoch) -> Option<(AccountKeys, PublicKey)> {
            Ledger::key_set(&account, epoch)
        }

        fn rekeys(account: AccountId) -> Rekeys {
            pallet_confidential_balances::RekeyedAt::<Runtime>::get(account)
        }

        fn signers(account: AccountId) -> Option<Signers<AccountId>> {
            pallet_confidential_balances::JointOwners::<Runtime>::get(account)
        }

        fn holders(asset: AssetId, after: Option<AccountId>) -> Vec<(AccountId, Holding)> {
            Ledger::holders(asset, after)
        }

        fn public_supply(asset: AssetId) -> Amount {
            Assets::total_supply(asset)
        }
    }

    impl common::custody::CustodyApi<Block> for Runtime {
        fn delegates(account: AccountId) -> Vec<(AccountId, Mandate)> {
            common::custody::delegates(&account)
        }

        fn approvals(account: AccountId, call: Vec<u8>) -> Option<Approvals<AccountId>> {
            common::custody::approvals(&account, &call)
        }
    }

    impl pallet_zk_verifier::api::EvidenceApi<Block> for Runtime {
        fn verifying_key(kind: StatementKind, id: Hash) -> Option<VerifyingKey> {
            ZkVerifier::verifying_key(kind, id)
        }

        fn claims(block: LazyBlock) -> Vec<Claim> {
            ZkVerifier::collecting(|| replay_block(block)).1
        }
    }

    impl pallet_programs::api::ProgramsApi<Block, AccountId> for Runtime {
        fn program(name: Name) -> Option<Listing<AccountId>> {
            pallet_programs::Programs::<Runtime>::get(name)
        }

        fn programs(after: Option<Name>) -> Vec<(Name, Listing<AccountId>)> {
            Programs::programs(after)
        }

        fn run(id: RunId) -> Option<Run<AccountId>> {
            pallet_programs::Runs::<Runtime>::get(id)
        }

        fn queue() -> Vec<(RunId, Run<AccountId>)> {
            Programs::queue()
        }

        fn endpoints() -> (ExecutorSet, Vec<Option<Endpoint>>) {
            Programs::endpoints()
        }
    }

    impl pallet_members::api::MembersApi<Block> for Runtime {
        fn roster() -> Vec<Seat<AccountId>> {
            pallet_members::Roster::<Runtime>::get().into()
        }

        fn accounts(member: MemberId) -> u32 {
            Members::accounts(member)
        }

        fn sponsorship(account: AccountId) -> Option<Sponsorship> {
            pallet_members::Sponsorships::<Runtime>::get(account)
        }

        fn is_paused() -> bool {
            pallet_members::Paused::<Runtime>::get()
        }
    }

    impl pallet_governance::api::GovernanceApi<Block, AccountId> for Runtime {
        fn open() -> Vec<(Motion<AccountId>, Count<AccountId>)> {
            Governance::open_motions()
        }

        fn closed() -> Vec<(Motion<AccountId>, Verdict)> {
            pallet_governance::Closed::<Runtime>::get().into()
        }

        fn call(motion: MotionId) -> Option<Vec<u8>> {
            Governance::call_of(motion)
        }

        fn rehearse(signer: Option<AccountId>, call: Vec<u8>) -> Result<(), CallError> {
            Governance::dry_run(signer, &call, may_dry_run)
        }
    }

    impl sp_api::Core<Block> for Runtime {
        fn version() -> RuntimeVersion {
            VERSION
        }

        fn execute_block(block: LazyBlock) {
            execute_block(block);
        }

        fn initialize_block(header: &Header) -> ExtrinsicInclusionMode {
            Executive::initialize_block(header)
        }
    }

    impl sp_api::Metadata<Block> for Runtime {
        fn metadata() -> OpaqueMetadata {
            OpaqueMetadata::new(Runtime::metadata().into())
        }

        fn metadata_at_version(version: u32) -> Option<OpaqueMetadata> {
            Runtime::metadata_at_version(version)
        }

        fn metadata_versions() -> Vec<u32> {
            Runtime::metadata_versions()
        }
    }

    impl sp_block_builder::BlockBuilder<Block> for Runtime {
        fn apply_extrinsic(extrinsic: Extrinsic) -> ApplyExtrinsicResult {
            apply_extrinsic(extrinsic)
        }

        fn finalize_block() -> Header {
            Executive::finalize_block()
        }

        fn inherent_extrinsics(data: InherentData) -> Vec<Extrinsic> {
            data.create_extrinsics()
        }

        fn check_inherents(block: LazyBlock, data: InherentData) -> CheckInherentsResult {
            data.check_extrinsics(&block)
        }
    }

    impl sp_transaction_pool::runtime_api::TaggedTransactionQueue<Block> for Runtime {
        fn validate_transaction(
            source: TransactionSource,
            extrinsic: Extrinsic,
            at: H256,
        ) -> TransactionValidity {
            validate(source, extrinsic, at)
        }
    }

    impl sp_offchain::OffchainWorkerApi<Block> for Runtime {
        fn offchain_worker(header: &Header) {
            Executive::offchain_worker(header);
        }
    }

    impl frame_system_rpc_runtime_api::AccountNonceApi<Block, AccountId, Nonce> for Runtime {
        fn account_nonce(account: AccountId) -> Nonce {
            System::account_nonce(account)
        }
    }

    impl sp_session::SessionKeys<Block> for Runtime {
        fn generate_session_keys(
            owner: Vec<u8>,
            seed: Option<Vec<u8>>,
        ) -> sp_session::OpaqueGeneratedSessionKeys {
            SessionKeys::generate(&owner, seed).into()
        }

        fn decode_session_keys(encoded: Vec<u8>) -> Option<Vec<(Vec<u8>, KeyTypeId)>> {
            SessionKeys::decode_into_raw_public_keys(&encoded)
        }
    }

    impl sp_consensus_aura::AuraApi<Block, AuraId> for Runtime {
        fn slot_duration() -> SlotDuration {
            SlotDuration::from_millis(limits::SLOT_MILLIS)
        }

        fn authorities() -> Vec<AuraId> {
            pallet_aura::Authorities::<Runtime>::get().into()
        }
    }

    // Genesis needs verifying keys, which the runtime cannot make, so it offers no named preset.
    impl sp_genesis_builder::GenesisBuilder<Block> for Runtime {
        fn build_state(config: Vec<u8>) -> sp_genesis_builder::Result {
            genesis_builder_helper::build_state::<RuntimeGenesisConfig>(config)?;
                    common::metadata_hash::record();
                    Ok(())
        }

        fn get_preset(id: &Option<PresetId>) -> Option<Vec<u8>> {
            genesis_builder_helper::get_preset::<RuntimeGenesisConfig>(id, |_| None)
        }

        fn preset_names() -> Vec<PresetId> {
            Vec::new()
        }
    }

    #[cfg(feature = "runtime-benchmarks")]
    impl frame_benchmarking::Benchmark<Block> for Runtime {
        fn benchmark_metadata(
            extra: bool,
        ) -> (Vec<frame_benchmarking::BenchmarkList>, Vec<frame_support::traits::StorageInfo>) {
            common::benchmarks::list(extra)
        }

        fn dispatch_benchmark(
            config: frame_benchmarking::BenchmarkConfig,
        ) -> Result<Vec<frame_benchmarking::BenchmarkBatch>, alloc::string::String> {
            common::benchmarks::run(config)
        }
    }

    #[cfg(feature = "try-runtime")]
    impl frame_try_runtime::TryRuntime<Block> for Runtime {
        fn on_runtime_upgrade(
            checks: frame_try_runtime::UpgradeCheckSelect,
        ) -> (frame_support::weights::Weight, frame_support::weights::Weight) {
            // A panic is how this API reports a failure. No chain runs it.
            let used = Executive::try_runtime_upgrade(checks).expect("the upgrade is sound");
            (used, crate::common::shares::weights().max_block)
        }

        fn execute_block(
            block: LazyBlock,
            checks_root: bool,
            checks_signatures: bool,
            select: frame_try_runtime::TryStateSelect,
        ) -> frame_support::weights::Weight {
            Executive::try_execute_block(block, checks_root, checks_signatures, select)
                .expect("the block is sound")
        }
    }

    $($own)*
} };
}

pub(crate) use runtime_apis;
