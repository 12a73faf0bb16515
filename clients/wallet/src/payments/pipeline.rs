//! Carrying out many orders, each at most once. Each proof builds on the allowance that the one before
//! will leave, so none waits for a block.

use super::{
    Payments, Terms,
    job::{Companions, Job},
};
use crate::{
    Cause, Entry, Error, IdempotencyKey, Order, Status,
    error::Result,
    outbox::{RetryState, Round},
};
use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

/// How long it proves before it lets the wallet's other users in.
const TURN: Duration = Duration::from_secs(1);
/// No proof is started while this many payments are sent and not yet paid. That covers a parachain's wait for finality.
const MAX_UNPAID: usize = 256;

/// Why a list of orders was not finished.
#[derive(Debug)]
pub struct Stop {
    /// The order that met it, if one did. None after it was started.
    pub position: Option<usize>,
    /// What happened.
    pub error: Error,
}

/// The news that one of a list's orders has reached a status.
pub struct Update {
    pub position: usize,
    pub status: Status,
    /// When it was paid, if that was not this call's doing.
    pub paid_before: Option<u64>,
}

struct Pipeline<'a, Guard, Report> {
    payments: Payments<'a>,
    orders: &'a [Order],
    terms: &'a Terms,
    until: Status,
    guard: Guard,
    report: Report,
    /// The orders that are started, and short of `until` or not yet paid, each with its latest entry.
    open: BTreeMap<usize, (Arc<Job>, Option<Entry>)>,
    /// The orders from `next` on that were offered to a bundle.
    offered: BTreeMap<usize, Arc<Job>>,
    next: usize,
    refusal: Option<Stop>,
    /// Whether any payment may have left.
    is_under_way: bool,
}

fn status(entry: &Option<Entry>) -> Status {
    entry.as_ref().map_or(Status::Unsent, |entry| entry.status)
}

