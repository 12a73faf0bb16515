//! An auditor's work: its secrets, what it reads with them, and passing them on.

mod balances;
mod payments;
mod succession;

pub use balances::{AuditedAccount, AuditedBalances};
pub use payments::AuditedPayment;

use crate::{
    Address, AssetInfo, Error, Wallet, asset_name,
    error::Result,
    keys::EpochSecrets,
    memo::{Envelope, Opened},
};
use tacit_ckks::ledger::PaymentReader;
use tacit_client::Snapshot;
use tacit_protocol::*;

const HANDOVER_INFO: &[u8] = b"tacit/handover/v1";

/// An asset's tenures, each with its secrets if the wallet has them.
pub struct Keyring(Vec<(Tenure<Address>, Option<EpochSecrets>)>);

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
    fn at(&self, place: Place) -> Result<&EpochSecrets> {
        let begun = self.0.partition_point(|(tenure, _)| tenure.since <= place);
        self.secrets(begun.saturating_sub(1) as Epoch)
    }

    pub fn open_memo(&self, envelope: Envelope<'_>) -> Option<Opened> {
        let mut known = self.0.iter().rev().filter_map(|(_, secrets)| secrets.as_ref());
        known.find_map(|secrets| envelope.open(PaymentReader::Auditor, &secrets.memo()))
    }
}

impl Wallet {
    /// The secrets of the wallet's own tenures, of those that were handed to it, and of those that were
    /// handed to these.
    pub(crate) async fn keyring(&self, at: &Snapshot<'_>, asset: &AssetInfo) -> Result<Keyring> {
        let (own, mut tenures) = (self.own_epochs(at).await?, Vec::new());
        let mut openers = Vec::from_iter(own.iter().map(EpochSecrets::memo));
        for tenure in at.tenures(asset.id).await?.into_iter().rev() {
            let secrets = if tenure.auditor == self.address() {
                own.get(tenure.key.epoch as usize).cloned()
            } else {
                let open = |it: &Handover<_>| {
                    openers.iter().find_map(|key| key.unwrap(HANDOVER_INFO, &it.sealed))
                };
                tenure
                    .handover
                    .as_ref()
                    .and_then(open)
                    .and_then(|it| EpochSecrets::from_handover(&it))
            };
            let secrets = secrets.filter(|secrets| secrets.open(&tenure.key));
            openers.extend(secrets.as_ref().map(EpochSecrets::memo));
            tenures.push((tenure, secrets));
        }
        if tenures.iter().all(|(_, secrets)| secrets.is_none()) {
            return Err(Error::NotAuditor(asset_name(&asset.terms)));
        }
        tenures.reverse();
        Ok(Keyring(tenures))
    }
}
