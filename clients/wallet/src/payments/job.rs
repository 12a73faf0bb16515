//! One order, and what has been done about it. The call that sends it may not be the one that ordered it.

use super::IdOrigin;
use crate::{
    Action, CircleInfo, Entry, Error, ListName, Order, Routing,
    error::Result,
    file_run::FileRun,
    list_format::Payable,
    memo::Annotation,
    memo::Randomness,
    outbox::{Outbox, Round, Sending},
    prover::Leg,
    routing::Routes,
    view::Reader,
};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};
use tacit_circuits::Opening;
use tacit_client::Address;
use tacit_protocol::{Amount, AssetId, PaymentId};

/// A list whose lines a call pays.
pub struct Listed {
    pub name: ListName,
    pub lines: Payable,
}

/// How much may be paid in one day of UTC. The count holds for all of the wallet's processes and signers.
#[derive(Clone, Debug)]
pub struct Budget {
    /// Whose count it is.
    pub name: String,
    /// In minor units of the order's asset.
    pub daily_limit: Amount,
}

/// A last check before a payment is built.
pub type Guard<'a> = &'a mut (dyn FnMut(&Order) -> Result<()> + Send);

/// The jobs that may share a proof with the one that is being sent.
pub struct Companions<'a> {
    pub jobs: &'a mut (dyn Iterator<Item = Arc<Job>> + Send),
    /// Whether none may pass one that cannot join.
    pub keep_order: bool,
}

/// What the orders of one call share.
#[derive(Clone)]
pub struct Terms {
    pub(super) budget: Option<Budget>,
    /// For a list, the budget of each of its assets.
    pub(super) budgets: BTreeMap<AssetId, Budget>,
    pub(super) id_origin: IdOrigin,
    pub(super) run: Option<FileRun>,
    /// The journal's count of cancellations when the call began.
    pub(super) cancellations: u64,
    /// The circle that the call names, and whether it asks for none.
    pub(super) routing: (Option<String>, bool),
    /// The circles that its payments may go through, once they are read.
    pub(super) routes: Arc<OnceLock<Routes>>,
    /// The approved list that has its payments as lines.
    pub(super) list: Option<Arc<Listed>>,
}

impl Terms {
    pub fn with_budgets(self, budgets: BTreeMap<AssetId, Budget>) -> Self {
        Self { budgets, ..self }
    }

    pub fn with_cancellations(self, cancellations: u64) -> Self {
        Self { cancellations, ..self }
    }

    pub fn with_routes(self, routes: Routes) -> Self {
        Self { routes: Arc::new(routes.into()), ..self }
    }

    pub fn with_list(self, list: Listed) -> Self {
        Self { list: Some(list.into()), ..self }
    }

    /// The first round that needs them does this, which may be another call's.
    pub(super) async fn read_routes(&self, round: &Round<'_>, payer: Address) -> Result<()> {
        if self.routes.get().is_none() {
            let routing = Routing::new(self.routing.0.as_deref(), self.routing.1)?;
            _ = self.routes.set(Routes::read(&round.finalized, payer, routing).await?);
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct JobState {
    /// Whether it is paid or may come to be, so that no error may say that nothing moved.
    pub is_under_way: bool,
    /// Whether an attempt at it has been in flight since it was ordered.
    pub has_sent: bool,
    /// Whether its budget has counted it.
    pub is_charged: bool,
    /// A slot of the bundle that went out in its place, because its payee could no longer be paid.
    pub decoy: Option<PaymentId>,
    /// Whether its call has ended, after which no other may send it.
    is_withdrawn: bool,
    sending: Option<Sending>,
}

pub struct Job {
    pub order: Order,
    pub terms: Terms,
    /// The entry that the order asks for, but for its ID on chain and its time.
    pub wanted: Entry,
    state: Mutex<JobState>,
}

impl Job {
    pub fn new(sender: Address, order: &Order, terms: &Terms) -> Result<Arc<Self>> {
        let wanted = order.entry(sender, PaymentId([0; 32]), 0)?;
        Ok(Arc::new(Self {
            order: order.clone(),
            terms: terms.clone(),
            wanted,
            state: Mutex::default(),
        }))
    }

    pub fn state(&self) -> MutexGuard<'_, JobState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What it counts against, if anything.
    pub fn budget(&self) -> Option<&Budget> {
        self.terms.budgets.get(&self.order.asset.id).or(self.terms.budget.as_ref())
    }

    /// The circle that it goes through, unless it is direct. Its routes must have been read.
    pub fn circle(&self) -> Result<Option<&CircleInfo>> {
        let Action::Pay { payee, .. } = self.order.action else { return Ok(None) };
        self.terms.routes.get().ok_or(Error::Unconfirmed)?.circle_for(&self.order.asset, payee)
    }

    /// Whether it goes through a circle, be that its list's or one of its routes.
    pub fn hides_payee(&self) -> Result<bool> {
        match &self.terms.list {
            Some(list) => list.hides_payee(self),
            None => Ok(self.circle()?.is_some()),
        }
    }

    /// Whether another device may have its ID. A random one is known to nobody before it is first sent.
    pub fn may_be_known(&self) -> bool {
        self.terms.id_origin != IdOrigin::Random || self.state().has_sent
    }

    /// Says that it is being sent. That must wait for a round, so that an earlier payment under its ID has been found
    /// failed if it is.
    pub fn announce(&self, outbox: &Outbox) -> Result<()> {
        let mut state = self.state();
        if state.sending.is_none() && !state.is_withdrawn {
            state.sending =
                Some(outbox.locks.sending(&outbox.journal.idempotency_hash(&self.order.id))?);
        }
        Ok(())
    }

    /// Notes that it is about to leave, unless its call has ended. Returns whether it may.
    pub fn claim(&self) -> bool {
        let mut state = self.state();
        state.is_under_way |= !state.is_withdrawn;
        !state.is_withdrawn
    }
}

pub fn leg(order: &Order, entry: &Entry, payee: Reader, amount: Opening) -> Leg {
    let annotation =
        Annotation { idempotency_key: order.id.clone(), run: entry.origin.run.clone() };
    let (id, memo) = (entry.key.id, entry.memo.clone().unwrap_or_default());
    Leg {
        randomness: Randomness::fresh(),
        id,
        recipient: entry.recipient,
        payee,
        amount,
        memo,
        annotation: Some(annotation),
    }
}

/// The jobs of the calls that this process is running, oldest first. Whichever call gets the wallet's lock can put the
/// others in its bundle.
#[derive(Default)]
pub struct Queue(Mutex<Vec<Arc<Job>>>);

/// A job's place in the queue. Once it is dropped, the job's state no longer changes from unsent to under way.
pub struct Ticket<'a>(&'a Queue, &'a Arc<Job>);

impl Queue {
    fn lock(&self) -> MutexGuard<'_, Vec<Arc<Job>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn enter<'a>(&'a self, job: &'a Arc<Job>) -> Ticket<'a> {
        self.lock().push(job.clone());
        Ticket(self, job)
    }

    /// The jobs other than `job` that may share its proof. A line of a list shares one only within its own call.
    pub fn besides(&self, job: &Arc<Job>) -> Vec<Arc<Job>> {
        let is_free = |it: &Job| it.terms.list.is_none();
        self.lock()
            .iter()
            .filter(|it| !Arc::ptr_eq(it, job) && is_free(it) && is_free(job))
            .cloned()
            .collect()
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.0.lock().retain(|it| !Arc::ptr_eq(it, self.1));
        let mut state = self.1.state();
        (state.is_withdrawn, state.sending) = (true, None);
    }
}
