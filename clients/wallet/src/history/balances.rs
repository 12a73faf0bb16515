//! The balance at the end of each day, counted back from the balance on the chain.

use super::{HistoryReader, filter::end_of};
use crate::{AssetInfo, Error, Missing, error::Result, journal::change_of, time::day_of};
use chrono::{Days, NaiveDate};
use chrono_tz::Tz;
use std::collections::BTreeMap;
use tacit_protocol::Amount;

/// Ten years.
const MAX_DAYS: u32 = 3660;

/// A wallet's confidential balance in one asset over time.
#[derive(Clone, Debug)]
pub struct DailyBalances {
    /// Each day with its closing balance, oldest first. Today's is the present balance.
    pub days: Vec<(NaiveDate, Amount)>,
    /// The zone that the days are in.
    pub time_zone: Tz,
    /// The payments for lack of which earlier days are left out.
    pub missing: Option<Missing>,
}

/// The balance at the end of each day from `first` to `last`, if `changes` have led from there to `balance`.
fn count_back(
    mut balance: i128,
    mut changes: BTreeMap<u64, i128>,
    (first, last): (NaiveDate, NaiveDate),
    zone: Tz,
) -> Option<Vec<(NaiveDate, Amount)>> {
    let mut days = Vec::new();
    for day in
        std::iter::successors(Some(last), NaiveDate::pred_opt).take_while(|day| *day >= first)
    {
        balance -= changes.split_off(&end_of(day, zone)).values().sum::<i128>();
        days.push((day, Amount::try_from(balance).ok()?));
    }
    days.reverse();
    Some(days)
}

impl HistoryReader<'_> {
    pub async fn daily_balances(
        &self,
        asset: &AssetInfo,
        days: u32,
        to: Option<NaiveDate>,
    ) -> Result<DailyBalances> {
        if !(1..=MAX_DAYS).contains(&days) {
            return Err(Error::Invalid(format!("the number of days is 1 to {MAX_DAYS}")));
        }
        let (own, zone) = (self.view.address(), self.view.home.time_zone()?);
        let (journal, (_lock, at)) = (&self.outbox.journal, self.outbox.lock_and_sync().await?);
        let (time, balance) = (at.time().await?, self.view.balance_at(&at, asset).await?.total);
        let today = day_of(time, zone);
        let last = to.map_or(today, |to| to.min(today));
        let first = last.checked_sub_days(Days::new((days - 1).into())).unwrap_or(NaiveDate::MIN);
        let missing = self.outbox.indexer.missing(asset.id)?;
        let missing = missing.filter(|missing| missing.until >= end_of(first, zone));
        let first = missing.map_or(first, |missing| day_of(missing.until, zone));

        // Another node may have taken the journal past this one's last final block.
        let mut later = journal.entries_since(asset.id, time)?;
        later.retain(|it| it.place.is_some_and(|(block, _)| block > at.block.number));
        let balance =
            i128::from(balance) + later.iter().map(|it| change_of(it, &own)).sum::<i128>();
        let changes = journal.changes_since(&own, asset.id, end_of(first, zone))?;
        let days = count_back(balance, changes, (first, last), zone)
            .ok_or_else(|| Error::Untrusted("payments that do not add up to the balance".into()))?;
        Ok(DailyBalances { days, time_zone: zone, missing })
    }
}

#[cfg(test)]
#[test]
fn a_change_counts_on_its_local_day() {
    let days =
        ["2027-03-27", "2027-03-28", "2027-03-29"].map(|it| it.parse::<NaiveDate>().unwrap());
    let at = |time: &str| {
        chrono::DateTime::parse_from_rfc3339(time).unwrap().timestamp_millis().unsigned_abs()
    };
    let changes = BTreeMap::from([
        (at("2027-03-27T23:00:00Z"), 100),
        (at("2027-03-28T22:00:00Z"), -30),
        (at("2027-04-05T00:00:00Z"), 5),
    ]);
    let closing = |balance, zone| {
        let counted = count_back(balance, changes.clone(), (days[0], days[2]), zone)?;
        Some(Vec::from_iter(counted.into_iter().map(|(_, balance)| balance)))
    };
    assert_eq!(closing(75, Tz::UTC).unwrap(), [100, 70, 70]);
    assert_eq!(closing(75, Tz::Europe__Berlin).unwrap(), [0, 100, 70]);
    assert_eq!(closing(74, Tz::Europe__Berlin), None);
}
