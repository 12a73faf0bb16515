use super::*;
use codec::DecodeAll;
use rand::{Rng, SeedableRng};

fn register(author: AccountId32, text: &str, program: Program) -> DispatchResult {
    dispatch(
        RawOrigin::Signed(author),
        Call::register { name: name(text), program: program.into() },
    )
}

#[test]
fn a_name_is_well_spelt_and_taken_for_good() {
    on_chain(|| {
        assert_ok!(register(ALICE, "loan_2", interest()));
        assert_eq!(Programs::<Test>::get(name("loan_2")).unwrap().author, Some(ALICE));
        for author in [ALICE, BOB] {
            assert_noop!(register(author, "loan_2", interest()), Refused::NameTaken);
        }
        for text in ["", "Loan", "2nd", "a b", "é"] {
            assert_noop!(register(ALICE, text, interest()), Refused::BadName);
        }
    });
}

#[test]
fn depth_scale_and_parameters_are_checked() {
    on_chain(|| {
        type Change = fn(&mut Program);
        let cases: [(Change, Refused); 7] = [
            (|program| program.parameters.chain = 3, Refused::TooDeep),
            (|program| program.inputs[0].most = 1e60.into(), Refused::TooLarge),
            (|program| program.inputs[0].most = f64::NAN.into(), Refused::Malformed),
            (|program| program.parameters.degree = 4096, Refused::Malformed),
            (|program| program.parameters.chain = 13, Refused::Malformed),
            (|program| program.steps[0] = Step::Add(1, 2), Refused::Malformed),
            (|program| program.max_rows = MAX_ROWS + 1, Refused::Malformed),
        ];
        for (change, error) in cases {
            let mut program = interest();
            change(&mut program);
            assert_noop!(register(ALICE, "changed", program), error);
        }
    });
}

#[test]
fn programs_are_capped_and_listed_in_pages() {
    on_chain(|| {
        for (author, numbers) in [(ALICE, 0..40), (BOB, 40..69)] {
            numbers.for_each(|at| register(author.clone(), &format!("p{at}"), interest()).unwrap());
            assert_noop!(register(author, "more", interest()), Refused::TooManyPrograms);
        }
        let first = Subject::programs(None);
        let second = Subject::programs(Some(first[PROGRAMS_PER_QUERY - 1].0.clone()));
        let names =
            std::collections::BTreeSet::from_iter(first.iter().chain(&second).map(|p| &p.0));
        assert_eq!((first.len(), second.len(), names.len()), (64, 6, 70));
    });
}

#[test]
fn a_members_accounts_share_its_limits_on_programs() {
    on_chain(|| {
        let add = |at: u8| register(client_of(1, at), &format!("p{at}"), interest());
        let remove = |at: u8| retire(RawOrigin::Signed(client_of(1, at)), &format!("p{at}"));
        (0..40).for_each(|at| add(at).unwrap());
        assert_noop!(add(40), Refused::TooManyPrograms);
        assert_ok!(register(client_of(2, 0), "another", interest()));

        // Retiring frees a place, but not without end.
        for at in 40..50 {
            assert_ok!(remove(at - 40));
            assert_ok!(add(at));
        }
        assert_ok!(remove(10));
        assert_noop!(add(50), Refused::TooManyPrograms);
        assert_eq!(MemberPrograms::<Test>::get(1), ProgramCount { live: 39, ever: 50 });
    });
}

#[test]
fn a_retired_program_keeps_its_name_and_its_queued_runs_and_takes_no_more() {
    on_chain(|| {
        assert_ok!(register(ALICE, "loan", interest()));
        let of_loan = |nonce| Request { program: name("loan"), ..request(nonce) };
        let queued = submit(BOB, of_loan(0)).unwrap();
        assert_noop!(retire(RawOrigin::Signed(BOB), "loan"), Refused::NotAuthor);
        assert_noop!(retire(RawOrigin::Signed(ALICE), "interest"), Refused::NotAuthor);
        assert_noop!(retire(RawOrigin::Root, "other"), Refused::UnknownProgram);
        assert_ok!(retire(RawOrigin::Signed(ALICE), "loan"));

        assert_noop!(retire(RawOrigin::Root, "loan"), Refused::ProgramRetired);
        assert_noop!(submit(BOB, of_loan(1)), Refused::ProgramRetired);
        assert_noop!(register(ALICE, "loan", interest()), Refused::NameTaken);
        assert_ok!(settle(settlement(queued, DONE, &[DONE; 2])));
        assert_eq!(Subject::programs(None).len(), 1);
        assert_ok!(retire(RawOrigin::Root, "interest"));
        assert!(Subject::programs(None).is_empty());
    });
}

#[test]
fn retiring_frees_a_place_on_the_chain_and_storage_stays_bounded_without_members() {
    on_chain(|| {
        let add = |at: u8| register(AccountId32::new([at; 32]), &format!("p{at}"), interest());
        (1..70).for_each(|at| add(at).unwrap());
        for at in 70..119 {
            assert_noop!(add(at), Refused::TooManyPrograms);
            assert_ok!(retire(RawOrigin::Root, &format!("p{}", at - 69)));
            assert_ok!(add(at));
        }
        assert_ok!(retire(RawOrigin::Root, "p50"));
        assert_noop!(add(119), Refused::TooManyPrograms);
    });
}

#[test]
fn no_damage_to_a_program_makes_the_check_panic() {
    let (rng, mut verdicts) = (&mut rand_chacha::ChaCha8Rng::seed_from_u64(1), [0; 2]);
    for (_, text) in EXAMPLES {
        let whole = compile(text).unwrap().program().encode();
        for _ in 0..4000 {
            let mut bytes = whole.clone();
            for _ in 0..rng.gen_range(1..4) {
                bytes[rng.gen_range(0..whole.len())] =
                    [0, 1, 255, rng.r#gen()][rng.gen_range(0..4)];
            }
            if let Ok(program) = Program::decode_all(&mut &bytes[..]) {
                let admitted = Plan::new(program).and_then(|plan| plan.admit(&[1, 9]));
                verdicts[usize::from(admitted.is_ok())] += 1;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

#[test]
fn the_program_that_is_benchmarked_is_sound_and_as_large_as_any() {
    let program = Program::costliest();
    assert!(program.inputs.is_full() && program.steps.is_full() && program.outputs.is_full());
    assert!(Plan::new(program).unwrap().admit(&[1; MAX_PARTS as usize]).is_ok());
}
