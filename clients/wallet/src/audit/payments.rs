//! Every payment in an asset, from an archive node.

use super::{Auditor, cycles::cycle_at, keyring};
use crate::{
    Address, AssetInfo, Entry, Error, Kind, Links, Memo, Route, Status, error::Result,
    payment::Origin,
};
use futures::TryStreamExt;
use tacit_ckks::ledger::PaymentReader;
use tacit_client::ledger_events;
use tacit_protocol::*;

/// One payment, as its asset's auditor reads it.
#[derive(Clone, Debug)]
pub struct AuditedPayment {
    /// The payment. Its memo is `None` if the auditor's copy is unreadable or misstates the amount.
    pub entry: Entry,
    /// Whether it is a leg of a swap.
    pub is_swap: bool,
    /// The issuer's reason, if it was forced.
    pub forced: Option<String>,
}

impl Auditor<'_> {
    pub async fn audit_payments(
        &self,
        asset: &AssetInfo,
        from: Option<BlockNumber>,
        to: Option<BlockNumber>,
    ) -> Result<Vec<AuditedPayment>> {
        let now = self.view.chain.finalized().await?;
        let keyring = keyring(self.view, &now, asset).await?;
        let (mut blocks, mut payments) = (self.scan(&now, &keyring, from, to).await?, Vec::new());
        while let Some((number, events)) = blocks.try_next().await? {
            let swapped = ledger_events::<[PaymentKey<Address>; 2]>(&events, "Swapped")?.concat();
            let mut forced = Vec::new();
            for name in ["Forced", "ForcedDeposit"] {
                let found = ledger_events::<(AssetId, PaymentKey<Address>, Reason)>(&events, name)?;
                forced.extend(found);
            }
            let admitted = ledger_events::<(PaymentKey<Address>, AssetId)>(&events, "Admitted")?;
            for (key, _) in admitted.into_iter().filter(|it| it.1 == asset.id) {
                let at = self.view.chain.at_final(number).await?;
                let payment = at
                    .payment(&key)
                    .await?
                    .ok_or_else(|| Error::Untrusted("a payment that its block lacks".into()))?;
                if let Movement::Cleared(id) = payment.movement {
                    let cycle = cycle_at(&at, id).await?;
                    let debts = self.row(&keyring, (id, &cycle), key.sender).await?;
                    let lines = debts.iter().flat_map(|debt| debt.entries((id, &cycle), 0));
                    payments.extend(lines.map(|entry| AuditedPayment {
                        entry,
                        is_swap: false,
                        forced: None,
                    }));
                    continue;
                }
                let (kind, public) = Kind::of(payment.movement);
                let (amount, memo, route) = match public {
                    Some(amount) => (amount, Some(Memo::default()), Route::Direct),
                    None => {
                        let (reader, secrets) =
                            (PaymentReader::Auditor, keyring.at(payment.place())?);
                        let read = self.view.read_transfer(&key, &payment, reader, secrets).await?;
                        let route = read.route(&at, &key.id).await?;
                        (read.amount, read.opened.map(|it| it.memo), route)
                    }
                };
                let is_pending =
                    now.payment(&key).await?.is_some_and(|it| it.block == number && it.pending > 0);
                // Only now, so that a zero slot costs the same reads.
                if route == Route::Hidden {
                    continue;
                }
                let reason = forced
                    .iter()
                    .find(|it| it.1 == key)
                    .map(|it| String::from_utf8_lossy(&it.2).into());
                let (is_swap, status) = (
                    swapped.contains(&key),
                    if is_pending { Status::Paid } else { Status::Settled },
                );
                let Payment { recipient, asset, time, block, extrinsic, .. } = payment;
                let entry = Entry {
                    key,
                    idempotency_key: None,
                    recipient,
                    asset,
                    amount,
                    kind,
                    memo,
                    status,
                    time,
                    place: Some((block, extrinsic)),
                    origin: Origin { route, ..Origin::default() },
                    links: Links { is_swap, ..Links::default() },
                };
                payments.push(AuditedPayment { entry, is_swap, forced: reason });
            }
        }
        Ok(payments)
    }
}
