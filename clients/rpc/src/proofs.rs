//! Fetching headers and state from a node, each with what proves it.

use crate::{Client, Error, lock, node::Node};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use subxt::{rpcs::methods::legacy::Bytes, utils::H256};
use tacit_finality::{Entries, Flaw, Header, ProvenState};
use tacit_protocol::Hash;

#[derive(Deserialize)]
struct ReadProof {
    proof: Vec<Bytes>,
}

impl Client {
    /// The header that has this `hash`.
    pub(crate) async fn header(&self, node: &Node, hash: Hash) -> Result<Arc<Header>, Error> {
        if let Some(known) = lock(&self.shared.headers).get(&hash) {
            return Ok(known.clone());
        }
        let header: Option<Header> = node.request("chain_getHeader", &[json!(H256(hash))]).await?;
        let header = header.ok_or_else(|| node.unreachable("it lacks the block"))?;
        if header.hash().0 != hash {
            return Err(node.unreachable(Flaw::Header));
        }
        Ok(self.remember(header))
    }

    pub(crate) fn remember(&self, header: Header) -> Arc<Header> {
        let header = Arc::new(header);
        lock(&self.shared.headers).insert(header.hash().0, header.clone());
        header
    }

    /// The trie's nodes that `node` gives for `keys`.
    pub(crate) async fn read_proof(
        node: &Node,
        at: Hash,
        keys: &[Vec<u8>],
    ) -> Result<Vec<Vec<u8>>, Error> {
        let keys = Vec::from_iter(keys.iter().cloned().map(Bytes));
        let ReadProof { proof } =
            node.request("state_getReadProof", &[json!(keys), json!(H256(at))]).await?;
        Ok(proof.into_iter().map(|bytes| bytes.0).collect())
    }

    async fn state(&self, node: &Node, at: Hash, keys: &[Vec<u8>]) -> Result<ProvenState, Error> {
        let root = self.header(node, at).await?.state_root;
        Ok(ProvenState::new(root, Self::read_proof(node, at, keys).await?))
    }

    pub(crate) async fn proven_values(
        &self,
        node: &Node,
        at: Hash,
        keys: &[Vec<u8>],
    ) -> Result<Vec<Option<Vec<u8>>>, Error> {
        let state = self.state(node, at, keys).await?;
        keys.iter().map(|key| state.value(key).map_err(|flaw| node.unreachable(flaw))).collect()
    }

    /// The node's list of keys only says which proofs to ask for. The entries are read from the trie.
    pub(crate) async fn proven_entries(
        &self,
        node: &Node,
        at: Hash,
        (prefix, after, most): (&[u8], &[u8], usize),
    ) -> Result<Entries, Error> {
        let bounds = [prefix, after.max(prefix)].map(<[u8]>::to_vec);
        let [start, last] = bounds.clone().map(|key| json!(Bytes(key)));
        let params = [start, json!(most), last, json!(H256(at))];
        let listed: Vec<Bytes> = node.request("state_getKeysPaged", &params).await?;
        let keys = Vec::from_iter(listed.into_iter().take(most).map(|key| key.0).chain(bounds));
        let state = self.state(node, at, &keys).await?;
        state.entries(prefix, after, most).map_err(|flaw| node.unreachable(flaw))
    }
}
