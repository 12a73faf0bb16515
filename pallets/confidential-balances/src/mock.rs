//! A runtime for tests. Ciphertexts are always real; proofs are real where a test asks.

use crate::{self as pallet_confidential_balances, *};
use codec::Encode;
use frame_support::{
    PalletId, derive_impl, parameter_types,
    traits::{AsEnsureOriginWithArg, ConstU32, ConstU64, Hooks, Time},
    weights::{RuntimeDbWeight, Weight},
};
use frame_system::{EnsureNever, EnsureRoot};
use pallet_zk_verifier::{Backend, Host};
use sp_core::{Pair as _, sr25519::Pair};
use sp_runtime::{AccountId32, BuildStorage, traits::IdentityLookup};
use std::sync::LazyLock;
use tacit_circuits::{
    keys::{Bases, KeyCache, Point, ProvingKey},
    verifier::Claim,
};
use tacit_ckks::ledger::{BundleKeys, CellCiphertext, Full};
use tacit_protocol::*;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Balances: pallet_balances,
        PublicAssets: pallet_assets,
        ZkVerifier: pallet_zk_verifier,
        ExecutorPallet: pallet_executors,
        Ledger: pallet_confidential_balances,
    }
);

pub const ID_WINDOW: u64 = 1_000_000;
pub const BATCH_TIMEOUT: u32 = 3;

parameter_types! {
    pub const LedgerId: PalletId = PalletId(*b"tacit/cb");
    pub const CountedWrites: RuntimeDbWeight = RuntimeDbWeight { read: 0, write: 1 };
    pub static RealProofs: bool = false;
    pub static Now: u64 = 0;
    pub static Barred: Option<AccountId32> = None;
    pub static Delegate: Option<(AccountId32, Mandate)> = None;
    pub static OpenRegistration: bool = true;
    pub static MaxSpendableTerms: u32 = 1_000;
    pub static MaxPageTerms: u32 = 16_000;
    pub static MaxPendingTerms: u32 = 20_000;
    pub static BatchTerms: u32 = MAX_BATCH_TERMS;
    pub static BatchThreshold: u32 = 8;
}

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Test>;
    type AccountId = AccountId32;
    type Lookup = IdentityLookup<AccountId32>;
    type AccountData = pallet_balances::AccountData<u64>;
    type DbWeight = CountedWrites;
}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Test {
    type AccountStore = System;
}

#[derive_impl(pallet_assets::config_preludes::TestDefaultConfig)]
impl pallet_assets::Config for Test {
    type Currency = Balances;
    type CreateOrigin = AsEnsureOriginWithArg<EnsureNever<AccountId32>>;
    type ForceOrigin = EnsureNever<()>;
    type MetadataDepositBase = ConstU64<0>;
    type MetadataDepositPerByte = ConstU64<0>;
}

/// The host backend if [`RealProofs`] is set. Otherwise it simulates: every proof is accepted.
pub struct Switchable;

impl Backend for Switchable {
    const DEFERS: bool = false;

    fn verify(claims: &[Claim]) -> bool {
        !RealProofs::get() || Host::verify(claims)
    }

    fn prepare(bases: &Bases, poly: &Full) -> Option<Point> {
        if RealProofs::get() { Host::prepare(bases, poly) } else { Some(Point([0; 64])) }
    }

    fn prepare_combined(bases: &Bases, keys: &BundleKeys, challenge: &Scalar) -> Option<Point> {
        match RealProofs::get() {
            true => Host::prepare_combined(bases, keys, challenge),
            false => Some(Point([0; 64])),
        }
    }
}

impl pallet_zk_verifier::Config for Test {
    type Backend = Switchable;
    type KeyOrigin = EnsureRoot<AccountId32>;
    type WeightInfo = Self;
}

/// Counts prepared points.
impl pallet_zk_verifier::WeightInfo for Test {
    fn set_key() -> Weight {
        Weight::zero()
    }

    fn prepare_point() -> Weight {
        Weight::from_all(1)
    }

    fn sweep(_: u32) -> Weight {
        Weight::zero()
    }
}

impl pallet_executors::Config for Test {
    type SetOrigin = EnsureRoot<AccountId32>;
    type MaxOpenBatches = ConstU32<4>;
    type WeightInfo = pallet_executors::Free;
}

impl Time for Now {
    type Moment = u64;

    fn now() -> u64 {
        Now::get()
    }
}

