//! How the balance changed over time, without unsealing each payment every time.
//!
//! A row holds the sums of one day in UTC, by the quarter of an hour, since every time zone's midnight starts one.
//! It is made when it is first needed, and triggers drop it when a payment of that day is written or deleted.

use super::Journal;
use crate::{Address, Direction, Entry, Kind, Status, error::Result, time::DAY_MILLIS};
use codec::Encode;
use rusqlite::{Connection, OptionalExtension};
use std::collections::BTreeMap;
use tacit_protocol::AssetId;

const QUARTER_MILLIS: u64 = 15 * 60 * 1000;

/// What version 3 adds for them. `REPLACE` fires no trigger for the row that it deletes, so the first one looks for it.
pub(super) const CREATE: &str = "
    CREATE TABLE day_sums (asset INTEGER, day INTEGER, sealed BLOB NOT NULL, PRIMARY KEY (asset, day));
    CREATE TRIGGER payment_written BEFORE INSERT ON payments BEGIN
        DELETE FROM day_sums WHERE asset = NEW.asset AND day = NEW.time / 86400000;
        DELETE FROM day_sums WHERE (asset, day) = (SELECT asset, time / 86400000 FROM payments WHERE key = NEW.key);
    END;
    CREATE TRIGGER payment_deleted AFTER DELETE ON payments BEGIN
        DELETE FROM day_sums WHERE asset = OLD.asset AND day = OLD.time / 86400000;
    END;
";

/// Changes of the balance, by the start of their quarter of an hour. No journal has amounts enough to overflow one.
type Sums = BTreeMap<u64, i128>;

/// What `entry` has added to the confidential balance of the account `own`.
pub fn change_of(entry: &Entry, own: &Address) -> i128 {
    match (entry.seen_by(own).0, entry.kind) {
        _ if entry.status < Status::Paid || entry.place.is_none() => 0,
        (Direction::In, _) => entry.amount.into(),
        (Direction::Out, Kind::Issue) => 0,
        (Direction::Out, _) => -i128::from(entry.amount),
    }
}

impl Journal {
    /// The changes of the balance in `asset`, from the start of the day in UTC that `time` is in.
    pub fn changes_since(&self, own: &Address, asset: AssetId, time: u64) -> Result<Sums> {
        let mut sums = Sums::new();
        self.transact(|change| {
            let mut first = change
                .prepare_cached("SELECT min(time) FROM payments WHERE asset = ? AND time >= ?")?;
            let mut day = time / DAY_MILLIS;
            while let Ok(start) = i64::try_from(day * DAY_MILLIS)
                && let Some(time) =
                    first.query_row((asset, start), |row| row.get::<_, Option<i64>>(0))?
            {
                day = day.max(time.unsigned_abs() / DAY_MILLIS);
                sums.extend(self.sums_of(change, own, asset, day)?);
                day += 1;
            }
            Ok(())
        })?;
        Ok(sums)
    }

    fn sums_of(
        &self,
        change: &Connection,
        own: &Address,
        asset: AssetId,
        day: u64,
    ) -> rusqlite::Result<Sums> {
        let (key, place) = (("day_sums", asset, day), (asset, day as i64));
        let kept: Option<Vec<u8>> = change
            .prepare_cached("SELECT sealed FROM day_sums WHERE asset = ? AND day = ?")?
            .query_row(place, |row| row.get(0))
            .optional()?;
        // A damaged row is made again, like a missing one.
        if let Some(sums) = kept.and_then(|sealed| self.unseal::<Sums>(&key.encode(), &sealed).ok())
        {
            return Ok(sums);
        }
        let query = "SELECT key, sealed FROM payments
                     WHERE asset = ?1 AND time >= ?2 * 86400000 AND time < (?2 + 1) * 86400000 AND NOT is_hidden";
        let mut sums = Sums::new();
        for entry in self.select_in::<Entry>(change, query, place)? {
            *sums.entry(entry.time - entry.time % QUARTER_MILLIS).or_default() +=
                change_of(&entry, own);
        }
        let (_, sealed) = self.row(key, &sums);
        change.execute("REPLACE INTO day_sums VALUES (?, ?, ?)", (place.0, place.1, sealed))?;
        Ok(sums)
    }
}

#[cfg(test)]
#[test]
fn the_sums_follow_every_change_of_the_payments() {
    use super::tests::entry;
    let journal =
        Journal::open(":memory:".into(), crate::sealed::SealingKey([1; 32].into())).unwrap();
    let own = entry(0, Status::Paid).key.sender;
    let sent = |number, status, amount, time| Entry { amount, time, ..entry(number, status) };
    let save = |entry: Entry| journal.save(&[entry], &[]).unwrap();
    let sums = |since| Vec::from_iter(journal.changes_since(&own, 0, since).unwrap());
    let later = 3 * DAY_MILLIS + QUARTER_MILLIS;

    save(Entry { recipient: own, kind: Kind::Deposit, ..sent(1, Status::Settled, 50, 7) });
    save(Entry { kind: Kind::Issue, ..sent(2, Status::Settled, 9, 8) });
    save(sent(3, Status::Submitted, 4, 9));
    assert_eq!(sums(0), [(0, 50)]);
    save(sent(3, Status::Paid, 4, 9));
    assert_eq!(sums(0), [(0, 46)]);
    save(sent(3, Status::Settled, 4, later + 1));
    assert_eq!(sums(0), [(0, 50), (later, -4)]);
    assert_eq!(sums(DAY_MILLIS), [(later, -4)]);
    journal.forget(&entry(1, Status::Settled)).unwrap();
    assert_eq!(sums(0), [(0, 0), (later, -4)]);

    // Only the kept sums can answer now.
    journal.with(|it| it.execute("UPDATE payments SET sealed = x'00'", [])).unwrap();
    assert_eq!(sums(0), [(0, 0), (later, -4)]);
}
