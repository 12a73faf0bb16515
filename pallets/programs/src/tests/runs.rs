use super::*;
use pallet_executors::Evidence;
use rand::{Rng, SeedableRng};

fn with_rows(nonce: u64, parts: &[u32]) -> Request {
    Request { parts: parts.to_vec().try_into().unwrap(), ..request(nonce) }
}

#[test]
fn a_majority_settles_a_run_once() {
    on_chain(|| {
        let (run, twin) = (submit(ALICE, request(0)).unwrap(), submit(BOB, request(0)).unwrap());
        assert_noop!(settle(settlement(run, DONE, &[DONE, OTHER])), Refused::NoQuorum);
        assert_noop!(settle(settlement(run, OTHER, &[DONE, DONE])), Refused::NoQuorum);
        let agreed = settlement(run, DONE, &[DONE, DONE]);
        assert_noop!(settle(RunSettlement { run: twin, ..agreed.clone() }), Refused::BadVote);
        let by_account = Call::settle { settlement: agreed.clone() };
        assert_noop!(dispatch(RawOrigin::Signed(ALICE), by_account), sp_runtime::traits::BadOrigin);

        assert_ok!(settle(agreed.clone()));
        assert_eq!((outcome(run), Subject::queue().len()), (Some(DONE), 1));
        assert_noop!(settle(agreed), Refused::NotQueued);
        assert_noop!(submit(ALICE, request(0)), Refused::RunExists);
    });
}

#[test]
fn a_run_must_fit_its_program() {
    on_chain(|| {
        for parts in [&[][..], &[0], &[5, 0], &[MAX_ROWS, 1], &[u32::MAX, 2]] {
            assert_noop!(submit(ALICE, with_rows(0, parts)), Refused::BadRows);
        }
        let unknown = Request { program: name("other"), ..request(0) };
        assert_noop!(submit(ALICE, unknown), Refused::UnknownProgram);
        for upload_blocks in [0, 11, MAX_UPLOAD_BLOCKS + 1] {
            let request = Request { upload_blocks, ..request(0) };
            assert_noop!(submit(ALICE, request), Refused::BadUploadTime);
        }
    });
}

#[test]
fn a_full_queue_holds_up_neither_other_accounts_nor_payments() {
    on_chain(|| {
        for owner in [ALICE, BOB] {
            (0..5).for_each(|nonce| _ = submit(owner.clone(), request(nonce)).unwrap());
            assert_noop!(submit(owner, request(5)), Refused::QueueFull);
        }
        assert_noop!(submit(CAROL, request(0)), Refused::QueueFull);
        assert!(Quorum::open(|_| [0; 32]).is_some());
    });
}

#[test]
fn a_members_accounts_share_its_part_of_the_queue() {
    on_chain(|| {
        let runs = Vec::from_iter((0..5).map(|at| submit(client_of(1, at), request(0)).unwrap()));
        assert_noop!(submit(client_of(1, 5), request(0)), Refused::QueueFull);
        assert_ok!(settle(settlement(runs[0], DONE, &[DONE; 2])));
        assert_ok!(submit(client_of(1, 5), request(0)));

        assert_ok!(submit(client_of(2, 0), with_rows(0, &[MAX_ROWS])));
        assert_noop!(submit(client_of(2, 1), with_rows(0, &[MAX_ROWS])), Refused::QueueFull);
    });
}

#[test]
fn bytes_have_a_budget_too() {
    on_chain(|| {
        assert_ok!(submit(CAROL, with_rows(0, &[MAX_ROWS / 10])));
        for owner in [ALICE, BOB] {
            let run = submit(owner.clone(), with_rows(0, &[MAX_ROWS])).unwrap();
            assert!(Runs::<Test>::get(run).unwrap().bytes > MAX_RUN_BYTES / 2);
            assert_noop!(submit(owner, with_rows(1, &[MAX_ROWS])), Refused::QueueFull);
        }
        assert_noop!(submit(CAROL, with_rows(0, &[MAX_ROWS])), Refused::QueueFull);
        assert_ok!(submit(CAROL, request(0)));
    });
}