impl Agents<AccountId32, RuntimeCall> for Barred {
    fn principal<'a>(
        _: &AccountId32,
        _: &'a RuntimeCall,
    ) -> Option<(AccountId32, &'a RuntimeCall)> {
        None
    }

    fn weight(_: &RuntimeCall) -> Option<Weight> {
        None
    }

    fn may_act(account: &AccountId32) -> bool {
        Self::get().as_ref() != Some(account)
    }

    fn mandate(_: &AccountId32, agent: &AccountId32) -> Option<Mandate> {
        Delegate::get().filter(|it| it.0 == *agent).map(|it| it.1)
    }
}

impl Config for Test {
    type Public = PublicAssets;
    type Time = Now;
    type AssetOrigin = EnsureRoot<AccountId32>;
    type AdminOrigin = EnsureRoot<AccountId32>;
    type OpenRegistration = OpenRegistration;
    type OtherCalls = frame_support::traits::Nothing;
    type Agents = Barred;
    type PalletId = LedgerId;
    type MaxAssets = ConstU32<4>;
    type MaxSpendableTerms = MaxSpendableTerms;
    type MaxPageTerms = MaxPageTerms;
    type MaxPendingTerms = MaxPendingTerms;
    type MaxBatchTerms = BatchTerms;
    type BatchThreshold = BatchThreshold;
    type CutsPerBlock = ConstU32<2>;
    type BatchTimeout = ConstU32<BATCH_TIMEOUT>;
    type IdWindow = ConstU64<ID_WINDOW>;
    type MaxCycleBlocks = ConstU32<1000>;
    type WeightInfo = Self;
}

pub static KEYS: LazyLock<[ProvingKey; StatementKind::ALL.len()]> = LazyLock::new(|| {
    StatementKind::ALL.map(|kind| KeyCache::from_environment().load(kind).unwrap())
});

pub fn executor(position: u32) -> Pair {
    Pair::from_seed(&[position as u8; 32])
}

/// Runs `test` on a new chain with three executors, then checks the invariants.
pub fn with_chain(test: impl FnOnce()) {
    let mut genesis = RuntimeGenesisConfig::default();
    genesis.zk_verifier.development = true;
    genesis.zk_verifier.keys = KEYS.iter().map(|key| key.verifying_key().encode().into()).collect();
    genesis.executor_pallet.executors = (0..3).map(|at| executor(at).public()).collect();
    sp_io::TestExternalities::from(genesis.build_storage().unwrap()).execute_with(|| {
        System::set_block_number(1);
        test();
        check_invariants();
    });
}

pub fn check_invariants() {
    Ledger::check_invariants().unwrap();
    ExecutorPallet::check_invariants().unwrap();
}

pub fn next_block() {
    let number = System::block_number();
    Ledger::on_idle(number, Weight::MAX);
    Ledger::on_finalize(number);
    System::reset_events();
    System::set_block_number(number + 1);
    Now::mutate(|now| *now += 500);
}

pub fn open_batches() -> Vec<Batch> {
    Ledger::batches().1
}

pub fn results(batch: &Batch) -> Vec<CellCiphertext> {
    Ledger::work(batch.id).unwrap().evaluate().unwrap()
}

/// `results`, signed by the first `signers` executors.
pub fn settlement(batch: &Batch, results: Vec<CellCiphertext>, signers: u32) -> Settlement {
    let hash = results_hash(&results);
    let digest = batch.digest(&ExecutorPallet::genesis(), Ledger::batches().0.id, &hash);
    let vote = |at| Vote { executor: at, results: hash, signature: executor(at).sign(&digest).0 };
    let votes = Votes::truncate_from((0..signers).map(vote).collect());
    Settlement { batch: batch.id, results: results.try_into().unwrap(), votes }
}

pub fn settle_honestly(batch: &Batch) {
    submit_votes(settlement(batch, results(batch), 2)).unwrap();
}

/// Settles by digest.
pub fn submit_votes(Settlement { batch, votes, .. }: Settlement) -> sp_runtime::DispatchResult {
    let outcome =
        Ledger::settle_by_digest(frame_system::RawOrigin::Authorized.into(), batch, votes);
    outcome.map(drop).map_err(|failure| failure.error)
}

pub fn submit_settlement(settlement: Settlement) -> sp_runtime::DispatchResult {
    let outcome = Ledger::settle(frame_system::RawOrigin::Authorized.into(), settlement);
    outcome.map(drop).map_err(|failure| failure.error)
}

/// Settles until nothing is pending.
pub fn drain() {
    while Load::<Test>::get().pending > 0 {
        next_block();
        open_batches().iter().for_each(settle_honestly);
    }
}
