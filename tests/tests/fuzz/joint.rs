//! Joint programs, their runs, and the messages of their parties.

use crate::{chain::list, parsers::is_program};
use codec::Encode;
use tacit_fuzzer::{fuzz, fuzz_encoding, fuzz_text, ones};
use tacit_programs::joint::*;
use tacit_protocol::{Hash, Version};

const RUN: Hash = [9; 32];
const ROLES: &str = "rows up to 10
role seller
catalogue item
group kind of \"a\", \"b\"
confidential p from 1 to 9
role buyer
key item
confidential q from 0 to 5
";

fn session() -> Session {
    let plan = compile(&format!("{ROLES}output total = sum(p * q) for all")).unwrap();
    Session::new(plan.into(), RUN, vec![0, 1]).unwrap()
}

#[test]
fn sources() {
    for (name, source) in EXAMPLES {
        fuzz_text(&format!("{name}.tacit"), 200, source, is_program);
    }
}

/// Most mutants of an example fall in its comments or its keywords, and few reach its arithmetic.
#[test]
fn expressions() {
    for valid in [
        "sum(q*p by kind)-sum(q)*2",
        "sum(if q>2 then min(p,3) else 1/p)",
        "9*sum(p*q)/sum(q)",
        "count(kind=\"a\" and q>1)",
    ] {
        fuzz_text("a joint expression", 200, valid, |expression| {
            is_program(&format!("{ROLES}output y = {expression} for all"))
        });
    }
}

#[test]
fn runs() {
    let plan = session().plan;
    fuzz_encoding(200, plan.program(), |program| {
        assert!(JointPlan::of(&program).is_none_or(|read| read.digest() == plan.digest()));
    });

    let proposal = RunProposal {
        version: Version::V1,
        program: list(*b"quote"),
        digest: plan.digest(),
        parties: list([0, 1].map(|role| Participant { role, account: [role; 32] })),
        deadline: 100,
        nonce: 1,
    };
    let (proposer, posts) = (ones::<Hash>(), list(ones::<[Post; 2]>()));
    let run = JointRun {
        proposer,
        proposal,
        number: 1,
        opened: 1,
        posts,
        results: ones(),
        ending: ones(),
    };
    fuzz_encoding(10_000, run, |run| {
        if let Ok(session) = Session::of(plan.clone(), &run) {
            assert!(run.positions().all(|party| session.most_bytes(Round::Inputs, party) > 0));
        }
    });
}

/// The seller's messages are mutated, and the buyer reads them.
#[test]
fn messages() {
    let column = || vec!["a".to_owned(), "b".to_owned()];
    let rows = |texts| Rows { lines: vec![2, 3], texts, numbers: vec![vec![2.0, 3.0]] };
    let (tables, mut session) = ([rows(vec![column(), column()]), rows(vec![column()])], session());
    let catalogue = tables[0].catalogue(session.role(0)).unwrap().encode();
    fuzz("read_catalogue", 2000, &catalogue, |body| {
        session.clone().read_catalogue(0, body).is_ok()
    });
    session.read_catalogue(0, &catalogue).unwrap();

    let parties = [0, 1].map(|at| Party::new(session.clone(), at, &[at; 32]));
    let first = parties.each_ref().map(Party::keys);
    fuzz("Head::read", 2000, &first[0].blobs[0].1, |head| {
        Head::read(head, &RUN, Round::Keys, 0).is_ok()
    });
    let first = first.map(|message| message.body());
    let add_keys = |sellers: &[u8]| {
        let mut sum = KeySum::default();
        session.add_keys(&mut sum, 0, sellers).ok()?;
        session.add_keys(&mut sum, 1, &first[1]).expect("nobody is blamed for another's keys");
        Some(sum)
    };
    fuzz("add_keys", 100, &first[0], |body| add_keys(body).is_some());
    let keys = add_keys(&first[0]).unwrap();

    let second = parties.each_ref().map(|party| {
        let values = session.values(party.position, &tables[usize::from(party.position)]).unwrap();
        party.inputs(&keys, &values).unwrap().body()
    });
    let evaluate = |sellers: &[u8]| {
        let mut sum = InputSum::default();
        session.add_inputs(&mut sum, 0, sellers).ok()?;
        session.add_inputs(&mut sum, 1, &second[1]).expect("nobody is blamed for another's inputs");
        let results = session.bundle(&keys, sum).and_then(|bundle| session.evaluate(bundle));
        Some(results.expect("messages that were read can be evaluated"))
    };
    fuzz("add_inputs", 100, &second[0], |body| evaluate(body).is_some());

    let results = evaluate(&second[0]).unwrap();
    let third = parties.each_ref().map(|party| party.shares(&keys, &results).unwrap().body());
    fuzz("add_shares", 500, &third[0], |body| {
        let (buyer, mut sum) = (&parties[1], ShareSum::default());
        let is_read = buyer.add_shares(&mut sum, 0, body).is_ok();
        if is_read {
            buyer.add_shares(&mut sum, 1, &third[1]).unwrap();
            assert_eq!(buyer.read(sum).unwrap().outputs[0].column.values, [13.0]);
        }
        is_read
    });
}
