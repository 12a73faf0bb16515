//! The methods that move money.

use crate::{
    failure::{Failure, Result},
    gate::Caller,
    registry::Call,
    views::Payment,
};
use serde::Deserialize;
use tacit_wallet::{Action, AssetInfo, Budget, Decimal, Memo, Order, Status, Wallet, asset_name};

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wait {
    Submitted,
    Paid,
    #[default]
    Settled,
}

/// A misspelt field must not be dropped from a payment in silence.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pay {
    payer: Option<String>,
    id: String,
    payee: String,
    amount: String,
    asset: String,
    #[serde(rename = "ref")]
    reference: Option<String>,
    memo: Option<String>,
    #[serde(default)]
    wait: Wait,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Return {
    payer: Option<String>,
    id: String,
    #[serde(default)]
    wait: Wait,
}

fn budget(caller: &Caller, asset: &AssetInfo) -> Result<Option<Budget>> {
    let Caller::Program(grant) = caller else { return Ok(None) };
    let name = asset_name(&asset.terms);
    let limit = grant.daily_limits.get(&name).ok_or_else(|| {
        Failure::Forbidden(match grant.daily_limits.is_empty() {
            true => "this token is read-only".into(),
            false => format!("this token may not pay {name}"),
        })
    })?;
    let daily_limit = limit.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
    Ok(Some(Budget { name: grant.name.clone(), daily_limit }))
}

/// Carries out `order`, within what the caller may pay.
pub async fn send(call: &Call, wallet: &Wallet, order: &Order, wait: Wait) -> Result<Payment> {
    let until = match wait {
        Wait::Submitted => Status::Submitted,
        Wait::Paid => Status::Paid,
        Wait::Settled => Status::Settled,
    };
    // Before the payment, since an error after it would suggest that nothing moved.
    let (budget, directory) = (budget(&call.caller, &order.asset)?, call.session.directory()?);
    let entry = wallet.send_within(budget.as_ref(), order, until).await?;
    Ok(Payment::new(&entry, &order.asset, &wallet.address(), &directory))
}

pub async fn pay(call: &Call, pay: Pay) -> Result<Payment> {
    let memo = Memo::new(&pay.reference.unwrap_or_default(), &pay.memo.unwrap_or_default())?;
    let action = Action::Pay { payee: call.session.home.payee(&pay.payee)?, memo };
    let (id, amount) = (pay.id.parse()?, pay.amount.parse::<Decimal>()?);
    let wallet = call.session.wallet_of(pay.payer.as_deref()).await?;
    let asset = wallet.asset(&pay.asset).await?;
    let order = Order { id, amount: amount.in_minor_units(&asset.terms)?, asset, action };
    send(call, &wallet, &order, pay.wait).await
}

pub async fn send_back(call: &Call, Return { payer, id, wait }: Return) -> Result<Payment> {
    let wallet = call.session.wallet_of(payer.as_deref()).await?;
    send(call, &wallet, &wallet.return_order(&id).await?, wait).await
}
