//! The journal's file: its name, its versions, and copies of it.

use crate::{Address, Error, error::Result, files};
use rusqlite::{Connection, ErrorCode};
use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};
use tacit_protocol::Hash;

pub(super) const VERSION: u32 = 3;

/// Makes a journal of version 2, the first that was released.
pub(super) const CREATE: &str = "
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
    CREATE INDEX payments_by_id ON payments (substr(key, 33, 32));
    CREATE TABLE attempts (key BLOB PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE facts (key BLOB PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE events (number INTEGER PRIMARY KEY, key BLOB NOT NULL, sealed BLOB NOT NULL);
";

/// `label`, which is the idempotency key, `returns` and `citation` hold keyed hashes. The caller fills the new columns.
pub(super) const FROM_2_TO_3: &str = "
    ALTER TABLE payments ADD recipient BLOB;
    ALTER TABLE payments ADD label BLOB;
    ALTER TABLE payments ADD returns BLOB;
    ALTER TABLE payments ADD is_hidden INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX payments_by_parties ON payments (substr(key, 1, 32), recipient);
    CREATE INDEX payments_by_place ON payments (time, position);
    CREATE INDEX payments_by_label ON payments (label) WHERE label IS NOT NULL;
    CREATE INDEX unlabelled ON payments (substr(key, 1, 32), recipient) WHERE label IS NULL AND NOT is_hidden;
    CREATE INDEX returns ON payments (returns) WHERE returns IS NOT NULL;
    ALTER TABLE payments ADD citation BLOB;
    CREATE INDEX citations ON payments (citation) WHERE citation IS NOT NULL;
    CREATE TABLE requests (number INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, sealed BLOB NOT NULL);
";

fn keep_only_finished_payments(copy: &Connection) -> rusqlite::Result<()> {
    // One that has not been opened since an upgrade is still of version 2.
    let version: u32 = copy.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version > 2 {
        copy.execute("DELETE FROM requests", [])?;
    }
    let shown = if version > 2 { "WHERE NOT is_hidden" } else { "" };
    copy.execute_batch(&format!(
        "DELETE FROM attempts; DELETE FROM facts; DELETE FROM events; DELETE FROM payments WHERE is_open;
        INSERT INTO events (key, sealed) SELECT key, sealed FROM payments {shown} ORDER BY time, position;
        VACUUM;"
    ))
}

/// The journal for the chain `genesis`. Each `agent` has one of its own, as another device would.
pub fn file_name(genesis: &Hash, agent: Option<Address>) -> String {
    let agent = agent.map(|agent| format!("-{:.16}", hex::encode(agent.0))).unwrap_or_default();
    format!("journal-{:.16}{agent}.sqlite", hex::encode(genesis))
}

/// The part of a journal's file name that stands for its chain.
fn chain_of(name: &str) -> Option<&str> {
    let middle = name.strip_prefix("journal-")?.strip_suffix(".sqlite")?;
    middle.chars().all(|c| c.is_ascii_hexdigit() || c == '-').then(|| middle.split('-').next())?
}

pub fn is_file_name(name: &str) -> bool {
    chain_of(name).is_some()
}

/// The journals that the wallet's other signers keep for the same chain as the one at `path`.
pub(super) fn siblings(path: &Path) -> Vec<PathBuf> {
    let chain = |path: &Path| Some(chain_of(path.file_name()?.to_str()?)?.to_owned());
    let files = path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
    let others = files.filter_map(|file| Some(file.ok()?.path())).filter(|other| other != path);
    others.filter(|other| chain(other).is_some() && chain(other) == chain(path)).collect()
}

/// Turns SQLite's error into one that names the journal at `path`.
pub(super) fn at(path: &Path) -> impl FnOnce(rusqlite::Error) -> Error + '_ {
    |error| match (error.sqlite_error_code(), &error) {
        (Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase), _)
        | (_, rusqlite::Error::FromSqlConversionFailure(..)) => Error::DamagedJournal(path.into()),
        _ => Error::Journal(path.into(), error),
    }
}

pub(super) fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(30))?;
    // A commit is the deletion of the rollback journal. `FULL` does not sync that, so a power failure
    // could undo it after its payment has left.
    connection.pragma_update(None, "synchronous", "EXTRA")?;
    connection.pragma_update(None, "fullfsync", true)?;
    connection.set_prepared_statement_cache_capacity(32);
    Ok(connection)
}

/// The bytes of a consistent copy of the journal at `path`, or of its finished payments alone.
pub fn copy(path: &Path, is_for_viewing: bool) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(files::at(path))?;
    let copy = folder.path().join("journal");
    let write = || {
        connect(path)?.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
        if is_for_viewing {
            keep_only_finished_payments(&Connection::open(&copy)?)?;
        }
        Ok(())
    };
    write().map_err(at(path))?;
    fs::read(&copy).map_err(files::at(path))
}

/// Renames the journal at `path`, with its rollback journal, so that a new one can take its place.
pub fn set_aside(path: &Path, time: u64) -> Result<PathBuf> {
    let aside = path.with_extension(format!("damaged-{time}"));
    let rollback = |path: &Path| {
        path.with_file_name(format!("{}-journal", path.file_name().unwrap_or_default().display()))
    };
    if rollback(path).exists() {
        fs::rename(rollback(path), rollback(&aside)).map_err(files::at(path))?;
    }
    fs::rename(path, &aside).map_err(files::at(path)).map(|()| aside)
}
