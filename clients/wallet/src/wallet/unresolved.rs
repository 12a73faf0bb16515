//! Finding the payments that a user may have lost sight of.

use super::Wallet;
use crate::{AssetInfo, Entry, error::Result};

impl Wallet {
    /// The account's single payments that may still be paid, oldest first. The lines of a file or a cycle are left
    /// out, since they are finished together.
    pub async fn unresolved_payments(&self) -> Result<Vec<(Entry, AssetInfo)>> {
        let (_lock, at) = self.outbox.lock_and_sync().await?;
        let is_single = |it: &Entry| it.origin.run.is_none() && it.cycle().is_none();
        let mut entries = self.outbox.journal.open_entries()?;
        entries.retain(|it| it.is_unresolved() && !it.is_hidden() && is_single(it));
        entries.sort_by_key(|it| it.time);
        let mut payments = Vec::new();
        for entry in entries {
            payments.push(self.history_reader().with_asset(&at, entry).await?);
        }
        Ok(payments)
    }
}
