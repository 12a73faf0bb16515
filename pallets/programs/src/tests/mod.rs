mod joint;
mod pool;
mod registration;
mod runs;

use crate::{self as pallet_programs, *};
use codec::Encode;
use frame_support::{
    assert_noop, assert_ok, derive_impl,
    traits::{ConstU32, ConstU64, Hooks},
};
use frame_system::RawOrigin;
use sp_core::{Pair as _, sr25519::Pair};
use sp_runtime::{AccountId32, BuildStorage, DispatchResult, traits::IdentityLookup};
use tacit_programs::*;
use tacit_protocol::{Version, Vote, Votes};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Quorum: pallet_executors,
        Subject: pallet_programs,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type AccountId = AccountId32;
    type Block = frame_system::mocking::MockBlock<Test>;
    type Lookup = IdentityLookup<AccountId32>;
}

impl pallet_executors::Config for Test {
    type MaxOpenBatches = ConstU32<1>;
    type SetOrigin = frame_system::EnsureRoot<AccountId32>;
    type WeightInfo = pallet_executors::Free;
}

impl Config for Test {
    type ComputeBlocks = ConstU32<10>;
    type JointRunBlocks = ConstU32<20>;
    type JointRunsPerMember = ConstU32<3>;
    type KeptRuns = ConstU32<12>;
    type MaxCallsPerBlock = ConstU32<2>;
    type MaxPrograms = ConstU32<70>;
    type MaxProgramsPerAuthor = ConstU32<40>;
    type MaxQueuedBytes = ConstU64<{ 2 * MAX_RUN_BYTES }>;
    type MaxQueuedRuns = ConstU32<10>;
    type MaxRegistrations = ConstU32<50>;
    type QueueShares = ConstU32<2>;
    type Sponsor = Sponsors;
    type WeightInfo = pallet_executors::Free;
}

/// Only the accounts that [`client_of`] makes have a sponsor.
pub struct Sponsors;

impl sp_runtime::traits::Convert<AccountId32, Option<u32>> for Sponsors {
    fn convert(account: AccountId32) -> Option<u32> {
        let bytes: [u8; 32] = account.into();
        (bytes[0] == 0).then_some(bytes[1].into())
    }
}

fn client_of(member: u8, number: u8) -> AccountId32 {
    let mut bytes = [number; 32];
    bytes[..2].copy_from_slice(&[0, member]);
    AccountId32::new(bytes)
}

type Refused = Error<Test>;

const ALICE: AccountId32 = AccountId32::new([1; 32]);
const BOB: AccountId32 = AccountId32::new([2; 32]);
const CAROL: AccountId32 = AccountId32::new([3; 32]);
const DONE: Outcome = Outcome::Done([1; 32]);
const OTHER: Outcome = Outcome::Done([2; 32]);

fn executor(position: u32) -> Pair {
    Pair::from_seed(&[position as u8; 32])
}

fn name(text: &str) -> Name {
    text.as_bytes().to_vec().try_into().unwrap()
}

fn interest() -> Program {
    static COMPILED: std::sync::LazyLock<Plan> =
        std::sync::LazyLock::new(|| compile(EXAMPLES[2].1).unwrap());
    COMPILED.program().clone()
}

/// Runs `test` at block 1, with three executors and `interest`, then checks the invariants.
fn on_chain(test: impl FnOnce()) {
    let genesis = RuntimeGenesisConfig {
        quorum: pallet_executors::GenesisConfig {
            executors: (0..3).map(|at| executor(at).public()).collect(),
            ..Default::default()
        },
        subject: GenesisConfig {
            programs: vec![("interest".into(), interest().encode().into())],
            ..Default::default()
        },
        ..Default::default()
    };
    sp_io::TestExternalities::from(genesis.build_storage().unwrap()).execute_with(|| {
        advance(1);
        System::inc_providers(&ALICE);
        test();
        Subject::check_invariants().unwrap();
        Quorum::check_invariants().unwrap();
    });
}

fn advance(blocks: u64) {
    for _ in 0..blocks {
        System::set_block_number(System::block_number() + 1);
        Subject::on_initialize(System::block_number());
    }
}

fn request(nonce: u64) -> Request {
    Request {
        version: Version::V1,
        program: name("interest"),
        salt: KeySalt::default(),
        parts: vec![100].try_into().unwrap(),
        manifest: [7; 32],
        upload_blocks: 5,
        nonce,
    }
}

fn submit(owner: AccountId32, request: Request) -> Result<RunId, sp_runtime::DispatchError> {
    let (id, call) = (request.id(&owner), Call::submit { request });
    dispatch(RawOrigin::Signed(owner), call).map(|()| id)
}

fn dispatch(origin: RawOrigin<AccountId32>, call: Call<Test>) -> DispatchResult {
    use sp_runtime::traits::Dispatchable;
    RuntimeCall::from(call).dispatch(origin.into()).map(drop).map_err(|failure| failure.error)
}

/// A settlement as `outcome`, in which each executor from the first says what `said` lists.
fn settlement(run: RunId, outcome: Outcome, said: &[Outcome]) -> RunSettlement {
    let (batch, set) = (
        Subject::batch_of(run).or_else(|| Some(Runs::<Test>::get(run)?.batch)).unwrap(),
        Subject::endpoints().0.id,
    );
    let vote = |(said, position): (&Outcome, u32)| {
        let digest = batch.digest(&Quorum::genesis(), set, &said.digest());
        let signature = executor(position).sign(&digest).0;
        Vote { executor: position, results: said.digest(), signature }
    };
    RunSettlement {
        run,
        outcome,
        votes: Votes::truncate_from(said.iter().zip(0..).map(vote).collect()),
    }
}

fn settle(settlement: RunSettlement) -> DispatchResult {
    dispatch(RawOrigin::Authorized, Call::settle { settlement })
}

fn retire(origin: RawOrigin<AccountId32>, text: &str) -> DispatchResult {
    dispatch(origin, Call::retire { name: name(text) })
}

fn outcome(run: RunId) -> Option<Outcome> {
    Runs::<Test>::get(run).unwrap().outcome
}
