//! Finding out whether an ID has been paid, by any signer and under any of the account's keys.

use super::{IdOrigin, Payments};
use crate::{
    Entry, Error, IdempotencyKey, Status, error::Result, indexer::Unseen, journal::Fact,
    outbox::Round,
};
use tacit_protocol::{BlockNumber, PaymentId};

/// Where the payment of an ID stands.
pub enum Standing {
    /// A final block has it, or an attempt at it is in flight.
    Found(Entry),
    /// A block that is not final has it, or an open cycle may pay it. The journal knows it if this wallet sent it.
    Landing(Option<Entry>),
    /// No block has it and no attempt is in flight, though an abandoned one may still run.
    Due(Option<Entry>),
}

impl Payments<'_> {
    /// The entry of `idempotency_key`, if a block that is not final has used the nonce of an attempt at it. That
    /// asks no node, and the outbox learns the outcome once the block is final.
    pub(super) fn landing(
        &self,
        round: &Round<'_>,
        idempotency_key: &IdempotencyKey,
    ) -> Result<Option<Entry>> {
        let known = self.outbox.indexer.find(round.epoch, idempotency_key)?;
        Ok(known.filter(|it| it.is_unresolved() && round.landing.contains(&it.key.id)))
    }

    pub(super) async fn standing(
        &self,
        round: &Round<'_>,
        idempotency_key: &IdempotencyKey,
        origin: IdOrigin,
    ) -> Result<Standing> {
        let indexer = &self.outbox.indexer;
        let find = || {
            Ok::<_, Error>(
                indexer
                    .find(round.epoch, idempotency_key)?
                    .filter(|it| it.status != Status::Failed),
            )
        };
        let is_found = |entry: &mut Entry| {
            entry.status >= Status::Paid || round.flight.iter().any(|it| it.pays(&entry.key.id))
        };
        let mut known = find()?;
        if let Some(entry) = known.take_if(is_found) {
            return Ok(Standing::Found(entry));
        }
        if known.as_ref().is_some_and(|it| it.cycle().is_some()) {
            return Ok(Standing::Landing(None));
        }
        let mut ids = self.view.keys().payment_ids(round.epoch, idempotency_key);
        if origin != IdOrigin::Random || known.is_some() {
            let assets = self.outbox.sync(round).await?;
            known = find()?;
            // A copy that was shut out could test guesses against an older ID that a node is asked for.
            if round.epoch > 0 && indexer.has_all_ids(&round.finalized, assets).await? {
                let was_sent = |id: &PaymentId| known.as_ref().is_some_and(|it| it.key.id == *id);
                ids.retain(|id| id.epoch() >= Some(round.epoch) || was_sent(id));
            }
        }
        if let Some(entry) = known.take_if(is_found) {
            return Ok(Standing::Found(entry));
        }

        let unchecked = || Error::Unchecked(idempotency_key.as_str().into());
        let Some((key, payment)) = indexer.find_on_chain(&round.finalized, &ids).await? else {
            if indexer.is_unread(round.epoch, idempotency_key)? {
                return Err(unchecked());
            }
            return Ok(match indexer.find_on_chain(&round.best, &ids).await? {
                Some((key, _)) => Standing::Landing(known.filter(|known| known.key == key)),
                None => Standing::Due(known),
            });
        };
        let entry = match indexer.read_payment(&round.finalized, &key, payment).await {
            Err(Error::Pruned(_)) => return Err(unchecked()),
            entry => entry?,
        };
        self.outbox.journal.save(std::slice::from_ref(&entry), &[])?;
        Ok(Standing::Found(entry))
    }

    /// Fails if `wanted`, which no block or journal here shows, may have been paid all the same. `known` is the
    /// journal's entry from an earlier attempt at it.
    pub(super) async fn check_is_new(
        &self,
        round: &Round<'_>,
        wanted: &Entry,
        known: Option<&Entry>,
        origin: IdOrigin,
    ) -> Result<()> {
        let (journal, indexer) = (&self.outbox.journal, &self.outbox.indexer);
        // The earliest time at which it could have been paid, if there is one.
        let since = match (origin, known) {
            (IdOrigin::AssumedNew, _) => return Ok(()),
            (IdOrigin::Random, None) => return self.check_none_like(round, wanted),
            (IdOrigin::Random, Some(known)) => Some(known.time),
            (IdOrigin::Given, _) => journal.original_of(wanted)?.map(|original| original.time),
        };
        // A copy cannot derive every ID that the journal may have noted without its payment.
        let is_copy = self.view.keys().is_view_only();
        let matters = |it: &Unseen| (it.is_forgotten || is_copy) && it.until >= since.unwrap_or(0);
        for &asset in self.outbox.sync(round).await? {
            if let Some(unseen) = indexer.unseen(asset, wanted.kind)?.filter(matters) {
                return Err(Error::CannotTell(unseen.to_string()));
            }
        }
        let foreign =
            if since.is_none() { indexer.foreign_ids(&[wanted.recipient].into())? } else { None };
        foreign.map_or(Ok(()), |why| Err(Error::CannotTell(why)))
    }

    /// Fails if a payment like `wanted` is in doubt: its call ended without an answer, and it may still be paid.
    fn check_none_like(&self, round: &Round<'_>, wanted: &Entry) -> Result<()> {
        let (journal, locks) = (&self.outbox.journal, &self.outbox.locks);
        let is_being_sent = |it: &Entry| {
            it.idempotency_key.as_ref().is_some_and(|idempotency_key| {
                locks.is_being_sent(&journal.idempotency_hash(idempotency_key))
            }) || (it.origin.run.is_some() && locks.is_list_being_sent())
        };
        let elsewhere = journal.in_doubt_elsewhere(&round.finalized.block)?;
        let in_doubt = journal.open_entries()?.into_iter().chain(elsewhere).find(|it| {
            it.is_unresolved()
                && it.moves_like(wanted)
                && it.idempotency_key != wanted.idempotency_key
                && !it.origin.is_acknowledged
                && !is_being_sent(it)
        });
        in_doubt.map_or(Ok(()), |entry| Err(Error::Unresolved(entry.id())))
    }

    /// Fails unless the ID of `wanted` is free, for a payment that another signer is to send.
    pub async fn check_is_unused(
        &self,
        round: &Round<'_>,
        idempotency_key: &IdempotencyKey,
        wanted: &Entry,
        origin: IdOrigin,
    ) -> Result<()> {
        match self.standing(round, idempotency_key, origin).await? {
            Standing::Due(None) => self.check_is_new(round, wanted, None, origin).await,
            Standing::Landing(None) => Err(Error::Unconfirmed),
            _ => Err(Error::Invalid(format!(
                "the ID {:?} was already used",
                idempotency_key.as_str()
            ))),
        }
    }

    /// Notes that another signer can send `idempotency_key` as `id`, up to the block `expiry`.
    pub fn note_handed_over(
        &self,
        idempotency_key: &IdempotencyKey,
        id: PaymentId,
        expiry: BlockNumber,
    ) -> Result<()> {
        let (journal, fact) = (
            &self.outbox.journal,
            Fact::HandedOver(self.outbox.journal.idempotency_hash(idempotency_key)),
        );
        journal.set_fact(&Fact::IdempotencyKey(id), idempotency_key)?;
        journal.set_fact(&fact, &expiry.max(journal.fact(&fact)?.unwrap_or(0)))
    }
}
