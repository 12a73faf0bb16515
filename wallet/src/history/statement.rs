//! A period's bookings, between balances that are checked against the chain.

use crate::{
    AssetInfo, Direction, Directory, Entry, Error, Kind, Wallet, asset_name,
    error::Result,
    payment::{moment, now},
};
use chrono::{Days, NaiveDate, NaiveTime};
use tacit_banking::{Booking, Statement};
use tacit_protocol::*;

/// The first millisecond of `day`, in UTC.
fn start_of(day: NaiveDate) -> u64 {
    day.and_time(NaiveTime::MIN).and_utc().timestamp_millis().try_into().unwrap_or(0)
}

impl Wallet {
    /// The statement of the wallet's confidential balance in `asset`, for the days `from` to `to` in UTC.
    /// They default to the day of its first payment, and today.
    pub async fn statement(
        &self,
        asset: &AssetInfo,
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
    ) -> Result<Statement> {
        let start = from.map_or(0, start_of);
        self.read_backlog(asset.id).await?;
        let (entries, balance, time) = self
            .reconciled(async |at| match self.sync(at, asset.id).await? {
                Some(missing) if missing.until >= start => {
                    let first_whole = moment(missing.until).date_naive() + Days::new(1);
                    Err(Error::Incomplete { missing, first_whole })
                }
                _ => {
                    let balance = self.balance_at(at, asset).await?;
                    Ok((self.paid_since(at, asset.id, start)?, balance.total, at.time().await?))
                }
            })
            .await?;

        let today = moment(time).date_naive();
        let to = to.map_or(today, |to| to.min(today));
        let first = from.or(entries.first().map(|it| moment(it.time).date_naive().min(to)));
        let first = first.unwrap_or(to);
        if first > to {
            return Err(Error::Invalid(format!("the first day, {first}, is after the last, {to}")));
        }

        let directory = Directory::of(&self.home)?;
        let mut bookings =
            Vec::from_iter(entries.iter().filter_map(|it| self.booking(it, &directory)));
        // Counting back from the present needs nothing from before the period.
        let signed = |it: &Booking| i128::from(it.amount) * if it.is_credit { 1 } else { -1 };
        let opening = i128::from(balance) - bookings.iter().map(signed).sum::<i128>();
        let opening =
            Amount::try_from(opening).ok().filter(|&opening| from.is_some() || opening == 0);
        let opening = opening
            .ok_or_else(|| Error::Untrusted("payments that do not add up to the balance".into()))?;
        bookings.retain(|it| it.time.date_naive() <= to);

        // Accounting software takes a known ID for a repeat, so it changes when a day gains bookings.
        let period = (first.to_string(), to.to_string(), bookings.len() as u64);
        let id =
            hash("tacit/statement/v1", &(self.client.genesis(), self.address(), asset.id, period));
        Ok(Statement {
            id: hex::encode(&id[..16]),
            created: moment(now()),
            account: self.address().to_string(),
            owner: self.name.clone(),
            asset: asset_name(&asset.terms),
            decimals: asset.terms.decimals,
            from: first,
            to,
            opening,
            bookings,
        })
    }

    /// `None` for an issue to another account, which leaves the issuer's balance as it was.
    fn booking(&self, entry: &Entry, directory: &Directory) -> Option<Booking> {
        let (direction, counterparty) = entry.seen_by(&self.address());
        let memo = entry.memo.clone().unwrap_or_default();
        ((entry.kind, direction) != (Kind::Issue, Direction::Out)).then(|| Booking {
            time: moment(entry.time),
            amount: entry.amount,
            is_credit: direction == Direction::In,
            kind: entry.kind.to_string(),
            counterparty: counterparty.to_string(),
            name: directory.name(&counterparty).map(Into::into),
            iban: directory.iban(&counterparty).cloned(),
            reference: memo.reference().into(),
            memo: memo.text().into(),
            id: entry.id(),
            chain_id: entry.chain_id(),
            place: entry.place,
        })
    }
}
