//! Learning from final blocks what has become of the wallet's payments.

use super::Outbox;
use crate::{
    Entry, Error, Missing, Status,
    error::Result,
    journal::{Attempt, Fact},
    slot_id::circle_of,
};
use std::{
    collections::{BTreeMap, btree_map},
    fs::File,
};
use tacit_client::Final;
use tacit_protocol::AssetId;

/// How many payments are read in one request.
const CHUNK: usize = 16;

impl Outbox {
    /// Takes the wallet's lock, and brings open entries up to the last final block. Returns both.
    pub async fn lock_and_reconcile(&self) -> Result<(File, Final<'_>)> {
        let lock = self.locks.wallet(&*self.clock, self.timeout).await?;
        let at = self.view.chain.finalized().await?;
        self.reconcile(&at).await.map(|()| (lock, at))
    }

    /// The same, with all of the account's activity read. A long backlog is read a page at a time first, so that
    /// the wallet's other users get their turns.
    pub async fn lock_and_sync(&self) -> Result<(File, Final<'_>)> {
        self.read_backlog().await?;
        let (lock, at) = self.lock_and_reconcile().await?;
        self.indexer.sync(&at).await.map(|_| (lock, at))
    }

    /// Reads all but the last page of the activity that the journal lacks.
    pub async fn read_backlog(&self) -> Result<()> {
        let start = self.view.chain.finalized().await?;
        for (asset, _) in start.assets().await? {
            while self.indexer.has_backlog(&start, asset).await? {
                let (_lock, at) = self.lock_and_reconcile().await?;
                if !self.indexer.read_backlog(&at, asset).await? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Brings the journal up to the last final block. Returns what it still lacks in `assets`.
    pub async fn catch_up(
        &self,
        assets: impl IntoIterator<Item = AssetId>,
    ) -> Result<Option<Missing>> {
        let _lock = self.lock_and_sync().await?;
        let missing: Result<Vec<_>> =
            assets.into_iter().map(|asset| self.indexer.missing(asset)).collect();
        Ok(missing?.into_iter().flatten().reduce(Missing::and))
    }

    /// Updates the open entries from the final block `at`, and drops attempts that can no longer run.
    async fn reconcile(&self, at: &Final<'_>) -> Result<()> {
        let (live, dead) = self.sort_attempts(at).await?;
        let nonces =
            live.iter().rev().flat_map(|it| it.payments.0.iter().map(|&id| (id, it.nonce)));
        let nonces = BTreeMap::from_iter(nonces);
        let (mut paid, mut sent, mut unsent) = (Vec::new(), Vec::new(), Vec::new());
        let (mut orphans, mut lines) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let mut open = self.journal.open_entries()?;
        // The order of the reads must not show which of a circle's slots are real.
        open.sort_by_key(|entry| (entry.recipient, entry.key.id));
        for entry in open {
            if let Some(cycle) = entry.cycle() {
                lines.entry(cycle).or_default().push(entry);
            } else if entry.status == Status::Paid {
                paid.push(entry);
            } else if nonces.contains_key(&entry.key.id) {
                sent.push(entry);
            } else if circle_of(&entry.key.id).is_some()
                && !dead.iter().any(|it| it.pays(&entry.key.id))
            {
                // It was read with its bundle's other slots, and to read it alone would name its payee.
                orphans.push(entry);
            } else {
                unsent.push(entry);
            }
        }
        paid.sort_by_key(|entry| entry.place);
        sent.sort_by_key(|entry| nonces.get(&entry.key.id).copied());

        for (cycle, lines) in lines {
            self.reconcile_lines(at, cycle, lines).await?;
        }
        let mut changed = Vec::new();
        for chunk in unsent.chunks(CHUNK) {
            orphans.extend(self.probe(at, chunk, &mut changed).await?);
        }
        // Payments are paid in the order of their nonces, and settle about in the order of their places.
        for queue in [&paid, &sent] {
            for chunk in queue.chunks(CHUNK) {
                let before = changed.len();
                self.probe(at, chunk, &mut changed).await?;
                if changed.len() == before {
                    break;
                }
            }
        }
        self.journal.save(&changed, &[])?;
        let is_being_sent = |idempotency_key: &_| {
            self.locks.is_being_sent(&self.journal.idempotency_hash(idempotency_key))
        };
        orphans.retain(|entry| {
            !entry.idempotency_key.as_ref().is_some_and(is_being_sent)
                && !self.locks.is_list_being_sent()
        });
        self.close(at, orphans).await?;
        self.journal.remove(&dead)
    }

    /// Adds to `changed` those of `entries` that have moved on `at` a block. Returns the unresolved ones that it lacks.
    async fn probe(
        &self,
        at: &Final<'_>,
        entries: &[Entry],
        changed: &mut Vec<Entry>,
    ) -> Result<Vec<Entry>> {
        let keys = Vec::from_iter(entries.iter().map(|entry| entry.key.clone()));
        let (payments, mut absent) = (at.payments(&keys).await?, Vec::new());
        for (entry, payment) in entries.iter().zip(payments) {
            if let Some(payment) = payment {
                match self.indexer.read_payment(at, &entry.key, payment.clone()).await {
                    // Another device paid its ID, and this node can no longer say with what.
                    Err(Error::Pruned(_)) => self
                        .journal
                        .set_facts(&self.indexer.unread(at, entry.key.id, &payment).await?, &())?,
                    read => changed.extend(Some(read?).filter(|read| read != entry)),
                }
            } else if entry.status != Status::Paid {
                absent.push(entry.clone());
            } else if entry.time < self.indexer.horizon(at).await? {
                // The chain forgets only payments that have settled.
                changed.push(Entry { status: Status::Settled, ..entry.clone() });
            }
        }
        Ok(absent)
    }

    /// Ends `entries` that the final block `at` lacks, and of which no attempt can run. One stays open if the chain
    /// may have paid it and forgotten it since, and the node cannot say.
    pub async fn close(&self, at: &Final<'_>, entries: Vec<Entry>) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        // Another device may have paid the same order under another ID on chain.
        let (Self { indexer, journal, .. }, mut failed) = (self, Vec::new());
        indexer.sync(at).await?;
        let horizon = indexer.horizon(at).await?;
        for entry in entries {
            let is_unread = circle_of(&entry.key.id).is_some()
                && journal.fact::<()>(&Fact::Unread(entry.key.id))?.is_some();
            let is_unseen = entry.time < horizon
                && indexer
                    .unseen(entry.asset, entry.kind)?
                    .is_some_and(|it| it.until >= entry.time);
            if is_unread
                || is_unseen
                || journal.entry(&entry.key)?.is_none_or(|it| !it.is_unresolved())
            {
                continue;
            }
            let namesakes = entry
                .idempotency_key
                .as_ref()
                .map(|it| journal.entries_by_idempotency_key(it))
                .transpose()?;
            // Its order goes on under another ID, as after a rekey, and so has not failed.
            if namesakes
                .iter()
                .flatten()
                .any(|it| it.key != entry.key && it.status != Status::Failed)
            {
                journal.forget(&entry)?;
            } else {
                failed.push(Entry { status: Status::Failed, ..entry });
            }
        }
        journal.save(&failed, &[])
    }

    /// Splits the attempts into those that could still run after the final block `at`, and the rest.
    async fn sort_attempts(&self, at: &Final<'_>) -> Result<(Vec<Attempt>, Vec<Attempt>)> {
        let (mut live, mut dead, attempts) = (Vec::new(), Vec::new(), self.journal.attempts()?);
        if attempts.is_empty() {
            return Ok((live, dead));
        }
        let (nonce, mut heads) = (at.nonce(&self.view.account.sender()).await?, BTreeMap::new());
        for attempt in attempts {
            let mut is_dead = attempt.nonce < nonce || attempt.has_lapsed(&at.block);
            if !is_dead
                && attempt.is_abandoned
                && let Some((asset, step)) = &attempt.step
            {
                if let btree_map::Entry::Vacant(head) = heads.entry(*asset) {
                    let holding = at.holding(&self.view.address(), *asset).await?;
                    head.insert((holding.seq, holding.allowance));
                }
                let (seq, allowance) = heads[asset];
                is_dead = step.seq < seq || (step.seq == seq && step.before != allowance);
            }
            if is_dead { dead.push(attempt) } else { live.push(attempt) }
        }
        Ok((live, dead))
    }
}
