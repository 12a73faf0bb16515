//! Reading an asset's entries a page at a time, in time that does not grow with the journal.

use super::Journal;
use crate::{Entry, Error, error::Result};
use codec::{Decode, DecodeAll, Encode};
use std::{fmt, str::FromStr};
use tacit_protocol::AssetId;

/// The most entries that one page looks at, so that a search for a rare word stays quick.
const MAX_SCANNED: u32 = 5000;

/// Where a page of history ended. It holds only what the chain shows to everyone.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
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
        let mut last = before.unwrap_or(Bookmark { time: i64::MAX, position: 0, key: Vec::new() });
        let (mut entries, mut scanned) = (Vec::new(), 0);
        loop {
            let rows = self.rows_before(asset, &last)?;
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

    fn rows_before(&self, asset: AssetId, last: &Bookmark) -> Result<Vec<(Bookmark, Entry)>> {
        self.with(|connection| {
            let mut statement = connection.prepare_cached(
                "SELECT time, position, key, sealed FROM payments
                 WHERE asset = ?1 AND NOT is_hidden AND time <= ?2 AND (time, position, key) < (?2, ?3, ?4)
                 ORDER BY time DESC, position DESC, key DESC LIMIT 64",
            )?;
            let rows =
                statement.query_map((asset, last.time, last.position, &last.key), |row| {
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
