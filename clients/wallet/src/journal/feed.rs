//! The journal's events: each status that a payment has had, in the order that it learnt them.

use super::Journal;
use crate::{Entry, Error, error::Result};
use hex::FromHex;
use rusqlite::{OptionalExtension, Params, Row};
use std::{fmt, str::FromStr};

/// A place among a journal's events. The default lies before them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    number: i64,
    /// The start of the event's random nonce. Another journal has other events under the same numbers.
    mark: [u8; 8],
}

/// A payment, as it was when it reached a status.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The place just after this event.
    pub cursor: Cursor,
    /// The payment.
    pub entry: Entry,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.number, hex::encode(self.mark))
    }
}

impl FromStr for Cursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |(number, mark): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, mark: FromHex::from_hex(mark).ok()? })
        };
        text.split_once('-')
            .and_then(read)
            .ok_or_else(|| Error::Invalid("that is no cursor".into()))
    }
}

const CURSOR: &str = "SELECT number, substr(sealed, 1, 8)";

fn cursor(row: &Row<'_>) -> rusqlite::Result<Cursor> {
    Ok(Cursor { number: row.get(0)?, mark: row.get(1)? })
}

impl Journal {
    fn cursor(&self, condition: &str, params: impl Params) -> Result<Cursor> {
        let query = format!("{CURSOR} FROM events {condition}");
        Ok(self.with(|it| it.query_row(&query, params, cursor).optional())?.unwrap_or_default())
    }

    /// The place after the last event.
    pub fn last_cursor(&self) -> Result<Cursor> {
        self.cursor("ORDER BY number DESC LIMIT 1", [])
    }

    /// The first events `after` a place, oldest first.
    pub fn events(&self, after: Cursor, most: u32) -> Result<Vec<Event>> {
        if self.cursor("WHERE number = ?", [after.number])? != after {
            return Err(Error::Invalid(
                "the cursor is another journal's, or later than the backup that this one came from; start again without it".into(),
            ));
        }
        let query =
            format!("{CURSOR}, key, sealed FROM events WHERE number > ? ORDER BY number LIMIT ?");
        self.with(|connection| {
            let mut statement = connection.prepare_cached(&query)?;
            let events = statement.query_map((after.number, most), |row| {
                let entry = self.unseal(&row.get::<_, Vec<u8>>(2)?, &row.get::<_, Vec<u8>>(3)?)?;
                Ok(Event { cursor: cursor(row)?, entry })
            })?;
            events.collect()
        })
    }
}
