//! Making an entry of a payment in a final block.

use super::Indexer;
use crate::{
    Address, Entry, Kind, Links, Memo, Status, error::Result, memo::Annotation, payment::Origin,
    view::ReadTransfer,
};
use tacit_client::Snapshot;
use tacit_protocol::*;

/// It stands in for the memo, so that every history and statement shows it.
const LUMPED: &str = "AMOUNT UNKNOWN: this bundle has unreadable memos. Only the sum of these entries is right. Ask the payee or the auditor.";

impl Indexer {
    /// The entry for a payment in the final block `at`.
    pub async fn read_payment(
        &self,
        at: &Snapshot<'_>,
        key: &PaymentKey<Address>,
        payment: Payment<Address>,
    ) -> Result<Entry> {
        let (mut known, place) =
            (self.journal.entry(key)?, Some((payment.block, payment.extrinsic)));
        if let Some(earlier) = known.take_if(|known| known.place.is_some() && known.place < place) {
            self.journal.set_aside(&Entry { status: Status::Settled, ..earlier })?;
        }
        self.entry_of(at, key, payment, known).await
    }

    /// The same, given what the journal knows of it.
    pub(super) async fn entry_of(
        &self,
        at: &Snapshot<'_>,
        key: &PaymentKey<Address>,
        payment: Payment<Address>,
        known: Option<Entry>,
    ) -> Result<Entry> {
        let place = Some((payment.block, payment.extrinsic));
        let (kind, public) = Kind::of(payment.movement);
        let (amount, memo, annotation) = match (public, payment.movement, &known) {
            (Some(amount), ..) => (amount, Some(Memo::default()), None),
            (_, Movement::Transfer(digest), Some(known))
                if known.place == place || self.journal.has_attempted(&digest)? =>
            {
                (known.amount, known.memo.clone(), None)
            }
            _ => self.read_transfer(at, key, &payment).await?,
        };
        let status = if payment.pending == 0 { Status::Settled } else { Status::Paid };
        // A node that lags behind another must not take a status back.
        let status = known
            .as_ref()
            .filter(|known| known.place == place)
            .map_or(status, |k| k.status.max(status));
        let (idempotency_key, origin) = match (annotation, known) {
            (Some(Annotation { idempotency_key, run }), _) => {
                (Some(idempotency_key), Origin { run, ..Origin::default() })
            }
            (None, Some(known)) => (known.idempotency_key, known.origin),
            (None, None) if key.sender == self.view.address() => {
                (self.journal.idempotency_key_elsewhere(key)?, Origin::default())
            }
            (None, None) => (None, Origin::default()),
        };
        let (Payment { recipient, asset, time, .. }, key, links) =
            (payment, key.clone(), Links::default());
        Ok(Entry {
            key,
            idempotency_key,
            recipient,
            asset,
            amount,
            kind,
            memo,
            status,
            time,
            place,
            origin,
            links,
        })
    }

    async fn read_transfer(
        &self,
        at: &Snapshot<'_>,
        key: &PaymentKey<Address>,
        payment: &Payment<Address>,
    ) -> Result<(Amount, Option<Memo>, Option<Annotation>)> {
        let (view, rekeys) = (&self.view, at.rekeys(&self.view.address()).await?);
        let epoch = rekeys.partition_point(|it| *it < payment.place()) as Epoch;
        let secrets = view.keys().epoch(epoch)?;
        let ReadTransfer { amount, opened, is_lumped } =
            view.read_transfer(key, payment, view.role_in(key), &secrets).await?;
        if is_lumped {
            return Ok((amount, Some(Memo::new("", LUMPED)?), None));
        }
        // A delegate could name another ID than the one that it paid.
        let is_true = |it: &Annotation| {
            view.keys()
                .payment_id(epoch, &it.idempotency_key)
                .is_ok_and(|id| self.own_key(id) == *key)
        };
        let annotation = opened.as_ref().and_then(|it| it.annotation(&secrets.note(), key));
        Ok((amount, opened.map(|it| it.memo), annotation.filter(is_true)))
    }
}
