//! Every payment in an asset, from an archive node.

use super::{
    AuditedKind, Auditor, BlockSpan, PaymentFilter, cycles::cycle_at, keyring, period::span,
};
use crate::{
    Address, AssetInfo, Entry, Error, Kind, Links, Memo, Route, Status, error::Result,
    keyring::Keyring, payment::Origin,
};
use futures::{StreamExt, TryStreamExt};
use tacit_ckks::ledger::PaymentReader;
use tacit_client::{Event, Final, ledger_events};
use tacit_protocol::*;

/// A page ends after this many blocks, or with the block that brings it to as many admissions as
/// below. Neither depends on the filter, so a page's end tells the node nothing.
const BLOCKS_PER_PAGE: usize = 1000;
const ADMISSIONS_PER_PAGE: usize = 256;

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

impl AuditedPayment {
    fn passes(&self, filter: &PaymentFilter) -> bool {
        let entry = &self.entry;
        filter.account.is_none_or(|it| it == entry.key.sender || it == entry.recipient)
            && filter.amounts.contains(&entry.amount)
            && filter.kind.is_none_or(|kind| match kind {
                AuditedKind::Moved(kind) => entry.kind == kind,
                AuditedKind::Swap => self.is_swap,
                AuditedKind::Forced => self.forced.is_some(),
                AuditedKind::Cleared => entry.cycle().is_some(),
            })
    }
}

/// The payments of some blocks.
#[derive(Clone, Debug)]
pub struct AuditPage {
    /// Those that the filter keeps, in the order of the span. There may be none, and still a `rest`.
    pub payments: Vec<AuditedPayment>,
    /// The blocks that are still to be read.
    pub rest: Option<BlockSpan>,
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
        let (mut rest, mut payments) = (Some(span(&now, &keyring, from, to)?), Vec::new());
        while let Some(blocks) = rest {
            let page = self.audit_page(asset, blocks, &PaymentFilter::default()).await?;
            payments.extend(page.payments);
            rest = page.rest;
        }
        Ok(payments)
    }

    pub async fn audit_page(
        &self,
        asset: &AssetInfo,
        span: BlockSpan,
        filter: &PaymentFilter,
    ) -> Result<AuditPage> {
        let now = self.view.chain.finalized().await?;
        let keyring = keyring(self.view, &now, asset).await?;
        let mut blocks = self.scan(&now, span).await?.take(BLOCKS_PER_PAGE);
        let (mut page, mut admissions) = (AuditPage { payments: Vec::new(), rest: None }, 0);
        while admissions < ADMISSIONS_PER_PAGE
            && let Some((number, events)) = blocks.try_next().await?
        {
            let admitted = ledger_events::<(PaymentKey<Address>, AssetId)>(&events, "Admitted")?;
            let admitted = admitted.into_iter().filter(|it| it.1 == asset.id);
            let admitted = Vec::from_iter(admitted.map(|(key, _)| key));
            admissions += admitted.len();
            let mut payments = self.payments_in(&now, &keyring, number, &events, admitted).await?;
            if span.runs_backwards() {
                payments.reverse();
            }
            page.payments.extend(payments.into_iter().filter(|it| it.passes(filter)));
            page.rest = span.after(number);
        }
        Ok(page)
    }

    /// Reads what the block `number`, with these `events`, has `admitted`.
    async fn payments_in(
        &self,
        now: &Final<'_>,
        keyring: &Keyring,
        number: BlockNumber,
        events: &[Event],
        admitted: Vec<PaymentKey<Address>>,
    ) -> Result<Vec<AuditedPayment>> {
        let swapped = ledger_events::<[PaymentKey<Address>; 2]>(events, "Swapped")?.concat();
        let mut forced = Vec::new();
        for name in ["Forced", "ForcedDeposit"] {
            let found = ledger_events::<(AssetId, PaymentKey<Address>, Reason)>(events, name)?;
            forced.extend(found);
        }
        let mut payments = Vec::new();
        for key in admitted {
            let at = self.view.chain.at_final(number).await?;
            let payment = at
                .payment(&key)
                .await?
                .ok_or_else(|| Error::Untrusted("a payment that its block lacks".into()))?;
            if let Movement::Cleared(id) = payment.movement {
                let cycle = cycle_at(&at, id).await?;
                let debts = self.row(keyring, (id, &cycle), key.sender).await?;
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
                    let (reader, secrets) = (PaymentReader::Auditor, keyring.at(payment.place())?);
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
            let (is_swap, status) =
                (swapped.contains(&key), if is_pending { Status::Paid } else { Status::Settled });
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
        Ok(payments)
    }
}
