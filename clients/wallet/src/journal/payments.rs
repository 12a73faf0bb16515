//! Writing entries, and finding them.

use super::{Attempt, Fact, Journal};
use crate::{Address, Entry, IdempotencyKey, Status, error::Result};
use codec::Encode;
use rusqlite::{Connection, params};
use tacit_protocol::{AssetId, Hash, PaymentId, PaymentKey};

const BY_KEY: &str = "SELECT key, sealed FROM payments WHERE key = ?";

impl Journal {
    pub fn entry(&self, key: &PaymentKey<Address>) -> Result<Option<Entry>> {
        Ok(self.select(BY_KEY, [key.encode()])?.pop())
    }

    fn entry_in(
        &self,
        connection: &Connection,
        key: impl Encode,
    ) -> rusqlite::Result<Option<Entry>> {
        Ok(self.select_in(connection, BY_KEY, [key.encode()])?.pop())
    }

    /// The entries that the chain knows as `id`, whoever sent them, newest first.
    pub fn entries_with(&self, id: &PaymentId) -> Result<Vec<Entry>> {
        self.select(
            "SELECT key, sealed FROM payments WHERE substr(key, 33, 32) = ? AND NOT is_hidden ORDER BY time DESC",
            [id.0],
        )
    }

    /// The entries that the user calls `idempotency_key`, oldest first.
    pub fn entries_by_idempotency_key(
        &self,
        idempotency_key: &IdempotencyKey,
    ) -> Result<Vec<Entry>> {
        let query = "SELECT key, sealed FROM payments WHERE label = ? ORDER BY time";
        self.select(query, [self.idempotency_hash(idempotency_key)])
    }

    pub fn entries_between(&self, sender: &Address, recipient: &Address) -> Result<Vec<Entry>> {
        let query = "SELECT key, sealed FROM payments WHERE substr(key, 1, 32) = ? AND recipient = ? AND NOT is_hidden";
        self.select(query, [sender.0, recipient.0])
    }

    /// Those of them whose sender's ID the journal does not know.
    pub fn unnamed_between(&self, sender: &Address, recipient: &Address) -> Result<Vec<Entry>> {
        let query = "SELECT key, sealed FROM payments INDEXED BY unlabelled
                     WHERE substr(key, 1, 32) = ? AND recipient = ? AND label IS NULL AND NOT is_hidden";
        self.select(query, [sender.0, recipient.0])
    }

    /// The same, to anyone.
    pub fn unnamed_from(&self, sender: &Address) -> Result<Vec<Entry>> {
        let query = "SELECT key, sealed FROM payments INDEXED BY unlabelled
                     WHERE substr(key, 1, 32) = ? AND label IS NULL AND NOT is_hidden";
        self.select(query, [sender.0])
    }

    /// Whether there is any such entry from `sender`.
    pub fn has_unnamed(&self, sender: &Address) -> Result<bool> {
        let query = "SELECT 1 FROM payments INDEXED BY unlabelled
                     WHERE substr(key, 1, 32) = ? AND label IS NULL AND NOT is_hidden";
        self.with(|connection| connection.prepare_cached(query)?.exists([sender.0]))
    }

    /// Entries whose status may still change, with the hidden ones.
    pub fn open_entries(&self) -> Result<Vec<Entry>> {
        self.select("SELECT key, sealed FROM payments WHERE is_open", [])
    }

    /// The entries in `asset`, newest first, with the hidden ones.
    pub fn entries(&self, asset: AssetId) -> Result<Vec<Entry>> {
        self.select(
            "SELECT key, sealed FROM payments WHERE asset = ? ORDER BY time DESC, position DESC, key DESC",
            [asset],
        )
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
                same = self.entry_in(change, key)?;
            }
            self.put(change, key, entry, same)
        })
    }

    /// Drops an entry that was never paid, and whose order goes on under another ID on chain.
    pub fn forget(&self, entry: &Entry) -> Result<()> {
        self.with(|it| {
            it.execute("DELETE FROM payments WHERE key = ?", [entry.key.encode()]).map(drop)
        })
    }

    pub fn idempotency_hash(&self, idempotency_key: &IdempotencyKey) -> Hash {
        self.keyed_hash(idempotency_key.significant())
    }

    /// The user's ID for the payment `key`, if it was ordered through another of the wallet's journals, or
    /// through this one for another signer.
    pub fn idempotency_key_elsewhere(
        &self,
        key: &PaymentKey<Address>,
    ) -> Result<Option<IdempotencyKey>> {
        let noted = |journal: &Self| journal.fact(&Fact::IdempotencyKey(key.id));
        let known = |journal: &Self| journal.entry(key).ok()??.idempotency_key;
        Ok(noted(self)?.or_else(|| {
            self.siblings().iter().find_map(|it| known(it).or_else(|| noted(it).ok()?))
        }))
    }

    /// Takes over the IDs that other journals of version 2 knew, and this one did not.
    pub(super) fn adopt_idempotency_keys(&self) -> Result<()> {
        let query = "SELECT key, sealed FROM payments WHERE label IS NULL AND length(key) = 64";
        let (unnamed, siblings) = (self.select::<Entry>(query, [])?, self.siblings());
        let adopted = unnamed.into_iter().filter_map(|entry| {
            let idempotency_key =
                siblings.iter().find_map(|it| it.entry(&entry.key).ok()??.idempotency_key)?;
            Some(Entry { idempotency_key: Some(idempotency_key), ..entry })
        });
        self.save(&Vec::from_iter(adopted), &[])
    }

    /// The columns that `entry` is found by.
    fn indices(&self, entry: &Entry) -> (Hash, Option<Hash>, Option<Hash>) {
        let idempotency_key = entry
            .idempotency_key
            .as_ref()
            .map(|idempotency_key| self.idempotency_hash(idempotency_key));
        (entry.recipient.0, idempotency_key, self.return_hash(entry))
    }

    pub(super) fn fill_indices(&self, change: &Connection) -> rusqlite::Result<()> {
        let mut keys = change.prepare("SELECT key FROM payments")?;
        let mut update = change.prepare(
            "UPDATE payments SET recipient = ?, label = ?, returns = ?, citation = ? WHERE key = ?",
        )?;
        let keys: Vec<Vec<u8>> =
            keys.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
        for key in keys {
            for entry in self.select_in(change, BY_KEY, [&key])? {
                let (recipient, idempotency_key, returns) = self.indices(&entry);
                let citation = self.citation_of(&entry);
                update.execute((recipient, idempotency_key, returns, citation, &key))?;
            }
        }
        Ok(())
    }

    /// Writes `entry`, and an event if it has moved on from what it was `before`.
    fn put(
        &self,
        change: &Connection,
        key: impl Encode,
        entry: &Entry,
        before: Option<Entry>,
    ) -> rusqlite::Result<()> {
        let ((key, sealed), (recipient, idempotency_key, returns)) =
            (self.row(key, entry), self.indices(entry));
        let (time, position) = (entry.time as i64, entry.place.map_or(0, |(_, position)| position));
        let is_open = !matches!(entry.status, Status::Failed | Status::Settled);
        let values = params![
            key,
            entry.asset,
            time,
            position,
            is_open,
            sealed,
            recipient,
            idempotency_key,
            returns,
            entry.is_hidden(),
            self.citation_of(entry)
        ];
        change
            .prepare_cached("REPLACE INTO payments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(values)?;
        if !entry.is_hidden() && before.is_none_or(|before| before.status != entry.status) {
            change
                .prepare_cached("INSERT INTO events (key, sealed) VALUES (?, ?)")?
                .execute((key, sealed))?;
        }
        Ok(())
    }
}
