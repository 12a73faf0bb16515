//! Carrying out many orders, each at most once. Each proof builds on the allowance that the one before
//! will leave, so none waits for a block.

use super::{Payments, Terms, task::Task};
use crate::{
    Cause, Entry, Error, IdempotencyKey, Order, Status,
    error::Result,
    outbox::{RetryState, Round},
};
use std::{
    collections::{BTreeMap, HashSet, btree_map},
    time::Duration,
};

/// How long it proves before it lets the wallet's other users in.
const TURN: Duration = Duration::from_secs(1);
/// The most payments that are sent and not yet paid. That covers a parachain's wait for finality.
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
    terms: &'a Terms<'a>,
    until: Status,
    guard: Guard,
    report: Report,
    /// The orders that are started, and short of `until` or not yet paid, each with its latest entry.
    open: BTreeMap<usize, (Task<'a>, Option<Entry>)>,
    next: usize,
    refusal: Option<Stop>,
    /// Whether any payment may have left.
    is_under_way: bool,
}

fn status(entry: &Option<Entry>) -> Status {
    entry.as_ref().map_or(Status::Unsent, |entry| entry.status)
}

impl<Guard: FnMut(usize) -> Result<()> + Send, Report: FnMut(Update)> Pipeline<'_, Guard, Report> {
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
        let mut started = Vec::from_iter(self.open.keys().copied()).into_iter();
        loop {
            let now = outbox.clock.elapsed();
            let position = match started.next() {
                Some(position) => position,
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
        let (task, last) = match self.open.entry(position) {
            btree_map::Entry::Occupied(open) => open.into_mut(),
            btree_map::Entry::Vacant(new) => {
                match Task::new(&self.payments, &self.orders[position], self.terms) {
                    Ok(task) => new.insert((task, None)),
                    Err(error) => return Ok(self.refuse(position, error)),
                }
            }
        };
        let outcome = task.advance(round, state, &mut || (self.guard)(position)).await;
        self.is_under_way |= task.is_under_way;
        let entry = match outcome {
            Ok(entry) => entry,
            Err(error)
                if matches!(error.cause(), Cause::Input | Cause::Refused) && !task.is_under_way =>
            {
                return Ok(self.refuse(position, error));
            }
            Err(error) => return Err(error),
        };
        let reached = status(&entry);
        if reached > status(last) {
            let paid_before =
                entry.as_ref().filter(|entry| task.is_repeat(entry)).map(|entry| entry.time);
            (self.report)(Update { position, status: reached, paid_before });
            state.renew();
        }
        *last = entry.or(last.take());
        if reached >= self.until.max(Status::Paid) {
            self.open.remove(&position);
        }
        Ok(reached >= Status::Submitted)
    }

    fn refuse(&mut self, position: usize, error: Error) -> bool {
        self.open.remove(&position);
        (self.report)(Update { position, status: Status::Failed, paid_before: None });
        self.refusal.get_or_insert(Stop { position: Some(position), error });
        true
    }
}

impl<'a> Payments<'a> {
    /// Carries out `orders` in their order. `guard` is asked before each is built.
    pub async fn send_all(
        &self,
        orders: &'a [Order],
        terms: &'a Terms<'a>,
        until: Status,
        guard: impl FnMut(usize) -> Result<()> + Send,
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
