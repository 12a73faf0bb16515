//! What a wallet needs of a network. [`Client`](crate::Client) gets it from nodes, and a simulator from a
//! runtime in memory.

use crate::{Address, Bytes, Error, Keypair, RawCall};
use async_trait::async_trait;
use codec::{Decode, Encode};
use std::{sync::Arc, time::Duration};
use tacit_finality::Entries;
use tacit_protocol::{BlockNumber, Hash};

/// A block's height and hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Block {
    /// Its height.
    pub number: BlockNumber,
    /// Its hash.
    pub hash: Hash,
}

/// The ledger's constants, which [`Overview`](tacit_protocol::Overview) describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Overview` documents each")]
pub struct Limits {
    pub id_window: u64,
    pub max_spendable_terms: u32,
    pub max_pending_terms: u32,
}

/// Something that a block did.
#[derive(Clone, Debug)]
pub struct Event {
    /// The pallet that tells of it.
    pub pallet: String,
    /// Its name there.
    pub name: String,
    /// Its fields, encoded.
    pub fields: Vec<u8>,
}

/// Why a node's pool did not take an extrinsic.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The pool is full or behind, the queue of runs is full, or the sponsor's quota is used up for now.
    #[error("the network is busy")]
    Busy,
    /// The pool holds this extrinsic or another in its place, or a block already has.
    #[error("another extrinsic has taken its place")]
    Taken,
    /// The signer has no account, or may not make this call.
    #[error("this account is not allowed to do that on this network")]
    NotAllowed,
    /// It breaks one of the ledger's rules, or is invalid in some other way.
    #[error("{0}")]
    Invalid(String),
}

/// One chain, as one node at a time shows it. What it says of final blocks and of their state is proven, unless a
/// method says otherwise.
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

    /// The hash of the final block `number`.
    async fn final_hash(&self, number: BlockNumber) -> Result<Hash, Error>;

    /// The runtime's constants.
    async fn limits(&self) -> Result<Limits, Error>;

    /// What the node says that a `method` of the runtime API answers `at` a block, encoded.
    async fn state_call(&self, at: Hash, method: &str, input: Vec<u8>) -> Result<Vec<u8>, Error>;

    /// The value under each of the storage `keys`.
    async fn storage(&self, at: Hash, keys: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>, Error>;

    /// The first `most` entries under `prefix` whose keys come `after` one.
    async fn entries(
        &self,
        at: Hash,
        prefix: &[u8],
        after: &[u8],
        most: usize,
    ) -> Result<Entries, Error>;

    /// What a node says are the extrinsics of the final block `number`, unless all have pruned them.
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

    /// Hands `extrinsic` to one node. Whatever that node answers, it may have passed the extrinsic on.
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
