//! A connection to Tacit nodes, shared by wallets and executors.
//!
//! A [`Client`] talks to one of its nodes at a time, and moves to the next when that one fails, lies, lags or falls
//! silent. It is a [`Chain`]: it checks the validators' signatures on each block that it calls final, and reads the
//! ledger through storage proofs.

#![warn(missing_docs)]

pub mod address;
mod blocks;
mod call;
mod chain;
mod circles;
mod controls;
pub mod depot;
mod finality;
mod joint_runs;
mod ledger;
mod lists;
mod members;
mod metadata;
mod node;
mod paid_transfer;
mod programs;
mod proofs;
mod rpc;
mod snapshot;
pub mod storage;
mod submission;
mod validators;

pub use blocks::ledger_events;
pub use call::{Call, CallData, LEDGER, Lookup, RawCall};
pub use chain::{Block, Chain, Event, Limits, Refusal, Ticks};
pub use finality::Trust;
pub use node::{check_url, has_password, shown_url};
pub use paid_transfer::PaidTransfer;
pub use snapshot::{Final, Snapshot};
pub use submission::{LIFETIME, Signing};
pub use subxt::{rpcs::methods::legacy::Bytes, utils::AccountId32 as Address};
pub use subxt_signer::sr25519::Keypair;
pub use tacit_finality::{Entries, VoterSet};
pub use validators::ValidatorState;

use futures::future::join_all;
use node::Node;
use schnellru::{ByLength, LruMap};
use serde::de::DeserializeOwned;
use std::{
    ops::{Deref, RangeInclusive},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, Instant, UNIX_EPOCH},
};
use subxt::metadata::ArcMetadata;
use tacit_finality::Header;
use tacit_protocol::Hash;
use tokio::sync::watch;

/// A node's words for state that it has pruned.
const PRUNED: &str = "State already discarded";

/// Enough for every validator's latest blocks.
const KEPT_HEADERS: u32 = 512;
const KEPT_RUNTIMES: u32 = 4;

/// The first is the consortium chain's. Timeouts follow the slot, so a parachain's node must not be able to make them vanish or never end.
const SLOTS: RangeInclusive<Duration> = Duration::from_millis(500)..=Duration::from_secs(12);

/// Why a node gave no useful answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The list of nodes is empty, or holds a URL that must not be used.
    #[error("{0}")]
    BadUrl(String),
    /// No node gave an answer that it could prove.
    #[error("cannot reach the network: {0}")]
    Unreachable(String),
    /// A node is on another chain.
    #[error("{url} is on another network: its genesis is 0x{found}, not 0x{expected}")]
    WrongChain {
        /// The node.
        url: String,
        /// Its genesis hash.
        found: String,
        /// The pinned one.
        expected: String,
    },
    /// A node answered with an error. It may lack the block that was asked about.
    #[error("the node answered with error {code}: {message}")]
    Rpc {
        /// The JSON-RPC code.
        code: i32,
        /// The node's words.
        message: String,
    },
    /// A node's answer does not decode.
    #[error("cannot read the node's {0}; this program may be older than the chain")]
    Incompatible(String),
}

impl Error {
    /// Whether the node has pruned the state that was asked about.
    pub fn is_pruned(&self) -> bool {
        matches!(self, Self::Rpc { message, .. } if message.contains(PRUNED))
    }

    /// Whether asking again may succeed.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Rpc { .. })
    }
}

/// What a client and its nodes' background tasks share.
struct Shared {
    genesis: OnceLock<Hash>,
    /// The position of the node in use. It is also touched whenever that node announces a block.
    current: watch::Sender<usize>,
    /// When the node in use was chosen, or last finalized a block.
    last_progress: watch::Sender<Instant>,
    last_block: tokio::sync::Mutex<blocks::LastBlock>,
    finality: Mutex<finality::Finality>,
    headers: Mutex<LruMap<Hash, Arc<Header>>>,
    metadata: Mutex<LruMap<metadata::RuntimeName, ArcMetadata>>,
    limits: Mutex<Option<Limits>>,
}

/// No lock here is held across a change that could be left half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A cheaply cloned handle on a list of nodes.
#[derive(Clone)]
pub struct Client {
    nodes: Arc<[Node]>,
    shared: Arc<Shared>,
    slot: Duration,
}

