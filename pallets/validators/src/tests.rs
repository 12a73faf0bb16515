use crate::{self as pallet_validators, *};
use frame_support::{
    assert_noop, assert_ok, derive_impl,
    inherent::{InherentData, ProvideInherent},
};
use sp_consensus_aura::{digests::CompatibleDigestItem, sr25519::AuthoritySignature};
use sp_consensus_grandpa::{Equivocation, EquivocationProof, localized_payload};
use sp_core::H256;
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};
use sp_runtime::{DigestItem, DispatchError, DispatchResult, traits::Header as _};
use tacit_protocol::{EquivocationKind, RECOVERY_ENGINE, Version};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Validators: pallet_validators,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Test>;
}

/// Alice is the one validator.
pub struct OnlyAlice;

impl Roster<u64> for OnlyAlice {
    fn is_author(key: &[u8; 32]) -> bool {
        *key == Sr25519Keyring::Alice.to_raw_public()
    }

    fn is_voter(key: &[u8; 32]) -> bool {
        *key == Ed25519Keyring::Alice.to_raw_public()
    }

    fn replace(_: Vec<Seat<u64>>) -> DispatchResult {
        Ok(())
    }
}

impl Config for Test {
    type Roster = OnlyAlice;
    type RosterWeight = ();
}

fn at_block_ten(test: impl FnOnce()) {
    sp_io::TestExternalities::default().execute_with(|| {
        System::set_block_number(10);
        test();
    });
}

fn sealed(author: Sr25519Keyring, slot: u64, parent: u8) -> Header {
    let item =
        <DigestItem as CompatibleDigestItem<AuthoritySignature>>::aura_pre_digest(slot.into());
    let digest = sp_runtime::Digest { logs: vec![item] };
    let mut header = Header::new(1, H256::zero(), H256::zero(), [parent; 32].into(), digest);
    let seal = AuthoritySignature::from(author.sign(header.hash().as_ref()));
    header.digest.push(DigestItem::aura_seal(seal));
    header
}

fn blocks(author: Sr25519Keyring, headers: [Header; 2]) -> Evidence {
    Evidence::Blocks { author: author.to_raw_public(), headers: headers.into() }
}

fn votes(voter: Ed25519Keyring, round: u64, targets: [u8; 2]) -> Evidence {
    let [first, second] = targets.map(|target| {
        let vote = finality_grandpa::Prevote::new(H256([target; 32]), 1u32);
        let payload =
            localized_payload(round, 0, &finality_grandpa::Message::Prevote(vote.clone()));
        (vote, voter.sign(&payload).into())
    });
    let identity = voter.public().into();
    let both = finality_grandpa::Equivocation { round_number: round, identity, first, second };
    Evidence::Votes(EquivocationProof::new(0, Equivocation::Prevote(both)))
}

fn report(evidence: Evidence) -> DispatchResult {
    Validators::report(RuntimeOrigin::none(), evidence.into())
}

fn checkpoint(last_final: u32) -> Checkpoint<u64> {
    Checkpoint {
        version: Version::V1,
        genesis: System::block_hash(0).0,
        block: (last_final, [1; 32]),
        set_id: 0,
        set_start: Default::default(),
        voters: Default::default(),
        roster: Default::default(),
    }
}

fn knowing(checkpoints: Vec<Checkpoint<u64>>, evidence: Vec<Evidence>) -> InherentData {
    let mut data = InherentData::new();
    data.put_data(INHERENT_IDENTIFIER, &NodeKnowledge { checkpoints, evidence }).unwrap();
    data
}

#[test]
fn each_equivocation_is_recorded_once() {
    at_block_ten(|| {
        let alice = Sr25519Keyring::Alice;
        let twice = |slot| blocks(alice, [sealed(alice, slot, 1), sealed(alice, slot, 2)]);
        for evidence in [twice(5), votes(Ed25519Keyring::Alice, 3, [1, 2]), twice(6)] {
            assert_ok!(report(evidence.clone()));
            assert_noop!(report(evidence), Error::<Test>::OnRecord);
        }
        let counts =
            Vec::from_iter(Equivocators::<Test>::get().iter().map(|it| (it.kind, it.count)));
        assert_eq!(counts, [(EquivocationKind::Votes, 1), (EquivocationKind::Blocks, 2)]);
    });
}

#[test]
fn an_honest_validator_cannot_be_framed() {
    use Sr25519Keyring::{Alice, Bob};
    at_block_ten(|| {
        for evidence in [
            blocks(Alice, [sealed(Alice, 5, 1), sealed(Alice, 5, 1)]),
            blocks(Alice, [sealed(Alice, 5, 1), sealed(Alice, 6, 2)]),
            blocks(Alice, [sealed(Alice, 5, 1), sealed(Bob, 5, 2)]),
            blocks(Bob, [sealed(Bob, 5, 1), sealed(Bob, 5, 2)]),
            votes(Ed25519Keyring::Alice, 3, [1, 1]),
            votes(Ed25519Keyring::Bob, 3, [1, 2]),
        ] {
            assert_eq!(Validators::create_inherent(&knowing(vec![], vec![evidence.clone()])), None);
            assert_noop!(report(evidence), Error::<Test>::BadEvidence);
        }
    });
}

#[test]
fn a_recovery_runs_once_and_only_where_it_was_confirmed() {
    at_block_ten(|| {
        let confirmed = knowing(vec![checkpoint(10), checkpoint(9)], vec![]);
        let call = Validators::create_inherent(&confirmed).unwrap();
        assert_eq!(call, Call::recover { checkpoint: checkpoint(9).into() });
        assert_ok!(Validators::check_inherent(&call, &confirmed));
        for other in [InherentData::new(), knowing(vec![checkpoint(8)], vec![])] {
            let refusal = Unconfirmed(checkpoint(9).digest());
            assert_eq!(Validators::check_inherent(&call, &other), Err(refusal));
        }

        let recover = |origin| Validators::recover(origin, checkpoint(9).into());
        assert_noop!(recover(RuntimeOrigin::root()), DispatchError::BadOrigin);
        assert_ok!(recover(RuntimeOrigin::none()));
        let named = DigestItem::Consensus(RECOVERY_ENGINE, checkpoint(9).digest().into());
        assert_eq!(System::digest().logs, [named]);
        assert_eq!(Validators::create_inherent(&confirmed), None);
    });
}
