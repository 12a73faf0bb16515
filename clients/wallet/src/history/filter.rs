//! The payments of a period, a direction and a party.

use super::{History, HistoryReader};
use crate::{
    Address, AssetInfo, Bookmark, Direction, Entry, Error,
    error::Result,
    journal::{End, Selection},
};
use chrono::NaiveDate;
use chrono_tz::Tz;
use tacit_protocol::AssetId;

/// Which payments to show. The default lets all pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HistoryFilter {
    /// The first day, in the home's time zone.
    pub from: Option<NaiveDate>,
    /// The last day.
    pub to: Option<NaiveDate>,
    /// Which way they went.
    pub direction: Option<Direction>,
    /// Who is at their other end.
    pub party: Option<Address>,
}

/// The first millisecond of `day`.
pub(super) fn start_of(day: NaiveDate, zone: Tz) -> u64 {
    tacit_banking::start_of_day(day, zone).timestamp_millis().try_into().unwrap_or(0)
}

/// The first millisecond after `day`.
pub(super) fn end_of(day: NaiveDate, zone: Tz) -> u64 {
    day.succ_opt().map_or(u64::MAX, |next| start_of(next, zone))
}

impl HistoryFilter {
    /// All that passes, and a little more: a deposit or a withdrawal has the account `own` at both ends.
    fn selection(&self, asset: AssetId, own: Address, zone: Tz) -> Result<Selection> {
        if let Some((from, to)) = self.from.zip(self.to).filter(|(from, to)| from > to) {
            return Err(Error::Invalid(format!("the first day, {from}, is after the last, {to}")));
        }
        let ends = match (self.direction, self.party) {
            (None, None) => vec![End::Anyone],
            (Some(Direction::In), None) => vec![End::Recipient(own)],
            (Some(Direction::Out), None) => vec![End::Sender(own)],
            (Some(Direction::In), Some(party)) => vec![End::Sender(party)],
            (Some(Direction::Out), Some(party)) => vec![End::Recipient(party)],
            (None, Some(party)) => vec![End::Sender(party), End::Recipient(party)],
        };
        let start = self.from.map_or(0, |from| start_of(from, zone));
        let end = self.to.map_or(u64::MAX, |to| end_of(to, zone));
        Ok(Selection { asset, times: start..end, ends })
    }

    /// Whether a selected `entry` passes.
    fn admits(&self, entry: &Entry, own: &Address) -> bool {
        let (direction, party) = entry.seen_by(own);
        self.direction.is_none_or(|it| it == direction) && self.party.is_none_or(|it| it == party)
    }
}

impl HistoryReader<'_> {
    pub fn page(
        &self,
        asset: &AssetInfo,
        filter: &HistoryFilter,
        before: Option<Bookmark>,
        most: usize,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Result<(Vec<Entry>, Option<Bookmark>)> {
        let own = self.view.address();
        let selection = filter.selection(asset.id, own, self.view.home.time_zone()?)?;
        let passes = |entry: &Entry| filter.admits(entry, &own) && is_wanted(entry);
        self.outbox.journal.page_of(&selection, before, most, passes)
    }

    pub async fn filtered(&self, asset: &AssetInfo, filter: &HistoryFilter) -> Result<History> {
        // Under the lock, no payment moves from a page that is unread to one that was read.
        let (_lock, _) = self.outbox.lock_and_sync().await?;
        let (mut entries, mut before) = (Vec::new(), None);
        loop {
            let (page, next) = self.page(asset, filter, before, usize::MAX, |_| true)?;
            entries.extend(page);
            if next.is_none() {
                return Ok(History { entries, missing: self.outbox.indexer.missing(asset.id)? });
            }
            before = next;
        }
    }
}

#[cfg(test)]
#[test]
fn the_pages_of_any_filter_hold_what_a_plain_scan_finds() {
    use crate::{Kind, Status, journal::Journal, sealed::SealingKey};
    use tacit_protocol::{PaymentId, PaymentKey};
    let journal = Journal::open(":memory:".into(), SealingKey([1; 32].into())).unwrap();
    let ([own, ann, ben], zone) = ([1, 2, 3].map(|it| Address::from([it; 32])), Tz::Europe__Berlin);
    let ways = [
        (own, ann, Kind::Transfer),
        (ann, own, Kind::Transfer),
        (own, ann, Kind::Transfer),
        (ben, own, Kind::Issue),
        (own, own, Kind::Deposit),
        (own, own, Kind::Withdrawal),
    ];
    // The clocks go forward on the second day.
    let [first, second] = ["2027-03-27", "2027-03-28"].map(|it| it.parse::<NaiveDate>().unwrap());
    let entry = |(number, (sender, recipient, kind)): (u8, (Address, Address, Kind))| Entry {
        key: PaymentKey { sender, id: PaymentId([number; 32]) },
        idempotency_key: None,
        recipient,
        asset: 0,
        amount: 1,
        kind,
        memo: None,
        status: Status::Settled,
        time: start_of(first, zone) + u64::from(number / 4) * 3_600_000,
        place: None,
        origin: Default::default(),
        links: Default::default(),
    };
    journal.save(&Vec::from_iter((0..250).zip(ways.into_iter().cycle()).map(entry)), &[]).unwrap();

    for (from, to) in [(None, None), (Some(second), Some(second)), (None, Some(first))] {
        for direction in [None, Some(Direction::In), Some(Direction::Out)] {
            for party in [None, Some(own), Some(ann), Some(ben)] {
                let filter = HistoryFilter { from, to, direction, party };
                let selection = filter.selection(0, own, zone).unwrap();
                let passes = |entry: &Entry| filter.admits(entry, &own);
                let (mut read, mut next) = journal.page_of(&selection, None, 70, passes).unwrap();
                while next.is_some() {
                    let page = journal.page_of(&selection, next, 70, passes).unwrap();
                    read.extend(page.0);
                    next = page.1;
                }
                let days = from.unwrap_or(NaiveDate::MIN)..=to.unwrap_or(NaiveDate::MAX);
                let mut expected = journal.entries(0).unwrap();
                expected
                    .retain(|it| passes(it) && days.contains(&crate::time::day_of(it.time, zone)));
                assert_eq!(read, expected, "{filter:?}");
            }
        }
    }
}
