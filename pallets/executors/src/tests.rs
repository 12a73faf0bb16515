use crate::{self as pallet_executors, QuorumError::*, *};
use frame_support::{assert_noop, assert_ok, derive_impl, traits::ConstU32};
use sp_core::{Pair as _, sr25519::Pair};
use sp_runtime::{BuildStorage, DispatchError};
use tacit_protocol::{Excused, Votes};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Executors: pallet_executors,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Test>;
}

impl Config for Test {
    type SetOrigin = frame_system::EnsureRoot<u64>;
    type MaxOpenBatches = ConstU32<2>;
    type WeightInfo = Free;
}

const RIGHT: Hash = [1; 32];
const WRONG: Hash = [2; 32];

fn pair(executor: u32) -> Pair {
    Pair::from_seed(&[executor as u8; 32])
}

fn members(executors: &[u32]) -> Members {
    Members::truncate_from(executors.iter().map(|&at| pair(at).public().0).collect())
}

/// Runs `test` with `count` executors and batch 0 open, then checks the invariants.
fn with_executors(count: u32, test: impl FnOnce(Batch)) {
    let executors = (0..count).map(|at| pair(at).public()).collect();
    let genesis = GenesisConfig::<Test> { executors, ..Default::default() };
    sp_io::TestExternalities::from(genesis.build_storage().unwrap()).execute_with(|| {
        assert_eq!(Executors::open(|_| [7; 32]), Some(0));
        test(OpenBatches::<Test>::get()[0]);
        Executors::check_invariants().unwrap();
    });
}

fn signed(executor: u32, results: Hash, digest: Hash) -> Vote {
    Vote { executor, results, signature: pair(executor).sign(&digest).0 }
}

fn vote(batch: Batch, executor: u32, results: Hash) -> Vote {
    signed(executor, results, batch.digest(&Executors::genesis(), Set::<Test>::get().id, &results))
}

fn close(votes: impl IntoIterator<Item = Vote>) -> Result<(), QuorumError> {
    Executors::close(0, RIGHT, &Votes::truncate_from(votes.into_iter().collect()))
}

#[test]
fn more_than_half_close_a_batch_once() {
    for (count, needed) in [(1, 1), (2, 2), (3, 2), (4, 3), (5, 3)] {
        with_executors(count, |batch| {
            let votes = |count| (0..count).map(move |at| vote(batch, at, RIGHT));
            assert_noop!(close(votes(needed - 1)), NoMajority);
            assert_ok!(close(votes(needed)));
            assert_noop!(close(votes(needed)), NotOpen);
        });
    }
}

#[test]
fn a_vote_counts_once_and_only_for_what_it_signed() {
    with_executors(3, |batch| {
        let (genesis, first) = (Executors::genesis(), vote(batch, 0, RIGHT));
        let second = |digest| signed(1, RIGHT, digest);
        for bad in [
            first.clone(),
            vote(batch, 3, RIGHT),
            Vote { executor: 1, ..first.clone() },
            second(batch.digest(&[0xee; 32], 1, &RIGHT)),
            second(batch.digest(&genesis, 2, &RIGHT)),
            second(batch.digest(&genesis, 1, &WRONG)),
            second(Batch { id: 1, ..batch }.digest(&genesis, 1, &RIGHT)),
            second(Batch { inputs: [8; 32], ..batch }.digest(&genesis, 1, &RIGHT)),
        ] {
            assert_noop!(close([first.clone(), bad]), BadVote);
        }
        assert_noop!(close([first, vote(batch, 1, WRONG)]), NoMajority);
    });
}

#[test]
fn a_dissenting_vote_is_kept_as_evidence() {
    with_executors(3, |batch| {
        let lie = vote(batch, 1, WRONG);
        let framed = Vote { signature: [0; 64], ..lie.clone() };
        assert_noop!(close([vote(batch, 0, RIGHT), framed, vote(batch, 2, RIGHT)]), BadVote);
        assert_ok!(close([vote(batch, 0, RIGHT), lie.clone(), vote(batch, 2, RIGHT)]));
        let evidence = Dissent { count: 1, set: 1, batch, settled: RIGHT, vote: lie };
        assert_eq!(Vec::from_iter(Evidence::<Test>::iter()), [(pair(1).public().0, evidence)]);
    });
}

