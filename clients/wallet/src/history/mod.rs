//! A wallet's payments, as final blocks have them.

mod balances;
mod filter;
mod statement;
#[cfg(feature = "synthetic-history")]
mod synthetic;

pub use balances::DailyBalances;
pub use filter::HistoryFilter;

use crate::{
    AssetInfo, Entry, Error, Missing, error::Result, outbox::Outbox, payment::parse_chain_id,
    view::View,
};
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

#[derive(Clone, Copy)]
pub struct HistoryReader<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
}

impl HistoryReader<'_> {
    pub async fn history(&self, asset: &AssetInfo) -> Result<History> {
        let (journal, missing) = (&self.outbox.journal, self.outbox.catch_up([asset.id]).await?);
        let entries = journal.entries(asset.id)?.into_iter().filter(|it| !it.is_hidden());
        let entries = entries.map(|entry| journal.linked(entry));
        Ok(History { entries: entries.collect::<Result<_>>()?, missing })
    }

    pub async fn payment(&self, id: &str) -> Result<(Entry, AssetInfo)> {
        let (idempotency_key, (_lock, at)) = (id.parse()?, self.outbox.lock_and_sync().await?);
        let (indexer, epoch) =
            (&self.outbox.indexer, at.rekeys(&self.view.address()).await?.len() as Epoch);
        let own = indexer.find(epoch, &idempotency_key)?;
        if own.as_ref().is_none_or(|it| it.place.is_none())
            && indexer.is_unread(epoch, &idempotency_key)?
        {
            return Err(Error::Unchecked(idempotency_key.as_str().into()));
        }
        let entry = match own {
            Some(entry) => Entry {
                idempotency_key: entry.idempotency_key.clone().or(Some(idempotency_key)),
                ..entry
            },
            None => self.by_chain_id(id.trim())?.ok_or_else(|| Error::UnknownPayment(id.into()))?,
        };
        self.with_asset(&at, entry).await
    }

    /// `entry` with its links, and its asset.
    pub async fn with_asset(&self, at: &Snapshot<'_>, entry: Entry) -> Result<(Entry, AssetInfo)> {
        let asset = self.view.pinned_at(at, entry.asset).await?;
        Ok((self.outbox.journal.linked(entry)?, asset))
    }

    fn by_chain_id(&self, text: &str) -> Result<Option<Entry>> {
        let (sender, id) = match text.split_once(':') {
            Some((sender, id)) => (Some(address::parse(sender)), id),
            None => (None, text),
        };
        let Some(id) = parse_chain_id(id) else { return Ok(None) };
        let mut found = self.outbox.journal.entries_with(&id)?;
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
}
