//! Giving up on a payment that may still be paid.

use super::{IdOrigin, Payments, Terms, lookup::Standing};
use crate::{
    Clock, Entry, Error, IdempotencyKey, Order, Status,
    error::Result,
    journal::{Fact, Journal},
    outbox::{Locks, RetryState, Round},
};
use std::time::Duration;
use tacit_client::Call;
use tacit_protocol::BlockNumber;

/// Stops all of a wallet's signers from sending the payment `id` again. It needs no node.
pub async fn give_up(
    journal: &Journal,
    locks: &Locks,
    clock: &dyn Clock,
    timeout: Duration,
    id: &str,
) -> Result<IdempotencyKey> {
    let (_lock, idempotency_key) =
        (locks.wallet(clock, timeout).await?, journal.idempotency_key_for(id)?);
    journal.give_up(&idempotency_key)?;
    journal.siblings().iter().try_for_each(|sibling| sibling.give_up(&idempotency_key))?;
    Ok(idempotency_key)
}

impl Payments<'_> {
    /// Fails if the user has given up on `order` since its call began.
    pub fn check_is_wanted(&self, order: &Order, terms: &Terms) -> Result<()> {
        match self.outbox.journal.is_cancelled_since(terms.cancellations, &order.id)? {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }

    /// Returns the payment once it has failed for good, or has turned out to be paid.
    pub async fn cancel(&self, id: &str) -> Result<Entry> {
        let (outbox, journal) = (self.outbox, &self.outbox.journal);
        let idempotency_key =
            give_up(journal, &outbox.locks, &*outbox.clock, outbox.timeout, id).await?;
        let outcome = outbox.drive(async |round, state| {
            let attempts = journal.attempts_at(&idempotency_key)?;
            if attempts.iter().any(|attempt| !attempt.is_abandoned) {
                // It was ordered again meanwhile, and this call has yet to answer.
                return journal.give_up(&idempotency_key).map(|()| None);
            }
            match self.standing(round, &idempotency_key, IdOrigin::Given).await? {
                Standing::Found(entry) if entry.status >= Status::Paid => Ok(Some(entry)),
                Standing::Found(_) | Standing::Landing(_) => {
                    self.end_cycle_of(round, state, &idempotency_key).await.map(|()| None)
                }
                Standing::Due(_) if attempts.is_empty() => {
                    self.close(round, &idempotency_key).await.map(Some)
                }
                Standing::Due(_) => outbox.displace(round, &attempts).await.map(|()| None),
            }
        });
        journal.linked(outcome.await?)
    }

    /// Ends the open cycle that has `idempotency_key` as a line, if one has. A row cannot be changed.
    async fn end_cycle_of(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        idempotency_key: &IdempotencyKey,
    ) -> Result<()> {
        let entry = self.outbox.indexer.find(round.epoch, idempotency_key)?;
        if let Some(cycle) = entry.and_then(|it| it.cycle()).filter(|_| !round.is_preparing())
            && round.best.cycle(cycle).await?.is_some_and(|it| it.outcome.is_none())
        {
            self.outbox.attempt(round, state, Call::EndCycle { cycle }, &[]).await?;
        }
        Ok(())
    }

    /// Ends the payment `idempotency_key`, of which no attempt from this journal can run.
    async fn close(&self, round: &Round<'_>, idempotency_key: &IdempotencyKey) -> Result<Entry> {
        let (journal, id) = (&self.outbox.journal, idempotency_key.as_str());
        let (siblings, handed_over) =
            (journal.siblings(), Fact::HandedOver(journal.idempotency_hash(idempotency_key)));
        for other in siblings.iter().chain([journal]) {
            if other
                .fact::<BlockNumber>(&handed_over)?
                .is_some_and(|last| last > round.finalized.block.number)
            {
                return Err(Error::HandedOver(id.into()));
            }
        }
        for sibling in &siblings {
            let mut may_pay = !sibling.attempts_at(idempotency_key)?.is_empty();
            for line in sibling.entries_by_idempotency_key(idempotency_key)? {
                let Some(cycle) = line.cycle().filter(|_| line.is_unresolved()) else { continue };
                may_pay |=
                    round.finalized.cycle(cycle).await?.is_some_and(|it| it.outcome.is_none());
            }
            if may_pay {
                return Err(Error::OtherSigner(id.into()));
            }
        }
        let mut entries = journal.entries_by_idempotency_key(idempotency_key)?;
        entries.retain(Entry::is_unresolved);
        self.outbox.close(&round.finalized, entries).await?;
        match self.outbox.indexer.find(round.epoch, idempotency_key)? {
            Some(entry) if entry.is_unresolved() => Err(Error::PastWindow),
            found => found.ok_or_else(|| Error::NeverSent(id.into())),
        }
    }
}
