//! The journal's file: its name, its versions, and copies of it.

use crate::{Address, Error, error::Result, files};
use rusqlite::{Connection, TransactionBehavior};
use std::{path::Path, time::Duration};
use tacit_protocol::Hash;

/// Each takes a journal from the version that is its position to the next.
pub(super) const MIGRATIONS: [&[&str]; 2] = [
    &["
    CREATE TABLE payments (
        key BLOB PRIMARY KEY,
        asset INTEGER NOT NULL,
        time INTEGER NOT NULL,
        position INTEGER NOT NULL,
        is_open INTEGER NOT NULL,
        sealed BLOB NOT NULL
    );
    CREATE INDEX payments_by_time ON payments (asset, time, position);
    CREATE INDEX open_payments ON payments (is_open) WHERE is_open;
    CREATE TABLE attempts (key BLOB PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE facts (key BLOB PRIMARY KEY, sealed BLOB NOT NULL);
    "],
    &[
        "
    CREATE INDEX payments_by_id ON payments (substr(key, 33, 32));
    CREATE TABLE events (number INTEGER PRIMARY KEY, key BLOB NOT NULL, sealed BLOB NOT NULL);
    ",
        AN_EVENT_FOR_EACH_PAYMENT,
    ],
];
const AN_EVENT_FOR_EACH_PAYMENT: &str =
    "INSERT INTO events (key, sealed) SELECT key, sealed FROM payments ORDER BY time, position";
const ONLY_FINISHED_PAYMENTS: [&str; 3] = [
    "DELETE FROM attempts; DELETE FROM facts; DELETE FROM events; DELETE FROM payments WHERE is_open",
    AN_EVENT_FOR_EACH_PAYMENT,
    "VACUUM",
];

/// The journal for the chain `genesis`. Each `agent` has one of its own, as another device would.
pub fn file_name(genesis: &Hash, agent: Option<Address>) -> String {
    let agent = agent.map(|agent| format!("-{:.16}", hex::encode(agent.0))).unwrap_or_default();
    format!("journal-{:.16}{agent}.sqlite", hex::encode(genesis))
}

pub fn is_file_name(name: &str) -> bool {
    let middle = name.strip_prefix("journal-").and_then(|rest| rest.strip_suffix(".sqlite"));
    middle.is_some_and(|middle| middle.chars().all(|c| c.is_ascii_hexdigit() || c == '-'))
}

/// Opens or creates a journal, and brings it to the current version.
pub(super) fn open(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(30))?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    let due = |connection: &Connection| {
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        MIGRATIONS.get(version as usize..).ok_or_else(|| Error::NewerFormat(path.into(), version))
    };
    if !due(&connection)?.is_empty() {
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have come first.
        due(&change)?.concat().into_iter().try_for_each(|step| change.execute_batch(step))?;
        change.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        change.commit()?;
    }
    Ok(connection)
}

/// The bytes of a consistent copy of the journal at `path`, or of its finished payments alone.
pub fn copy(path: &Path, is_for_viewing: bool) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(files::at(path))?;
    let copy = folder.path().join("journal");
    open(path)?.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
    if is_for_viewing {
        let copy = Connection::open(&copy)?;
        ONLY_FINISHED_PAYMENTS.into_iter().try_for_each(|step| copy.execute_batch(step))?;
    }
    std::fs::read(&copy).map_err(files::at(path))
}
