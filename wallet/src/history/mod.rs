//! A wallet's payments, as final blocks have them.

mod entries;
mod statement;
mod sync;

pub use sync::Missing;

use crate::{AssetInfo, Bookmark, Cursor, Entry, Error, Event, Status, Wallet, error::Result};
use hex::FromHex;
use tacit_client::{Snapshot, address};
use tacit_protocol::*;

/// A wallet's payments in one asset.
#[derive(Clone, Debug)]
pub struct History {
    /// The payments, newest first.
    pub entries: Vec<Entry>,
    /// Those that only an archive node could add.
    pub missing: Option<Missing>,
}

impl Wallet {
    /// Runs `read` on the last final block, under the wallet's lock, with open entries up to date.
    pub(crate) async fn reconciled<T>(
        &self,
        read: impl AsyncFnOnce(&Snapshot<'_>) -> Result<T>,
    ) -> Result<T> {
        let _lock = self.locks.wallet(self.patience).await?;
        let at = self.client.finalized().await?;
        self.reconcile(&at).await?;
        read(&at).await
    }

    /// Brings the journal up to the last final block in `assets`. Returns what it still lacks.
    pub async fn catch_up(&self, assets: &[AssetInfo]) -> Result<Option<Missing>> {
        for asset in assets {
            self.read_backlog(asset.id).await?;
        }
        self.reconciled(async |at| {
            let mut missing = Vec::new();
            for asset in assets {
                missing.extend(self.sync(at, asset.id).await?);
            }
            Ok(missing.into_iter().reduce(Missing::and))
        })
        .await
    }

    /// The wallet's payments in `asset`.
    pub async fn history(&self, asset: &AssetInfo) -> Result<History> {
        let missing = self.catch_up(std::slice::from_ref(asset)).await?;
        Ok(History { entries: self.journal.entries(asset.id)?, missing })
    }

    /// Up to `most` wanted payments from the journal, newest first, and where to go on if there may be
    /// more. It asks no node, so [`Self::catch_up`] first.
    pub fn history_page(
        &self,
        asset: &AssetInfo,
        before: Option<Bookmark>,
        most: usize,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Result<(Vec<Entry>, Option<Bookmark>)> {
        self.journal.page(asset.id, before, most, is_wanted)
    }

    /// Up to `most` of the journal's events `after` a place, oldest first. It asks no node either.
    pub fn events(&self, after: Cursor, most: u32) -> Result<Vec<Event>> {
        self.journal.events(after, most)
    }

    /// The place after the journal's last event.
    pub fn last_cursor(&self) -> Result<Cursor> {
        self.journal.last_cursor()
    }

    /// The payment with `id`: this wallet's own ID for it, or the ID on chain as history shows it. Where
    /// several senders have used that, `SENDER:ID` names one.
    pub async fn payment(&self, id: &str) -> Result<(Entry, AssetInfo)> {
        let label = id.parse()?;
        self.reconciled(async |at| {
            let (own_id, mut found) = (self.payment_id(&label).ok(), None);
            if let Some(id) = own_id {
                let entry = self.own_entry(at, &PaymentKey { sender: self.address(), id }).await?;
                found = entry.map(|entry| Entry { label: Some(label), ..entry });
            }
            if found.is_none() {
                found = self.by_chain_id(at, id.trim()).await?;
            }
            if found.is_none() && own_id.is_none() {
                found = self.by_stored_label(at, id.trim()).await?;
            }
            let entry = found.ok_or_else(|| Error::UnknownPayment(id.into()))?;
            let asset = self.pinned_at(at, entry.asset).await?;
            Ok((entry, asset))
        })
        .await
    }

    async fn by_chain_id(&self, at: &Snapshot<'_>, text: &str) -> Result<Option<Entry>> {
        let (sender, id) = match text.split_once(':') {
            Some((sender, id)) => (Some(address::parse(sender)), id),
            None => (None, text),
        };
        let Some(Ok(id)) = id.strip_prefix("0x").map(Hash::from_hex) else { return Ok(None) };
        for (asset, _) in at.assets().await? {
            self.sync(at, asset).await?;
        }
        let mut found = self.journal.entries_with(&PaymentId(id))?;
        found.retain(|it| sender.is_none_or(|sender| sender == Some(it.key.sender)));
        // Anyone can copy an ID from the chain, and must not thereby stand in for its first user.
        if found.iter().any(|it| it.key.sender != found[0].key.sender) {
            return Err(Error::Invalid(format!(
                "several senders have used this ID; name one, as in {}:{text}",
                found[found.len() - 1].key.sender
            )));
        }
        Ok(found.into_iter().next())
    }

    /// A view-only wallet cannot derive an ID on chain from its owner's.
    async fn by_stored_label(&self, at: &Snapshot<'_>, label: &str) -> Result<Option<Entry>> {
        for (asset, _) in at.assets().await? {
            let found = self.journal.entries(asset)?.into_iter().find(|it| it.id() == label);
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The entries in `asset` that were paid from `time` on and by the block `at`, oldest first.
    fn paid_since(&self, at: &Snapshot<'_>, asset: AssetId, time: u64) -> Result<Vec<Entry>> {
        let mut entries = self.journal.entries_since(asset, time)?;
        entries.retain(|it| {
            it.status >= Status::Paid && it.place.is_some_and(|(block, _)| block <= at.block.number)
        });
        Ok(entries)
    }
}
