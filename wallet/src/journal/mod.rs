//! A wallet's record on one chain: its payments, what it has in flight, and what it has pinned.
//!
//! It is an SQLite file, synced at every commit. Amounts, memos and IDs are sealed; the columns in
//! the clear hold only what the chain shows to everyone.

mod feed;
mod file;
mod pages;

pub use feed::{Cursor, Event};
pub use file::{copy, file_name, is_file_name};
pub use pages::Bookmark;

use crate::{Address, Entry, Error, Status, error::Result, outbox::Attempt, sealed::SealingKey};
use codec::{Decode, DecodeAll, Encode};
use rusqlite::{Connection, Params, Transaction, TransactionBehavior, params};
use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tacit_protocol::{AssetId, Hash, PaymentId, PaymentKey};

/// What a wallet remembers beside its payments. The encoding is part of the journal's format.
#[derive(Encode)]
pub enum Fact {
    /// The key that an account was last seen with.
    Key(Address),
    /// The number and terms that an asset's name was first seen with.
    Asset(String),
    /// How much of an asset's activity has been read.
    Synced(AssetId),
    /// Whether the wallet has halted.
    Halted,
    /// A check that failed, by the hash of its ciphertext and expected value.
    Suspect(Hash),
    /// The digest that a program's name was first seen with.
    Program(String),
    /// The latest runs that were submitted from here.
    Runs,
    /// A run's decrypted result.
    Result(tacit_programs::RunId),
    /// Why a run's result failed its check.
    Withheld(tacit_programs::RunId),
    /// The auditor that an asset was last seen with, and the epoch of its key.
    Auditor(AssetId),
    /// The name that an asset's number was first seen with.
    AssetName(AssetId),
    /// The parts of an asset's activity that were passed over, because the node lacked them.
    Gaps(AssetId),
    /// The last day on which a budget was used for an asset, and how much of it.
    Spent(String, AssetId),
}

pub struct Journal {
    path: PathBuf,
    key: SealingKey,
    connection: Mutex<Connection>,
}

