//! Noting that the user has given up on a payment. It needs no node.

use super::{Fact, Journal};
use crate::{Entry, IdempotencyKey, error::Result, payment::parse_chain_id};

impl Journal {
    /// How many times the user has given up on a payment. An order that began at a lower count than its ID's is
    /// cancelled, whatever any clock says.
    pub fn cancellations(&self) -> Result<u64> {
        Ok(self.fact(&Fact::Cancellations)?.unwrap_or(0))
    }

    /// Whether the user has given up on `idempotency_key` since the journal counted these `cancellations`.
    pub fn is_cancelled_since(
        &self,
        cancellations: u64,
        idempotency_key: &IdempotencyKey,
    ) -> Result<bool> {
        let count = self.fact::<u64>(&Fact::Cancelled(self.idempotency_hash(idempotency_key)))?;
        Ok(count.is_some_and(|count| count > cancellations))
    }

    /// Stops all further sending of the payment `idempotency_key`. The caller holds the wallet's lock.
    pub fn give_up(&self, idempotency_key: &IdempotencyKey) -> Result<()> {
        let count = self.cancellations()? + 1;
        self.set_fact(&Fact::Cancellations, &count)?;
        self.set_fact(&Fact::Cancelled(self.idempotency_hash(idempotency_key)), &count)?;
        self.abandon(self.attempts_at(idempotency_key)?)
    }

    /// The user's ID for the payment that `id` stands for: that ID itself, the payment's ID on chain, or that of
    /// the payment which it returns.
    pub fn idempotency_key_for(&self, id: &str) -> Result<IdempotencyKey> {
        let (idempotency_key, (sender, on_chain)) =
            (id.parse()?, id.trim().rsplit_once(':').unwrap_or(("", id.trim())));
        let Some(on_chain) = parse_chain_id(on_chain) else { return Ok(idempotency_key) };
        if !self.entries_by_idempotency_key(&idempotency_key)?.is_empty() {
            return Ok(idempotency_key);
        }
        let is_meant = |it: &Entry| sender.is_empty() || sender == it.key.sender.to_string();
        // Anyone can copy an ID from the chain, so it means its first user's payment.
        let entry = self.entries_with(&on_chain)?.into_iter().rfind(is_meant);
        Ok(entry.map_or(idempotency_key, |entry| {
            entry.idempotency_key.clone().unwrap_or_else(|| entry.return_idempotency_key())
        }))
    }
}
