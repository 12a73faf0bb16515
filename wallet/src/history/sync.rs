//! Reading an account's activity: from current state or, where the chain has forgotten it, from an
//! archive node's older states.

use crate::{Address, Entry, Error, Wallet, error::Result, journal::Fact, payment::timestamp};
use codec::{Decode, Encode};
use std::{fmt, sync::PoisonError};
use tacit_client::Snapshot;
use tacit_protocol::*;

/// Payments that the journal lacks, because the node has pruned them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Missing {
    /// How many, at most.
    pub count: u64,
    /// None is later than this, in milliseconds since 1970.
    pub until: u64,
}

impl Missing {
    pub(super) fn and(self, other: Self) -> Self {
        Self { count: self.count.saturating_add(other.count), until: self.until.max(other.until) }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, until) = (self.count, timestamp(self.until));
        write!(f, "up to {count} payments until {until} are missing: only an archive node has them")
    }
}

/// The numbers `from..to` of an account's activity, none later than `until`. Its encoding is part of
/// the journal's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
struct Gap {
    from: u64,
    to: u64,
    until: u64,
}

fn widen(gaps: &mut Vec<Gap>, gap: Gap) {
    match gaps.last_mut() {
        _ if gap.from >= gap.to => {}
        Some(last) if last.to >= gap.from => {
            (last.to, last.until) = (last.to.max(gap.to), last.until.max(gap.until));
        }
        _ => gaps.push(gap),
    }
}

type Activity = Vec<(u64, PaymentKey<Address>, Payment<Address>)>;

