//! Making an entry of a payment in a final block.

use super::Indexer;
use crate::{
    Address, Entry, Error, Kind, Links, Memo, Route, Status,
    error::Result,
    journal::Fact,
    memo::Annotation,
    payment::Origin,
    slot_id::{payment_of, shortened},
    view::ended_cycle,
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
        let plain = |amount, route| (amount, Some(Memo::default()), None, route);
        let (amount, memo, annotation, route) = match (public, payment.movement, &known) {
            (Some(amount), ..) => plain(amount, Route::Direct),
            (_, Movement::Transfer(digest), Some(known))
                if known.place == place || self.journal.has_attempted(&digest)? =>
            {
                (known.amount, known.memo.clone(), None, known.route().clone())
            }
            (_, Movement::Cleared(cycle), known) => {
                if known.is_none() {
                    self.read_lines(at, cycle, payment.block).await?;
                }
                plain(0, Route::Hidden)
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
            origin: Origin { route, ..origin },
            links,
        })
    }

    /// Saves the lines of a `cycle` that settled in `block`.
    async fn read_lines(&self, at: &Snapshot<'_>, id: CycleId, block: BlockNumber) -> Result<()> {
        let cycle = ended_cycle(&*self.view.chain, at, id, block).await?;
        let cycle = cycle.ok_or_else(|| Error::Untrusted("a position in no cycle".into()))?;
        let debts = self.view.own_debts((id, &cycle)).await?;
        self.journal
            .save(&Vec::from_iter(debts.iter().flat_map(|it| it.entries((id, &cycle), 0))), &[])
    }

    async fn epoch_of(&self, at: &Snapshot<'_>, payment: &Payment<Address>) -> Result<Epoch> {
        let rekeys = at.rekeys(&self.view.address()).await?;
        Ok(rekeys.partition_point(|it| *it < payment.place()) as Epoch)
    }

    /// What to note of the account's own payment `id`, whose block the node has pruned.
    pub async fn unread(
        &self,
        at: &Snapshot<'_>,
        id: PaymentId,
        payment: &Payment<Address>,
    ) -> Result<Vec<Fact>> {
        let note_key = self.view.keys().epoch(self.epoch_of(at, payment).await?)?.note();
        Ok([id].into_iter().chain(payment_of(&note_key, &id)).map(Fact::Unread).collect())
    }

    async fn read_transfer(
        &self,
        at: &Snapshot<'_>,
        key: &PaymentKey<Address>,
        payment: &Payment<Address>,
    ) -> Result<(Amount, Option<Memo>, Option<Annotation>, Route)> {
        let (view, epoch) = (&self.view, self.epoch_of(at, payment).await?);
        let secrets = view.keys().epoch(epoch)?;
        let read = view.read_transfer(key, payment, view.role_in(key), &secrets).await?;
        let (route, is_own) = (read.route(at, &key.id).await?, key.sender == view.address());
        let paid = payment_of(&secrets.note(), &key.id).filter(|_| is_own);
        // A delegate could name another ID than the one that it paid.
        let is_true = |it: &Annotation| {
            let id = view.keys().payment_id(epoch, &it.idempotency_key);
            is_own && id.is_ok_and(|id| id == key.id || Some(shortened(id)) == paid)
        };
        let annotation = read.opened.as_ref().and_then(|it| it.annotation(&secrets.note(), key));
        let annotation = annotation.filter(is_true);
        if let Some(paid) = paid.filter(|_| annotation.is_none()) {
            self.journal.set_fact(&Fact::Slot(paid), &key.id)?;
        }
        let memo = if read.is_lumped {
            Some(Memo::new("", LUMPED)?)
        } else {
            read.opened.map(|it| it.memo)
        };
        Ok((read.amount, memo, annotation, route))
    }
}
