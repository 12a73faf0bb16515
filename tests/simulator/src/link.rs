//! A wallet's environment in the simulator: a node of the network, its clock, and simulated proofs.
//!
//! Each request first yields, so that anything can happen between two of them, the wallet's death included.

use crate::{
    blocks,
    network::{Head, Network, Request},
};
use async_trait::async_trait;
use codec::{DecodeAll, Encode};
use frame_support::storage::unhashed::get_raw;
use rand::Rng;
use std::{
    future::poll_fn,
    sync::{Arc, Mutex, MutexGuard},
    task::Poll,
    time::Duration,
};
use tacit_client::{
    Address, Block, Bytes, Chain, Entries, Error, Event, Keypair, Limits, RawCall, Refusal, Ticks,
};
use tacit_protocol::{Amount, BlockNumber, Hash, Overview, Proof, Scalar, StatementKind};
use tacit_runtime::{Extrinsic, RuntimeCall, limits::SLOT_MILLIS};
use tacit_wallet::{Clock, Environment, ProofSystem, ProofTask};

/// What a pruned node keeps: half an hour of state, and a week of blocks.
const STATE_MILLIS: u64 = 30 * 60 * 1000;
const BODY_MILLIS: u64 = 7 * 24 * 60 * 60 * 1000;

#[derive(Clone)]
pub struct Shared(Arc<Mutex<Network>>);

impl Shared {
    pub fn new(network: Network) -> Self {
        Self(Arc::new(network.into()))
    }

    pub fn lock(&self) -> MutexGuard<'_, Network> {
        self.0.lock().unwrap()
    }

    pub async fn until(&self, mut holds: impl FnMut(&Network) -> bool) {
        poll_fn(|context| {
            context.waker().wake_by_ref();
            if holds(&self.lock()) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    pub async fn pause(&self) {
        let mut has_paused = false;
        self.until(|_| std::mem::replace(&mut has_paused, true)).await;
    }
}

/// One command's connection.
#[derive(Clone)]
pub struct Link {
    pub network: Shared,
    pub is_pruned: bool,
    /// Whether every call that it submits is lost on the way.
    pub drops_calls: bool,
    /// How many blocks its node is behind.
    pub lag: usize,
    /// How many milliseconds its device's clock is ahead.
    pub skew: i64,
    /// The amounts of the observed account's payments that it has submitted.
    pub submitted: Arc<Mutex<Vec<Amount>>>,
    /// Whether its node is gone.
    pub is_lost: Arc<Mutex<bool>>,
    /// Whether its home has the proving keys for bundles.
    pub proves_bundles: bool,
    /// The lines that its command may put in a row.
    pub lines: Vec<Amount>,
    /// What a dishonest user does to each call before signing it.
    pub alters: fn(&Network, &Address, &mut RuntimeCall),
}

fn lost() -> Error {
    Error::Unreachable("the connection was lost".into())
}

impl Link {
    /// To an archive node that is up to date.
    pub fn to(network: &Shared) -> Self {
        Self {
            network: network.clone(),
            is_pruned: false,
            drops_calls: false,
            lag: 0,
            skew: 0,
            submitted: Arc::default(),
            is_lost: Arc::default(),
            proves_bundles: true,
            lines: Vec::new(),
            alters: |_, _, _| {},
        }
    }

    pub fn environment(&self) -> Environment {
        Environment {
            chain: Box::new(self.clone()),
            clock: Box::new(self.clone()),
            proofs: Box::new(self.clone()),
        }
    }

    fn log(&self, method: &str, arguments: &[impl AsRef<[u8]>]) {
        let Network { log: Some(log), now, .. } = &mut *self.network.lock() else { return };
        let arguments = arguments.iter().map(|it| it.as_ref().into()).collect();
        log.push(Request { time: *now, method: method.into(), arguments });
    }

    async fn request<T>(
        &self,
        answer: impl FnOnce(&mut Network) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.network.pause().await;
        let mut network = self.network.lock();
        (network.requests, network.now) = (network.requests + 1, network.now + 2);
        if *self.is_lost.lock().unwrap() || network.fault(600) {
            Err(lost())
        } else {
            answer(&mut network)
        }
    }

    /// The last of the first `count` blocks that its node has.
    fn head<'a>(&self, network: &'a Network, count: usize) -> &'a Head {
        &network.chain[count.saturating_sub(1 + self.lag)]
    }

    async fn read<T>(&self, at: Hash, read: impl FnOnce() -> T) -> Result<T, Error> {
        self.request(|network| {
            let refused = |message: &str| Error::Rpc { code: 4003, message: message.into() };
            let position = network.chain.iter().rposition(|head| head.block.hash == at);
            let position = position.ok_or_else(|| refused("Unknown block"))?;
            let is_old = position + 1 + self.lag < network.finals
                && network.now - network.chain[position].time > STATE_MILLIS;
            if self.is_pruned && is_old {
                return Err(refused("State already discarded"));
            }
            Ok(network.states.read(network.chain[position].root, read))
        })
        .await
    }
}

