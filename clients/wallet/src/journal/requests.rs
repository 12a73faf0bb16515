//! The account's requests to be paid, and the payments that cite a reference.

use super::{Journal, file};
use crate::{Address, Entry, error::Result, resaving::normalized};
use codec::{Decode, Encode};
use std::sync::Arc;
use tacit_protocol::Hash;

/// How many requests one query reads.
const BATCH: u32 = 64;

impl Journal {
    /// The journal that the wallet uses when no agent signs. All of its signers keep their requests there.
    pub fn of_account(self: &Arc<Self>, genesis: &Hash) -> Result<Arc<Self>> {
        let path = self.path.with_file_name(file::file_name(genesis, None));
        if path == self.path {
            return Ok(self.clone());
        }
        Self::open(path, self.key.clone()).map(Arc::new)
    }

    fn request_key(&self, reference: &str) -> Hash {
        self.keyed_hash(("request", normalized(reference)))
    }

    pub fn request<T: Decode>(&self, reference: &str) -> Result<Option<T>> {
        let query = "SELECT key, sealed FROM requests WHERE key = ?";
        Ok(self.select(query, [self.request_key(reference)])?.pop())
    }

    /// Adds or replaces `requests` under their references, all or none. One that is replaced keeps its number.
    pub fn save_requests<'a>(
        &self,
        requests: impl IntoIterator<Item = (&'a str, impl Encode)>,
    ) -> Result<()> {
        self.transact(|change| {
            let mut save = change.prepare_cached(
                "INSERT INTO requests (key, sealed) VALUES (?, ?)
                 ON CONFLICT (key) DO UPDATE SET sealed = excluded.sealed",
            )?;
            for (reference, request) in requests {
                save.execute(self.row(self.request_key(reference), &request))?;
            }
            Ok(())
        })
    }

    pub fn remove_request(&self, reference: &str) -> Result<()> {
        let key = self.request_key(reference);
        self.with(|it| it.execute("DELETE FROM requests WHERE key = ?", [key]).map(drop))
    }

    /// A few of the requests whose numbers are below `number`, with those numbers, newest first.
    pub fn requests_before<T: Decode>(&self, number: i64) -> Result<Vec<(i64, T)>> {
        self.with(|connection| {
            let mut statement = connection.prepare_cached(
                "SELECT number, key, sealed FROM requests WHERE number < ? ORDER BY number DESC LIMIT ?",
            )?;
            let rows = statement.query_map((number, BATCH), |row| {
                let request = self.unseal(&row.get::<_, Vec<u8>>(1)?, &row.get::<_, Vec<u8>>(2)?)?;
                Ok((row.get(0)?, request))
            })?;
            rows.collect()
        })
    }

    fn citation(&self, payee: &Address, reference: &str) -> Option<Hash> {
        let reference = normalized(reference);
        (!reference.is_empty()).then(|| self.keyed_hash((payee, reference)))
    }

    /// Names the payee and the reference of `entry`, if it has a reference.
    pub(super) fn citation_of(&self, entry: &Entry) -> Option<Hash> {
        self.citation(&entry.recipient, entry.memo.as_ref()?.reference())
    }

    /// The payments to `payee` under `reference`, with their links, oldest first.
    pub fn entries_citing(&self, payee: &Address, reference: &str) -> Result<Vec<Entry>> {
        let query = "SELECT key, sealed FROM payments INDEXED BY citations
                     WHERE citation = ? AND NOT is_hidden ORDER BY time, position, key";
        let entries: Vec<Entry> = self.select(query, [self.citation(payee, reference)])?;
        entries.into_iter().map(|entry| self.linked(entry)).collect()
    }
}
