//! A connection to Tacit nodes, shared by wallets and executors.
//!
//! A [`Client`] talks to one of its nodes at a time, and moves to the next when that one fails or
//! falls silent. It is a [`Chain`], which reads the ledger through the runtime API, at a block of the
//! caller's choice.

#![warn(missing_docs)]

pub mod address;
mod blocks;
mod call;
mod chain;
mod controls;
pub mod depot;
mod ledger;
mod members;
mod node;
mod programs;
mod rpc;
mod submission;

pub use blocks::ledger_events;
pub use call::{Call, CallData, LEDGER, Lookup, RawCall};
pub use chain::{Block, Chain, Event, Refusal, Ticks};
pub use ledger::Snapshot;
pub use node::{check_url, has_password, shown_url};
pub use submission::{LIFETIME, Signing};
pub use subxt::{rpcs::methods::legacy::Bytes, utils::AccountId32 as Address};
pub use subxt_signer::sr25519::Keypair;

use node::Node;
use serde::de::DeserializeOwned;
use std::{
    ops::{Deref, RangeInclusive},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};
use subxt::rpcs::client::RpcParams;
use tacit_protocol::Hash;
use tokio::sync::{Mutex, watch};

/// Timeouts follow the slot, so a node must not be able to make them vanish or never end.
const SLOTS: RangeInclusive<Duration> = Duration::from_millis(500)..=Duration::from_secs(12);

/// Why a node gave no useful answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The list of nodes is empty, or holds a URL that must not be used.
    #[error("{0}")]
    BadUrl(String),
    /// No node answered.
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
        matches!(self, Self::Rpc { message, .. } if message.contains("State already discarded"))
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
    last_block: Mutex<blocks::LastBlock>,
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
        let genesis = genesis.map_or_else(OnceLock::new, OnceLock::from);
        let shared = Arc::new(Shared {
            genesis,
            current: watch::Sender::new(0),
            last_progress: watch::Sender::new(Instant::now()),
            last_block: Mutex::default(),
        });
        let node = |(position, url): (usize, &String)| Node::new(url, position, shared.clone());
        let nodes = urls.iter().enumerate().map(node).collect::<Result<_, _>>()?;
        let client = Self { nodes, shared, slot: Duration::ZERO };
        client.on_any_node(Node::connect).await?;
        let millis = client.best().await?.call("AuraApi_slot_duration", ()).await?;
        Ok(Self {
            slot: Duration::from_millis(millis).clamp(*SLOTS.start(), *SLOTS.end()),
            ..client
        })
    }

    /// Calls any JSON-RPC method.
    pub async fn request<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &[serde_json::Value],
    ) -> Result<T, Error> {
        self.on_any_node(|node| node.request(method, rpc_params(params))).await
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

    async fn on_any_node<'a, T, Answer: Future<Output = Result<T, Error>>>(
        &'a self,
        ask: impl Fn(&'a Node) -> Answer,
    ) -> Result<T, Error> {
        let (first, mut failures) = (self.position(), Vec::new());
        for position in (first..self.nodes.len()).chain(0..first) {
            match ask(&self.nodes[position]).await {
                Err(Error::Unreachable(why)) => failures.push(why),
                answer => return answer,
            }
            self.leave(position);
        }
        if failures.is_empty() {
            return Err(Error::BadUrl("no node was given".into()));
        }
        Err(Error::Unreachable(failures.join("; ")))
    }
}

fn rpc_params(values: &[serde_json::Value]) -> RpcParams {
    let mut params = RpcParams::new();
    values.iter().for_each(|value| params.push(value).expect("a JSON value serializes"));
    params
}
