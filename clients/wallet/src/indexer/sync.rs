//! Reading an account's activity: from current state or, where the chain has forgotten it, from an
//! archive node's older states.

use super::{
    AT_ONCE, Indexer,
    coverage::{Coverage, Unseen},
};
use crate::{Address, Entry, Error, Missing, Status, error::Result, journal::Fact};
use codec::{Decode, Encode};
use futures::{StreamExt, TryStreamExt, stream};
use std::sync::PoisonError;
use tacit_client::Snapshot;
use tacit_protocol::*;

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

impl Indexer {
    /// Whether more than a page of the activity in `asset` is unread.
    pub async fn has_backlog(&self, at: &Snapshot<'_>, asset: AssetId) -> Result<bool> {
        let count = at.holding(&self.view.address(), asset).await?.activity;
        Ok(count.saturating_sub(self.synced(asset)?) > ENTRIES_PER_QUERY)
    }

    /// Reads the next page of that backlog. Returns whether there was one.
    pub async fn read_backlog(&self, at: &Snapshot<'_>, asset: AssetId) -> Result<bool> {
        self.read_page(at, asset, &at.holding(&self.view.address(), asset).await?).await
    }

    /// What the journal lacked in `asset` when it was last read.
    pub fn missing(&self, asset: AssetId) -> Result<Option<Missing>> {
        let gaps = self.gaps(asset)?.into_iter();
        Ok(gaps
            .map(|gap| Missing { count: gap.to - gap.from, until: gap.until })
            .reduce(Missing::and))
    }

    fn synced(&self, asset: AssetId) -> Result<u64> {
        Ok(self.journal.fact(&Fact::Synced(asset))?.unwrap_or(0))
    }

    fn gaps(&self, asset: AssetId) -> Result<Vec<Gap>> {
        Ok(self.journal.fact(&Fact::Gaps(asset))?.unwrap_or_default())
    }

    /// Reads the next page of the `holding`'s payments. Returns whether there was one.
    async fn read_page(
        &self,
        at: &Snapshot<'_>,
        asset: AssetId,
        holding: &Holding,
    ) -> Result<bool> {
        let (own, from) = (self.view.address(), self.synced(asset)?);
        if from >= holding.activity {
            return Ok(false);
        }
        let to = holding.activity.min(from + ENTRIES_PER_QUERY);
        let activity = at.activity(&own, asset, from).await?;
        let (mut entries, mut unread, before) = (Vec::new(), Vec::new(), self.gaps(asset)?);
        let (mut gaps, mut coverage) = (before.clone(), self.coverage(asset)?);
        // The chain forgets the oldest first.
        let remembered = activity.first().map_or(to, |(number, ..)| *number);
        if remembered > from {
            let until = at.time().await?.saturating_sub(at.overview().await?.id_window);
            widen(&mut gaps, Gap { from, to: remembered, until });
            coverage.add_forgotten(until, holding.seq);
        }
        for (from, key, payment) in activity {
            let until = payment.time;
            match self.read_payment(at, &key, payment.clone()).await {
                Err(Error::Pruned(_)) => {
                    widen(&mut gaps, Gap { from, to: from + 1, until });
                    if key.sender == own {
                        // The IDs of a cycle's lines are only in its rows.
                        let is_forgotten = matches!(payment.movement, Movement::Cleared(_));
                        coverage.add_debits(Unseen { is_forgotten, until });
                        unread.extend(self.unread(at, key.id, &payment).await?);
                    }
                }
                entry => entries.push(entry?),
            }
        }
        self.journal.save(&entries, &[])?;
        if gaps != before {
            self.journal.set_facts(&unread, &())?;
            self.journal.set_fact(&Fact::Coverage(asset), &coverage)?;
            self.journal.set_fact(&Fact::Gaps(asset), &gaps)?;
        }
        self.journal.set_fact(&Fact::Synced(asset), &to).map(|()| true)
    }

    /// Reads the activity that the journal lacks, in every asset: IDs and swaps reach across them. Returns
    /// the assets in which the account has any.
    pub async fn sync(&self, at: &Snapshot<'_>) -> Result<Vec<AssetId>> {
        let own = &self.view.address();
        let read =
            async |(id, _): (AssetId, _)| at.holding(own, id).await.map(|holding| (id, holding));
        let holdings = stream::iter(at.assets().await?).map(&read).buffered(AT_ONCE);
        let mut holdings: Vec<_> = holdings.try_collect().await?;
        holdings.retain(|(_, holding)| holding.activity > 0);
        for (asset, holding) in &holdings {
            self.sync_holding(at, *asset, holding).await?;
        }
        Ok(holdings.into_iter().map(|(asset, _)| asset).collect())
    }

    async fn sync_holding(
        &self,
        at: &Snapshot<'_>,
        asset: AssetId,
        holding: &Holding,
    ) -> Result<()> {
        while self.read_page(at, asset, holding).await? {}

        let mut gaps = self.gaps(asset)?;
        let asked = || self.asked_for_gaps.lock().unwrap_or_else(PoisonError::into_inner);
        let request = (self.view.chain.url().to_owned(), asset, gaps.last().map(|gap| gap.to));
        if !gaps.is_empty() && !asked().contains(&request) {
            // A node that lags would count fewer payments than the journal has passed.
            self.fill(at, asset, holding.activity.max(self.synced(asset)?), &mut gaps).await?;
            asked().insert(request);
        }
        let before = self.coverage(asset)?;
        let mut coverage = if gaps.is_empty() { Coverage::whole(before.seq) } else { before };
        coverage.seq = coverage.seq.max(holding.seq);
        if coverage != before {
            self.journal.set_fact(&Fact::Coverage(asset), &coverage)?;
        }
        Ok(())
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
        let is_paid = |it: &&Entry| {
            // The chain has one record for all the lines of a cycle.
            it.cycle().is_none()
                && it.status >= Status::Paid
                && it.place.is_some_and(|(block, _)| block <= at.block.number)
        };
        if self.journal.entries(asset)?.iter().filter(is_paid).count() as u64 >= count {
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
        let own = self.view.address();
        let starts_there = |activity: &Activity| activity.first().is_some_and(|it| it.0 == number);
        let current = at.activity(&own, asset, number).await?;
        if starts_there(&current) {
            return Ok(current);
        }
        // `None` if the payment was forgotten by then.
        let read = async |block| -> std::result::Result<_, tacit_client::Error> {
            let then = self.view.chain.at_final(block).await?;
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
