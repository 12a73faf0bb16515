use crate::{self as pallet_governance, *};
use codec::Encode;
use frame_support::{
    assert_noop, assert_ok, derive_impl, parameter_types,
    traits::{ChangeMembers, ConstU32, ConstU64, Hooks},
    weights::Weight,
};
use frame_system::EnsureNever;
use sp_runtime::{DispatchError, DispatchResult};
use tacit_protocol::{CallError, Verdict};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Collective: pallet_collective,
        Governance: pallet_governance,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Test>;
}

parameter_types! {
    pub const AnyWeight: Weight = Weight::MAX;
}

impl pallet_collective::Config for Test {
    type Consideration = ();
    type DefaultVote = pallet_collective::PrimeDefaultVote;
    type DisapproveOrigin = EnsureNever<()>;
    type KillOrigin = EnsureNever<()>;
    type MaxMembers = ConstU32<32>;
    type MaxProposalWeight = AnyWeight;
    type MaxProposals = ConstU32<MAX_MOTIONS>;
    type MotionDuration = ConstU64<10>;
    type Proposal = RuntimeCall;
    type RuntimeEvent = RuntimeEvent;
    type RuntimeOrigin = RuntimeOrigin;
    type SetMembersOrigin = EnsureNever<()>;
    type WeightInfo = ();
}

impl Config for Test {
    type Supermajority = pallet_collective::EnsureProportionMoreThan<u64, (), 2, 3>;
    type WeightInfo = ();
}

type Failure = Error<Test>;

fn seat(governors: std::ops::Range<u64>) {
    let old = pallet_collective::Members::<Test>::get();
    Collective::set_members_sorted(&Vec::from_iter(governors), &old);
}

fn with_governors(count: u64, test: impl FnOnce()) {
    sp_io::TestExternalities::default().execute_with(|| {
        seat(0..count);
        test();
        Governance::check_invariants().unwrap();
    });
}

/// A call that only root can make.
fn write(value: u8) -> Box<RuntimeCall> {
    Box::new(frame_system::Call::set_storage { items: vec![(b"key".into(), vec![value])] }.into())
}

fn written() -> Option<u8> {
    frame_support::storage::unhashed::get(b"key")
}

fn propose(governor: u64, value: u8) -> DispatchResult {
    let cast = Governance::propose(RuntimeOrigin::signed(governor), write(value));
    cast.map(drop).map_err(|failure| failure.error)
}

fn vote(governor: u64, approve: bool) -> DispatchResult {
    let cast = Governance::vote(RuntimeOrigin::signed(governor), 0, approve);
    cast.map(drop).map_err(|failure| failure.error)
}

fn verdicts() -> Vec<Verdict> {
    Closed::<Test>::get().iter().map(|(_, verdict)| *verdict).collect()
}

#[test]
fn a_call_runs_at_the_vote_that_passes_two_thirds_and_no_sooner() {
    for (seats, needed) in [(1, 1), (3, 3), (4, 3), (6, 5), (7, 5)] {
        with_governors(seats, || {
            for governor in 0..needed {
                assert_eq!(written(), None);
                assert_ok!(propose(governor, 7));
            }
            assert_eq!((written(), verdicts()), (Some(7), vec![Verdict::Enacted]));
        });
    }
}

#[test]
fn nobody_votes_twice_or_from_outside_and_no_origin_is_a_short_cut() {
    with_governors(4, || {
        assert_ok!(propose(0, 7));
        assert_eq!(Governance::call_of(0), Some(write(7).encode()));
        assert_noop!(propose(0, 7), pallet_collective::Error::<Test>::DuplicateVote);
        assert_noop!(vote(4, true), Failure::NotGovernor);
        let half = pallet_collective::RawOrigin::Members(2, 4).into();
        for origin in [RuntimeOrigin::signed(0), RuntimeOrigin::root(), half] {
            assert_noop!(Governance::enact(origin, 0, write(7)), DispatchError::BadOrigin);
        }
    });
}

