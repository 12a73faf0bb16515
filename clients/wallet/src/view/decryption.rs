//! Decrypting what a node serves. One that could have ciphertexts of its choice decrypted would learn the
//! secret from the wallet's reactions.

use super::View;
use crate::{
    Address, Error,
    error::Result,
    journal::Fact,
    keys::EpochSecrets,
    memo::{Envelope, Opened},
};
use tacit_ckks::ledger::PaymentReader;
use tacit_client::Snapshot;
use tacit_protocol::*;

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
    ) -> Result<(Amount, Option<Opened>)> {
        let transfer =
            self.chain.transfer(&key.id, payment).await?.ok_or(Error::Pruned(payment.block))?;
        let amount = self.decrypt(transfer.ciphertext.part(reader), secrets, None)?;
        let opened = Envelope::of(key, &transfer).open(reader, &secrets.memo());
        Ok((amount, opened.filter(|it| it.amount.value == amount)))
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
