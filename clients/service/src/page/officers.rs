//! The work of an asset's issuer and its auditor.

use crate::{
    failure::Result,
    methods::{AuditQuery, Wait, audit_payments, send},
    registry::Call,
    views::{AuditExport, AuditFormat, ForcedTransfer, FreezeState, Payment},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tacit_wallet::{
    Action, AssetInfo, Decimal, IdOrigin, IdempotencyKey, OpenOrder, Order, Routing, Seizure,
    Wallet,
};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Issue {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: Option<String>,
    id: String,
    payee: String,
    amount: String,
    asset: String,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    wait: Wait,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    assume_new: bool,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    id_is_random: bool,
}

/// What is left out stays as it is.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Freeze {
    account: String,
    asset: String,
    sending: Option<bool>,
    receiving: Option<bool>,
}

#[derive(Deserialize, TS)]
pub struct ForcedAsset {
    asset: String,
}

/// The auditor states them again, so that an order which was replaced meanwhile is not carried out.
#[derive(Deserialize, TS)]
pub struct ForcedTerms {
    owner: String,
    payee: String,
    amount: String,
    asset: String,
}

/// An `id` is ordered at most once.
#[derive(Deserialize, TS)]
pub struct ForcedOrder {
    id: String,
    terms: ForcedTerms,
    reason: String,
}

#[derive(Deserialize, TS)]
pub struct ForcedOwner {
    owner: String,
    asset: String,
}

/// Asks for one part of a file, so that the service never holds it whole.
#[derive(Deserialize, TS)]
pub struct AuditPartQuery {
    query: AuditQuery,
    format: AuditFormat,
    /// The `written` of the part before, or zero.
    written: usize,
}

#[derive(Serialize, TS)]
pub struct AuditPart {
    text: String,
    /// How many payments the file has so far.
    written: usize,
    /// The query's `after` for the next part, or null if the file is complete.
    next: Option<String>,
}

impl ForcedTerms {
    async fn read(&self, call: &Call) -> Result<(Arc<Wallet>, AssetInfo, Seizure)> {
        let directory = call.session.directory()?;
        let (owner, payee) = (directory.payee(&self.owner)?, directory.payee(&self.payee)?);
        let (wallet, asset) = call.session.wallet_in(&self.asset).await?;
        let amount = self.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
        Ok((wallet, asset, Seizure { owner, payee, amount }))
    }
}

pub async fn issue(
    call: &Call,
    Issue { payer, id, payee, amount, asset, wait, assume_new, id_is_random }: Issue,
) -> Result<Payment> {
    let action = Action::Issue { payee: call.session.home.payee(&payee)? };
    let prepare = async {
        let wallet = call.session.wallet_of(payer.as_deref()).await?;
        let asset = wallet.asset(&asset).await?;
        let amount = amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
        Ok((wallet, Order { id: id.parse()?, asset, amount, action }))
    };
    send(call, (&id, IdOrigin::new(assume_new, id_is_random), Routing::Direct), wait, prepare).await
}

pub async fn freeze(
    call: &Call,
    Freeze { account, asset, sending, receiving }: Freeze,
) -> Result<FreezeState> {
    let (account, (wallet, asset)) =
        (call.session.home.payee(&account)?, call.session.wallet_in(&asset).await?);
    Ok(FreezeState::new(
        &asset,
        account,
        wallet.set_freeze(&asset, account, sending, receiving).await?,
    ))
}

/// The open orders.
pub async fn forced_transfers(
    call: &Call,
    ForcedAsset { asset }: ForcedAsset,
) -> Result<Vec<ForcedTransfer>> {
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let orders = wallet.open_orders(&asset).await?;
    Ok(orders.iter().map(|(owner, order)| ForcedTransfer::new(&asset, *owner, order)).collect())
}

/// The order with addresses in place of names, for the issuer to confirm. It sends nothing.
pub async fn review_forced(
    call: &Call,
    ForcedOrder { terms, reason, .. }: ForcedOrder,
) -> Result<ForcedTransfer> {
    let (_, asset, Seizure { owner, payee, amount }) = terms.read(call).await?;
    Ok(ForcedTransfer::new(&asset, owner, &OpenOrder { payee, amount: Some(amount), reason }))
}

pub async fn order_forced(
    call: &Call,
    ForcedOrder { id, terms, reason }: ForcedOrder,
) -> Result<()> {
    let (id, (wallet, asset, seizure)) = (id.parse::<IdempotencyKey>()?, terms.read(call).await?);
    Ok(wallet.order_transfer(&asset, seizure, &id, &reason).await?)
}

pub async fn cancel_forced(call: &Call, ForcedOwner { owner, asset }: ForcedOwner) -> Result<()> {
    let (owner, (wallet, asset)) =
        (call.session.home.payee(&owner)?, call.session.wallet_in(&asset).await?);
    Ok(wallet.cancel_order(&asset, owner).await?)
}

pub async fn execute_forced(call: &Call, terms: ForcedTerms) -> Result<()> {
    let (wallet, asset, seizure) = terms.read(call).await?;
    wallet.force_transfer(&asset, seizure).await?;
    Ok(())
}

pub async fn export_audit(
    call: &Call,
    AuditPartQuery { query, format, written }: AuditPartQuery,
) -> Result<AuditPart> {
    let (page, mut export) = (audit_payments(call, query).await?, AuditExport { format, written });
    let mut text = export.part(&page.payments);
    if page.next.is_none() {
        text += &export.end();
        text.push('\n');
    }
    Ok(AuditPart { text, written: export.written, next: page.next })
}
