//! One order on its way, from round to round.

use super::{
    Payments,
    building::Draft,
    job::{Companions, Guard, Job},
    lookup::Standing,
};
use crate::{
    Cause, Entry, Error, Status,
    error::Result,
    journal::Attempt,
    outbox::{RetryState, Round},
};
use std::sync::Arc;
use tacit_protocol::PaymentId;

/// What an order needs in one round.
pub(super) enum Step {
    /// Only waiting. It has its entry if it is paid or on its way.
    Wait(Option<Entry>),
    /// An attempt. It has an entry if there was one before.
    Send(Option<Entry>),
}

/// What must leave the wallet for an order that is due.
pub(super) enum Due {
    /// This payment.
    Payment(Box<Entry>),
    /// Calls that use up the nonces of these attempts, which the chain would not know for the same payment.
    Displacing(Vec<Attempt>),
}

impl Job {
    /// Whether its `entry` was paid before it was ordered.
    pub fn is_repeat(&self, entry: &Entry) -> bool {
        entry.status >= Status::Paid && !self.state().has_sent
    }

    /// Notes which `attempts` at it the journal has.
    pub(super) fn note_attempts<'a>(&self, attempts: impl Iterator<Item = &'a Attempt> + Clone) {
        let mut state = self.state();
        state.is_under_way = attempts.clone().next().is_some();
        state.has_sent |= attempts.into_iter().any(|attempt| !attempt.is_abandoned);
    }
}