#[test]
fn bytes_are_missing_only_once_they_are_due() {
    on_chain(|| {
        let run = submit(ALICE, request(0)).unwrap();
        let unanimous = |outcome| settlement(run, outcome, &[outcome; 3]);
        advance(4);
        assert_noop!(settle(unanimous(Outcome::Missing)), Refused::NoQuorum);
        advance(1);
        assert_noop!(settle(unanimous(Outcome::Expired)), Refused::NoQuorum);
        assert_ok!(settle(unanimous(Outcome::Missing)));
    });
}

#[test]
fn other_results_are_evidence_but_missing_bytes_are_not() {
    use Outcome::{Malformed, Missing};
    let cases = [(DONE, OTHER, 1), (Malformed, DONE, 1), (DONE, Missing, 0), (Missing, DONE, 0)];
    for (majority, minority, dissents) in cases {
        on_chain(|| {
            let run = submit(ALICE, request(0)).unwrap();
            advance(5);
            assert_ok!(settle(settlement(run, majority, &[majority, minority, majority])));
            let evidence = Evidence::<Test>::get(executor(1).public().0);
            assert_eq!(evidence.map_or(0, |dissent| dissent.count), dissents);
        });
    }
}

#[test]
fn a_later_vote_is_evidence_by_the_same_rule() {
    use Outcome::Missing;
    for (majority, minority, is_dissent) in
        [(DONE, OTHER, true), (DONE, Missing, false), (Missing, DONE, false)]
    {
        on_chain(|| {
            let run = submit(ALICE, request(0)).unwrap();
            advance(5);
            let late = settlement(run, minority, &[minority; 3]).votes[2].clone();
            assert_ok!(settle(settlement(run, majority, &[majority; 2])));
            let inputs = Runs::<Test>::get(run).unwrap().batch.inputs;
            let recorded = Quorum::record_dissent(RawOrigin::Authorized.into(), inputs, late);
            assert_eq!(recorded.is_ok(), is_dissent);
        });
    }
}

#[test]
fn runs_without_a_quorum_expire_a_few_at_a_time() {
    on_chain(|| {
        let owners = [ALICE, BOB].into_iter().cycle().zip(0..10);
        let runs = Vec::from_iter(owners.map(|(owner, at)| submit(owner, request(at)).unwrap()));
        for (blocks, left) in [(14, 10), (1, 2), (1, 0)] {
            advance(blocks);
            assert_eq!(Subject::queue().len(), left);
        }
        assert!(runs.iter().all(|&run| outcome(run) == Some(Outcome::Expired)));
        assert_noop!(settle(settlement(runs[0], DONE, &[DONE; 3])), Refused::NotQueued);
    });
}

#[test]
fn random_traffic_keeps_the_invariants_and_only_the_latest_runs() {
    on_chain(|| {
        let (rng, mut accepted) = (&mut rand_chacha::ChaCha8Rng::seed_from_u64(1), 0);
        for _ in 0..600 {
            match (rng.gen_range(0..4), Subject::queue().last()) {
                (0, _) => advance(rng.gen_range(1..9)),
                (1, Some(&(run, _))) => settle(settlement(run, DONE, &[DONE; 2])).unwrap(),
                _ => {
                    let owner =
                        [ALICE, client_of(1, 0), client_of(2, 0)][rng.gen_range(0..3)].clone();
                    let rows = [1, MAX_ROWS / 2][rng.gen_range(0..2)];
                    accepted +=
                        submit(owner, with_rows(rng.gen_range(0..9), &[rows])).iter().count();
                }
            }
            Subject::check_invariants().unwrap();
        }
        assert!(accepted > 100);
        assert_eq!(Runs::<Test>::iter().count(), 12 + Subject::queue().len());
    });
}
