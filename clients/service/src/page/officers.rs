//! The work of an asset's issuer and its auditor.

use crate::{
    failure::Result,
    methods::{Wait, send},
    registry::Call,
    views::{AuditedBalances, AuditedPayment, FreezeState, Payment},
};
use serde::Deserialize;
use tacit_protocol::BlockNumber;
use tacit_wallet::{Action, Decimal, IdOrigin, Order, Routing};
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

/// `from` and `to` are blocks, and apply only to payments.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct AuditQuery {
    asset: String,
    from: Option<BlockNumber>,
    to: Option<BlockNumber>,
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

pub async fn audit_balances(
    call: &Call,
    AuditQuery { asset, .. }: AuditQuery,
) -> Result<AuditedBalances> {
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    Ok(AuditedBalances::new(&asset, &wallet.audit_balances(&asset).await?))
}

/// Oldest first.
pub async fn audit_payments(
    call: &Call,
    AuditQuery { asset, from, to }: AuditQuery,
) -> Result<Vec<AuditedPayment>> {
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let payments = wallet.audit_payments(&asset, from, to).await?;
    Ok(payments.iter().map(|payment| AuditedPayment::new(&asset, payment)).collect())
}