#[test]
fn a_proposer_cannot_wipe_the_votes_of_others() {
    with_governors(4, || {
        assert_ok!(propose(0, 7).and(vote(0, false)).and(propose(1, 7)));
        assert_noop!(Governance::withdraw(RuntimeOrigin::signed(0), 0), Failure::Seconded);
        assert_ok!(propose(2, 7).and(propose(3, 7)));
        assert_eq!(written(), Some(7));
    });
}

#[test]
fn votes_count_among_the_present_members() {
    with_governors(4, || {
        assert_ok!(propose(0, 7).and(vote(1, true)));
        seat(1..6);
        assert_ok!(vote(2, true).and(vote(3, true)));
        let count = Governance::open_motions().remove(0).1;
        assert_eq!((&count.ayes[..], count.needed, written()), (&[1, 2, 3][..], 4, None));
        assert_ok!(vote(5, true));
        assert_eq!(written(), Some(7));
    });
}

#[test]
fn a_motion_is_rejected_withdrawn_expires_or_fails_visibly() {
    with_governors(4, || {
        assert_ok!(propose(0, 1).and(vote(1, false)).and(vote(2, false)));
        assert_ok!(propose(0, 2).and(propose(0, 3)));
        assert_noop!(Governance::withdraw(RuntimeOrigin::signed(1), 1), Failure::NotProposer);
        assert_ok!(Governance::withdraw(RuntimeOrigin::signed(0), 1));
        System::set_block_number(11);
        let late = Governance::vote(RuntimeOrigin::signed(1), 2, true);
        assert_eq!(late.unwrap_err().error, Failure::NotOpen.into());
        Governance::on_idle(11, Weight::MAX);

        let not_for_root =
            RuntimeCall::from(frame_system::Call::remark_with_event { remark: vec![] });
        let dry_run = |may_run| Governance::dry_run(None, &not_for_root.encode(), |_, _| may_run);
        assert_eq!(dry_run(true), Err(CallError::NotAllowed));
        assert_eq!(dry_run(false), Err(CallError::Other));
        for governor in 0..3 {
            assert_ok!(Governance::propose(
                RuntimeOrigin::signed(governor),
                not_for_root.clone().into()
            ));
        }
        let failed = Verdict::Failed(CallError::NotAllowed);
        assert_eq!(verdicts(), [Verdict::Rejected, Verdict::Withdrawn, Verdict::Expired, failed]);
        assert_eq!(written(), None);
    });
}

#[test]
fn one_governor_cannot_crowd_out_the_others_and_old_verdicts_are_dropped() {
    with_governors(4, || {
        (0..MOTIONS_PER_GOVERNOR as u8).for_each(|value| propose(0, value).unwrap());
        assert_noop!(propose(0, 99), Failure::TooManyMotions);
        for value in 100..200 {
            (1..4).for_each(|governor| propose(governor, value).unwrap());
        }
        let closed = Closed::<Test>::get();
        assert_eq!((closed.len(), closed[63].0.id, written()), (64, 107, Some(199)));
    });
}

#[test]
fn a_dry_run_of_the_deciding_vote_does_not_run_the_motion() {
    for deciding in [Call::vote { motion: 0, approve: true }, Call::propose { call: write(7) }] {
        sp_io::TestExternalities::default().execute_with(|| {
            seat(0..2);
            assert_ok!(propose(0, 7));
            let call = RuntimeCall::Governance(deciding).encode();
            assert_eq!(
                (Governance::dry_run(Some(1), &call, |_, _| true), written()),
                (Ok(()), None)
            );
        });
    }
}

#[test]
fn a_motion_takes_its_weight_from_a_block_only_when_it_runs() {
    with_governors(2, || {
        let used = |governor| {
            let outcome = Governance::propose(RuntimeOrigin::signed(governor), write(7));
            outcome.unwrap_or_else(|failure| failure.post_info).actual_weight
        };
        let own = <() as WeightInfo>::propose() + <() as WeightInfo>::vote();
        assert_eq!([0, 0, 1].map(used), [Some(own), Some(own), None]);
    });
}
