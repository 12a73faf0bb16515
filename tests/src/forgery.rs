//! A block that no validator made, whose header, trie and storage proofs all fit each other.

use crate::proxy::{Lie, rpc_error};
use codec::Encode;
use finality_grandpa::{Commit, Message, Precommit, SignedPrecommit};
use serde_json::{Value, json};
use sp_consensus_grandpa::{GrandpaJustification, localized_payload};
use sp_core::Blake2Hasher;
use sp_keyring::Ed25519Keyring;
use sp_trie::{LayoutV1, StorageProof, delta_trie_root};
use tacit_client::{Bytes, Client, storage::Key};
use tacit_finality::{Header, Justified};
use tacit_protocol::{BlockNumber, Hash};

const METHOD_NOT_FOUND: i32 = -32601;

/// Storage keys, each with its forged value.
pub type Changes = Vec<(Key, Vec<u8>)>;

fn in_json(hash: Hash) -> Value {
    json!(Bytes(hash.into()))
}

#[derive(Clone)]
pub struct Forgery {
    /// The real block that has the rest of its state.
    base: Hash,
    header: Header,
    /// The trie's nodes on the way to each change.
    nodes: Vec<Value>,
    set: u64,
}

impl Forgery {
    /// The state of the block `base` with `changes`, as a block that is `ahead` of it.
    pub async fn new(honest: &Client, base: Hash, ahead: BlockNumber, changes: Changes) -> Self {
        let real: Header = honest.request("chain_getHeader", &[in_json(base)]).await.unwrap();
        let changes = changes.into_iter().map(|(key, value)| (Vec::<u8>::from(key), Some(value)));
        let changes = Vec::from_iter(changes);
        let keys = Vec::from_iter(changes.iter().map(|(key, _)| Bytes(key.clone())));
        let mut proof: Value =
            honest.request("state_getReadProof", &[json!(keys), in_json(base)]).await.unwrap();
        let proof: Vec<Bytes> = serde_json::from_value(proof["proof"].take()).unwrap();

        let proof = StorageProof::new(proof.into_iter().map(|node| node.0));
        let mut trie = proof.into_memory_db::<Blake2Hasher>();
        let state_root = delta_trie_root::<LayoutV1<Blake2Hasher>, _, _, _, _, Vec<u8>>(
            &mut trie,
            real.state_root,
            changes,
            None,
            None,
        );
        let nodes = trie.drain().into_values().filter(|(_, count)| *count > 0);
        let header = Header {
            parent_hash: base.into(),
            number: real.number + ahead,
            state_root: state_root.unwrap(),
            extrinsics_root: real.extrinsics_root,
            digest: Default::default(),
        };
        let set = honest.voters().last().unwrap().id;
        Self { base, header, nodes: nodes.map(|(node, _)| json!(Bytes(node))).collect(), set }
    }

    /// Shows it as the best block.
    pub fn as_best(&self) -> Lie {
        let (hash, nodes) = (in_json(self.header.hash().0), self.nodes.clone());
        let (forged, base, header) = (hash.clone(), in_json(self.base), json!(self.header));
        let requests = Lie::intercept(move |method, params| {
            match (method, params.last_mut()) {
                ("chain_getBlockHash", None) => return Some(Ok(forged.clone())),
                ("chain_getHeader", Some(at)) if *at == forged => return Some(Ok(header.clone())),
                (_, Some(at)) if *at == forged => at.clone_from(&base),
                _ => {}
            }
            None
        });
        requests.and(Lie::rewrite(move |method, params, mut answer| {
            if method == "state_getReadProof" && params.last() == Some(&hash) {
                answer["proof"].as_array_mut().unwrap().extend_from_slice(&nodes);
            }
            Ok(answer)
        }))
    }

    /// Shows it as the final block too, with the votes of `voters`.
    pub fn as_final(&self, voters: &[Ed25519Keyring]) -> Lie {
        let (target_hash, target_number) = (self.header.hash(), self.header.number);
        let vote = |voter: &Ed25519Keyring| {
            let precommit = Precommit { target_hash, target_number };
            let payload = localized_payload(1, self.set, &Message::Precommit(precommit.clone()));
            let (signature, id) = (voter.sign(&payload).into(), voter.public().into());
            SignedPrecommit { precommit, signature, id }
        };
        let commit =
            Commit { target_hash, target_number, precommits: voters.iter().map(vote).collect() };
        let justification = GrandpaJustification { round: 1, commit, votes_ancestries: Vec::new() };
        let justified = Justified { header: self.header.clone(), justification };
        let proof = json!(Bytes(vec![justified].encode()));
        self.as_best().and(Lie::intercept(move |method, _| {
            (method == "finality_proof").then(|| Ok(proof.clone()))
        }))
    }

    /// Shows it as the final block of a parachain, whose nodes have no proofs of finality.
    pub fn as_parachain(&self) -> Lie {
        let hash = in_json(self.header.hash().0);
        self.as_best().and(Lie::intercept(move |method, _| match method {
            "chain_getFinalizedHead" => Some(Ok(hash.clone())),
            _ if method.starts_with("finality_") => {
                Some(rpc_error(METHOD_NOT_FOUND, "Method not found"))
            }
            _ => None,
        }))
    }
}
