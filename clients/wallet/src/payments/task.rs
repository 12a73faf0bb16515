//! One order on its way, from round to round.

use super::{IdOrigin, Payments, SendOptions, lookup::Standing};
use crate::{
    Cause, Entry, Error, Order, Status,
    error::Result,
    file_run::FileRun,
    outbox::{RetryState, Round},
};
use tacit_protocol::PaymentId;

/// What the orders of one call share.
pub struct Terms<'a> {
    options: SendOptions<'a>,
    run: Option<FileRun>,
    /// The journal's count of cancellations when the call began.
    cancellations: u64,
}

/// A last check before a payment is built.
pub type Guard<'a> = &'a mut (dyn FnMut() -> Result<()> + Send);

pub struct Task<'a> {
    payments: Payments<'a>,
    order: &'a Order,
    terms: &'a Terms<'a>,
    /// The entry that the order asks for, but for its ID on chain and its time.
    wanted: Entry,
    /// Whether it is paid or may come to be, so that no error may say that nothing moved.
    pub is_under_way: bool,
    /// Whether this call has had an attempt at it in flight.
    has_sent: bool,
}

impl Payments<'_> {
    pub fn terms<'a>(&self, options: SendOptions<'a>, run: Option<FileRun>) -> Result<Terms<'a>> {
        // A random ID comes back only in a program's own retry, which must not undo its user's cancellation.
        let cancellations = match options.id_origin {
            IdOrigin::Random => 0,
            _ => self.outbox.journal.cancellations()?,
        };
        Ok(Terms { options, run, cancellations })
    }

    /// Reads a call's own payments back. A wallet that next runs after the chain has forgotten them then knows
    /// that it missed nothing.
    pub(super) async fn read_back(&self, round: &Round<'_>, terms: &Terms<'_>) {
        if terms.options.id_origin != IdOrigin::Random {
            // They are made whether or not this succeeds.
            _ = self.outbox.sync(round).await;
        }
    }

    /// Notes that the user is told of `entries`, so that later calls may send them again. It is a call's last step:
    /// one that dies or fails afterwards would leave its user in doubt of a payment that the wallet keeps sending.
    pub(super) async fn acknowledge(&self, entries: &[&Entry]) -> Result<()> {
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
}

impl<'a> Task<'a> {
    pub fn new(payments: &Payments<'a>, order: &'a Order, terms: &'a Terms<'a>) -> Result<Self> {
        let wanted = order.entry(payments.view.address(), PaymentId([0; 32]), 0)?;
        Ok(Self { payments: *payments, order, terms, wanted, is_under_way: false, has_sent: false })
    }

    /// Whether its `entry` was paid without this call.
    pub fn is_repeat(&self, entry: &Entry) -> bool {
        entry.status >= Status::Paid && !self.has_sent
    }

    /// Does what is due. Returns the order's entry, if it is paid or on its way.
    pub async fn advance(
        &mut self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        guard: Guard<'_>,
    ) -> Result<Option<Entry>> {
        let (outbox, idempotency_key) = (self.payments.outbox, &self.order.id);
        let origin = self.terms.options.id_origin;
        let landing =
            if self.has_sent { self.payments.landing(round, idempotency_key)? } else { None };
        let standing = match landing {
            None => self.payments.standing(round, idempotency_key, origin).await?,
            landing => Standing::Landing(landing),
        };
        if let Standing::Found(entry)
        | Standing::Landing(Some(entry))
        | Standing::Due(Some(entry)) = &standing
        {
            self.is_under_way = entry.has_content_of(&self.wanted);
            if !self.is_under_way {
                return Err(Error::IdConflict(idempotency_key.as_str().into()));
            }
        }
        let known = match standing {
            Standing::Found(mut entry) => {
                self.has_sent |= entry.is_unresolved();
                if entry.idempotency_key.is_none() {
                    entry.idempotency_key = Some(idempotency_key.clone());
                    outbox.journal.save(std::slice::from_ref(&entry), &[])?;
                }
                return Ok(Some(entry));
            }
            Standing::Landing(known) => return Ok(known),
            Standing::Due(_) if round.is_preparing() => return Ok(None),
            Standing::Due(known) => known,
        };

        // A call can outlast the chain's memory of its payment, as on a machine that sleeps.
        let unseen = outbox.indexer.unseen(self.wanted.asset, self.wanted.kind)?;
        let forgotten = unseen.filter(|it| it.is_forgotten && self.has_sent);
        if forgotten.zip(known.as_ref()).is_some_and(|(it, known)| it.until >= known.time) {
            return Err(Error::PastWindow);
        }
        let dispatched = state.dispatched;
        let outcome = self.send(round, state, known, guard).await;
        self.is_under_way |= state.dispatched != dispatched;
        let attempts = outbox.journal.attempts_at(idempotency_key)?;
        self.is_under_way = !attempts.is_empty();
        self.has_sent |= attempts.iter().any(|attempt| !attempt.is_abandoned);
        match outcome {
            // A refusal promises that nothing moved, which must wait until no attempt can run.
            Err(error) if error.cause() == Cause::Refused && self.is_under_way => {
                outbox.displace(round, &attempts).await.map(|()| None)
            }
            Err(error) => Err(error),
            Ok(None) => Ok(None),
            Ok(Some(id)) => {
                let is_sent = attempts.iter().any(|it| it.payment == Some(id) && !it.is_abandoned);
                Ok(outbox.journal.entry(&outbox.indexer.own_key(id))?.filter(|_| is_sent))
            }
        }
    }

    /// Sends the payment, or what must come first. Returns its ID on chain in the first case.
    async fn send(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        known: Option<Entry>,
        guard: Guard<'_>,
    ) -> Result<Option<PaymentId>> {
        let (payments @ Payments { view, outbox, .. }, order) = (self.payments, self.order);
        if outbox.journal.is_cancelled_since(self.terms.cancellations, &order.id)? {
            return Err(Error::Cancelled);
        }
        let id = view.keys().payment_id(round.epoch, &order.id)?;
        // The chain would not know an attempt from before a rekey for the same payment.
        let mut others = outbox.journal.attempts_at(&order.id)?;
        others.retain(|attempt| attempt.payment != Some(id));
        if !others.is_empty() {
            return outbox.displace(round, &others).await.map(|()| None);
        }
        payments
            .check_is_new(round, &self.wanted, known.as_ref(), self.terms.options.id_origin)
            .await?;
        guard()?;
        let budget = self.terms.options.budget.filter(|_| known.is_none());
        let charge = budget.map(|budget| payments.charge(budget, order)).transpose()?;

        // An earlier attempt may yet run, so a new one must carry the same memo.
        let mut entry = match known.filter(|known| known.key.id == id) {
            Some(known) => known,
            // Whether the chain may have forgotten it goes by this time, so it is never later than a block
            // that can admit it.
            None => {
                let earliest = round.finalized.time().await?.saturating_add(1);
                order.entry(view.address(), id, outbox.clock.now().min(earliest))?
            }
        };
        entry.origin.run = self.terms.run.clone().or(entry.origin.run);
        let Some((call, expiry)) = payments.build(round, state, order, &entry).await? else {
            return Ok(None);
        };
        charge.map(|charge| charge.record()).transpose()?;
        let outcome = outbox.attempt(round, state, call, Some(entry)).await;
        if let Err(Error::NeedsApproval(_)) = outcome {
            payments.note_handed_over(&order.id, id, expiry)?;
        }
        outcome.map(|()| Some(id))
    }
}
