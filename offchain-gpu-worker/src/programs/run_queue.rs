//! The queued runs, and how far each has come on this executor.

use super::{
    lock,
    store::{Owner, Store},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    sync::{Arc, Condvar, Mutex},
};
use tacit_client::Address;
use tacit_programs::{MAX_WORK, Outcome, Plan, Run, RunId, blob_hash};
use tacit_protocol::Hash;
use tokio::sync::Notify;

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

struct Intake {
    stage: Stage,
    /// What its manifest names, once that has come.
    named: Option<BTreeSet<Hash>>,
    received: u64,
}

pub struct Case {
    pub id: RunId,
    pub run: Run<Address>,
    pub plan: Plan,
    intake: Mutex<Intake>,
}

impl Case {
    pub fn new(id: RunId, run: Run<Address>, plan: Plan) -> Self {
        let intake = Intake { stage: Stage::Receiving, named: None, received: 0 };
        Self { id, run, plan, intake: Mutex::new(intake) }
    }

    pub fn stage(&self) -> Stage {
        lock(&self.intake).stage
    }
}

pub struct Docket {
    pub store: Arc<Store>,
    /// None once it is closed.
    cases: Mutex<Option<BTreeMap<RunId, Arc<Case>>>>,
    ready: Condvar,
    pub decided: Notify,
}

impl Docket {
    pub fn new(store: Store) -> Self {
        let cases = Mutex::new(Some(BTreeMap::new()));
        Self { store: store.into(), cases, ready: Condvar::new(), decided: Notify::new() }
    }

    pub fn case(&self, id: RunId) -> Option<Arc<Case>> {
        lock(&self.cases).as_ref()?.get(&id).cloned()
    }

    /// Replaces all the cases.
    pub fn set(&self, cases: &[Arc<Case>]) {
        *lock(&self.cases) = Some(cases.iter().map(|case| (case.id, case.clone())).collect());
        self.ready.notify_all();
    }

    /// Lets the worker end.
    pub fn close(&self) {
        *lock(&self.cases) = None;
        self.ready.notify_all();
    }

    /// Moves `case` on to a stage, unless it has left the stage `from`.
    pub fn advance(&self, case: &Case, from: Stage, to: Stage) {
        // Held so that the worker is either yet to look, or is waiting.
        let _cases = lock(&self.cases);
        let mut intake = lock(&case.intake);
        if intake.stage == from {
            intake.stage = to;
            self.ready.notify_all();
            if let Stage::Decided(_) = to {
                self.decided.notify_one();
            }
        }
    }

    /// Waits for runs that are ready. Owners take turns: it picks the oldest run of the one after
    /// the `last`, and more of that program up to one run's most work. None once it is closed.
    pub fn next_batch(&self, last: &mut Owner) -> Option<Vec<Arc<Case>>> {
        let mut cases = lock(&self.cases);
        loop {
            let ready = cases.as_ref()?.values().filter(|case| case.stage() == Stage::Ready);
            let mut ready = Vec::from_iter(ready.cloned());
            ready.sort_by_key(|case| {
                (case.run.owner.0 <= *last, case.run.owner.0, case.run.batch.id)
            });
            if let Some(first) = ready.first().cloned() {
                let (plan, mut work) = (&first.plan, 0);
                ready.retain(|case| case.plan.program() == plan.program());
                ready.retain(|case| {
                    work += plan.work(plan.parameters().shape(&case.run.request.parts));
                    work <= MAX_WORK
                });
                *last = first.run.owner.0;
                return Some(ready);
            }
            cases = self.ready.wait(cases).unwrap_or_else(std::sync::PoisonError::into_inner);
        }
    }

    /// The blobs that `case` waits for. Finding that there are none makes it ready.
    pub fn lacking(&self, case: &Case) -> io::Result<Vec<Hash>> {
        let (owner, request, mut intake) =
            (&case.run.owner.0, &case.run.request, lock(&case.intake));
        if intake.stage != Stage::Receiving {
            return Ok(Vec::new());
        }
        if intake.named.is_none() {
            let Some(bytes) = self.store.get(owner, &request.manifest)? else {
                return Ok(vec![request.manifest]);
            };
            // One that does not read names nothing, and is then found malformed like any blob.
            let manifest = case.plan.manifest(&request.parts, &bytes);
            let named = manifest.iter().flat_map(|manifest| manifest.blobs());
            let named = BTreeSet::from_iter(named.chain([&request.manifest]).copied());
            named.iter().for_each(|hash| self.store.renew(owner, hash));
            intake.named = Some(named);
        }
        let named = intake.named.iter().flatten().copied();
        let lacking = Vec::from_iter(named.filter(|hash| !self.store.has(owner, hash)));
        drop(intake);
        if lacking.is_empty() {
            self.advance(case, Stage::Receiving, Stage::Ready);
        }
        Ok(lacking)
    }

    /// Keeps `bytes` if `case` lacks them. So only what a run's owner has named is ever stored.
    pub fn receive(&self, case: &Case, bytes: &[u8]) -> Result<(), Refusal> {
        let (owner, hash) = (&case.run.owner.0, blob_hash(bytes));
        if self.store.has(owner, &hash) {
            return Ok(());
        }
        let mut intake = lock(&case.intake);
        let is_named = intake.named.as_ref().is_some_and(|named| named.contains(&hash));
        if intake.stage != Stage::Receiving || !(is_named || hash == case.run.request.manifest) {
            return Err(Refusal::Unwanted);
        }
        // Twice over, so that blobs which were lost can be sent again.
        let received = intake.received + bytes.len() as u64;
        if received > 2 * case.run.bytes {
            return Err(Refusal::OverBudget);
        }
        intake.received = received;
        drop(intake);
        Ok(self.store.put(owner, bytes).map(drop)?)
    }
}
