//! The methods that move money.

use crate::{
    authentication::Caller,
    failure::{Failure, Result},
    registry::Call,
    views::Payment,
};
use serde::Deserialize;
use std::sync::Arc;
use tacit_wallet::{
    Action, AssetInfo, Budget, Decimal, IdOrigin, Memo, Order, SendOptions, Status, Wallet,
    asset_name,
};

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
    #[serde(default)]
    assume_new: bool,
    #[serde(default)]
    id_is_random: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Return {
    payer: Option<String>,
    id: String,
    #[serde(default)]
    wait: Wait,
    #[serde(default)]
    assume_new: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cancel {
    payer: Option<String>,
    id: String,
}

fn read_only() -> Failure {
    Failure::Forbidden("this token is read-only".into())
}

fn budget(caller: &Caller, asset: &AssetInfo) -> Result<Option<Budget>> {
    let Caller::Program(grant) = caller else { return Ok(None) };
    let name = asset_name(&asset.terms);
    let limit =
        grant.daily_limits.get(&name).ok_or_else(|| match grant.daily_limits.is_empty() {
            true => read_only(),
            false => Failure::Forbidden(format!("this token may not pay {name}")),
        })?;
    let daily_limit = limit.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
    Ok(Some(Budget { name: grant.name.clone(), daily_limit }))
}

/// Carries out the order that `prepare` makes for `id`, within what the caller may pay.
pub async fn send(
    call: &Call,
    (id, id_origin): (&str, IdOrigin),
    wait: Wait,
    prepare: impl Future<Output = Result<(Arc<Wallet>, Order)>>,
) -> Result<Payment> {
    let until = match wait {
        Wait::Submitted => Status::Submitted,
        Wait::Paid => Status::Paid,
        Wait::Settled => Status::Settled,
    };
    // Before the payment, since an error after it would suggest that nothing moved.
    let directory = call.session.directory()?;
    let (wallet, order) = call.session.unless_cancelled(id, prepare).await?;
    let budget = budget(&call.caller, &order.asset)?;
    let sent =
        wallet.send_with(&order, until, SendOptions { budget: budget.as_ref(), id_origin }).await?;
    Ok(Payment {
        repeated: sent.is_repeat,
        ..Payment::new(&sent.entry, &order.asset, &wallet.address(), &directory)
    })
}

pub async fn pay(call: &Call, pay: Pay) -> Result<Payment> {
    let memo = Memo::new(&pay.reference.unwrap_or_default(), &pay.memo.unwrap_or_default())?;
    let action = Action::Pay { payee: call.session.home.payee(&pay.payee)?, memo };
    let (id, amount) = (pay.id.parse()?, pay.amount.parse::<Decimal>()?);
    let prepare = async {
        let wallet = call.session.wallet_of(pay.payer.as_deref()).await?;
        let asset = wallet.asset(&pay.asset).await?;
        Ok((wallet, Order { id, amount: amount.in_minor_units(&asset.terms)?, asset, action }))
    };
    send(call, (&pay.id, IdOrigin::new(pay.assume_new, pay.id_is_random)), pay.wait, prepare).await
}

pub async fn send_back(
    call: &Call,
    Return { payer, id, wait, assume_new }: Return,
) -> Result<Payment> {
    let prepare = async {
        let wallet = call.session.wallet_of(payer.as_deref()).await?;
        let order = wallet.return_order(&id).await?;
        Ok((wallet, order))
    };
    send(call, (&id, IdOrigin::new(assume_new, false)), wait, prepare).await
}

pub async fn cancel(call: &Call, Cancel { payer, id }: Cancel) -> Result<Payment> {
    if matches!(&call.caller, Caller::Program(grant) if grant.daily_limits.is_empty()) {
        return Err(read_only());
    }
    call.session.give_up(payer.as_deref(), &id).await?;
    let (wallet, directory) =
        (call.session.wallet_of(payer.as_deref()).await?, call.session.directory()?);
    let (entry, asset) = wallet.cancel_payment(&id).await?;
    Ok(Payment::new(&entry, &asset, &wallet.address(), &directory))
}
