//! A wallet's record on one chain: its payments, what it has in flight, and what it has pinned.
//!
//! It is an SQLite file, synced at every commit. Amounts, memos and IDs are sealed; the columns in
//! the clear hold only what the chain shows to everyone, keyed hashes, and who was paid within a circle.

mod attempt;
mod cancellation;
mod day_sums;
mod facts;
mod feed;
mod file;
mod links;
mod pages;
mod payments;
mod requests;

pub use attempt::Attempt;
pub use day_sums::change_of;
pub use facts::Fact;
pub use feed::{Cursor, Event};
pub use file::{copy, file_name, is_file_name, set_aside};
pub use pages::{Bookmark, End, Selection};

use crate::{Error, error::Result, sealed::SealingKey};
use codec::{Decode, DecodeAll, Encode};
use rusqlite::{Connection, Params, Transaction, TransactionBehavior, types::Type};
use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};
use tacit_protocol::{Hash, hash};

pub struct Journal {
    path: PathBuf,
    key: SealingKey,
    connection: Mutex<Connection>,
    siblings: Mutex<BTreeMap<PathBuf, Arc<Journal>>>,
    /// The digest that [`Self::has_attempted`] last found.
    last_attempted: Mutex<Option<Hash>>,
}

fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

impl Journal {
    /// Opens or creates a journal, and brings it to the current version.
    pub fn open(path: PathBuf, key: SealingKey) -> Result<Self> {
        let connection = file::connect(&path).map_err(file::at(&path))?.into();
        let journal = Self {
            connection,
            path,
            key,
            siblings: Mutex::default(),
            last_attempted: Mutex::default(),
        };
        match journal.with(|it| version(it))? {
            file::VERSION => {}
            0 | 2 => journal.migrate().and_then(|()| journal.adopt_idempotency_keys())?,
            1 => return Err(Error::DamagedJournal(journal.path)),
            newer => return Err(Error::NewerFormat(journal.path, newer)),
        }
        Ok(journal)
    }

    fn migrate(&self) -> Result<()> {
        self.transact(|change| {
            match version(change)? {
                0 => change.execute_batch(file::CREATE)?,
                2 => {
                    _ = change.execute(
                        "REPLACE INTO facts VALUES (?, ?)",
                        self.row(Fact::Migrated, &()),
                    )?
                }
                // Another process has come first.
                _ => return Ok(()),
            }
            change.execute_batch(file::FROM_2_TO_3)?;
            change.execute_batch(pages::CREATE)?;
            change.execute_batch(day_sums::CREATE)?;
            self.fill_indices(change)?;
            change.pragma_update(None, "user_version", file::VERSION)
        })
    }

    /// Fails if SQLite finds the file damaged, or any row is not authentic.
    pub fn check(&self) -> Result<()> {
        let verdict: String =
            self.with(|it| it.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0)))?;
        for table in ["payments", "attempts", "facts", "events", "requests"] {
            self.select::<Anything>(&format!("SELECT key, sealed FROM {table}"), [])?;
        }
        (verdict == "ok").then_some(()).ok_or_else(|| Error::DamagedJournal(self.path.clone()))
    }

    /// The journals of the wallet's other signers. One that does not open only leaves the wallet knowing less.
    pub fn siblings(&self) -> Vec<Arc<Self>> {
        let mut open = self.siblings.lock().unwrap_or_else(PoisonError::into_inner);
        for path in file::siblings(&self.path) {
            if !open.contains_key(&path)
                && let Ok(sibling) = Self::open(path.clone(), self.key.clone())
            {
                open.insert(path, sibling.into());
            }
        }
        open.values().cloned().collect()
    }

    /// A name for `value` that may stand in the clear.
    pub fn keyed_hash(&self, value: impl Encode) -> Hash {
        hash("tacit/journal-index/v1", &(&*self.key.0, value))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut connection).map_err(file::at(&self.path))
    }

    /// Makes all of `change`, or none.
    fn transact(
        &self,
        change: impl FnOnce(&Transaction<'_>) -> rusqlite::Result<()>,
    ) -> Result<()> {
        self.with(|connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            change(&transaction)?;
            transaction.commit()
        })
    }

    /// A row's key is the context of its seal.
    fn unseal<T: Decode>(&self, key: &[u8], sealed: &[u8]) -> rusqlite::Result<T> {
        let value =
            self.key.open(sealed, key).and_then(|plain| T::decode_all(&mut &plain[..]).ok());
        value.ok_or_else(|| {
            rusqlite::Error::FromSqlConversionFailure(
                0,
                Type::Blob,
                "a row is not authentic".into(),
            )
        })
    }

    /// Runs a query for `key, sealed`.
    fn select<T: Decode>(&self, query: &str, params: impl Params) -> Result<Vec<T>> {
        self.with(|connection| self.select_in(connection, query, params))
    }

    fn select_in<T: Decode>(
        &self,
        connection: &Connection,
        query: &str,
        params: impl Params,
    ) -> rusqlite::Result<Vec<T>> {
        let mut statement = connection.prepare_cached(query)?;
        let rows = statement.query_map(params, |row| {
            self.unseal(&row.get::<_, Vec<u8>>(0)?, &row.get::<_, Vec<u8>>(1)?)
        })?;
        rows.collect()
    }

    fn row(&self, key: impl Encode, value: &impl Encode) -> (Vec<u8>, Vec<u8>) {
        let key = key.encode();
        let sealed = self.key.seal(&zeroize::Zeroizing::new(value.encode()), &key);
        (key, sealed)
    }
}

/// A row's value, whatever its type.
struct Anything;

impl Decode for Anything {
    fn decode<I: codec::Input>(input: &mut I) -> std::result::Result<Self, codec::Error> {
        let mut rest = zeroize::Zeroizing::new(vec![0; input.remaining_len()?.unwrap_or(0)]);
        input.read(&mut rest).map(|()| Self)
    }
}

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod tests;
