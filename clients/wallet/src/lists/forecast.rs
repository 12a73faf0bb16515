//! Where the money runs out if every open line is paid on its day, and nothing comes in.

use super::{Book, Shelf};
use crate::{AssetInfo, error::Result};
use chrono::NaiveDate;
use tacit_protocol::Amount;

/// One day on which payments are due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForecastDay {
    /// That day. Lines that are due already count for today.
    pub day: NaiveDate,
    /// How many payments.
    pub payments: usize,
    /// Their sum, in minor units.
    pub amount: Amount,
    /// What is left afterwards.
    pub left: Amount,
    /// What is lacking by then.
    pub short: Amount,
}

/// What the open lines in one asset do to its balance.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// That asset.
    pub asset: AssetInfo,
    /// The balance now.
    pub balance: Amount,
    /// The days, in order.
    pub days: Vec<ForecastDay>,
}

impl Forecast {
    /// The first day whose payments the balance does not cover.
    pub fn runs_out(&self) -> Option<&ForecastDay> {
        self.days.iter().find(|it| it.short > 0)
    }
}

impl Book {
    fn forecast(&self, asset: AssetInfo, balance: Amount) -> Forecast {
        let days = self.sums.iter().filter(|it| it.0.0 == asset.id);
        let days = days.scan(0, |spent: &mut Amount, (&(_, day), &(payments, amount))| {
            *spent = spent.saturating_add(amount);
            let (left, short) = (balance.saturating_sub(*spent), spent.saturating_sub(balance));
            Some(ForecastDay { day, payments, amount, left, short })
        });
        Forecast { days: days.collect(), asset, balance }
    }
}

impl Shelf<'_> {
    /// A forecast for each asset in which a line is open.
    pub async fn forecasts(&self) -> Result<Vec<Forecast>> {
        // The balance comes second, so a line that is paid meanwhile errs toward a shortfall.
        let (book, at) = (self.book().await?, self.view.chain.finalized().await?);
        let mut forecasts = Vec::new();
        for asset in self.view.assets().await? {
            if book.sums.keys().any(|it| it.0 == asset.id) {
                let balance = self.view.balance_at(&at, &asset).await?.total;
                forecasts.push(book.forecast(asset, balance));
            }
        }
        Ok(forecasts)
    }
}