/// The block `number` or, if the chain has left that out, the one before, which has the same state.
fn numbered(network: &Network, number: BlockNumber) -> Option<&Head> {
    let after = network.chain.partition_point(|head| head.block.number <= number);
    network.chain[..after].last().filter(|_| number <= network.best().block.number)
}

#[async_trait]
impl Chain for Link {
    fn genesis(&self) -> Hash {
        self.network.lock().genesis()
    }

    fn slot(&self) -> Duration {
        Duration::from_millis(SLOT_MILLIS)
    }

    fn url(&self) -> &str {
        if self.is_pruned { "pruned" } else { "archive" }
    }

    fn ticks(&self) -> Box<dyn Ticks> {
        Box::new(Heads(self.network.clone(), self.network.lock().best().time))
    }

    async fn best_block(&self) -> Result<Block, Error> {
        self.request(|network| Ok(self.head(network, network.chain.len()).block)).await
    }

    async fn final_block(&self) -> Result<Block, Error> {
        self.request(|network| Ok(self.head(network, network.finals).block)).await
    }

    async fn final_hash(&self, number: BlockNumber) -> Result<Hash, Error> {
        self.request(|network| numbered(network, number).map(|it| it.block.hash).ok_or_else(lost))
            .await
    }

    async fn limits(&self) -> Result<Limits, Error> {
        let network = self.network.lock();
        let Overview { id_window, max_spendable_terms, max_pending_terms, .. } =
            network.states.read(network.best().root, tacit_runtime::ConfidentialBalances::overview);
        Ok(Limits { id_window, max_spendable_terms, max_pending_terms })
    }

    async fn state_call(&self, at: Hash, method: &str, input: Vec<u8>) -> Result<Vec<u8>, Error> {
        self.log(method, &[&input]);
        self.read(at, || tacit_runtime::dispatch(method, &input).unwrap()).await
    }

    async fn storage(&self, at: Hash, keys: &[Vec<u8>]) -> Result<Vec<Option<Vec<u8>>>, Error> {
        self.log("storage", keys);
        self.read(at, || keys.iter().map(|key| get_raw(key)).collect()).await
    }

    async fn entries(
        &self,
        at: Hash,
        prefix: &[u8],
        after: &[u8],
        most: usize,
    ) -> Result<Entries, Error> {
        self.log("entries", &[prefix, after]);
        let next = |key: &[u8]| sp_io::storage::next_key(key).filter(|it| it.starts_with(prefix));
        self.read(at, || {
            let keys = std::iter::successors(next(after.max(prefix)), |key| next(key));
            keys.take(most).map(|key| (key.clone(), get_raw(&key).unwrap())).collect()
        })
        .await
    }

    async fn extrinsics(&self, number: BlockNumber) -> Result<Option<Arc<[Bytes]>>, Error> {
        self.log("extrinsics", &[number.encode()]);
        self.request(|network| {
            let kept = numbered(network, number)
                .filter(|head| !self.is_pruned || network.now - head.time <= BODY_MILLIS);
            Ok(kept.map(|head| head.body.iter().map(|it| Bytes(it.encode())).collect()))
        })
        .await
    }

