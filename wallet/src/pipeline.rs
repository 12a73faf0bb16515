//! Carrying out many orders, each at most once. Each proof builds on the allowance that the one before
//! will leave, so none waits for a block.

use crate::{
    Cause, Error, Order, Status, Wallet,
    driver::{Round, Run},
    error::Result,
};
use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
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

struct Pipeline<'a, Report> {
    wallet: &'a Wallet,
    orders: &'a [Order],
    until: Status,
    report: Report,
    statuses: Vec<Status>,
    /// The orders that are started, and short of `until` or not yet paid.
    open: BTreeSet<usize>,
    next: usize,
    refusal: Option<Stop>,
}

impl<Report: FnMut(usize, Status)> Pipeline<'_, Report> {
    fn has_more(&self) -> bool {
        self.refusal.is_none() && self.next < self.orders.len()
    }

    fn can_start_another(&self) -> bool {
        let unpaid = self.open.iter().filter(|&&it| self.statuses[it] < Status::Paid).count();
        self.has_more() && unpaid < MAX_UNPAID
    }

    /// Follows the open orders, and then starts new ones. Returns whether all are finished.
    async fn turn(&mut self, round: &Round<'_>, run: &mut Run) -> Result<bool> {
        let (mut round, mut start) = (round.clone(), None);
        let mut started = Vec::from_iter(self.open.iter().copied()).into_iter();
        loop {
            let position = match started.next() {
                Some(position) => position,
                None if !self.can_start_another() => break,
                None if start.get_or_insert_with(Instant::now).elapsed() > TURN => {
                    run.is_eager = true;
                    break;
                }
                None => {
                    self.open.insert(self.next);
                    self.next += 1;
                    self.next - 1
                }
            };
            let dispatched = run.dispatched;
            let is_on_its_way = self.advance(&round, run, position).await?;
            if run.dispatched != dispatched {
                round.flight = self.wallet.in_flight(&round.best).await?;
            } else if !is_on_its_way {
                break;
            }
        }
        Ok(!self.has_more() && self.open.iter().all(|&it| self.statuses[it] >= self.until))
    }

    async fn advance(&mut self, round: &Round<'_>, run: &mut Run, position: usize) -> Result<bool> {
        let (wallet, order) = (self.wallet, &self.orders[position]);
        let outcome = async {
            let wanted = wallet.entry_for(order)?;
            match wallet.advance(round, run, order, &wanted, None).await {
                // Another device paid it, so long ago that the node has pruned its block.
                Err(Error::Pruned(_))
                    if round
                        .finalized
                        .payment(&wanted.key)
                        .await?
                        .is_some_and(|it| it.pending == 0) =>
                {
                    Ok(Status::Settled)
                }
                entry => Ok::<_, Error>(entry?.map_or(Status::Unsent, |entry| entry.status)),
            }
        };
        let status = match outcome.await {
            Ok(status) => status,
            Err(error) if matches!(error.cause(), Cause::Input | Cause::Refused) => {
                self.open.remove(&position);
                (self.report)(position, Status::Failed);
                self.refusal.get_or_insert(Stop { position: Some(position), error });
                return Ok(true);
            }
            Err(error) => return Err(error),
        };
        if status > self.statuses[position] {
            self.statuses[position] = status;
            (self.report)(position, status);
            run.renew(wallet.patience);
        }
        if status >= self.until.max(Status::Paid) {
            self.open.remove(&position);
        }
        Ok(status >= Status::Submitted)
    }
}

impl Wallet {
    /// Carries out `orders` in their order, as [`Self::send`] does one, and tells `report` each status that
    /// one reaches. After a refusal it starts no more, and finishes those that are under way.
    pub async fn send_all(
        &self,
        orders: &[Order],
        until: Status,
        report: impl FnMut(usize, Status),
    ) -> std::result::Result<(), Stop> {
        let mut pipeline = Pipeline {
            wallet: self,
            orders,
            until: until.max(Status::Submitted),
            report,
            statuses: vec![Status::Unsent; orders.len()],
            open: BTreeSet::new(),
            next: 0,
            refusal: None,
        };
        let mut sending = None;
        let outcome = self.drive(async |round, run| {
            if sending.is_none() {
                sending = Some(self.locks.sending_list()?);
            }
            Ok(pipeline.turn(round, run).await?.then_some(()))
        });
        outcome.await.map_err(|error| Stop { position: None, error })?;
        pipeline.refusal.map_or(Ok(()), Err)
    }
}
