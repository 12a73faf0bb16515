use crate::*;
use codec::Encode;
use finality_grandpa::{Commit, Message, Precommit, SignedPrecommit};
use sp_consensus_grandpa::{
    ConsensusLog, GRANDPA_ENGINE_ID, GrandpaJustification, ScheduledChange, localized_payload,
};
use sp_core::{Blake2Hasher, H256, storage::StateVersion};
use sp_keyring::Ed25519Keyring::{self, Alice, Bob, Charlie, Dave, Eve, Ferdie};
use sp_runtime::{Digest, DigestItem, traits::Header as _};
use sp_state_machine::{InMemoryBackend, prove_read};
use std::collections::BTreeMap;
use tacit_protocol::{BoundedVec, Checkpoint, RECOVERY_ENGINE, Version};

const FOUNDERS: [Ed25519Keyring; 4] = [Alice, Bob, Charlie, Dave];

fn keys(voters: &[Ed25519Keyring]) -> Vec<[u8; 32]> {
    voters.iter().map(|it| it.to_raw_public()).collect()
}

/// The root of `state`, and a proof of `keys` in it.
fn proof(state: &Entries, keys: &[&[u8]]) -> (H256, Vec<Vec<u8>>) {
    let state = BTreeMap::from_iter(state.clone());
    let backend = InMemoryBackend::<Blake2Hasher>::from((state, StateVersion::V1));
    (*backend.root(), prove_read(backend, keys).unwrap().into_iter_nodes().collect())
}

fn header(number: u32, logs: Vec<DigestItem>) -> Header {
    Header::new(number, H256::zero(), H256::zero(), H256::zero(), Digest { logs })
}

fn appointing(voters: &[Ed25519Keyring]) -> DigestItem {
    let next_authorities = voters.iter().map(|it| (it.public().into(), 1)).collect();
    let change = ConsensusLog::ScheduledChange(ScheduledChange { next_authorities, delay: 0u32 });
    DigestItem::Consensus(GRANDPA_ENGINE_ID, change.encode())
}

fn justified(header: &Header, set: u64, voters: &[Ed25519Keyring]) -> Justified {
    let (target_hash, target_number) = (header.hash(), header.number);
    let vote = |voter: &Ed25519Keyring| {
        let precommit = Precommit { target_hash, target_number };
        let payload = localized_payload(1, set, &Message::Precommit(precommit.clone()));
        SignedPrecommit {
            precommit,
            signature: voter.sign(&payload).into(),
            id: voter.public().into(),
        }
    };
    let commit =
        Commit { target_hash, target_number, precommits: voters.iter().map(vote).collect() };
    let justification = GrandpaJustification { round: 1, commit, votes_ancestries: Vec::new() };
    Justified { header: header.clone(), justification }
}

fn follower(checkpoints: Vec<Checkpoint<[u8; 32]>>) -> Follower {
    let first = VoterSet { id: 0, start: (0, [0; 32]), voters: keys(&FOUNDERS) };
    Follower::new(vec![first], checkpoints).unwrap()
}

#[test]
fn the_first_voters_follow_from_the_genesis_hash() {
    let key = VOTERS_KEY.as_flattened();
    let listed = Vec::from_iter(keys(&FOUNDERS).into_iter().map(|key| (key, 1u64)));
    let (state_root, nodes) = proof(&vec![(key.into(), listed.encode())], &[key]);
    let proof = GenesisProof { header: Header { state_root, ..header(0, vec![]) }, nodes };
    assert_eq!(proof.clone().verify(proof.header.hash().0).unwrap().voters, keys(&FOUNDERS));
    assert_eq!(proof.verify([1; 32]), Err(Flaw::Header));
}

#[test]
fn only_a_supermajority_of_the_right_set_finalizes() {
    let (mut follower, block) = (follower(vec![]), header(5, vec![]));
    for (set, voters) in [
        (0, &[Alice, Bob][..]),
        (0, &[Alice, Bob, Bob]),
        (0, &[Alice, Bob, Eve, Ferdie]),
        (0, &[]),
        (1, &FOUNDERS),
    ] {
        assert_eq!(follower.follow(&justified(&block, set, voters)), Err(Flaw::Votes));
    }
    let sound = justified(&block, 0, &[Alice, Bob, Dave]);
    let other = Justified { header: header(6, vec![]), ..sound.clone() };
    assert_eq!(follower.follow(&other), Err(Flaw::Header));
    let mut retargeted = other.clone();
    let commit = &mut retargeted.justification.commit;
    (commit.target_hash, commit.target_number) = (other.header.hash(), 6);
    assert_eq!(follower.follow(&retargeted), Err(Flaw::Votes));
    assert_eq!(follower.follow(&sound), Ok(()));
}

