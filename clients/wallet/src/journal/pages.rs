//! Reading an asset's entries a page at a time, in time that does not grow with the journal.

use super::Journal;
use crate::{Address, Entry, Error, error::Result};
use codec::{Decode, DecodeAll, Encode};
use rusqlite::params;
use std::{collections::BTreeMap, fmt, ops::Range, str::FromStr};
use tacit_protocol::AssetId;

/// The most entries that one page looks at, so that a search for a rare word stays quick.
const MAX_SCANNED: u32 = 5000;
const ROWS_AT_ONCE: usize = 64;

/// What version 3 adds for a [`Selection`].
pub(super) const CREATE: &str = "
    CREATE INDEX payments_by_sender ON payments (asset, substr(key, 1, 32), time, position) WHERE NOT is_hidden;
    CREATE INDEX payments_by_recipient ON payments (asset, recipient, time, position) WHERE NOT is_hidden;
";

/// The entries that a page looks at. Indices find them, so no other entry is unsealed.
pub struct Selection {
    pub asset: AssetId,
    /// In milliseconds since 1970.
    pub times: Range<u64>,
    /// An entry has one of these.
    pub ends: Vec<End>,
}

/// Who is at one end of a payment.
#[derive(Clone, Copy)]
pub enum End {
    Anyone,
    Sender(Address),
    Recipient(Address),
}

fn stored(time: u64) -> i64 {
    time.try_into().unwrap_or(i64::MAX)
}

/// Where a page of history ended. It holds only what the chain shows to everyone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Bookmark {
    time: i64,
    position: u32,
    key: Vec<u8>,
}

impl fmt::Display for Bookmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.encode()))
    }
}

impl FromStr for Bookmark {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = hex::decode(text).ok().and_then(|bytes| Self::decode_all(&mut &bytes[..]).ok());
        read.ok_or_else(|| Error::Invalid("that is no place in a history".into()))
    }
}

impl Journal {
    /// Up to `most` wanted entries from `before` a place, newest first, and where to go on, if anywhere.
    pub fn page(
        &self,
        asset: AssetId,
        before: Option<Bookmark>,
        most: usize,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Result<(Vec<Entry>, Option<Bookmark>)> {
        let selection = Selection { asset, times: 0..u64::MAX, ends: vec![End::Anyone] };
        self.page_of(&selection, before, most, is_wanted)
    }

    /// The same, of a `selection`.
    pub fn page_of(
        &self,
        selection: &Selection,
        before: Option<Bookmark>,
        most: usize,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Result<(Vec<Entry>, Option<Bookmark>)> {
        let end = Bookmark { time: stored(selection.times.end), position: 0, key: Vec::new() };
        let mut last = before.filter(|before| *before < end).unwrap_or(end);
        let (mut entries, mut scanned) = (Vec::new(), 0);
        loop {
            let rows = self.rows_before(selection, &last)?;
            if rows.is_empty() {
                return Ok((entries, None));
            }
            for (bookmark, entry) in rows {
                if entries.len() == most || scanned == MAX_SCANNED {
                    return Ok((entries, Some(last)));
                }
                entries.extend(Some(self.linked(entry)?).filter(&is_wanted));
                (last, scanned) = (bookmark, scanned + 1);
            }
        }
    }

    fn rows_before(
        &self,
        selection: &Selection,
        last: &Bookmark,
    ) -> Result<Vec<(Bookmark, Entry)>> {
        let mut rows = BTreeMap::<Bookmark, Entry>::new();
        for &end in &selection.ends {
            rows.extend(self.rows_with(end, selection, last)?);
        }
        Ok(rows.into_iter().rev().take(ROWS_AT_ONCE).collect())
    }

    fn rows_with(
        &self,
        end: End,
        selection: &Selection,
        last: &Bookmark,
    ) -> Result<Vec<(Bookmark, Entry)>> {
        let (index, condition, account) = match end {
            End::Anyone => ("payments_by_time", "?6 IS NULL", None),
            End::Sender(it) => ("payments_by_sender", "substr(key, 1, 32) = ?6", Some(it.0)),
            End::Recipient(it) => ("payments_by_recipient", "recipient = ?6", Some(it.0)),
        };
        let query = format!(
            "SELECT time, position, key, sealed FROM payments INDEXED BY {index}
             WHERE asset = ?1 AND {condition} AND NOT is_hidden
             AND time BETWEEN ?5 AND ?2 AND (time, position, key) < (?2, ?3, ?4)
             ORDER BY time DESC, position DESC, key DESC LIMIT {ROWS_AT_ONCE}"
        );
        let (asset, since) = (selection.asset, stored(selection.times.start));
        self.with(|connection| {
            let mut statement = connection.prepare_cached(&query)?;
            let values = params![asset, last.time, last.position, last.key, since, account];
            let rows = statement.query_map(values, |row| {
                let bookmark =
                    Bookmark { time: row.get(0)?, position: row.get(1)?, key: row.get(2)? };
                let entry = self.unseal(&bookmark.key, &row.get::<_, Vec<u8>>(3)?)?;
                Ok((bookmark, entry))
            })?;
            rows.collect()
        })
    }

    /// The entries in `asset` from `time` on, oldest first.
    pub fn entries_since(&self, asset: AssetId, time: u64) -> Result<Vec<Entry>> {
        self.select(
            "SELECT key, sealed FROM payments WHERE asset = ? AND time >= ? AND NOT is_hidden ORDER BY time, position, key",
            (asset, time as i64),
        )
    }
}
