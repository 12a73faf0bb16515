//! A wallet's record on one chain: its payments, what it has in flight, and what it has pinned.
//!
//! It is an SQLite file, synced at every commit. Amounts, memos and IDs are sealed; the columns in
//! the clear hold only what the chain shows to everyone.

use crate::{
    Address, Entry, Error, Status, error::Result, files, outbox::Attempt, sealed::SealingKey,
};
use codec::{Decode, DecodeAll, Encode};
use rusqlite::{Connection, Params, TransactionBehavior, params};
use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tacit_protocol::{AssetId, Hash, PaymentKey};

const VERSION: u32 = 1;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS payments (
        key BLOB PRIMARY KEY,
        asset INTEGER NOT NULL,
        time INTEGER NOT NULL,
        position INTEGER NOT NULL,
        is_open INTEGER NOT NULL,
        sealed BLOB NOT NULL
    );
    CREATE INDEX IF NOT EXISTS payments_by_time ON payments (asset, time, position);
    CREATE INDEX IF NOT EXISTS open_payments ON payments (is_open) WHERE is_open;
    CREATE TABLE IF NOT EXISTS attempts (key BLOB PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS facts (key BLOB PRIMARY KEY, sealed BLOB NOT NULL);
";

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
}

/// The journal for the chain `genesis`. Each `agent` has one of its own, as another device would.
pub fn file_name(genesis: &Hash, agent: Option<Address>) -> String {
    let agent = agent.map(|agent| format!("-{:.16}", hex::encode(agent.0))).unwrap_or_default();
    format!("journal-{:.16}{agent}.sqlite", hex::encode(genesis))
}

pub fn is_file_name(name: &str) -> bool {
    let middle = name.strip_prefix("journal-").and_then(|rest| rest.strip_suffix(".sqlite"));
    middle.is_some_and(|middle| middle.chars().all(|c| c.is_ascii_hexdigit() || c == '-'))
}

/// The bytes of a consistent copy of the journal at `path`, or of its finished payments alone.
pub fn copy(path: &Path, is_for_viewing: bool) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(files::at(path))?;
    let copy = folder.path().join("journal");
    Connection::open(path)?.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
    if is_for_viewing {
        let strip =
            "DELETE FROM attempts; DELETE FROM facts; DELETE FROM payments WHERE is_open; VACUUM";
        Connection::open(&copy)?.execute_batch(strip)?;
    }
    std::fs::read(&copy).map_err(files::at(path))
}

pub struct Journal {
    path: PathBuf,
    key: SealingKey,
    connection: Mutex<Connection>,
}

impl Journal {
    pub fn open(path: PathBuf, key: SealingKey) -> Result<Self> {
        let mut connection = Connection::open(&path)?;
        connection.busy_timeout(Duration::from_secs(30))?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => {
                let setup = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
                setup.execute_batch(SCHEMA)?;
                setup.pragma_update(None, "user_version", VERSION)?;
                setup.commit()?;
            }
            VERSION => {}
            newer => return Err(Error::NewerFormat(path, newer)),
        }
        Ok(Self { path, key, connection: Mutex::new(connection) })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a query for `key, sealed`. A row's key is the context of its seal.
    fn select<T: Decode>(&self, query: &str, params: impl Params) -> Result<Vec<T>> {
        let connection = self.connection();
        let mut statement = connection.prepare_cached(query)?;
        let rows = statement.query_map(params, |row| Ok((row.get(0)?, row.get(1)?)))?;
        let unseal = |(key, sealed): (Vec<u8>, Vec<u8>)| {
            let value =
                self.key.open(&sealed, &key).and_then(|plain| T::decode_all(&mut &plain[..]).ok());
            value.ok_or_else(|| {
                Error::Damaged(self.path.clone(), "a row fails its authentication".into())
            })
        };
        rows.map(|row| unseal(row?)).collect()
    }

