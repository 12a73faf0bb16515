//! Daily limits on what one of a wallet's users may pay.

use super::{
    Payments,
    job::{Budget, Job},
};
use crate::{Error, IdempotencyKey, Order, error::Result, files, journal::Fact, time::DAY_MILLIS};
use codec::{DecodeAll, Encode};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};
use tacit_protocol::{Amount, AssetId};

const VERSION: u32 = 1;
const CONTEXT: &[u8] = b"tacit/spent/v1";

/// A day since 1970, what was paid in it, and the last order's ID and amount. Its encoding is part of the
/// journal's format.
type Spent = (u64, Amount, Option<(IdempotencyKey, Amount)>);

/// Every budget's count, under the journal's key. It lies beside the journal, which has the counts too, so
/// that the loss of either starts none again.
#[derive(Serialize, Deserialize)]
struct BudgetFile {
    version: u32,
    #[serde(with = "hex")]
    sealed: Vec<u8>,
}

type Counts = BTreeMap<(String, AssetId), Spent>;

/// A budget's count with one more payment.
struct Charge<'a> {
    payments: Payments<'a>,
    counts: Counts,
    fact: Fact,
    spent: Spent,
    /// Whether the count has this payment already.
    is_repeat: bool,
}

impl Charge<'_> {
    /// It comes before the payment and is never taken back, so that no crash can lose it.
    fn record(self) -> Result<()> {
        let Self { payments, counts, fact, spent, .. } = self;
        let sealed = payments.view.keys().journal().seal(&counts.encode(), CONTEXT);
        files::write_json(&payments.budget_file_path(), &BudgetFile { version: VERSION, sealed })?;
        payments.outbox.journal.set_fact(&fact, &spent)
    }
}

/// What counts on the day `today`. A clock that is set back gives no second day.
fn counted(last: Option<Spent>, today: u64) -> Spent {
    last.filter(|(day, ..)| *day >= today).unwrap_or((today, 0, None))
}

impl<'a> Payments<'a> {
    fn budget_file_path(&self) -> PathBuf {
        self.outbox
            .locks
            .0
            .join(format!("spent-{:.16}.json", hex::encode(self.view.chain.genesis())))
    }

    fn counts(&self) -> Result<Counts> {
        let Some(BudgetFile { sealed, .. }) = files::read_json(&self.budget_file_path(), VERSION)?
        else {
            return Ok(Counts::new());
        };
        let plain = self.view.keys().journal().open(&sealed, CONTEXT);
        let counts = plain.and_then(|plain| Counts::decode_all(&mut &plain[..]).ok());
        counts.ok_or_else(|| {
            Error::Damaged(self.budget_file_path(), "it fails its authentication".into())
        })
    }

    /// Fails if `job` would pass its budget, of which other payments are about to take `reserved`.
    pub(super) fn check_budget(&self, job: &Job, reserved: Amount) -> Result<()> {
        let Some(budget) = job.budget().filter(|_| !job.state().is_charged) else {
            return Ok(());
        };
        let budget =
            Budget { daily_limit: budget.daily_limit.saturating_sub(reserved), ..budget.clone() };
        // Only the last order is known to be counted, and another may be charged before this one.
        self.charge(&budget, &job.order).map(|charge| job.state().is_charged = charge.is_repeat)
    }

    /// Fails if `orders`, which are in one asset, would together pass `budget`. It counts none of them.
    pub fn check_total(&self, budget: &Budget, orders: &[&Order]) -> Result<()> {
        let Some(&first) = orders.first() else { return Ok(()) };
        let amount = orders.iter().fold(0, |sum, order| order.amount.saturating_add(sum));
        self.charge(budget, &Order { amount, ..first.clone() }).map(drop)
    }

    /// Counts `job` against its budget, unless it is counted.
    pub(super) fn charge_once(&self, job: &Job) -> Result<()> {
        let Some(budget) = job.budget().filter(|_| !job.state().is_charged) else {
            return Ok(());
        };
        self.charge(budget, &job.order)?.record().map(|()| job.state().is_charged = true)
    }

    /// Fails if `order` would pass `budget`. The wallet's lock must be held until the charge is recorded.
    fn charge(&self, budget: &Budget, order: &Order) -> Result<Charge<'a>> {
        let (fact, name) = (
            Fact::Spent(budget.name.clone(), order.asset.id),
            (budget.name.clone(), order.asset.id),
        );
        let mut counts = self.counts()?;
        let both =
            self.outbox.journal.fact::<Spent>(&fact)?.into_iter().chain(counts.remove(&name));
        let (day, spent, last) =
            counted(both.max_by_key(|it| (it.0, it.1)), self.outbox.clock.now() / DAY_MILLIS);
        // An order that was charged and then could not be sent is tried again at no cost.
        let this = Some((order.id.clone(), order.amount));
        let is_repeat = last == this;
        match spent
            .checked_add(if is_repeat { 0 } else { order.amount })
            .filter(|total| *total <= budget.daily_limit)
        {
            Some(total) => {
                let spent = (day, total, this);
                counts.insert(name, spent.clone());
                Ok(Charge { payments: *self, counts, fact, spent, is_repeat })
            }
            None => Err(Error::OverBudget {
                limit: order.asset.describe(budget.daily_limit),
                left: order.asset.describe(budget.daily_limit.saturating_sub(spent)),
            }),
        }
    }
}

#[cfg(test)]
#[test]
fn only_a_later_day_starts_the_count_again() {
    let counts = [4, 5, 6].map(|today| counted(Some((5, 70, None)), today));
    assert_eq!(counts, [(5, 70, None), (5, 70, None), (6, 0, None)]);
    assert_eq!(counted(None, 5), (5, 0, None));
}
