//! A [`Chain`] over nodes' JSON-RPC.

use crate::{
    Address, Block, Bytes, Chain, Client, Error, Event, Keypair, RawCall, Refusal, Ticks,
    submission::{payload, runtime, submit, unfit},
};
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;
use std::{sync::Arc, time::Duration};
use subxt::utils::H256;
use tacit_protocol::{BlockNumber, Hash};
use tokio::sync::watch;

/// A node that announces no block for this many slots is left for the next one.
const SILENT_SLOTS: u32 = 8;
/// So is one that finalizes nothing for this many. Cut off from its peers, a validator still authors.
const STALLED_SLOTS: u32 = 16;

impl Client {
    /// The block whose hash `method` gives.
    async fn head(&self, method: &str) -> Result<Block, Error> {
        #[derive(Deserialize)]
        struct Header {
            number: String,
        }
        let hash: H256 = self.request(method, &[]).await?;
        let header: Option<Header> = self.request("chain_getHeader", &[json!(hash)]).await?;
        let header = header.ok_or_else(|| Error::Unreachable("the node lacks the block".into()))?;
        let number = BlockNumber::from_str_radix(header.number.trim_start_matches("0x"), 16);
        let number = number.map_err(|_| Error::Incompatible("block number".into()))?;
        Ok(Block { number, hash: hash.0 })
    }
}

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
        self.head("chain_getBlockHash").await
    }

    async fn final_block(&self) -> Result<Block, Error> {
        self.head("chain_getFinalizedHead").await
    }

    async fn block_hash(&self, number: BlockNumber) -> Result<Option<Hash>, Error> {
        let hash: Option<H256> = self.request("chain_getBlockHash", &[json!(number)]).await?;
        Ok(hash.map(|hash| hash.0))
    }

    async fn state_call(&self, at: Hash, method: &str, input: Vec<u8>) -> Result<Vec<u8>, Error> {
        let params = [json!(method), json!(Bytes(input)), json!(H256(at))];
        Ok(self.request::<Bytes>("state_call", &params).await?.0)
    }

    async fn storage(&self, at: Hash, key: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let params = [json!(Bytes(key.into())), json!(H256(at))];
        Ok(self.request::<Option<Bytes>>("state_getStorage", &params).await?.map(|it| it.0))
    }

    async fn storage_hash(&self, at: Hash, key: &[u8]) -> Result<Option<Hash>, Error> {
        let params = [json!(Bytes(key.into())), json!(H256(at))];
        Ok(self.request::<Option<H256>>("state_getStorageHash", &params).await?.map(|it| it.0))
    }

    async fn extrinsics(&self, number: BlockNumber) -> Result<Option<Arc<[Bytes]>>, Error> {
        let mut last = self.shared.last_block.lock().await;
        if last.as_ref().is_none_or(|(cached, _)| *cached != number) {
            *last = self.block(number).await?.map(|block| (number, block.extrinsics.into()));
        }
        Ok(last.as_ref().map(|(_, extrinsics)| extrinsics.clone()))
    }

    async fn events(&self, number: BlockNumber) -> Result<Vec<Event>, Error> {
        self.on_any_node(|node| crate::blocks::events(node, number)).await
    }

    async fn next_nonce(&self, account: &Address) -> Result<u32, Error> {
        self.request("system_accountNextIndex", &[json!(account)]).await
    }

    async fn encode_call(&self, call: RawCall) -> Result<Vec<u8>, Error> {
        self.on_any_node(runtime).await?.transactions().call_data(&payload(call)).map_err(unfit)
    }

    async fn read_call(&self, call_data: &[u8]) -> Result<Option<RawCall>, Error> {
        let metadata = self.on_any_node(runtime).await?.metadata();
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
        let outcome = submit(&self.nodes[position], extrinsic).await;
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
