//! The queued runs, and how far each has come on this executor.

use super::{lock, store::Store, user::User};
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::Duration,
};
use tacit_client::Address;
use tacit_programs::{MAX_WORK, Outcome, Plan, Run, RunId, blob_hash};
use tacit_protocol::{Hash, MemberId};
use tokio::sync::Notify;

/// An idle worker looks after its devices this often.
const WAIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It lacks some of its bytes.
    Receiving,
    /// It has them all.
    Ready,
    Decided(Outcome),
    /// This executor failed at it, and leaves it to the others.
    Abstained,
}

/// Why a blob was not kept.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("that run does not lack this blob")]
    Unwanted,
    #[error("that run has had all the bytes that its program takes")]
    OverBudget,
    #[error("the store failed: {0}")]
    Store(#[from] io::Error),
}

struct Progress {
    stage: Stage,
    /// What its manifest names, once that has come.
    named: Option<BTreeSet<Hash>>,
    received: u64,
}

pub struct QueuedRun {
    pub id: RunId,
    pub run: Run<Address>,
    pub plan: Plan,
    /// The sponsor of its owner.
    member: Option<MemberId>,
    progress: Mutex<Progress>,
}

impl QueuedRun {
    pub fn new(id: RunId, run: Run<Address>, plan: Plan, member: Option<MemberId>) -> Self {
        let progress = Progress { stage: Stage::Receiving, named: None, received: 0 };
        Self { id, run, plan, member, progress: Mutex::new(progress) }
    }

    fn user(&self) -> User {
        User::new(self.run.owner.0, self.member)
    }

    pub fn stage(&self) -> Stage {
        lock(&self.progress).stage
    }
}

pub struct RunQueue {
    pub store: Arc<Store>,
    /// None once it is closed.
    queued_runs: Mutex<Option<BTreeMap<RunId, Arc<QueuedRun>>>>,
    ready: Condvar,
    pub decided: Notify,
}

impl RunQueue {
    pub fn new(store: Store) -> Self {
        let queued_runs = Mutex::new(Some(BTreeMap::new()));
        Self { store: store.into(), queued_runs, ready: Condvar::new(), decided: Notify::new() }
    }

    pub fn get(&self, id: RunId) -> Option<Arc<QueuedRun>> {
        lock(&self.queued_runs).as_ref()?.get(&id).cloned()
    }

    /// Replaces all the runs, which are oldest first.
    pub fn set(&self, queued_runs: &[Arc<QueuedRun>]) {
        // An owner that has moved counts for the member of its latest run.
        let members = queued_runs.iter().filter_map(|it| Some((it.run.owner.0, it.member?)));
        for (owner, member) in BTreeMap::from_iter(members) {
            self.store.assign(&owner, member);
        }
        *lock(&self.queued_runs) =
            Some(queued_runs.iter().map(|queued| (queued.id, queued.clone())).collect());
        self.ready.notify_all();
    }

    /// Lets the worker end.
    pub fn close(&self) {
        *lock(&self.queued_runs) = None;
        self.ready.notify_all();
    }

    /// Moves `queued` on to a stage, unless it has left the stage `from`.
    pub fn advance(&self, queued: &QueuedRun, from: Stage, to: Stage) {
        // Held so that the worker is either yet to look, or is waiting.
        let _queued_runs = lock(&self.queued_runs);
        let mut progress = lock(&queued.progress);
        if progress.stage == from {
            progress.stage = to;
            self.ready.notify_all();
            if let Stage::Decided(_) = to {
                self.decided.notify_one();
            }
        }
    }

    /// Waits a while for runs that are ready. Users take turns: it picks the oldest run of the one
    /// after the `last`, and more of that program up to one run's most work. None once it is closed.
    pub fn next_batch(&self, last: &mut User) -> Option<Vec<Arc<QueuedRun>>> {
        let is_ready = |queued: &&Arc<QueuedRun>| queued.stage() == Stage::Ready;
        let waited = self.ready.wait_timeout_while(lock(&self.queued_runs), WAIT, |queued_runs| {
            queued_runs.as_ref().is_some_and(|all| all.values().find(is_ready).is_none())
        });
        let (queued_runs, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let mut ready = Vec::from_iter(queued_runs.as_ref()?.values().filter(is_ready).cloned());
        ready.sort_by_key(|it| (it.user() <= *last, it.user(), it.run.batch.id));
        if let Some(first) = ready.first().cloned() {
            let (plan, mut work) = (&first.plan, 0);
            ready.retain(|queued| queued.plan.program() == plan.program());
            ready.retain(|queued| {
                work += plan.work(plan.parameters().shape(&queued.run.request.parts));
                work <= MAX_WORK
            });
            *last = first.user();
        }
        Some(ready)
    }

    /// The blobs that `queued` waits for. Finding that there are none makes it ready.
    pub fn lacking(&self, queued: &QueuedRun) -> io::Result<Vec<Hash>> {
        let (owner, request, mut progress) =
            (&queued.run.owner.0, &queued.run.request, lock(&queued.progress));
        if progress.stage != Stage::Receiving {
            return Ok(Vec::new());
        }
        if progress.named.is_none() {
            let Some(bytes) = self.store.get(owner, &request.manifest)? else {
                return Ok(vec![request.manifest]);
            };
            // One that does not read names nothing, and is then found malformed like any blob.
            let manifest = queued.plan.manifest(&request.parts, &bytes);
            let named = manifest.iter().flat_map(|manifest| manifest.blobs());
            let named = BTreeSet::from_iter(named.chain([&request.manifest]).copied());
            named.iter().for_each(|hash| self.store.renew(owner, hash));
            progress.named = Some(named);
        }
        let named = progress.named.iter().flatten().copied();
        let lacking = Vec::from_iter(named.filter(|hash| !self.store.has(owner, hash)));
        drop(progress);
        if lacking.is_empty() {
            self.advance(queued, Stage::Receiving, Stage::Ready);
        }
        Ok(lacking)
    }

    /// Keeps `bytes` if `queued` lacks them. So only what a run's owner has named is ever stored.
    pub fn receive(&self, queued: &QueuedRun, bytes: &[u8]) -> Result<(), Refusal> {
        let (owner, hash) = (&queued.run.owner.0, blob_hash(bytes));
        if self.store.has(owner, &hash) {
            return Ok(());
        }
        let mut progress = lock(&queued.progress);
        let is_named = progress.named.as_ref().is_some_and(|named| named.contains(&hash));
        if progress.stage != Stage::Receiving || !(is_named || hash == queued.run.request.manifest)
        {
            return Err(Refusal::Unwanted);
        }
        // Twice over, so that blobs which were lost can be sent again.
        let received = progress.received + bytes.len() as u64;
        if received > 2 * queued.run.bytes {
            return Err(Refusal::OverBudget);
        }
        progress.received = received;
        drop(progress);
        Ok(self.store.put_hashed(owner, hash, bytes)?)
    }
}
