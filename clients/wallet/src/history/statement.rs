//! A period's bookings, between balances that are checked against the chain.

use super::{HistoryReader, filter::start_of};
use crate::{
    AssetInfo, Direction, Directory, Entry, Error, Kind, Status, asset_name,
    error::Result,
    time::day_of,
    time::{moment, timestamp},
};
use chrono::{Days, NaiveDate};
use chrono_tz::Tz;
use tacit_banking::{Booking, Statement};
use tacit_protocol::*;

impl HistoryReader<'_> {
    pub async fn statement(
        &self,
        owner: &str,
        asset: &AssetInfo,
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
        zone: Tz,
    ) -> Result<Statement> {
        let start = from.map_or(0, |from| start_of(from, zone));
        let (journal, (lock, at)) = (&self.outbox.journal, self.outbox.lock_and_sync().await?);
        let (time, balance) = (at.time().await?, self.view.balance_at(&at, asset).await?.total);
        let today = day_of(time, zone);
        if let Some(from) = from.filter(|from| *from > today) {
            return Err(Error::Invalid(format!(
                "a period from {from} has not begun: the books reach until {}",
                timestamp(time)
            )));
        }
        if let Some(missing) = self.outbox.indexer.missing(asset.id)?.filter(|it| it.until >= start)
        {
            let first_whole = day_of(missing.until, zone) + Days::new(1);
            return Err(Error::Incomplete { missing, first_whole });
        }
        let is_booked = |it: &Entry| {
            it.status >= Status::Paid && it.place.is_some_and(|(block, _)| block <= at.block.number)
        };
        let entries = journal.entries_since(asset.id, start)?.into_iter().filter(is_booked);
        let entries = entries.map(|entry| journal.linked(entry)).collect::<Result<Vec<_>>>()?;
        drop(lock);

        let to = to.map_or(today, |to| to.min(today));
        let first = from.or(entries.first().map(|it| day_of(it.time, zone).min(to)));
        let first = first.unwrap_or(to);
        if first > to {
            return Err(Error::Invalid(format!("the first day, {first}, is after the last, {to}")));
        }

        let directory = Directory::of(&self.view.home)?;
        let mut bookings =
            Vec::from_iter(entries.iter().filter_map(|it| self.booking(it, &directory)));
        // A cycle books all its lines at once, and its debits alone might overdraw.
        for together in bookings.chunk_by_mut(|one, other| one.place == other.place) {
            together.sort_by_key(|it| !it.is_credit);
        }
        // Counting back from the present needs nothing from before the period.
        let signed = |it: &Booking| i128::from(it.amount) * if it.is_credit { 1 } else { -1 };
        let opening = i128::from(balance) - bookings.iter().map(signed).sum::<i128>();
        let opening =
            Amount::try_from(opening).ok().filter(|&opening| from.is_some() || opening == 0);
        let opening = opening
            .ok_or_else(|| Error::Untrusted("payments that do not add up to the balance".into()))?;
        bookings.retain(|it| it.time.with_timezone(&zone).date_naive() <= to);

        // Accounting software takes a known ID for a repeat, so it changes when a day gains bookings.
        let last = if zone == Tz::UTC { to.to_string() } else { format!("{to} {zone}") };
        let period = (first.to_string(), last, bookings.len() as u64);
        let id = hash(
            "tacit/statement/v1",
            &(self.view.chain.genesis(), self.view.address(), asset.id, period),
        );
        Ok(Statement {
            id: hex::encode(&id[..16]),
            created: moment(self.outbox.clock.now()),
            as_of: moment(time),
            account: self.view.address().to_string(),
            owner: owner.into(),
            asset: asset_name(&asset.terms),
            decimals: asset.terms.decimals,
            from: first,
            to,
            time_zone: zone,
            opening,
            bookings,
        })
    }

    /// `None` for an issue to another account, which leaves the issuer's balance as it was.
    fn booking(&self, entry: &Entry, directory: &Directory) -> Option<Booking> {
        let (direction, counterparty) = entry.seen_by(&self.view.address());
        let memo = entry.memo.clone().unwrap_or_default();
        ((entry.kind, direction) != (Kind::Issue, Direction::Out)).then(|| Booking {
            time: moment(entry.time),
            amount: entry.amount,
            is_credit: direction == Direction::In,
            kind: entry.nature(),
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