fn record(batch: Batch, vote: Vote) -> sp_runtime::DispatchResult {
    Executors::record_dissent(frame_system::RawOrigin::Authorized.into(), batch.inputs, vote)
}

#[test]
fn a_dissent_that_the_settlement_left_out_is_recorded_exactly_once() {
    with_executors(5, |batch| {
        let (carried, late) = (vote(batch, 3, WRONG), vote(batch, 4, WRONG));
        assert_noop!(record(batch, late.clone()), Error::<Test>::UnknownBatch);
        assert_ok!(close((0..3).map(|at| vote(batch, at, RIGHT)).chain([carried.clone()])));

        assert_noop!(record(batch, carried), Error::<Test>::NoDissent);
        assert_noop!(record(batch, vote(batch, 4, RIGHT)), Error::<Test>::NoDissent);
        for framed in [Vote { executor: 0, ..late.clone() }, vote(batch, 5, WRONG)] {
            assert_noop!(record(batch, framed), Error::<Test>::BadVote);
        }
        assert_noop!(
            Executors::record_dissent(RuntimeOrigin::signed(1), batch.inputs, late.clone()),
            DispatchError::BadOrigin
        );
        assert_ok!(record(batch, late.clone()));
        for again in [late, vote(batch, 4, [3; 32])] {
            assert_noop!(record(batch, again), Error::<Test>::NoDissent);
        }
        // One that signed both results has dissented too.
        assert_ok!(record(batch, vote(batch, 0, WRONG)));
        assert_eq!(Executors::dissents(), [1, 0, 0, 1, 1]);
    });
}

#[test]
fn a_dissent_can_be_recorded_after_its_executor_has_left() {
    with_executors(3, |batch| {
        let lie = vote(batch, 0, WRONG);
        assert_ok!(close([1, 2].map(|at| vote(batch, at, RIGHT))));
        assert_ok!(Executors::set_executors(RuntimeOrigin::root(), members(&[1, 2])));
        assert_ok!(record(batch, lie));
        assert_eq!(Vec::from_iter(Evidence::<Test>::iter_keys()), [pair(0).public().0]);
    });
}

#[test]
fn only_the_latest_closed_batches_are_remembered() {
    with_executors(1, |first| {
        let numbered = |at: u32| Batch { inputs: tacit_protocol::hash("test", &at), ..first };
        for batch in (0..=KEPT_BATCHES).map(numbered) {
            let votes = Votes::truncate_from(vec![vote(batch, 0, RIGHT)]);
            assert_ok!(Executors::count_votes(batch, RIGHT, &votes, Excused::Nothing));
        }
        let dissent_on = |at| record(numbered(at), vote(numbered(at), 0, WRONG));
        assert_noop!(dissent_on(0), Error::<Test>::UnknownBatch);
        assert_ok!(dissent_on(1));
        assert_eq!(Closed::<Test>::iter().count(), KEPT_BATCHES as usize);
    });
}

#[test]
fn a_new_set_takes_over_open_batches_and_old_votes_lapse() {
    with_executors(3, |batch| {
        let old = vote(batch, 0, RIGHT);
        assert_ok!(Executors::set_executors(RuntimeOrigin::root(), members(&[0])));
        assert_noop!(close([old]), BadVote);
        assert_ok!(close([vote(batch, 0, RIGHT)]));
    });
}

#[test]
fn a_set_comes_from_governance_and_has_distinct_members() {
    with_executors(3, |_| {
        let set = |origin, executors| Executors::set_executors(origin, members(executors));
        assert_noop!(set(RuntimeOrigin::signed(1), &[0]), DispatchError::BadOrigin);
        assert_noop!(set(RuntimeOrigin::root(), &[]), Error::<Test>::EmptySet);
        assert_noop!(set(RuntimeOrigin::root(), &[0, 1, 0]), Error::<Test>::RepeatedExecutor);
    });
}

#[test]
fn open_batches_are_bounded() {
    with_executors(1, |batch| {
        assert_eq!(Executors::open(|_| [8; 32]), Some(1));
        assert_eq!(Executors::open(|_| panic!("there is no room")), None);
        assert_ok!(close([vote(batch, 0, RIGHT)]));
        assert_eq!(Executors::open(|_| [9; 32]), Some(2));
    });
}
