//! One chain with its pool and its clock, and all that can go wrong with them.

use crate::{
    blocks::{self, Draft},
    observer::Observer,
    state::States,
};
use rand::{Rng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use sp_core::H256;
use std::{collections::BTreeMap, sync::Arc};
use tacit_client::{Address, Block, Refusal};
use tacit_protocol::{Amount, BlockNumber, Hash};
use tacit_runtime::{Extrinsic, System, limits::SLOT_MILLIS};

/// The most blocks by which a node can be behind.
pub const MAX_LAG: usize = 2;

#[derive(Clone)]
pub struct Head {
    pub block: Block,
    pub root: H256,
    pub time: u64,
    pub body: Arc<[Extrinsic]>,
    /// The amounts that the observed account paid in it.
    pub paid: Vec<Amount>,
}

#[derive(Clone)]
pub struct Network {
    pub rng: ChaCha8Rng,
    /// Milliseconds since 1970.
    pub now: u64,
    pub states: States,
    pub observer: Observer,
    /// From genesis to the best block.
    pub chain: Vec<Head>,
    /// How many of those are final.
    pub finals: usize,
    pool: Vec<Extrinsic>,
    /// Extrinsics that some node holds and nobody can see. They may reach the pool at any time.
    hidden: Vec<Extrinsic>,
    /// Whether faults happen.
    pub is_faulty: bool,
    /// Whether the executor is running.
    pub has_executor: bool,
    /// How often each kind of event has happened.
    pub counts: BTreeMap<&'static str, u64>,
    /// Counts the requests that nodes have answered, to show whether a wallet is waiting.
    pub requests: u64,
    /// Counts the calls that were handed to a node.
    pub submissions: u64,
    /// What nodes were asked, if anyone keeps a record of that.
    pub log: Option<Vec<Request>>,
}

#[derive(Clone)]
pub struct Request {
    pub time: u64,
    pub method: String,
    pub arguments: Vec<Vec<u8>>,
}

impl Network {
    pub fn new(
        rng: ChaCha8Rng,
        now: u64,
        (states, root): (States, H256),
        observer: Observer,
    ) -> Self {
        let genesis = Head {
            block: Block { number: 0, hash: root.0 },
            root,
            time: now,
            body: [].into(),
            paid: Vec::new(),
        };
        Self {
            rng,
            now,
            states,
            observer,
            chain: vec![genesis],
            finals: 1,
            pool: Vec::new(),
            hidden: Vec::new(),
            is_faulty: false,
            has_executor: true,
            counts: BTreeMap::new(),
            requests: 0,
            submissions: 0,
            log: None,
        }
    }

    pub fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    /// Whether a fault that happens once in `times` happens now.
    pub fn fault(&mut self, times: u32) -> bool {
        self.is_faulty && self.rng.gen_ratio(1, times)
    }

    pub fn genesis(&self) -> Hash {
        self.chain[0].block.hash
    }

    pub fn best(&self) -> &Head {
        &self.chain[self.chain.len() - 1]
    }

    /// The observed account's payments in final blocks, oldest first.
    pub fn paid(&self) -> impl Iterator<Item = Amount> {
        self.chain[..self.finals].iter().flat_map(|head| head.paid.iter().copied())
    }

    /// The same, with those that a fork may still undo.
    pub fn admitted(&self) -> impl Iterator<Item = Amount> {
        self.chain.iter().flat_map(|head| head.paid.iter().copied())
    }

    pub fn next_nonce(&self, account: &Address) -> u32 {
        let first = self.states.read(self.best().root, || {
            System::account_nonce(sp_runtime::AccountId32::new(account.0))
        });
        (first..)
            .find(|&nonce| self.pool.iter().all(|it| blocks::slot_of(it) != (*account, nonce)))
            .unwrap()
    }

    fn validate(&self, extrinsic: &Extrinsic) -> Result<(), Refusal> {
        let Head { root, block, .. } = self.best();
        self.states.read(*root, || blocks::validate(extrinsic.clone(), block.hash))
    }

    pub fn submit(&mut self, extrinsic: Extrinsic) -> Result<(), Refusal> {
        self.validate(&extrinsic)?;
        if self.pool.iter().any(|it| blocks::slot_of(it) == blocks::slot_of(&extrinsic)) {
            return Err(Refusal::Taken);
        }
        self.pool.push(extrinsic);
        Ok(())
    }

    pub fn hide(&mut self, extrinsic: Extrinsic) {
        self.hidden.push(extrinsic);
    }

    /// Hides one of the pool's calls, if it has any.
    pub fn lose_call(&mut self) {
        if !self.pool.is_empty() {
            let lost = self.pool.remove(self.rng.gen_range(0..self.pool.len()));
            self.count("lost from the pool");
            self.hide(lost);
        }
    }

    /// Lets a slot pass, with a block and whatever goes wrong around it.
    pub fn tick(&mut self) {
        if self.chain.len() > self.finals && self.fault(10) {
            self.fork();
        }
        if self.fault(8) {
            self.lose_call();
        }
        if !self.hidden.is_empty() && self.fault(8) {
            // It takes its nonce even from a call that the pool has.
            let late = self.hidden.swap_remove(self.rng.gen_range(0..self.hidden.len()));
            self.pool.insert(0, late);
        }
        let takes_calls = !self.fault(5);
        self.author(1, takes_calls);
        if !self.fault(3) {
            self.finals = self.chain.len() - usize::from(self.fault(4));
        }
    }

    fn fork(&mut self) {
        self.count("fork");
        let kept = self.rng.gen_range(self.finals..self.chain.len());
        for extrinsic in self.chain.split_off(kept).iter().flat_map(|head| &head.body[1..]).cloned()
        {
            if self.rng.r#gen() { self.hide(extrinsic) } else { self.pool.push(extrinsic) }
        }
    }

    fn author(&mut self, blocks: BlockNumber, takes_calls: bool) {
        let mut candidates = if takes_calls { std::mem::take(&mut self.pool) } else { Vec::new() };
        if self.is_faulty {
            candidates.shuffle(&mut self.rng);
        }
        candidates.sort_by_key(|it| blocks::slot_of(it).1);
        let (genesis, settles, parent) = (self.genesis(), !self.fault(4), self.best().clone());
        self.now = (self.now.max(parent.time) / SLOT_MILLIS + u64::from(blocks)) * SLOT_MILLIS;
        let (number, time) = (parent.block.number + blocks, self.now);
        let settles = settles && self.has_executor;
        let draft = Draft { parent: parent.block.hash, number, time, candidates, settles };
        let (authored, root) = self.states.change(parent.root, || blocks::author(&genesis, draft));
        let paid = self.states.read(root, || self.observer.admitted(&authored.body));
        self.pool.extend(authored.waiting);
        self.chain.push(Head {
            block: Block { number, hash: authored.hash },
            root,
            time,
            body: authored.body.into(),
            paid,
        });
    }

    /// Runs without faults until the pool's calls have settled, and every node shows that.
    pub fn drain(&mut self) {
        let was_faulty = std::mem::replace(&mut self.is_faulty, false);
        (0..3 + MAX_LAG).for_each(|_| self.tick());
        self.is_faulty = was_faulty;
    }

    /// The same, after which no call that was sent so far can run.
    pub fn quiesce(&mut self) {
        self.pool.append(&mut self.hidden);
        self.drain();
        self.pool.clear();
    }

    /// Lets `millis` pass, in which the chain goes on with empty blocks.
    pub fn jump(&mut self, millis: u64) {
        self.count("jump");
        self.drain();
        self.author((millis / SLOT_MILLIS) as BlockNumber, false);
        self.drain();
    }
}
