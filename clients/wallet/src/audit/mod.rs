//! An auditor's work: its secrets, what it reads with them, and passing them on.

mod balances;
mod cycles;
mod filter;
mod payments;
mod period;
mod scan;
mod span;
mod succession;

pub use balances::{AuditedAccount, AuditedBalances};
pub use cycles::{AuditedCycle, AuditedPosition};
pub use filter::{AuditedKind, PaymentFilter};
pub use payments::{AuditPage, AuditedPayment};
pub use period::AuditPeriod;
pub use span::BlockSpan;

use crate::{
    AssetInfo, Error, asset_name, error::Result, keyring::Keyring, keys::EpochSecrets,
    outbox::Outbox, view::View,
};
use tacit_client::Snapshot;
use tacit_protocol::*;

const HANDOVER_INFO: &[u8] = b"tacit/handover/v1";

#[derive(Clone, Copy)]
pub struct Auditor<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
}

/// The secrets of the wallet's own tenures, of those that were handed to it, and of those that were
/// handed to these.
pub async fn keyring(view: &View, at: &Snapshot<'_>, asset: &AssetInfo) -> Result<Keyring> {
    let (own, mut tenures) = (view.own_epochs(at).await?, Vec::new());
    let mut openers = Vec::from_iter(own.iter().map(EpochSecrets::memo));
    for tenure in at.tenures(asset.id).await?.into_iter().rev() {
        let secrets = if tenure.auditor == view.address() {
            own.get(tenure.key.epoch as usize).cloned()
        } else {
            let open = |it: &Handover<_>| {
                openers.iter().find_map(|key| key.unwrap(HANDOVER_INFO, &it.sealed))
            };
            tenure.handover.as_ref().and_then(open).and_then(|it| EpochSecrets::from_handover(&it))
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
