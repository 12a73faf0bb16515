//! Carrying out orders, each at most once.

mod budget;
mod building;
mod bundling;
mod cancel;
mod hiding;
mod job;
mod listed;
mod lookup;
mod pipeline;
mod review;
mod task;

pub use cancel::give_up;
pub use job::Listed;
pub use job::{Budget, Queue, Terms};
pub use pipeline::{Stop, Update};

use crate::{
    Action, AssetInfo, Entry, Error, IdempotencyKey, Kind, Order, Progress, Routing, Status,
    error::Result,
    file_run::FileRun,
    outbox::{Outbox, Round},
    prover::Prover,
    time::timestamp,
    view::View,
};
use job::{Companions, Job};

/// What the caller knows of an order's ID.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IdOrigin {
    /// Someone chose it, so it may have been paid at any time. A wallet that cannot tell refuses the order.
    #[default]
    Given,
    /// The same, and the user vouches that it was not paid in any history that the wallet cannot see.
    AssumedNew,
    /// It was made up for this order. It cannot show that the user means an earlier payment, so the order is
    /// refused while one like it is in doubt. Once it is cancelled, it stays so.
    Random,
}

impl IdOrigin {
    /// The origin of an ID for which the user may vouch, and which may be random.
    pub fn new(is_assumed_new: bool, is_random: bool) -> Self {
        match (is_assumed_new, is_random) {
            (true, _) => Self::AssumedNew,
            (false, true) => Self::Random,
            (false, false) => Self::Given,
        }
    }
}

/// How to send an order.
#[derive(Clone, Copy, Debug, Default)]
pub struct SendOptions<'a> {
    /// What a payment that is new counts against.
    pub budget: Option<&'a Budget>,
    /// Where its ID comes from.
    pub id_origin: IdOrigin,
    /// Whether it goes through a circle.
    pub routing: Routing<'a>,
}

/// What became of an order.
#[derive(Clone, Debug)]
pub struct Sent {
    /// Its payment.
    pub entry: Entry,
    /// Whether that was paid before, so that this call moved nothing.
    pub is_repeat: bool,
}

#[derive(Clone, Copy)]
pub struct Payments<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
    pub prover: &'a Prover,
    pub queue: &'a Queue,
}

impl Payments<'_> {
    pub async fn send(
        &self,
        order: &Order,
        until: Status,
        options: SendOptions<'_>,
    ) -> Result<Sent> {
        self.send_under(order, until, self.terms(options, None)?).await
    }

    pub async fn send_under(&self, order: &Order, until: Status, terms: Terms) -> Result<Sent> {
        let outbox = self.outbox;
        let (job, mut reported) = (&Job::new(self.view.address(), order, &terms)?, Status::Unsent);
        if terms.id_origin != IdOrigin::Random {
            self.read_backlog().await?;
        }
        let ticket = self.queue.enter(job);
        let is_ordered = |idempotency_key: &IdempotencyKey| {
            idempotency_key.significant() == order.id.significant()
        };
        let outcome = outbox.drive_orders(&is_ordered, async |round, state| {
            terms.read_routes(round, self.view.address()).await?;
            job.announce(outbox)?;
            let mut jobs =
                self.queue.besides(job).into_iter().filter(|it| it.announce(outbox).is_ok());
            let companions = Companions { jobs: &mut jobs, keep_order: false };
            let Some(entry) =
                self.advance(job, (round, state), companions, &mut |_| Ok(())).await?
            else {
                return Ok(None);
            };
            let is_repeat = job.is_repeat(&entry);
            for status in [Status::Submitted, Status::Paid, Status::Settled] {
                if reported < status && status <= entry.status && !is_repeat {
                    reported = status;
                    (outbox.observer)(Progress::Reached(status));
                }
            }
            if entry.status < until.max(Status::Submitted) {
                return Ok(None);
            }
            self.read_back(round, &terms).await;
            Ok(Some(Sent { entry: outbox.journal.linked(entry)?, is_repeat }))
        });
        let sent = match outcome.await {
            Ok(sent) => sent,
            Err(error) => {
                drop(ticket);
                return Err(if job.state().is_under_way { error.after_sending() } else { error });
            }
        };
        self.acknowledge(&[&sent.entry]).await.map_err(Error::after_sending)?;
        Ok(sent)
    }

    pub fn terms(&self, options: SendOptions<'_>, run: Option<FileRun>) -> Result<Terms> {
        // A random ID comes back only in a program's own retry, which must not undo its user's cancellation.
        let cancellations = match options.id_origin {
            IdOrigin::Random => 0,
            _ => self.outbox.cancellations()?,
        };
        Ok(Terms {
            budget: options.budget.cloned(),
            budgets: Default::default(),
            id_origin: options.id_origin,
            run,
            cancellations,
            routing: match options.routing {
                Routing::Circle(name) => (Some(name.into()), false),
                routing => (None, routing == Routing::Direct),
            },
            routes: Default::default(),
            list: None,
        })
    }

    /// Reads a call's own payments back. A wallet that next runs after the chain has forgotten them then knows
    /// that it missed nothing.
    async fn read_back(&self, round: &Round<'_>, terms: &Terms) {
        if terms.id_origin != IdOrigin::Random {
            // They are made whether or not this succeeds.
            _ = self.outbox.sync(round).await;
        }
    }

    /// Notes that the user is told of `entries`, so that later calls may send them again. It is a call's last step:
    /// one that dies or fails afterwards would leave its user in doubt of a payment that the wallet keeps sending.
    async fn acknowledge(&self, entries: &[&Entry]) -> Result<()> {
        let outbox = self.outbox;
        if !entries.iter().any(|entry| entry.is_unresolved()) {
            return Ok(());
        }
        let _lock = outbox.locks.wallet(&*outbox.clock, outbox.timeout).await?;
        let mut open = outbox.journal.open_entries()?;
        open.retain(|it| it.is_unresolved() && entries.iter().any(|told| told.key == it.key));
        open.iter_mut().for_each(|entry| entry.origin.is_acknowledged = true);
        outbox.journal.save(&open, &[])
    }

    /// Reads a long backlog before the first round would have to. A network that is down is left to the rounds,
    /// which wait for it.
    async fn read_backlog(&self) -> Result<()> {
        self.outbox
            .read_backlog()
            .await
            .or_else(|error| if error.is_transient() { Ok(()) } else { Err(error) })
    }

    /// The order that sends the received payment `original` back, with its reference.
    pub async fn return_order(&self, original: &Entry, asset: AssetInfo) -> Result<Order> {
        if original.kind != Kind::Transfer || original.recipient != self.view.address() {
            return Err(Error::Invalid(
                "only a confidential payment that this wallet received can be returned".into(),
            ));
        }
        let (id, (_lock, at)) =
            (original.return_idempotency_key(), self.outbox.lock_and_sync().await?);
        let epoch = at.rekeys(&self.view.address()).await?.len() as u32;
        let under_id = self.outbox.indexer.find(epoch, &id)?.map(|entry| entry.key);
        if let Some(made) =
            self.outbox.journal.return_of(original)?.filter(|it| Some(&it.key) != under_id.as_ref())
        {
            return Err(Error::Invalid(format!(
                "it was returned at {}, as {}",
                timestamp(made.time),
                made.id()
            )));
        }
        let action = Action::Pay { payee: original.key.sender, memo: original.memo_of_return()? };
        Ok(Order { id, amount: original.amount, action, asset })
    }
}
