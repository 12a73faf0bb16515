//! Daily limits on what one of a wallet's users may pay.

use crate::{
    Error, Label, Order, Wallet,
    error::Result,
    journal::{Fact, Journal},
    payment::now,
};
use tacit_protocol::Amount;

const DAY_MILLIS: u64 = 24 * 60 * 60 * 1000;

/// How much may be paid in one day of UTC. The journal keeps the count, for all processes.
#[derive(Clone, Debug)]
pub struct Budget {
    /// Whose count it is.
    pub name: String,
    /// In minor units of the order's asset.
    pub daily_limit: Amount,
}

/// A day since 1970, what was paid in it, and the last order's ID and amount. Its encoding is part of the
/// journal's format.
type Spent = (u64, Amount, Option<(Label, Amount)>);

/// A budget's count with one more payment.
pub struct Charge(Fact, Spent);

impl Charge {
    /// It comes before the payment and is never taken back, so that no crash can lose it.
    pub fn record(self, journal: &Journal) -> Result<()> {
        journal.set_fact(&self.0, &self.1)
    }
}

/// What counts on the day `today`. A clock that is set back gives no second day.
fn counted(last: Option<Spent>, today: u64) -> Spent {
    last.filter(|(day, ..)| *day >= today).unwrap_or((today, 0, None))
}

impl Wallet {
    /// Fails if `order` would pass `budget`. The wallet's lock must be held until the charge is recorded.
    pub(crate) fn charge(&self, budget: &Budget, order: &Order) -> Result<Charge> {
        let fact = Fact::Spent(budget.name.clone(), order.asset.id);
        let (day, spent, last) = counted(self.journal.fact(&fact)?, now() / DAY_MILLIS);
        // An order that was charged and then could not be sent is tried again at no cost.
        let this = Some((order.id.clone(), order.amount));
        match spent
            .checked_add(if last == this { 0 } else { order.amount })
            .filter(|total| *total <= budget.daily_limit)
        {
            Some(total) => Ok(Charge(fact, (day, total, this))),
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
