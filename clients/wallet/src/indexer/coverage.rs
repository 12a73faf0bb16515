//! Whether the journal holds all of the account's own payments, and so can tell a new one from a repeat.

use super::Indexer;
use crate::{
    Address, IdempotencyKey, Kind, Status, error::Result, journal::Fact, slot_id::shortened,
    time::timestamp,
};
use codec::{Decode, Encode};
use std::{collections::BTreeSet, fmt};
use tacit_client::Snapshot;
use tacit_protocol::{AssetId, Epoch};

/// A time in which the account may have made payments that the journal lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Unseen {
    /// Whether the journal lacks even their IDs.
    pub is_forgotten: bool,
    /// Its end, in milliseconds since 1970.
    pub until: u64,
}

impl Unseen {
    pub fn and(self, other: Self) -> Self {
        Self {
            is_forgotten: self.is_forgotten || other.is_forgotten,
            until: self.until.max(other.until),
        }
    }
}

impl fmt::Display for Unseen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let until = timestamp(self.until);
        write!(
            f,
            "it lacks payments that this account may have made until {until}, which only an archive node has"
        )
    }
}

/// What the gaps in one asset's history may hold. Its encoding is part of the journal's format.
#[derive(Clone, Copy, Default, PartialEq, Encode, Decode)]
pub(super) struct Coverage {
    /// The holding's `seq` when all its activity was last read. While that stands, nobody has debited it.
    pub seq: u64,
    debits: Option<Unseen>,
    /// Issues and deposits, which leave `seq` alone.
    others: Option<Unseen>,
}

impl Coverage {
    pub fn add_debits(&mut self, span: Unseen) {
        self.debits = Some(self.debits.map_or(span, |known| known.and(span)));
    }

    /// Notes payments up to `until` of which the chain has forgotten everything. The holding has `seq` now.
    pub fn add_forgotten(&mut self, until: u64, seq: u64) {
        self.others = Some(Unseen { is_forgotten: true, until });
        if seq != self.seq {
            self.add_debits(Unseen { is_forgotten: true, until });
        }
    }

    /// That of a history with no gaps.
    pub fn whole(seq: u64) -> Self {
        Self { seq, ..Self::default() }
    }
}

impl Indexer {
    pub(super) fn coverage(&self, asset: AssetId) -> Result<Coverage> {
        if let Some(coverage) = self.journal.fact(&Fact::Coverage(asset))? {
            return Ok(coverage);
        }
        // A journal of version 2 did not note whose payments its gaps hold.
        let span =
            self.missing(asset)?.map(|missing| Unseen { is_forgotten: true, until: missing.until });
        Ok(Coverage { seq: 0, debits: span, others: span })
    }

    /// When the account may have made payments of this `kind` in `asset` that the journal lacks.
    pub fn unseen(&self, asset: AssetId, kind: Kind) -> Result<Option<Unseen>> {
        let Coverage { debits, others, .. } = self.coverage(asset)?;
        Ok(if matches!(kind, Kind::Issue | Kind::Deposit) { others } else { debits })
    }

    /// Whether the account paid `idempotency_key` in a block that the node had pruned.
    pub fn is_unread(&self, epoch: Epoch, idempotency_key: &IdempotencyKey) -> Result<bool> {
        let ids = self.view.keys().payment_ids(epoch, idempotency_key).into_iter();
        ids.flat_map(|id| [id, shortened(id)]).try_fold(false, |is_found, id| {
            Ok(is_found || self.journal.fact::<()>(&Fact::Unread(id))?.is_some())
        })
    }

    /// The time before which the chain may have forgotten a payment, `at` a block.
    pub async fn horizon(&self, at: &Snapshot<'_>) -> Result<u64> {
        let window = at.overview().await?.id_window;
        // A tenth of the window allows for the time that a call takes to land.
        Ok(at.time().await?.saturating_sub(window - window / 10))
    }

    /// Whether the journal has noted every ID in these `assets` that the chain remembers `at` a block.
    pub async fn has_all_ids(&self, at: &Snapshot<'_>, assets: &[AssetId]) -> Result<bool> {
        let mut until = None;
        for &asset in assets {
            let Coverage { debits, others, .. } = self.coverage(asset)?;
            let forgotten = debits.into_iter().chain(others).filter(|it| it.is_forgotten);
            until = forgotten.map(|it| it.until).max().max(until);
        }
        Ok(until.is_none() || until <= Some(self.horizon(at).await?))
    }

    /// Why these keys cannot tell whether an ID for one of `payees` was paid, if they cannot. The IDs that the
    /// phrase derived in version 1 are beyond a view-only copy, unless its journals know them.
    pub fn foreign_ids(&self, payees: &BTreeSet<Address>) -> Result<Option<String>> {
        if !self.view.keys().is_view_only() {
            return Ok(None);
        }
        // An export of version 1 left behind IDs that its wallet knew. A later one lacks only those that nobody knows,
        // which would otherwise hold up every payment for good.
        let (journal, own) = (&self.journal, &self.view.address());
        let unnamed: Result<Vec<_>> = match journal.is_from_version_2()? {
            true => [journal.unnamed_from(own)].into_iter().collect(),
            false => payees.iter().map(|payee| journal.unnamed_between(own, payee)).collect(),
        };
        let foreign = unnamed?.into_iter().flatten().filter(|it| {
            it.key.id.epoch().is_none()
                && !it.is_forced()
                && it.circle().is_none()
                && it.status >= Status::Paid
        });
        Ok(foreign.map(|it| it.time).max().map(|time| {
            format!(
                "the account paid at {} under an ID that this copy cannot check, though a new export from the wallet that paid it can",
                timestamp(time)
            )
        }))
    }
}