impl Wallet {
    /// Reads a long backlog in `asset` a page at a time, so that the wallet can pay in between.
    pub(super) async fn read_backlog(&self, asset: AssetId) -> Result<()> {
        let count = self.activity_count(&self.client.finalized().await?, asset).await?;
        let next_page = async |at: &Snapshot<'_>| {
            self.read_page(at, asset, self.activity_count(at, asset).await?).await
        };
        while count.saturating_sub(self.synced(asset)?) > ENTRIES_PER_QUERY
            && self.reconciled(next_page).await?
        {}
        Ok(())
    }

    fn synced(&self, asset: AssetId) -> Result<u64> {
        Ok(self.journal.fact(&Fact::Synced(asset))?.unwrap_or(0))
    }

    fn gaps(&self, asset: AssetId) -> Result<Vec<Gap>> {
        Ok(self.journal.fact(&Fact::Gaps(asset))?.unwrap_or_default())
    }

    async fn activity_count(&self, at: &Snapshot<'_>, asset: AssetId) -> Result<u64> {
        Ok(at.holding(&self.address(), asset).await?.activity)
    }

    /// Reads the next page of the `count` payments in `asset`. Returns whether there was one.
    async fn read_page(&self, at: &Snapshot<'_>, asset: AssetId, count: u64) -> Result<bool> {
        let from = self.synced(asset)?;
        if from >= count {
            return Ok(false);
        }
        let to = count.min(from + ENTRIES_PER_QUERY);
        let activity = at.activity(&self.address(), asset, from).await?;
        let (mut entries, before) = (Vec::new(), self.gaps(asset)?);
        let mut gaps = before.clone();
        // The chain forgets the oldest first.
        let remembered = activity.first().map_or(to, |(number, ..)| *number);
        if remembered > from {
            let until = at.time().await?.saturating_sub(at.overview().await?.id_window);
            widen(&mut gaps, Gap { from, to: remembered, until });
        }
        for (from, key, payment) in activity {
            let until = payment.time;
            match self.read_payment(at, &key, payment).await {
                Err(Error::Pruned(_)) => widen(&mut gaps, Gap { from, to: from + 1, until }),
                entry => entries.push(entry?),
            }
        }
        self.journal.save(&entries, &[])?;
        if gaps != before {
            self.journal.set_fact(&Fact::Gaps(asset), &gaps)?;
        }
        self.journal.set_fact(&Fact::Synced(asset), &to).map(|()| true)
    }

    /// Reads the activity in `asset` that the journal lacks. Returns what this node cannot give.
    pub(crate) async fn sync(&self, at: &Snapshot<'_>, asset: AssetId) -> Result<Option<Missing>> {
        let count = self.activity_count(at, asset).await?;
        while self.read_page(at, asset, count).await? {}

        let mut gaps = self.gaps(asset)?;
        let asked = || self.asked_for_gaps.lock().unwrap_or_else(PoisonError::into_inner);
        let request = (self.client.url().to_owned(), asset, gaps.last().map(|gap| gap.to));
        if !gaps.is_empty() && !asked().contains(&request) {
            self.fill(at, asset, count, &mut gaps).await?;
            asked().insert(request);
        }
        let missing = gaps.iter().map(|gap| Missing { count: gap.to - gap.from, until: gap.until });
        Ok(missing.reduce(Missing::and))
    }

    /// Closes as much of `gaps` as the node allows.
    async fn fill(
        &self,
        at: &Snapshot<'_>,
        asset: AssetId,
        count: u64,
        gaps: &mut Vec<Gap>,
    ) -> Result<()> {
        // The journal has the wallet's own payments without reading them.
        if self.paid_since(at, asset, 0)?.len() as u64 >= count {
            gaps.clear();
        }
        for position in 0..gaps.len() {
            while gaps[position].from < gaps[position].to {
                let Some(next) = self.recover(at, asset, gaps[position]).await? else { break };
                gaps[position].from = next;
                self.journal.set_fact(&Fact::Gaps(asset), gaps)?;
            }
        }
        gaps.retain(|gap| gap.from < gap.to);
        self.journal.set_fact(&Fact::Gaps(asset), gaps)
    }

    /// Reads the start of `gap`. Returns the first number that it did not read, if it read any.
    async fn recover(&self, at: &Snapshot<'_>, asset: AssetId, gap: Gap) -> Result<Option<u64>> {
        let (activity, window) =
            (self.activity_from(at, asset, gap.from).await?, at.overview().await?.id_window);
        let (mut entries, mut next) = (Vec::<Entry>::new(), None);
        for (number, key, payment) in
            activity.into_iter().take_while(|(number, ..)| *number < gap.to)
        {
            let is_reused = |known: Entry| known.time > payment.time.saturating_add(window / 2);
            let outcome = if self.journal.entry(&key)?.is_some_and(is_reused) {
                let entry = self.entry_of(at, &key, payment, None).await;
                entry.and_then(|entry| self.journal.set_aside(&entry))
            } else {
                self.read_payment(at, &key, payment).await.map(|entry| entries.push(entry))
            };
            match outcome {
                Err(Error::Pruned(_)) => break,
                outcome => outcome?,
            }
            next = Some(number + 1);
        }
        self.journal.save(&entries, &[]).map(|()| next)
    }

    /// The activity from `number` on, at the last block that remembered that payment. None if the node
    /// has pruned that block's state.
    async fn activity_from(
        &self,
        at: &Snapshot<'_>,
        asset: AssetId,
        number: u64,
    ) -> Result<Activity> {
        let own = self.address();
        let starts_there = |activity: &Activity| activity.first().is_some_and(|it| it.0 == number);
        let current = at.activity(&own, asset, number).await?;
        if starts_there(&current) {
            return Ok(current);
        }
        // `None` if the payment was forgotten by then.
        let read = async |block| -> std::result::Result<_, tacit_client::Error> {
            let then = self.client.at_final(block).await?;
            if then.holding(&own, asset).await?.activity <= number {
                return Ok(Some(Vec::new()));
            }
            Ok(Some(then.activity(&own, asset, number).await?).filter(starts_there))
        };
        let (mut earlier, mut forgotten, mut found) = (0, at.block.number, Vec::new());
        while earlier + 1 < forgotten {
            let middle = earlier.midpoint(forgotten);
            match read(middle).await {
                Ok(None) => forgotten = middle,
                Ok(Some(activity)) => (earlier, found) = (middle, activity),
                Err(error) if error.is_pruned() => earlier = middle,
                Err(error) => return Err(error.into()),
            }
        }
        for (_, key, payment) in &mut found {
            if payment.pending > 0 {
                let still = at.payment(key).await?.filter(|it| it.block == payment.block);
                payment.pending = still.map_or(0, |it| it.pending);
            }
        }
        Ok(found)
    }
}

#[cfg(test)]
#[test]
fn gaps_that_touch_are_one_and_an_empty_one_is_none() {
    let (mut gaps, gap) = (Vec::new(), |from, to, until| Gap { from, to, until });
    for next in [gap(0, 0, 9), gap(0, 2, 5), gap(2, 3, 7), gap(1, 2, 5), gap(4, 5, 8)] {
        widen(&mut gaps, next);
    }
    assert_eq!(gaps, [gap(0, 3, 7), gap(4, 5, 8)]);
}