#[test]
fn new_voters_take_over_after_the_block_that_appoints_them() {
    let (mut follower, later) = (follower(vec![]), header(9, vec![]));
    assert_eq!(follower.follow(&justified(&later, 1, &[Eve])), Err(Flaw::Votes));
    let change = justified(&header(5, vec![appointing(&[Eve])]), 0, &FOUNDERS);
    (0..2).for_each(|_| follower.follow(&change).unwrap());
    assert_eq!(follower.sets().len(), 2);
    assert_eq!(follower.follow(&justified(&later, 0, &FOUNDERS)), Err(Flaw::Votes));
    assert_eq!(follower.follow(&justified(&later, 1, &[Eve])), Ok(()));
}

#[test]
fn a_recovery_is_followed_only_once_it_is_confirmed() {
    let checkpoint = Checkpoint {
        version: Version::V1,
        genesis: [0; 32],
        block: (4, [4; 32]),
        set_id: 0,
        set_start: (0, [0; 32]),
        voters: BoundedVec::truncate_from(keys(&[Alice, Bob])),
        roster: BoundedVec::new(),
    };
    let named = DigestItem::Consensus(RECOVERY_ENGINE, checkpoint.digest().into());
    let recovery = header(7, vec![named, appointing(&[Alice, Bob])]);
    for voters in [&FOUNDERS[..], &[Alice, Bob]] {
        let block = justified(&recovery, 0, voters);
        assert_eq!(follower(vec![]).follow(&block), Err(Flaw::Unconfirmed));
        assert_eq!(follower(vec![checkpoint.clone()]).follow(&block), Ok(()));
    }
    let alone = justified(&recovery, 0, &[Alice]);
    assert_eq!(follower(vec![checkpoint]).follow(&alone), Err(Flaw::Votes));
}

#[test]
fn no_value_can_be_altered_and_no_entry_left_out() {
    let entry = |map: u8, at: u8| (vec![map, at.wrapping_mul(37), at], vec![at; 40]);
    let mut state = Vec::from_iter((1..=3).flat_map(|map| (0..40).map(move |at| entry(map, at))));
    state.sort();
    let map = &state[40..80];
    let proven = |entries: &[(Vec<u8>, Vec<u8>)]| {
        let keys = entries.iter().map(|it| &it.0[..]).chain([&[2][..], &[2, 0, 1], &[4]]);
        proof(&state, &Vec::from_iter(keys))
    };
    let read = |(root, nodes): (H256, Vec<Vec<u8>>)| ProvenState::new(root, nodes);

    assert_eq!(read(proven(map)).entries(&[2], &[], 99).unwrap(), map);
    assert_eq!(read(proven(&map[9..15])).entries(&[2], &map[9].0, 5).unwrap(), map[10..15]);
    assert_eq!(read(proven(&map[30..])).entries(&[2], &map[30].0, 99).unwrap(), map[31..]);
    assert_eq!(read(proven(&map[39..])).entries(&[2], &map[39].0, 99).unwrap(), []);
    assert_eq!(read(proven(&[])).entries(&[4], &[], 99).unwrap(), []);
    assert_eq!(read(proven(&[])).value(&[2, 0, 1]), Ok(None));
    for left_out in 1..map.len() {
        let others = [&map[..left_out], &map[left_out + 1..]].concat();
        assert_eq!(read(proven(&others)).entries(&[2], &[], 99), Err(Flaw::State));
    }
    let (root, mut nodes) = proven(&map[5..6]);
    nodes.iter_mut().filter(|node| **node == map[5].1).for_each(|value| value[0] ^= 1);
    assert_eq!(read((root, nodes)).value(&map[5].0), Err(Flaw::State));
}
