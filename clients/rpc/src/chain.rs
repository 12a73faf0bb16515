//! What a wallet needs of a network. [`Client`](crate::Client) gets it from nodes, and a simulator from a
//! runtime in memory.

use crate::{Address, Block, Bytes, Error, Event, Keypair, RawCall, Refusal, Snapshot};
use async_trait::async_trait;
use std::{sync::Arc, time::Duration};
use tacit_protocol::{BlockNumber, Hash};

/// One chain, as one node at a time shows it.
#[async_trait]
pub trait Chain: Send + Sync + 'static {
    /// The hash of block zero.
    fn genesis(&self) -> Hash;

    /// The time between blocks: half a second, or on a parachain six.
    fn slot(&self) -> Duration;

    /// The URL of the node in use.
    fn url(&self) -> &str;

    /// Wakes its holder when the best or the finalized block changes.
    fn ticks(&self) -> Box<dyn Ticks>;

    /// The best block, which a fork may still undo.
    async fn best_block(&self) -> Result<Block, Error>;

    /// The last final block.
    async fn final_block(&self) -> Result<Block, Error>;

    /// The hash of the block `number` on the way to the best one.
    async fn block_hash(&self, number: BlockNumber) -> Result<Option<Hash>, Error>;

    /// The encoded answer of a `method` of the runtime API, `at` a block.
    async fn state_call(&self, at: Hash, method: &str, input: Vec<u8>) -> Result<Vec<u8>, Error>;

    /// The value under a storage `key`.
    async fn storage(&self, at: Hash, key: &[u8]) -> Result<Option<Vec<u8>>, Error>;

    /// That value's hash.
    async fn storage_hash(&self, at: Hash, key: &[u8]) -> Result<Option<Hash>, Error>;

    /// The extrinsics of the final block `number`, unless the node has pruned them.
    async fn extrinsics(&self, number: BlockNumber) -> Result<Option<Arc<[Bytes]>>, Error>;

    /// The events of the final block `number`. The node must still have its state.
    async fn events(&self, number: BlockNumber) -> Result<Vec<Event>, Error>;

    /// The nonce after all of `account`'s extrinsics that are in blocks or ready in the pool.
    async fn next_nonce(&self, account: &Address) -> Result<u32, Error>;

    /// `call` with its indices.
    async fn encode_call(&self, call: RawCall) -> Result<Vec<u8>, Error>;

    /// The call behind `call_data`, if the runtime has one with its indices.
    async fn read_call(&self, call_data: &[u8]) -> Result<Option<RawCall>, Error>;

    /// A signed extrinsic, which lapses [`LIFETIME`](crate::LIFETIME) blocks after `anchor`.
    async fn extrinsic(
        &self,
        signer: &Keypair,
        call: RawCall,
        nonce: u32,
        anchor: Block,
    ) -> Result<Vec<u8>, Error>;

    /// Hands `extrinsic` to one node, so that a refusal means that no node has it from this call.
    /// After an error, the node may have it or not.
    async fn submit(&self, extrinsic: &[u8]) -> Result<Result<(), Refusal>, Error>;
}

/// See [`Chain::ticks`].
#[async_trait]
pub trait Ticks: Send + Sync {
    /// Returns at the next change, or at once if there was one since the last call. It also returns after a
    /// few slots without one.
    async fn next(&mut self);
}

impl dyn Chain {
    /// The ledger at the best block, which a fork may still undo.
    pub async fn best(&self) -> Result<Snapshot<'_>, Error> {
        Ok(Snapshot { chain: self, block: self.best_block().await? })
    }

    /// The ledger at the last final block.
    pub async fn finalized(&self) -> Result<Snapshot<'_>, Error> {
        Ok(Snapshot { chain: self, block: self.final_block().await? })
    }

    /// The ledger at the final block `number`, whose state the node may have pruned. `None` if no such
    /// block is final.
    pub async fn at(&self, number: BlockNumber) -> Result<Option<Snapshot<'_>>, Error> {
        if number > self.final_block().await?.number {
            return Ok(None);
        }
        self.at_final(number).await.map(Some)
    }

    /// The same, for a block that is known to be final.
    pub async fn at_final(&self, number: BlockNumber) -> Result<Snapshot<'_>, Error> {
        let hash = self.block_hash(number).await?;
        let hash =
            hash.ok_or_else(|| Error::Unreachable(format!("the node lacks block {number}")))?;
        Ok(Snapshot { chain: self, block: Block { number, hash } })
    }

    /// Signs `call`. The extrinsic lapses [`LIFETIME`](crate::LIFETIME) blocks after `anchor`.
    pub async fn sign(
        &self,
        signer: &Keypair,
        call: impl Into<RawCall>,
        nonce: u32,
        anchor: Block,
    ) -> Result<Vec<u8>, Error> {
        self.extrinsic(signer, call.into(), nonce, anchor).await
    }

    /// `call` with its indices, as any Polkadot signer takes it.
    pub async fn call_data(&self, call: impl Into<RawCall>) -> Result<Vec<u8>, Error> {
        self.encode_call(call.into()).await
    }
}
