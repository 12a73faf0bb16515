//! A [`Chain`] over nodes' JSON-RPC.

use crate::{
    Address, Block, Bytes, Chain, Client, Error, Event, Keypair, Limits, RawCall, Refusal, Ticks,
    lock, metadata::unfit, storage::required, submission::payload,
};
use async_trait::async_trait;
use serde_json::json;
use std::{sync::Arc, time::Duration};
use subxt::utils::H256;
use tacit_finality::Entries;
use tacit_protocol::{BlockNumber, Hash};
use tokio::sync::watch;

/// A node that announces no block for this many slots is left for the next one.
const SILENT_SLOTS: u32 = 8;
/// So is one that finalizes nothing for this many. Cut off from its peers, a validator still authors.
pub const STALLED_SLOTS: u32 = 16;

#[async_trait]
impl Chain for Client {
    fn genesis(&self) -> Hash {
        *self.shared.genesis.get().expect("the first connection sets it")
    }

    fn slot(&self) -> Duration {
        self.slot
    }

    fn url(&self) -> &str {
        self.nodes[self.position()].url()
    }

    fn ticks(&self) -> Box<dyn Ticks> {
        Box::new(Heads { client: self.clone(), changes: self.shared.current.subscribe() })
    }

    async fn best_block(&self) -> Result<Block, Error> {
        self.on_any_node(|node| self.claimed(node, "chain_getBlockHash")).await
    }

    async fn final_block(&self) -> Result<Block, Error> {
        self.on_any_node(|node| self.last_final(node)).await
    }

    async fn final_hash(&self, number: BlockNumber) -> Result<Hash, Error> {
        self.on_any_node(|node| self.ancestor(node, number)).await
    }

    async fn limits(&self) -> Result<Limits, Error> {
        // They are read again with each call that is signed.
        if lock(&self.shared.limits).is_none() {
            self.metadata().await?;
        }
        required(*lock(&self.shared.limits))
    }

    async fn state_call(&self, at: Hash, method: &str, input: Vec<u8>) -> Result<Vec<u8>, Error> {
        let params = [json!(method), json!(Bytes(input)), json!(H256(at))];
        Ok(self.request::<Bytes>("state_call", &params).await?.0)
    }

    async fn storage(&self, at: Hash, keys: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>, Error> {
        self.on_any_node(|node| self.proven_values(node, at, keys)).await
    }

    async fn entries(
        &self,
        at: Hash,
        prefix: &[u8],
        after: &[u8],
        most: usize,
    ) -> Result<Entries, Error> {
        self.on_any_node(|node| self.proven_entries(node, at, (prefix, after, most))).await
    }

    async fn extrinsics(&self, number: BlockNumber) -> Result<Option<Arc<[Bytes]>>, Error> {
        let mut last = self.shared.last_block.lock().await;
        if last.as_ref().is_none_or(|(cached, _)| *cached != number) {
            *last = self.block(number).await?.map(|block| (number, block.extrinsics.into()));
        }
        Ok(last.as_ref().map(|(_, extrinsics)| extrinsics.clone()))
    }

    async fn events(&self, number: BlockNumber) -> Result<Vec<Event>, Error> {
        self.on_any_node(|node| self.proven_events(node, number)).await
    }

    async fn next_nonce(&self, account: &Address) -> Result<u32, Error> {
        self.request("system_accountNextIndex", &[json!(account)]).await
    }

    async fn encode_call(&self, call: RawCall) -> Result<Vec<u8>, Error> {
        let codec = self.codec(self.metadata().await?, Default::default())?;
        codec.transactions().call_data(&payload(call)).map_err(unfit)
    }

    async fn read_call(&self, call_data: &[u8]) -> Result<Option<RawCall>, Error> {
        let metadata = self.metadata().await?;
        let [pallet, call, arguments @ ..] = call_data else { return Ok(None) };
        Ok(metadata.pallet_by_call_index(*pallet).and_then(|pallet| {
            let name = &pallet.call_variant_by_index(*call)?.name;
            Some(RawCall::wrapping(pallet.name(), name, arguments.into()))
        }))
    }

    async fn extrinsic(
        &self,
        signer: &Keypair,
        call: RawCall,
        nonce: u32,
        anchor: Block,
    ) -> Result<Vec<u8>, Error> {
        self.signing().await?.sign(signer, call, nonce, anchor)
    }

    async fn submit(&self, extrinsic: &[u8]) -> Result<Result<(), Refusal>, Error> {
        let position = self.position();
        let outcome = self.submit_to(&self.nodes[position], extrinsic).await;
        if let Err(Error::Unreachable(_)) = outcome {
            self.leave(position);
        }
        outcome
    }
}

/// The news of blocks from the node in use.
struct Heads {
    client: Client,
    changes: watch::Receiver<usize>,
}

#[async_trait]
impl Ticks for Heads {
    /// After a few slots without blocks or without finality, it moves the client to its next node.
    async fn next(&mut self) {
        let (position, slot) = (self.client.position(), self.client.slot);
        let change = tokio::time::timeout(slot * SILENT_SLOTS, self.changes.changed()).await;
        let stall = self.client.shared.last_progress.borrow().elapsed();
        if change.is_err() || stall > slot * STALLED_SLOTS {
            self.client.leave(position);
        }
    }
}
