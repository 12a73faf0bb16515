//! The work of an asset's issuer and its auditor.

use crate::{
    failure::Result,
    methods::{Wait, send},
    registry::Call,
    views::{self, Payment},
};
use serde::Deserialize;
use serde_json::Value;
use tacit_protocol::BlockNumber;
use tacit_wallet::{Action, Decimal, IdOrigin, Order};

#[derive(Deserialize)]
pub struct Issue {
    payer: Option<String>,
    id: String,
    payee: String,
    amount: String,
    asset: String,
    #[serde(default)]
    wait: Wait,
    #[serde(default)]
    assume_new: bool,
    #[serde(default)]
    id_is_random: bool,
}

#[derive(Deserialize)]
pub struct Freeze {
    account: String,
    asset: String,
    sending: Option<bool>,
    receiving: Option<bool>,
}

#[derive(Deserialize)]
pub struct Audit {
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
    send(call, (&id, IdOrigin::new(assume_new, id_is_random)), wait, prepare).await
}

pub async fn freeze(
    call: &Call,
    Freeze { account, asset, sending, receiving }: Freeze,
) -> Result<Value> {
    let (account, (wallet, asset)) =
        (call.session.home.payee(&account)?, call.session.wallet_in(&asset).await?);
    Ok(views::freeze(
        &asset,
        account,
        wallet.set_freeze(&asset, account, sending, receiving).await?,
    ))
}

pub async fn audit_balances(call: &Call, Audit { asset, .. }: Audit) -> Result<Value> {
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    Ok(views::audited_balances(&asset, &wallet.audit_balances(&asset).await?))
}

pub async fn audit_payments(call: &Call, Audit { asset, from, to }: Audit) -> Result<Value> {
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let payments = wallet.audit_payments(&asset, from, to).await?;
    Ok(payments.iter().map(|payment| views::audited_payment(&asset, payment)).collect())
}
