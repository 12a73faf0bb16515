//! What executors ask of each other.
//!
//! Votes are pulled by the executor whose turn it is, never pushed, so a peer can make this one
//! store nothing. A request and its answer are each signed, so the channel need not be trusted.

use crate::{
    backend::Device,
    server::{self, Gate, Permits},
};
use hyper::{HeaderMap, StatusCode};
use jsonrpsee::{
    core::{ClientError, RpcResult, async_trait},
    http_client::{HttpClient, HttpClientBuilder},
    proc_macros::rpc,
    server::{Extensions, ServerHandle, stop_channel},
    types::ErrorObject,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, io, net::SocketAddr, sync::Arc, time::Duration};
use subxt_signer::sr25519::{self, Keypair};
use tacit_protocol::{Batch, BatchId, ExecutorSet, Hash, Signature, Vote, hash};
use tacit_server::Place;
use tokio::{net::TcpListener, sync::watch};

/// How long a request for a vote waits for it to be computed.
const VOTE_WAIT: Duration = Duration::from_secs(1);
const REQUEST_TIMEOUT: Duration = Duration::from_millis(1500);
const MAX_MESSAGE_BYTES: u32 = 4096;
const NOT_AN_EXECUTOR: i32 = 1;

/// One batch, on one fork, under one executor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ballot {
    pub set: u32,
    pub batch: BatchId,
    #[serde(with = "hex")]
    pub inputs: Hash,
}

impl Ballot {
    pub fn new(set: u32, batch: &Batch) -> Self {
        Self { set, batch: batch.id, inputs: batch.inputs }
    }
}

/// An executor's signature on its request for one ballot.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RequestSignature {
    #[serde(with = "hex")]
    executor: [u8; 32],
    #[serde(with = "hex")]
    signature: Signature,
}

impl RequestSignature {
    fn message(genesis: &Hash, Ballot { set, batch, inputs }: &Ballot) -> Hash {
        hash("tacit/vote-request/v1", &(genesis, set, batch, inputs))
    }

    pub fn new(key: &Keypair, genesis: &Hash, ballot: &Ballot) -> Self {
        Self {
            executor: key.public_key().0,
            signature: key.sign(&Self::message(genesis, ballot)).0,
        }
    }

    fn is_valid(&self, set: &ExecutorSet, genesis: &Hash, ballot: &Ballot) -> bool {
        let (signature, key) =
            (sr25519::Signature(self.signature), sr25519::PublicKey(self.executor));
        set.members.contains(&self.executor)
            && sr25519::verify(&signature, Self::message(genesis, ballot), &key)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Vote")]
struct VoteFields {
    executor: u32,
    #[serde(with = "hex")]
    results: Hash,
    #[serde(with = "hex")]
    signature: Signature,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct JsonVote(#[serde(with = "VoteFields")] pub Vote);

/// What an executor runs on, and what it has done since it started.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    /// Its backend.
    pub device: Device,
    /// Batches computed.
    pub batches: u64,
    /// Terms in them.
    pub terms: u64,
    /// Cells in them.
    pub cells: u64,
    /// Microseconds that they spent in the backend, copies included.
    pub batch_micros: u64,
    /// Microseconds that the latest one spent in the backend, copies included.
    pub last_batch_micros: u64,
    /// What it evaluates programs on.
    pub run_devices: Vec<Device>,
    /// Runs evaluated.
    pub runs: u64,
}

/// What the service publishes for its server to answer from.
pub struct Published {
    pub status: Status,
    /// Who may ask for votes.
    pub set: ExecutorSet,
    pub votes: BTreeMap<Ballot, Vote>,
    pub run_votes: BTreeMap<Ballot, Vote>,
}

impl Published {
    pub fn new(device: Device, run_devices: Vec<Device>) -> Self {
        let status = Status {
            device,
            batches: 0,
            terms: 0,
            cells: 0,
            batch_micros: 0,
            last_batch_micros: 0,
            run_devices,
            runs: 0,
        };
        Self {
            status,
            set: ExecutorSet::default(),
            votes: BTreeMap::new(),
            run_votes: BTreeMap::new(),
        }
    }

    fn vote(&self, ballot: &Ballot) -> Option<&Vote> {
        self.votes.get(ballot).or(self.run_votes.get(ballot))
    }
}

#[rpc(server, client, namespace = "executor")]
pub trait Executor {
    /// This executor's vote on a batch or a run, if it has one within a second.
    #[method(name = "vote", with_extensions)]
    async fn vote(&self, ballot: Ballot, pass: RequestSignature) -> RpcResult<Option<JsonVote>>;

    /// Its backend and counters.
    #[method(name = "status")]
    fn status(&self) -> RpcResult<Status>;
}

struct Handler {
    genesis: Hash,
    published: watch::Receiver<Published>,
}

#[async_trait]
impl ExecutorServer for Handler {
    async fn vote(
        &self,
        extensions: &Extensions,
        ballot: Ballot,
        pass: RequestSignature,
    ) -> RpcResult<Option<JsonVote>> {
        let mut published = self.published.clone();
        let set = published.borrow().set.clone();
        if !pass.is_valid(&set, &self.genesis, &ballot) {
            return Err(ErrorObject::borrowed(NOT_AN_EXECUTOR, "only an executor may ask", None));
        }
        if let Some(place) = extensions.get::<Arc<Place<[u8; 32]>>>() {
            place.identify(pass.executor);
        }
        let voted = published.wait_for(|published| published.vote(&ballot).is_some());
        let published = tokio::time::timeout(VOTE_WAIT, voted).await.ok().and_then(Result::ok);
        Ok(published.and_then(|published| published.vote(&ballot).cloned().map(JsonVote)))
    }

    fn status(&self) -> RpcResult<Status> {
        Ok(self.published.borrow().status.clone())
    }
}

/// Anyone may ask for the status. A connection counts for an executor once it has asked for a vote.
struct VoteGate;

#[async_trait]
impl Gate for VoteGate {
    type User = [u8; 32];
    const MESSAGE_BYTES: u32 = MAX_MESSAGE_BYTES;
    const LIFETIME: Option<Duration> = None;

    async fn admit(&self, _: &HeaderMap, _: &Place<[u8; 32]>) -> Result<Permits, StatusCode> {
        Ok(Permits::new())
    }
}

/// Serves `published` until the handle is dropped.
pub async fn serve(
    address: SocketAddr,
    genesis: Hash,
    published: watch::Receiver<Published>,
) -> io::Result<(SocketAddr, ServerHandle)> {
    let (listener, (stop, handle)) = (TcpListener::bind(address).await?, stop_channel());
    let (address, methods) = (listener.local_addr()?, Handler { genesis, published }.into_rpc());
    tokio::spawn(server::serve(listener, methods.into(), Arc::new(VoteGate), stop));
    Ok((address, handle))
}

pub fn peer(url: &str) -> Result<HttpClient, ClientError> {
    HttpClientBuilder::new()
        .request_timeout(REQUEST_TIMEOUT)
        .max_response_size(MAX_MESSAGE_BYTES)
        .build(url)
}

/// Asks the executor at `url` for its status. `None` if it does not answer.
pub async fn status(url: &str) -> Option<Status> {
    peer(url).ok()?.status().await.ok()
}