    async fn events(&self, number: BlockNumber) -> Result<Vec<Event>, Error> {
        self.log("events", &[number.encode()]);
        self.request(|network| {
            let head = numbered(network, number).filter(|it| it.block.number == number);
            Ok(head.map_or(Vec::new(), |it| network.states.read(it.root, blocks::events)))
        })
        .await
    }

    async fn next_nonce(&self, account: &Address) -> Result<u32, Error> {
        self.log("next_nonce", &[account.0]);
        self.request(|network| Ok(network.next_nonce(account))).await
    }

    async fn encode_call(&self, call: RawCall) -> Result<Vec<u8>, Error> {
        Ok(blocks::call_data(&call))
    }

    async fn read_call(&self, data: &[u8]) -> Result<Option<RawCall>, Error> {
        Ok(blocks::read_call(data))
    }

    async fn extrinsic(
        &self,
        signer: &Keypair,
        call: RawCall,
        nonce: u32,
        anchor: Block,
    ) -> Result<Vec<u8>, Error> {
        self.request(|network| {
            let mut call = RuntimeCall::decode_all(&mut &blocks::call_data(&call)[..]).unwrap();
            (self.alters)(network, &signer.public_key().0.into(), &mut call);
            Ok(blocks::sign(network.genesis(), signer, call, nonce, anchor).encode())
        })
        .await
    }

    async fn submit(&self, mut extrinsic: &[u8]) -> Result<Result<(), Refusal>, Error> {
        self.log("submit", &[extrinsic]);
        let extrinsic = Extrinsic::decode_all(&mut extrinsic).unwrap();
        let answer = self.request(|network| {
            network.observer.note_row(&extrinsic, &self.lines);
            let amounts =
                network.observer.amounts_in(&blocks::slot_of(&extrinsic).0, &extrinsic.function);
            if amounts.len() > 1 {
                network.count("bundle");
            }
            self.submitted.lock().unwrap().extend(amounts);
            network.submissions += 1;
            if self.drops_calls {
                return Err(lost());
            }
            if !network.fault(6) {
                return Ok(if network.fault(30) {
                    Err(Refusal::Busy)
                } else {
                    network.submit(extrinsic)
                });
            }
            network.count("lost reply");
            if network.rng.r#gen() {
                network.hide(extrinsic)
            } else {
                _ = network.submit(extrinsic)
            }
            *self.is_lost.lock().unwrap() = network.rng.r#gen();
            Err(lost())
        });
        let answer = answer.await;
        self.network.pause().await;
        answer
    }
}

/// The time of the last block that its holder has heard of.
struct Heads(Shared, u64);

#[async_trait]
impl Ticks for Heads {
    async fn next(&mut self) {
        let Self(network, heard) = self;
        network.until(|network| std::mem::replace(heard, network.best().time) != *heard).await;
    }
}

#[async_trait]
impl Clock for Link {
    fn now(&self) -> u64 {
        self.network.lock().now.saturating_add_signed(self.skew)
    }

    fn elapsed(&self) -> Duration {
        Duration::from_millis(self.network.lock().now)
    }

    async fn sleep(&self, time: Duration) {
        let end = self.elapsed() + time;
        self.network.until(|network| Duration::from_millis(network.now) >= end).await;
    }
}

#[async_trait]
impl ProofSystem for Link {
    fn can_prove(&self, kind: StatementKind, _: &Overview) -> bool {
        self.proves_bundles || !kind.is_bundle()
    }

    fn may_generate_key(&self, _: StatementKind, _: &Overview) -> bool {
        false
    }

    async fn prove(
        &self,
        kind: StatementKind,
        chain: &Overview,
        task: Box<dyn ProofTask>,
    ) -> Result<Proof, tacit_wallet::Error> {
        self.network.pause().await;
        let key = chain.verifying_keys.iter().find(|key| key.0 == kind).unwrap().1;
        let blank =
            Proof { key, witness_hash: Scalar::default(), a: [0; 32], b: [0; 64], c: [0; 32] };
        Ok(Proof { a: blocks::simulated_proof(&task.public_scalars(&blank)), ..blank })
    }
}