impl Deref for Client {
    type Target = dyn Chain;

    fn deref(&self) -> &Self::Target {
        self
    }
}

impl Client {
    /// Connects to the first of `urls` that answers. Every node must be on the chain `genesis` or,
    /// without one, on the first node's chain.
    pub async fn connect(urls: &[String], genesis: Option<Hash>) -> Result<Self, Error> {
        Self::connect_with(urls, Trust { genesis, ..Trust::default() }).await
    }

    /// The same, going on from what was learnt before.
    pub async fn connect_with(urls: &[String], trust: Trust) -> Result<Self, Error> {
        let shared = Arc::new(Shared {
            genesis: trust.genesis.map_or_else(OnceLock::new, OnceLock::from),
            current: watch::Sender::new(0),
            last_progress: watch::Sender::new(Instant::now()),
            last_block: Default::default(),
            finality: Mutex::default(),
            headers: LruMap::new(ByLength::new(KEPT_HEADERS)).into(),
            metadata: LruMap::new(ByLength::new(KEPT_RUNTIMES)).into(),
            limits: Mutex::default(),
        });
        let node = |(position, url): (usize, &String)| Node::new(url, position, shared.clone());
        let nodes = urls.iter().enumerate().map(node).collect::<Result<_, _>>()?;
        let mut client = Self { nodes, shared, slot: *SLOTS.start() };
        let start = client.on_any_node(|node| async {
            node.connect().await?;
            client.start_following(node, &trust).await
        });
        start.await?;
        client.final_block().await?;
        if !client.verifies_finality() {
            let millis = client.finalized().await?.call("AuraApi_slot_duration", ()).await?;
            client.slot = Duration::from_millis(millis).clamp(*SLOTS.start(), *SLOTS.end());
        }
        if client.nodes.len() > 1 && client.age().await? > client.slot * rpc::STALLED_SLOTS {
            client.move_to_the_freshest().await;
        }
        Ok(client)
    }

    /// How old the last final block is, by this machine's clock. A node can hide later blocks, but not that.
    pub async fn age(&self) -> Result<Duration, Error> {
        let time = Duration::from_millis(self.finalized().await?.time().await?);
        Ok(UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(time))
    }

    async fn move_to_the_freshest(&self) {
        let heads = join_all(self.nodes.iter().map(|node| self.last_final(node))).await;
        let heads =
            heads.into_iter().enumerate().filter_map(|(at, it)| Some((at, it.ok()?.number)));
        if let Some((position, _)) = heads.rev().max_by_key(|(_, number)| *number) {
            self.shared.current.send_replace(position);
        }
    }

    /// Calls any JSON-RPC method.
    pub async fn request<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &[serde_json::Value],
    ) -> Result<T, Error> {
        self.on_any_node(|node| node.request(method, params)).await
    }

    fn position(&self) -> usize {
        *self.shared.current.borrow()
    }

    fn leave(&self, position: usize) {
        // Moving on is no news of a block, so it wakes nobody.
        self.shared.current.send_if_modified(|current| {
            if *current == position {
                *current = (position + 1) % self.nodes.len();
                self.shared.last_progress.send_replace(Instant::now());
            }
            false
        });
    }

    /// A node that only lacks what was asked for, as one that has pruned it does, stays in use.
    async fn on_any_node<'a, T, Answer: Future<Output = Result<T, Error>>>(
        &'a self,
        ask: impl Fn(&'a Node) -> Answer,
    ) -> Result<T, Error> {
        let (first, mut failures, mut refusal) = (self.position(), Vec::new(), None::<Error>);
        for position in (first..self.nodes.len()).chain(0..first) {
            match ask(&self.nodes[position]).await {
                Err(Error::Unreachable(why)) => {
                    failures.push(why);
                    self.leave(position);
                }
                Err(error @ Error::Rpc { .. }) => {
                    refusal = refusal.filter(|_| !error.is_pruned()).or(Some(error));
                }
                answer => return answer,
            }
        }
        Err(match refusal {
            Some(refusal) => refusal,
            None if failures.is_empty() => Error::BadUrl("no node was given".into()),
            None => Error::Unreachable(failures.join("; ")),
        })
    }
}