    fn row(&self, key: impl Encode, value: &impl Encode) -> (Vec<u8>, Vec<u8>) {
        let key = key.encode();
        let sealed = self.key.seal(&zeroize::Zeroizing::new(value.encode()), &key);
        (key, sealed)
    }

    pub fn entry(&self, key: &PaymentKey<Address>) -> Result<Option<Entry>> {
        Ok(self.select("SELECT key, sealed FROM payments WHERE key = ?", [key.encode()])?.pop())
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
        let mut connection = self.connection();
        let change = connection.transaction()?;
        for entry in entries {
            self.put(&change, &entry.key, entry)?;
        }
        for attempt in attempts {
            change.execute(
                "REPLACE INTO attempts VALUES (?, ?)",
                self.row(attempt.name(), attempt),
            )?;
        }
        Ok(change.commit()?)
    }

    /// Keeps a settled `entry` apart from its ID, which its sender has used again past the window.
    pub fn set_aside(&self, entry: &Entry) -> Result<()> {
        let mut connection = self.connection();
        let change = connection.transaction()?;
        self.put(&change, (&entry.key, entry.place), entry)?;
        change.execute("DELETE FROM payments WHERE key = ?", [entry.key.encode()])?;
        Ok(change.commit()?)
    }

    fn put(&self, change: &Connection, key: impl Encode, entry: &Entry) -> Result<()> {
        let (key, sealed) = self.row(key, entry);
        let position = entry.place.map_or(0, |(_, position)| position);
        let is_open = !matches!(entry.status, Status::Failed | Status::Settled);
        let values = params![key, entry.asset, entry.time as i64, position, is_open, sealed];
        change.execute("REPLACE INTO payments VALUES (?, ?, ?, ?, ?, ?)", values)?;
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
mod tests {
    use super::*;
    use crate::{Kind, Memo};
    use tacit_protocol::PaymentId;

    fn entry(number: u8, status: Status) -> Entry {
        Entry {
            key: PaymentKey { sender: [1; 32].into(), id: PaymentId([number; 32]) },
            label: Some("invoice-77".parse().unwrap()),
            recipient: [2; 32].into(),
            asset: 0,
            amount: 0x1122_3344_5566_7788,
            kind: Kind::Transfer,
            memo: Some(Memo::new("reference", "a private remark").unwrap()),
            status,
            time: u64::from(number / 2),
            place: Some((1, number.into())),
        }
    }

    #[test]
    fn entries_come_back_newest_first_and_only_under_their_key() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let open = |key| Journal::open(path.clone(), SealingKey([key; 32].into()));
        let entries = [entry(3, Status::Paid), entry(2, Status::Failed), entry(1, Status::Settled)];
        open(1).unwrap().save(&[entry(1, Status::Unsent), entries[0].clone()], &[]).unwrap();
        open(1).unwrap().save(&entries[1..], &[]).unwrap();

        assert_eq!(open(1).unwrap().entries(0).unwrap(), entries);
        assert_eq!(open(1).unwrap().open_entries().unwrap(), entries[..1]);
        assert!(matches!(open(2).unwrap().entries(0), Err(Error::Damaged(..))));
        let file = std::fs::read(&path).unwrap();
        for secret in [&b"invoice-77"[..], b"a private remark", &entries[0].amount.to_le_bytes()] {
            assert!(!file.windows(secret.len()).any(|window| window == secret));
        }

        let reused = Entry { place: Some((9, 0)), time: 9, ..entries[2].clone() };
        open(1).unwrap().set_aside(&entries[2]).unwrap();
        open(1).unwrap().save(std::slice::from_ref(&reused), &[]).unwrap();
        assert_eq!(open(1).unwrap().entries(0).unwrap(), [&[reused][..], &entries].concat());

        open(1).unwrap().connection().pragma_update(None, "user_version", 2).unwrap();
        assert!(matches!(open(1), Err(Error::NewerFormat(_, 2))));
    }
}
