//! The secrets with which an auditor reads an asset.

use crate::{
    Address, Error,
    error::Result,
    keys::EpochSecrets,
    memo::{Envelope, Opened},
};
use tacit_ckks::ledger::PaymentReader;
use tacit_protocol::*;

/// An asset's tenures, each with its secrets if the wallet has them.
pub struct Keyring(pub Vec<(Tenure<Address>, Option<EpochSecrets>)>);

impl Keyring {
    pub fn secrets(&self, number: Epoch) -> Result<&EpochSecrets> {
        let found = self.0.get(number as usize);
        let (tenure, secrets) =
            found.ok_or_else(|| Error::Untrusted("a cell of no auditor's".into()))?;
        secrets.as_ref().ok_or(Error::NoHandover(tenure.auditor))
    }

    pub fn current(&self) -> Result<&EpochSecrets> {
        self.secrets(self.0.len().saturating_sub(1) as Epoch)
    }

    /// The secrets for a payment that was admitted at `place`.
    pub fn at(&self, place: Place) -> Result<&EpochSecrets> {
        let begun = self.0.partition_point(|(tenure, _)| tenure.since <= place);
        self.secrets(begun.saturating_sub(1) as Epoch)
    }

    pub fn open_memo(&self, envelope: Envelope<'_>) -> Option<Opened> {
        let mut known = self.0.iter().rev().filter_map(|(_, secrets)| secrets.as_ref());
        known.find_map(|secrets| envelope.open(PaymentReader::Auditor, &secrets.memo()))
    }
}
