//! Copying an account's payments from final blocks into its journal, and knowing what the copy lacks.

mod coverage;
mod entries;
mod sync;

pub use coverage::Unseen;

use crate::{
    Address, Entry, IdempotencyKey, Status,
    error::Result,
    journal::{Fact, Journal},
    slot_id::shortened,
    view::View,
};
use futures::future::try_join_all;
use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};
use tacit_client::Snapshot;
use tacit_protocol::{AssetId, Epoch, Payment, PaymentId, PaymentKey};

/// Requests to a node at once.
pub const AT_ONCE: usize = 16;

/// Whoever has it write holds the wallet's lock.
pub struct Indexer {
    view: Arc<View>,
    journal: Arc<Journal>,
    /// Each node that was asked to fill an asset's gaps, and where those ended then.
    asked_for_gaps: Mutex<BTreeSet<(String, AssetId, Option<u64>)>>,
}

impl Indexer {
    pub fn new(view: Arc<View>, journal: Arc<Journal>) -> Self {
        Self { view, journal, asked_for_gaps: Mutex::default() }
    }

    pub fn own_key(&self, id: PaymentId) -> PaymentKey<Address> {
        PaymentKey { sender: self.view.address(), id }
    }

    /// The journal's payment with the user's ID `idempotency_key`, under the keys of any epoch up to `epoch`. Of several,
    /// it is the one that has come furthest.
    pub fn find(&self, epoch: Epoch, idempotency_key: &IdempotencyKey) -> Result<Option<Entry>> {
        let mut found = self.journal.entries_by_idempotency_key(idempotency_key)?;
        if self.journal.has_unnamed(&self.view.address())? {
            for id in self.view.keys().payment_ids(epoch, idempotency_key) {
                let id = self.journal.fact(&Fact::Slot(shortened(id)))?.unwrap_or(id);
                let entry = self.journal.entry(&self.own_key(id))?;
                found.extend(entry.filter(|it| it.idempotency_key.is_none()));
            }
        }
        // An order that was sent again under another ID has moved on from its earlier entry.
        Ok(found.into_iter().max_by_key(|it| {
            (it.status >= Status::Paid, it.is_unresolved(), it.time, it.key.id.epoch())
        }))
    }

    /// The same, if it was paid.
    pub fn find_paid(&self, epoch: Epoch, id: &IdempotencyKey) -> Result<Option<Entry>> {
        Ok(self.find(epoch, id)?.filter(|it| it.status >= Status::Paid))
    }

    /// The account's payment under any of `ids`, if the chain remembers one `at` a block.
    pub async fn find_on_chain(
        &self,
        at: &Snapshot<'_>,
        ids: &[PaymentId],
    ) -> Result<Option<(PaymentKey<Address>, Payment<Address>)>> {
        let ask =
            async |id| at.payment(&self.own_key(id)).await.map(|it| Some(self.own_key(id)).zip(it));
        for ids in ids.chunks(AT_ONCE) {
            if let Some(found) =
                try_join_all(ids.iter().copied().map(&ask)).await?.into_iter().flatten().next()
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
