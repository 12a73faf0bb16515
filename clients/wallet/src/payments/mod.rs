//! Carrying out orders, each at most once.

mod budget;
mod building;
mod cancel;
mod lookup;
mod pipeline;
mod review;
mod task;

pub use budget::Budget;
pub use cancel::give_up;
pub use pipeline::{Stop, Update};
pub use task::Terms;

use crate::{
    Action, AssetInfo, Entry, Error, IdempotencyKey, Kind, Order, Progress, Status, error::Result,
    outbox::Outbox, prover::Prover, time::timestamp, view::View,
};
use task::Task;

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
}

impl Payments<'_> {
    pub async fn send(
        &self,
        order: &Order,
        until: Status,
        options: SendOptions<'_>,
    ) -> Result<Sent> {
        let (outbox, terms) = (self.outbox, self.terms(options, None)?);
        let (mut task, mut reported, mut sending) =
            (Task::new(self, order, &terms)?, Status::Unsent, None);
        if options.id_origin != IdOrigin::Random {
            self.read_backlog().await?;
        }
        let is_ordered = |idempotency_key: &IdempotencyKey| {
            idempotency_key.significant() == order.id.significant()
        };
        let outcome = outbox.drive_orders(&is_ordered, async |round, state| {
            // Only now, so that an earlier payment under this ID has been found failed if it is.
            if sending.is_none() {
                sending = Some(outbox.locks.sending(&outbox.journal.idempotency_hash(&order.id))?);
            }
            let Some(entry) = task.advance(round, state, &mut || Ok(())).await? else {
                return Ok(None);
            };
            let is_repeat = task.is_repeat(&entry);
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
        let sent = outcome.await;
        let sent = sent.map_err(|it| if task.is_under_way { it.after_sending() } else { it })?;
        self.acknowledge(&[&sent.entry]).await.map_err(Error::after_sending)?;
        Ok(sent)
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