impl Payments<'_> {
    /// Does what is due for `job`, with any of its `companions` that can share its proof. Returns the job's entry, if it
    /// is paid or on its way.
    pub(super) async fn advance(
        &self,
        job: &Arc<Job>,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
        companions: Companions<'_>,
        guard: Guard<'_>,
    ) -> Result<Option<Entry>> {
        let known = match self.next_step(job, round).await? {
            Step::Wait(entry) => return Ok(entry),
            Step::Send(known) => known,
        };
        let (outbox, dispatched) = (self.outbox, state.dispatched);
        let outcome = match self.check_due(job, round, known, guard).await {
            Ok(Due::Payment(entry)) => {
                self.send_due(job, *entry, (round, state), companions, guard).await
            }
            Ok(Due::Displacing(others)) => outbox.displace(round, &others).await.map(|()| None),
            Err(error) => Err(error),
        };
        job.state().is_under_way |= state.dispatched != dispatched;
        let attempts = outbox.journal.attempts_at(&job.order.id)?;
        job.note_attempts(attempts.iter());
        match outcome {
            // A refusal promises that nothing moved, which must wait until no attempt can run.
            Err(error) if error.cause() == Cause::Refused && !attempts.is_empty() => {
                outbox.displace(round, &attempts).await.map(|()| None)
            }
            Err(error) => Err(error),
            Ok(None) => Ok(None),
            Ok(Some(id)) => {
                let is_sent = attempts.iter().any(|it| it.pays(&id) && !it.is_abandoned);
                Ok(outbox.journal.entry(&outbox.indexer.own_key(id))?.filter(|_| is_sent))
            }
        }
    }

    pub(super) async fn next_step(&self, job: &Job, round: &Round<'_>) -> Result<Step> {
        let (outbox, idempotency_key, has_sent) =
            (self.outbox, &job.order.id, job.state().has_sent);
        // To look any further would show a node that the bundle is a decoy.
        let is_on_its_way =
            |id| round.landing.contains(&id) || round.flight.iter().any(|it| it.pays(&id));
        if job.state().decoy.is_some_and(is_on_its_way) {
            return Ok(Step::Wait(None));
        }
        let landing = if has_sent { self.landing(round, idempotency_key)? } else { None };
        let standing = match landing {
            None => self.standing(round, idempotency_key, job.terms.id_origin).await?,
            landing => Standing::Landing(landing),
        };
        if let Standing::Found(entry)
        | Standing::Landing(Some(entry))
        | Standing::Due(Some(entry)) = &standing
        {
            let is_same = entry.has_content_of(&job.wanted);
            job.state().is_under_way = is_same;
            if !is_same {
                return Err(Error::IdConflict(idempotency_key.as_str().into()));
            }
        }
        let known = match standing {
            Standing::Found(mut entry) => {
                job.state().has_sent |= entry.is_unresolved();
                if entry.idempotency_key.is_none() {
                    entry.idempotency_key = Some(idempotency_key.clone());
                    outbox.journal.save(std::slice::from_ref(&entry), &[])?;
                }
                return Ok(Step::Wait(Some(entry)));
            }
            Standing::Landing(known) => return Ok(Step::Wait(known)),
            Standing::Due(_) if round.is_preparing() => return Ok(Step::Wait(None)),
            Standing::Due(known) => known,
        };

        // A call can outlast the chain's memory of its payment, as on a machine that sleeps.
        let unseen = outbox.indexer.unseen(job.wanted.asset, job.wanted.kind)?;
        let forgotten = unseen.filter(|it| it.is_forgotten && has_sent);
        if forgotten.zip(known.as_ref()).is_some_and(|(it, known)| it.until >= known.time) {
            return Err(Error::PastWindow);
        }
        Ok(Step::Send(known))
    }

    /// Makes every check that comes before a payment is built.
    pub(super) async fn check_due(
        &self,
        job: &Job,
        round: &Round<'_>,
        known: Option<Entry>,
        guard: Guard<'_>,
    ) -> Result<Due> {
        let (Self { view, outbox, .. }, Job { order, terms, wanted, .. }) = (self, job);
        self.check_is_wanted(order, terms)?;
        let id = view.keys().payment_id(round.epoch, &order.id)?;
        let mut others = outbox.journal.attempts_at(&order.id)?;
        // A slot's ID in a circle depends on the other payments of its bundle.
        let is_direct = !job.hides_payee()?;
        others.retain(|attempt| !(is_direct && attempt.pays(&id)));
        if !others.is_empty() {
            return Ok(Due::Displacing(others));
        }
        self.check_is_new(round, wanted, known.as_ref(), terms.id_origin).await?;
        guard(order)?;
        // Its first attempt was charged, in whichever call made that.
        job.state().is_charged |= known.is_some();
        self.check_budget(job, 0)?;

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
        entry.origin.run = terms.run.clone().or(entry.origin.run);
        Ok(Due::Payment(entry.into()))
    }

    /// Sends the payment, or what must come first. Returns its ID on chain in the first case.
    async fn send_due(
        &self,
        job: &Arc<Job>,
        entry: Entry,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
        companions: Companions<'_>,
        guard: Guard<'_>,
    ) -> Result<Option<PaymentId>> {
        if let Some(list) = &job.terms.list {
            let first = (job.clone(), entry);
            return self.send_listed(list, (round, state), first, companions, guard).await;
        }
        let (order, id) = (&job.order, entry.key.id);
        let draft = match self.draft(round, state, job, &entry).await? {
            None => return Ok(None),
            Some(Draft::Direct(draft)) => draft,
            Some(Draft::Hidden(from, members)) => {
                let first = (job.clone(), entry);
                return self
                    .send_hidden((round, state), (&from, members), first, companions, guard)
                    .await;
            }
        };
        // A payment that has met a refusal goes alone, so that the next refusal is its own.
        if let Some((from, payee)) = draft.payment(order).filter(|_| !state.has_met_refusal()) {
            let first = (job.clone(), entry.clone(), payee.clone());
            if let Some(lines) = self.gather(round, from, first, companions, guard).await?
                && self.send_bundle(round, state, from, lines).await?
            {
                return Ok(Some(id));
            }
        }
        let (call, expiry) = self.build(draft, order, &entry).await?;
        self.charge_once(job)?;
        let outcome = self.outbox.attempt(round, state, call, &[entry]).await;
        if let Err(Error::NeedsApproval(_)) = outcome {
            self.note_handed_over(&order.id, id, expiry)?;
        }
        outcome.map(|()| Some(id))
    }
}
