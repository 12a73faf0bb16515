use super::*;
use tacit_programs::joint::{JointProgram, Objection, Participant, Post, Round, RunProposal};

fn key(party: u8) -> Pair {
    Pair::from_seed(&[100 + party; 32])
}

fn account(party: u8) -> AccountId32 {
    key(party).public().into()
}

fn signed(party: u8, call: Call<Test>) -> DispatchResult {
    dispatch(RawOrigin::Signed(account(party)), call)
}

fn register(text: &str) -> DispatchResult {
    let program = JointProgram { version: Version::V1, text: Default::default(), digest: [3; 32] };
    signed(0, Call::register_joint { name: name(text), program })
}

fn with_quote(test: impl FnOnce()) {
    on_chain(|| {
        (0..4).for_each(|party| _ = System::inc_providers(&account(party)));
        register("quote").unwrap();
        test();
    });
}

fn proposal(parties: &[u8], nonce: u64) -> RunProposal<AccountId32> {
    let parties = parties.iter().map(|&party| Participant { role: party, account: account(party) });
    RunProposal {
        version: Version::V1,
        program: name("quote"),
        digest: [3; 32],
        parties: Vec::from_iter(parties).try_into().unwrap(),
        deadline: System::block_number() as u32 + 20,
        nonce,
    }
}

/// The account 3, which is no party, proposes.
fn propose(proposal: RunProposal<AccountId32>) -> Result<RunId, sp_runtime::DispatchError> {
    let id = proposal.id(&account(3));
    signed(3, Call::propose { proposal }).map(|()| id)
}

fn signed_post(run: RunId, round: Round, party: u8) -> Post {
    let post = Post { round, party, hash: [party; 32], signature: [0; 64] };
    let message = post.signed(&Quorum::genesis(), &JointRuns::<Test>::get(run).unwrap().hash());
    Post { signature: key(party).sign(&message).0, ..post }
}

fn post(run: RunId, round: Round, party: u8) -> DispatchResult {
    signed(party, Call::post { run, post: signed_post(run, round, party) })
}

#[test]
fn both_kinds_of_program_share_their_names_and_limits() {
    with_quote(|| {
        assert_noop!(register("interest"), Refused::NameTaken);
        let ordinary = Call::register { name: name("quote"), program: interest().into() };
        assert_noop!(signed(1, ordinary), Refused::NameTaken);
        assert_noop!(
            submit(ALICE, Request { program: name("quote"), ..request(0) }),
            Refused::UnknownProgram
        );
        (1..40).for_each(|at| register(&format!("p{at}")).unwrap());
        assert_noop!(register("more"), Refused::TooManyPrograms);

        assert_noop!(retire(RawOrigin::Signed(ALICE), "quote"), Refused::NotAuthor);
        assert_ok!(retire(RawOrigin::Signed(account(0)), "quote"));
        assert_noop!(propose(proposal(&[0, 1], 0)), Refused::ProgramRetired);
        assert_ok!(register("more"));
    });
}

#[test]
fn a_proposal_names_its_program_distinct_accounts_and_a_near_deadline() {
    with_quote(|| {
        let sound = proposal(&[0, 1], 0);
        for parties in [&[0][..], &[0, 0], &[0, 9]] {
            assert_noop!(propose(proposal(parties, 0)), Refused::BadParties);
        }
        assert_noop!(
            propose(RunProposal { digest: [4; 32], ..sound.clone() }),
            Refused::UnknownProgram
        );
        for deadline in [1, 22] {
            assert_noop!(propose(RunProposal { deadline, ..sound.clone() }), Refused::BadDeadline);
        }
        assert_ok!(propose(sound.clone()));
        assert_noop!(propose(sound), Refused::RunExists);
    });
}

#[test]
fn each_party_posts_once_a_round_in_order_under_its_own_signature() {
    with_quote(|| {
        let [run, other] = [0, 1].map(|nonce| propose(proposal(&[0, 1], nonce)).unwrap());
        assert_noop!(
            signed(1, Call::post { run, post: signed_post(run, Round::Keys, 0) }),
            Refused::NotParty
        );
        assert_noop!(
            signed(0, Call::post { run, post: signed_post(other, Round::Keys, 0) }),
            Refused::BadSignature
        );
        assert_ok!(post(run, Round::Catalogue, 0));
        assert_ok!(post(run, Round::Keys, 1));
        assert_noop!(post(run, Round::Keys, 1), Refused::AlreadyPosted);
        assert_noop!(post(run, Round::Catalogue, 1), Refused::WrongRound);
        assert_noop!(post(run, Round::Inputs, 1), Refused::WrongRound);
        assert_ok!(post(run, Round::Keys, 0));
        assert_ok!(post(run, Round::Inputs, 1));
        assert!(Subject::batch_of(run).is_none());
        assert_ok!(post(run, Round::Inputs, 0));
        assert_noop!(post(run, Round::Shares, 0), Refused::WrongRound);

        assert_noop!(settle(settlement(run, DONE, &[DONE, OTHER])), Refused::NoQuorum);
        assert_noop!(
            settle(settlement(run, Outcome::Malformed, &[Outcome::Malformed; 3])),
            Refused::NoQuorum
        );
        let [agreed, again] = [DONE, OTHER].map(|it| settlement(run, it, &[it; 2]));
        assert_ok!(settle(agreed));
        assert_noop!(settle(again), Refused::NotQueued);
        assert_eq!(JointRuns::<Test>::get(run).unwrap().results, Some([1; 32]));
        assert_ok!(post(run, Round::Shares, 0));
        advance(20);
        assert_noop!(post(run, Round::Shares, 1), Refused::NotOpen);
    });
}

#[test]
fn a_party_or_the_proposer_ends_a_run_once() {
    with_quote(|| {
        let [run, other] = [0, 1].map(|nonce| propose(proposal(&[0, 1], nonce)).unwrap());
        let object = |party, run, objection| signed(party, Call::object { run, objection });
        let malformed = Objection::Malformed { party: 1, round: Round::Keys };
        assert_noop!(object(2, run, Objection::Declined), Refused::NotParty);
        assert_noop!(object(0, run, malformed), Refused::WrongRound);
        assert_ok!(post(run, Round::Keys, 1));
        assert_noop!(object(3, run, malformed), Refused::NotParty);
        assert_ok!(object(0, run, malformed));
        assert_noop!(object(1, run, Objection::Declined), Refused::NotOpen);
        assert_noop!(post(run, Round::Keys, 0), Refused::NotOpen);
        assert_eq!(JointRuns::<Test>::get(run).unwrap().ending, Some((account(0), malformed)));
        assert_ok!(object(3, other, Objection::Declined));
    });
}

#[test]
fn a_run_is_forgotten_only_once_nobody_can_propose_it_again() {
    with_quote(|| {
        let first = proposal(&[0, 1], 0);
        let runs = [0, 1, 2].map(|nonce| propose(proposal(&[0, 1], nonce)).unwrap());
        assert_ok!(signed(0, Call::object { run: runs[0], objection: Objection::Declined }));
        advance(19);
        assert_noop!(propose(proposal(&[1, 2], 3)), Refused::TooManyJointRuns);
        assert_ok!(dispatch(
            RawOrigin::Signed(client_of(1, 0)),
            Call::propose { proposal: proposal(&[1, 2], 3) }
        ));

        advance(1);
        assert_ok!(propose(proposal(&[1, 2], 3)));
        assert_eq!(runs.map(JointRuns::<Test>::contains_key), [false, true, true]);
        assert_noop!(propose(first), Refused::BadDeadline);
    });
}