impl<Guard: FnMut(&Order) -> Result<()> + Send, Report: FnMut(Update)> Pipeline<'_, Guard, Report> {
    fn has_more(&self) -> bool {
        self.refusal.is_none() && self.next < self.orders.len()
    }

    fn can_start_another(&self) -> bool {
        let unpaid = self.open.values().filter(|(_, entry)| status(entry) < Status::Paid).count();
        self.has_more() && unpaid < MAX_UNPAID
    }

    /// Follows the open orders, and then starts new ones. Returns whether all are finished.
    async fn turn(&mut self, round: &Round<'_>, state: &mut RetryState<'_>) -> Result<bool> {
        let (outbox, mut round, mut start) = (self.payments.outbox, round.clone(), None);
        let mut unseen = 0;
        loop {
            let now = outbox.clock.elapsed();
            let position = match self.open.range(unseen..).next() {
                Some((&position, _)) => position,
                None if !self.can_start_another() => break,
                None if now - *start.get_or_insert(now) > TURN => {
                    state.is_eager = true;
                    break;
                }
                None => {
                    self.next += 1;
                    self.next - 1
                }
            };
            unseen = position + 1;
            let dispatched = state.dispatched;
            let is_on_its_way = self.advance(&round, state, position).await?;
            if !is_on_its_way {
                break;
            }
            if state.dispatched != dispatched {
                round.flight = outbox.in_flight(&round.best).await?;
            }
        }
        let is_finished =
            !self.has_more() && self.open.values().all(|(_, entry)| status(entry) >= self.until);
        if is_finished {
            self.payments.read_back(&round, self.terms).await;
        }
        Ok(is_finished)
    }

    /// Returns whether the order needs nothing more in this round than to be waited for.
    async fn advance(
        &mut self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        position: usize,
    ) -> Result<bool> {
        let (payments, orders, terms) = (self.payments, self.orders, self.terms);
        let new_job = |position: usize| Job::new(payments.view.address(), &orders[position], terms);
        let started = self.open.get(&position).map(|it| it.0.clone());
        let job = match started
            .or_else(|| self.offered.remove(&position))
            .map_or_else(|| new_job(position), Ok)
        {
            Ok(job) => job,
            Err(error) => return Ok(self.refuse(position, error)),
        };
        self.open.entry(position).or_insert((job.clone(), None));

        let end = if self.refusal.is_none() { orders.len() } else { self.next };
        let unstarted = (self.next..end).map_while(|at| {
            let job = self.offered.get(&at).cloned().or_else(|| new_job(at).ok())?;
            Some(self.offered.entry(at).or_insert(job).clone())
        });
        let mut jobs =
            self.open.range(position + 1..).map(|(_, (job, _))| job.clone()).chain(unstarted);
        let companions = Companions { jobs: &mut jobs, keep_order: true };
        // A bundle that was refused or lost can leave lines open behind the one at which the list stopped.
        let stop = self.refusal.as_ref().and_then(|stop| stop.position);
        let mut guard = |order: &Order| match stop {
            Some(stop) if orders[stop + 1..self.next].iter().any(|it| it.id == order.id) => {
                Err(Error::Cancelled)
            }
            _ => (self.guard)(order),
        };
        let outcome = payments.advance(&job, (round, state), companions, &mut guard).await;
        self.open_those_under_way();
        let is_under_way = job.state().is_under_way;
        self.is_under_way |= is_under_way;
        let entry = match outcome {
            Ok(entry) => entry,
            Err(error)
                if matches!(error.cause(), Cause::Input | Cause::Refused) && !is_under_way =>
            {
                return Ok(self.refuse(position, error));
            }
            Err(error) => return Err(error),
        };
        let (reached, (_, last)) =
            (status(&entry), self.open.entry(position).or_insert((job.clone(), None)));
        if reached > status(last) {
            let paid_before =
                entry.as_ref().filter(|entry| job.is_repeat(entry)).map(|entry| entry.time);
            (self.report)(Update { position, status: reached, paid_before });
            state.renew();
        }
        *last = entry.or(last.take());
        if reached >= self.until.max(Status::Paid) {
            self.open.remove(&position);
        }
        Ok(reached >= Status::Submitted)
    }

    /// Starts to follow the orders that have left in another's bundle.
    fn open_those_under_way(&mut self) {
        while let Some(first) = self.offered.first_entry()
            && *first.key() == self.next
            && first.get().state().is_under_way
        {
            self.open.insert(self.next, (first.remove(), None));
            (self.next, self.is_under_way) = (self.next + 1, true);
        }
    }

    fn refuse(&mut self, position: usize, error: Error) -> bool {
        let last = self.open.remove(&position).map_or(Status::Unsent, |(_, entry)| status(&entry));
        if self.refusal.is_none() || last > Status::Unsent {
            (self.report)(Update { position, status: Status::Failed, paid_before: None });
        }
        self.refusal.get_or_insert(Stop { position: Some(position), error });
        true
    }
}

impl<'a> Payments<'a> {
    /// Carries out `orders` in their order. `guard` is asked before each is built.
    pub async fn send_all(
        &self,
        orders: &'a [Order],
        terms: &'a Terms,
        until: Status,
        guard: impl FnMut(&Order) -> Result<()> + Send,
        report: impl FnMut(Update),
    ) -> std::result::Result<(), Stop> {
        let mut pipeline = Pipeline {
            payments: *self,
            orders,
            terms,
            until: until.max(Status::Submitted),
            guard,
            report,
            open: BTreeMap::new(),
            offered: BTreeMap::new(),
            next: 0,
            refusal: None,
            is_under_way: false,
        };
        let ids = HashSet::<&str>::from_iter(orders.iter().map(|order| order.id.significant()));
        let (is_ordered, mut sending) =
            (|idempotency_key: &IdempotencyKey| ids.contains(idempotency_key.significant()), None);
        let outcome = async {
            self.read_backlog().await?;
            let step = async |round: &Round<'_>, state: &mut RetryState<'_>| {
                terms.read_routes(round, self.view.address()).await?;
                if sending.is_none() {
                    sending = Some(self.outbox.locks.sending_list()?);
                }
                Ok(pipeline.turn(round, state).await?.then_some(()))
            };
            self.outbox.drive_orders(&is_ordered, step).await?;
            let told = pipeline.open.values().filter_map(|(_, entry)| entry.as_ref());
            self.acknowledge(&Vec::from_iter(told)).await
        };
        match outcome.await {
            Ok(()) => pipeline.refusal.map_or(Ok(()), Err),
            Err(error) if pipeline.is_under_way => {
                Err(Stop { position: None, error: error.after_sending() })
            }
            Err(error) => Err(Stop { position: None, error }),
        }
    }
}