impl Journal {
    pub fn open(path: PathBuf, key: SealingKey) -> Result<Self> {
        Ok(Self { connection: Mutex::new(file::open(&path)?), path, key })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes all of `change`, or none.
    fn transact(&self, change: impl FnOnce(&Transaction<'_>) -> Result<()>) -> Result<()> {
        let mut connection = self.connection();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        change(&transaction)?;
        Ok(transaction.commit()?)
    }

    /// A row's key is the context of its seal.
    fn unseal<T: Decode>(&self, key: &[u8], sealed: &[u8]) -> Result<T> {
        let value =
            self.key.open(sealed, key).and_then(|plain| T::decode_all(&mut &plain[..]).ok());
        value.ok_or_else(|| {
            Error::Damaged(self.path.clone(), "a row fails its authentication".into())
        })
    }

    /// Runs a query for `key, sealed`.
    fn select<T: Decode>(&self, query: &str, params: impl Params) -> Result<Vec<T>> {
        self.select_in(&self.connection(), query, params)
    }

    fn select_in<T: Decode>(
        &self,
        connection: &Connection,
        query: &str,
        params: impl Params,
    ) -> Result<Vec<T>> {
        let mut statement = connection.prepare_cached(query)?;
        let rows = statement.query_and_then(params, |row| {
            self.unseal(&row.get::<_, Vec<u8>>(0)?, &row.get::<_, Vec<u8>>(1)?)
        })?;
        rows.collect()
    }

    fn row(&self, key: impl Encode, value: &impl Encode) -> (Vec<u8>, Vec<u8>) {
        let key = key.encode();
        let sealed = self.key.seal(&zeroize::Zeroizing::new(value.encode()), &key);
        (key, sealed)
    }

    pub fn entry(&self, key: &PaymentKey<Address>) -> Result<Option<Entry>> {
        self.entry_in(&self.connection(), key)
    }

    fn entry_in(
        &self,
        connection: &Connection,
        key: &PaymentKey<Address>,
    ) -> Result<Option<Entry>> {
        let query = "SELECT key, sealed FROM payments WHERE key = ?";
        Ok(self.select_in(connection, query, [key.encode()])?.pop())
    }

    /// The entries that the chain knows as `id`, whoever sent them, newest first.
    pub fn entries_with(&self, id: &PaymentId) -> Result<Vec<Entry>> {
        self.select(
            "SELECT key, sealed FROM payments WHERE substr(key, 33, 32) = ? ORDER BY time DESC",
            [id.0],
        )
    }

    /// Entries whose status may still change.
    pub fn open_entries(&self) -> Result<Vec<Entry>> {
        self.select("SELECT key, sealed FROM payments WHERE is_open", [])
    }

    /// The entries in `asset`, newest first.
    pub fn entries(&self, asset: AssetId) -> Result<Vec<Entry>> {
        self.select(
            "SELECT key, sealed FROM payments WHERE asset = ? ORDER BY time DESC, position DESC",
            [asset],
        )
    }

    /// Every attempt, by rising nonce.
    pub fn attempts(&self) -> Result<Vec<Attempt>> {
        let mut attempts: Vec<Attempt> = self.select("SELECT key, sealed FROM attempts", [])?;
        attempts.sort_by_key(|attempt| attempt.nonce);
        Ok(attempts)
    }

    /// Adds or replaces `entries` and `attempts`, all or none.
    pub fn save(&self, entries: &[Entry], attempts: &[Attempt]) -> Result<()> {
        if entries.is_empty() && attempts.is_empty() {
            return Ok(());
        }
        self.transact(|change| {
            for entry in entries {
                self.put(change, &entry.key, entry, self.entry_in(change, &entry.key)?)?;
            }
            for attempt in attempts {
                change.execute(
                    "REPLACE INTO attempts VALUES (?, ?)",
                    self.row(attempt.name(), attempt),
                )?;
            }
            Ok(())
        })
    }

    /// Keeps a settled `entry` apart from its ID, which its sender has used again past the window.
    pub fn set_aside(&self, entry: &Entry) -> Result<()> {
        self.transact(|change| {
            let mut same = self.entry_in(change, &entry.key)?.filter(|it| it.place == entry.place);
            let key = (&entry.key, entry.place);
            if same.is_some() {
                change.execute("DELETE FROM payments WHERE key = ?", [entry.key.encode()])?;
            } else {
                let query = "SELECT key, sealed FROM payments WHERE key = ?";
                same = self.select_in(change, query, [key.encode()])?.pop();
            }
            self.put(change, key, entry, same)
        })
    }

    /// Writes `entry`, and an event if it has moved on from what it was `before`.
    fn put(
        &self,
        change: &Connection,
        key: impl Encode,
        entry: &Entry,
        before: Option<Entry>,
    ) -> Result<()> {
        let (key, sealed) = self.row(key, entry);
        let position = entry.place.map_or(0, |(_, position)| position);
        let is_open = !matches!(entry.status, Status::Failed | Status::Settled);
        let values = params![key, entry.asset, entry.time as i64, position, is_open, sealed];
        change
            .prepare_cached("REPLACE INTO payments VALUES (?, ?, ?, ?, ?, ?)")?
            .execute(values)?;
        if before.is_none_or(|before| before.status != entry.status) {
            change
                .prepare_cached("INSERT INTO events (key, sealed) VALUES (?, ?)")?
                .execute((key, sealed))?;
        }
        Ok(())
    }

    pub fn remove(&self, attempt: &Attempt) -> Result<()> {
        self.connection().execute("DELETE FROM attempts WHERE key = ?", [attempt.name()])?;
        Ok(())
    }

    pub fn fact<T: Decode>(&self, fact: &Fact) -> Result<Option<T>> {
        Ok(self.select("SELECT key, sealed FROM facts WHERE key = ?", [fact.encode()])?.pop())
    }

    pub fn set_fact(&self, fact: &Fact, value: &impl Encode) -> Result<()> {
        self.connection().execute("REPLACE INTO facts VALUES (?, ?)", self.row(fact, value))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
