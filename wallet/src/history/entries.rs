//! Bringing single entries up to date with final blocks.

use crate::{
    Address, Entry, Error, Kind, Memo, Status, Wallet,
    error::Result,
    keys::EpochSecrets,
    memo::{Envelope, Opened},
    payment::now,
};
use tacit_ckks::ledger::PaymentReader;
use tacit_client::Snapshot;
use tacit_protocol::*;

impl Wallet {
    /// The wallet's own payment `key`, even if another device sent it.
    pub(crate) async fn own_entry(
        &self,
        at: &Snapshot<'_>,
        key: &PaymentKey<Address>,
    ) -> Result<Option<Entry>> {
        let known = self.journal.entry(key)?;
        if known.as_ref().is_none_or(|entry| entry.status == Status::Failed)
            && let Some(payment) = at.payment(key).await?
        {
            let entry = self.read_payment(at, key, payment).await?;
            self.journal.save(std::slice::from_ref(&entry), &[])?;
            return Ok(Some(entry));
        }
        Ok(known)
    }

    /// Updates each open entry from the final block `at`, and drops attempts that can no longer run.
    pub(crate) async fn reconcile(&self, at: &Snapshot<'_>) -> Result<()> {
        let (live, dead) = self.sort_attempts(at).await?;
        let mut changed = Vec::new();
        for entry in self.journal.open_entries()? {
            if let Some(payment) = at.payment(&entry.key).await? {
                let read = self.read_payment(at, &entry.key, payment).await?;
                changed.extend((read != entry).then_some(read));
            } else if entry.status == Status::Paid {
                // The chain forgets only payments that have settled.
                if self.may_be_forgotten(at, &entry).await? {
                    changed.push(Entry { status: Status::Settled, ..entry });
                }
            } else if !live.iter().any(|attempt| attempt.payment == Some(entry.key.id))
                && !self.locks.is_being_sent(&entry.key.id)
                && !self.may_be_forgotten(at, &entry).await?
            {
                changed.push(Entry { status: Status::Failed, ..entry });
            }
        }
        self.journal.save(&changed, &[])?;
        dead.iter().try_for_each(|attempt| self.journal.remove(attempt))
    }

    /// Whether `entry` is so old that the chain could have paid it and forgotten it since.
    pub(crate) async fn may_be_forgotten(&self, at: &Snapshot<'_>, entry: &Entry) -> Result<bool> {
        let window = at.overview().await?.id_window;
        // A tenth of the window allows for a wrong clock here.
        Ok(now().saturating_sub(entry.time) > window - window / 10)
    }

    /// The entry for a payment in the final block `at`.
    pub(super) async fn read_payment(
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
        let (amount, memo) = match (public, payment.movement, &known) {
            (Some(amount), ..) => (amount, Some(Memo::default())),
            (_, Movement::Transfer(digest), Some(known))
                if known.place == place || self.attempted(&digest)? =>
            {
                (known.amount, known.memo.clone())
            }
            _ => {
                let epoch =
                    at.rekeys(&self.address()).await?.partition_point(|it| *it < payment.place());
                let secrets = self.keys.epoch(epoch as Epoch)?;
                self.read_transfer(key, &payment, self.role_in(key), &secrets).await?
            }
        };
        let status = if payment.pending == 0 { Status::Settled } else { Status::Paid };
        // A node that lags behind another must not take a status back.
        let status = known
            .as_ref()
            .filter(|known| known.place == place)
            .map_or(status, |k| k.status.max(status));
        let Payment { recipient, asset, time, .. } = payment;
        let label = known.and_then(|known| known.label);
        Ok(Entry {
            key: key.clone(),
            label,
            recipient,
            asset,
            amount,
            kind,
            memo,
            status,
            time,
            place,
        })
    }

    fn attempted(&self, digest: &Hash) -> Result<bool> {
        Ok(self.journal.attempts()?.iter().any(|attempt| attempt.transfer == Some(*digest)))
    }

    pub(crate) fn role_in(&self, key: &PaymentKey<Address>) -> PaymentReader {
        if key.sender == self.address() { PaymentReader::Sender } else { PaymentReader::Recipient }
    }

    /// The amount from the ciphertext, and the memo if it is sound.
    pub(crate) async fn read_transfer(
        &self,
        key: &PaymentKey<Address>,
        payment: &Payment<Address>,
        reader: PaymentReader,
        secrets: &EpochSecrets,
    ) -> Result<(Amount, Option<Memo>)> {
        let transfer =
            self.client.transfer(&key.id, payment).await?.ok_or(Error::Pruned(payment.block))?;
        let amount = self.decrypt(transfer.ciphertext.part(reader), secrets, None)?;
        let opened = Envelope::of(key, &transfer).open(reader, &secrets.memo());
        Ok((amount, opened.filter(|it| it.amount.value == amount).map(|it| it.memo)))
    }

    /// Opens a memo that is for any of the wallet's epochs.
    pub(crate) async fn open_memo(
        &self,
        at: &Snapshot<'_>,
        envelope: Envelope<'_>,
        reader: PaymentReader,
    ) -> Result<Option<Opened>> {
        Ok(self.own_epochs(at).await?.iter().rev().find_map(|it| envelope.open(reader, &it.memo())))
    }
}
