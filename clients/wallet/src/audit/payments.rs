//! Every payment in an asset, from an archive node.

use super::{Auditor, keyring};
use crate::{
    Address, AssetInfo, Entry, Error, Kind, Links, Memo, Progress, Status, error::Result,
    evidence::archived, payment::Origin, view::ReadTransfer,
};
use futures::{StreamExt, TryStreamExt, stream};
use tacit_ckks::ledger::PaymentReader;
use tacit_client::ledger_events;
use tacit_protocol::*;

/// Blocks whose events are fetched at once.
const AT_ONCE: usize = 8;
const REPORT_EVERY: BlockNumber = 1000;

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
        let first = from.unwrap_or(keyring.0[0].0.since.block).max(1);
        let last = to.unwrap_or(now.block.number);
        if last > now.block.number {
            return Err(Error::NotFinal(last));
        }
        if first > last {
            return Err(Error::Invalid(format!(
                "the first block, {first}, is after the last, {last}"
            )));
        }
        archived(&*self.view.chain, first).await?;

        let events =
            async |number| self.view.chain.events(number).await.map(|events| (number, events));
        let (mut blocks, mut payments) =
            (stream::iter(first..=last).map(&events).buffered(AT_ONCE), Vec::new());
        while let Some((number, events)) = blocks.try_next().await? {
            if number % REPORT_EVERY == 0 {
                (self.outbox.observer)(Progress::Scanned(number, last));
            }
            let swapped = ledger_events::<[PaymentKey<Address>; 2]>(&events, "Swapped")?.concat();
            let mut forced = Vec::new();
            for name in ["Forced", "ForcedDeposit"] {
                let found = ledger_events::<(AssetId, PaymentKey<Address>, Reason)>(&events, name)?;
                forced.extend(found);
            }
            let admitted = ledger_events::<(PaymentKey<Address>, AssetId)>(&events, "Admitted")?;
            for (key, _) in admitted.into_iter().filter(|it| it.1 == asset.id) {
                let payment = self.view.chain.at_final(number).await?.payment(&key).await?;
                let payment = payment
                    .ok_or_else(|| Error::Untrusted("a payment that its block lacks".into()))?;
                let (kind, public) = Kind::of(payment.movement);
                let (amount, memo) = match public {
                    Some(amount) => (amount, Some(Memo::default())),
                    None => {
                        let secrets = keyring.at(payment.place())?;
                        let ReadTransfer { amount, opened, .. } = self
                            .view
                            .read_transfer(&key, &payment, PaymentReader::Auditor, secrets)
                            .await?;
                        (amount, opened.map(|it| it.memo))
                    }
                };
                let is_pending =
                    now.payment(&key).await?.is_some_and(|it| it.block == number && it.pending > 0);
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
                    origin: Origin::default(),
                    links: Links { is_swap, ..Links::default() },
                };
                payments.push(AuditedPayment { entry, is_swap, forced: reason });
            }
        }
        Ok(payments)
    }
}
