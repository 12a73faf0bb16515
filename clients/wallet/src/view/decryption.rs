//! Decrypting what a node serves. One that could have ciphertexts of its choice decrypted would learn the
//! secret from the wallet's reactions.

use super::View;
use crate::{
    Address, Error, Route,
    error::Result,
    journal::Fact,
    keys::EpochSecrets,
    memo::{Envelope, Opened},
    routing::name_as_text,
    slot_id::circle_of,
};
use tacit_ckks::ledger::{CellReader, PaymentReader, window_of};
use tacit_client::{PaidTransfer, Snapshot};
use tacit_protocol::*;

/// What one reader makes of a confidential payment.
pub struct ReadTransfer {
    pub amount: Amount,
    /// Its memo, if that is sound.
    pub opened: Option<Opened>,
    /// Whether it is one of several slots of which the reader knows only the sum.
    pub is_lumped: bool,
    /// Whether it is a slot of a bundle.
    pub is_slot: bool,
}

impl ReadTransfer {
    /// Which way the payment `id` went, as far as the chain shows `at` a block. A zero slot costs the same reads.
    pub async fn route(&self, at: &Snapshot<'_>, id: &PaymentId) -> Result<Route> {
        let route = match circle_of(id).filter(|_| self.is_slot) {
            None => Route::Direct,
            Some(number) => Route::Circle(match at.circle(number).await? {
                Some(circle) => name_as_text(&circle.terms.name),
                None => format!("#{number}"),
            }),
        };
        Ok(if self.is_slot && self.amount == 0 && !self.is_lumped { Route::Hidden } else { route })
    }
}

impl View {
    /// Decrypts, unless the wallet has halted. A failure halts it, and bars that check for good.
    pub fn decrypt(
        &self,
        part: Part<'_>,
        secrets: &EpochSecrets,
        expected: Option<Amount>,
    ) -> Result<Amount> {
        let suspect = Fact::Suspect(hash("tacit/suspect/v1", &(part, expected)));
        if self.pins.fact(&Fact::Halted)? == Some(true) || self.pins.fact::<()>(&suspect)?.is_some()
        {
            return Err(Error::Halted);
        }
        match secrets.ledger().secret.decrypt(part) {
            Ok(value) if expected.is_none_or(|expected| expected == value) => Ok(value),
            _ => {
                self.pins.set_fact(&Fact::Halted, &true)?;
                self.pins.set_fact(&suspect, &())?;
                Err(Error::Halted)
            }
        }
    }

    pub fn role_in(&self, key: &PaymentKey<Address>) -> PaymentReader {
        if key.sender == self.address() { PaymentReader::Sender } else { PaymentReader::Recipient }
    }

    /// The amount from the ciphertext, and the memo if it is sound.
    pub async fn read_transfer(
        &self,
        key: &PaymentKey<Address>,
        payment: &Payment<Address>,
        reader: PaymentReader,
        secrets: &EpochSecrets,
    ) -> Result<ReadTransfer> {
        let transfer =
            self.chain.transfer(&key.id, payment).await?.ok_or(Error::Pruned(payment.block))?;
        self.read_paid(key, &transfer, reader, secrets)
    }

    /// The same, from what a final block holds.
    pub(super) fn read_paid(
        &self,
        key: &PaymentKey<Address>,
        transfer: &PaidTransfer,
        reader: PaymentReader,
        secrets: &EpochSecrets,
    ) -> Result<ReadTransfer> {
        let opened = Envelope::of_paid(key, transfer).open(reader, &secrets.memo());
        let slot = |bundle: &Bundle<Address>, at: usize, reader| {
            let term = bundle.slots[at].ciphertext.term(&bundle.total.c1, window_of(at));
            self.decrypt(term.part(reader), secrets, None)
        };
        let mut is_lumped = false;
        let amount = match (transfer, reader) {
            (PaidTransfer::Single(it), _) => {
                self.decrypt(it.ciphertext.part(reader), secrets, None)?
            }
            (PaidTransfer::Slot(it, at), PaymentReader::Recipient) => {
                slot(it, *at, CellReader::Owner)?
            }
            (PaidTransfer::Slot(it, at), PaymentReader::Auditor) => {
                slot(it, *at, CellReader::Auditor)?
            }
            // A slot has no part for its sender, but a memo opens only with the amount that was proved.
            (PaidTransfer::Slot(it, at), PaymentReader::Sender) => match &opened {
                Some(opened) => opened.amount.value,
                None => {
                    let (total, read) = self.own_amounts(it, secrets)?;
                    is_lumped = read.iter().filter(|it| it.is_none()).count() > 1;
                    booked(total, &read, *at)
                }
            },
        };
        Ok(ReadTransfer {
            amount,
            opened: opened.filter(|it| it.amount.value == amount),
            is_lumped,
            is_slot: matches!(transfer, PaidTransfer::Slot(..)),
        })
    }

    /// The total of one of the wallet's own bundles, and each amount whose memo its delegate has not made badly.
    fn own_amounts(
        &self,
        bundle: &Bundle<Address>,
        secrets: &EpochSecrets,
    ) -> Result<(Amount, Vec<Option<Amount>>)> {
        let (total, keys) =
            (self.decrypt(bundle.total.part(CellReader::Owner), secrets, None)?, secrets.memo());
        let read = |BundleSlot { id, memo, amount_commitment, .. }: &BundleSlot<Address>| {
            let payment = &PaymentKey { sender: self.address(), id: *id };
            let envelope = Envelope { sealed: memo, payment, commitment: amount_commitment };
            envelope.open(PaymentReader::Sender, &keys).map(|opened| opened.amount.value)
        };
        Ok((total, bundle.slots.iter().map(read).collect()))
    }

    /// Opens a memo that is for any of the wallet's epochs.
    pub async fn open_memo(
        &self,
        at: &Snapshot<'_>,
        envelope: Envelope<'_>,
        reader: PaymentReader,
    ) -> Result<Option<Opened>> {
        Ok(self.own_epochs(at).await?.iter().rev().find_map(|it| envelope.open(reader, &it.memo())))
    }

    /// Lets a halted wallet decrypt again, though never what halted it.
    pub fn resume(&self) -> Result<()> {
        self.pins.set_fact(&Fact::Halted, &false)
    }
}

type Part<'a> = (&'a tacit_ckks::ledger::Head, &'a tacit_ckks::ledger::Full);

/// The first slot that could not be `read` takes all of the `total` that the others leave, so the books still add up.
fn booked(total: Amount, read: &[Option<Amount>], at: usize) -> Amount {
    let left = read.iter().flatten().fold(total, |left, amount| left.saturating_sub(*amount));
    read[at].unwrap_or(if read[..at].contains(&None) { 0 } else { left })
}

#[cfg(test)]
#[test]
fn a_bundle_with_unreadable_memos_is_booked_at_its_total() {
    let all = |read: [_; 4]| [0, 1, 2, 3].map(|at| booked(100, &read, at));
    assert_eq!(all([Some(10), None, Some(30), Some(40)]), [10, 20, 30, 40]);
    assert_eq!(all([Some(10), None, Some(30), None]), [10, 60, 30, 0]);
}
