//! The methods that move money.

use crate::{
    authentication::Caller,
    failure::{Failure, Result},
    registry::Call,
    views::Payment,
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;
use tacit_wallet::{
    Action, AssetInfo, Budget, Decimal, IdOrigin, Memo, Order, Routing, SendOptions, Status,
    Wallet, asset_name,
};
use ts_rs::TS;

/// The status at which a call returns.
#[derive(Clone, Copy, Default, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Wait {
    Submitted,
    Paid,
    #[default]
    Settled,
}

/// An `id` is paid at most once, however often it is sent. The answer comes once `wait` is reached.
/// An unknown field is an error, since a misspelt one must not be dropped in silence.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Pay {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: Option<String>,
    /// The caller's own name for this payment. Store it before the call.
    id: String,
    /// An address, or the name of a contact or a local wallet.
    payee: String,
    /// Digits with at most a decimal point.
    amount: String,
    asset: String,
    #[serde(rename = "ref")]
    reference: Option<String>,
    memo: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    wait: Wait,
    /// Answers the error `unseen`: the user says that it was not paid before.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    assume_new: bool,
    /// Old history cannot hold such an ID. The call fails while a look-alike is unresolved.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    id_is_random: bool,
    /// The circle to pay through. The default is the largest that has the payee, if any has.
    circle: Option<String>,
    /// Pays through no circle, so that every node sees the payee.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    direct: bool,
}

/// Sends a received payment back, at most once.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Return {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: Option<String>,
    id: String,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    wait: Wait,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    assume_new: bool,
    circle: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    direct: bool,
}

/// Gives a payment up. The answer comes once it has failed for good or turns out to be paid.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Cancel {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: Option<String>,
    id: String,
}

fn read_only() -> Failure {
    Failure::Forbidden("this token is read-only".into())
}

pub fn check_may_pay(caller: &Caller) -> Result<()> {
    match caller {
        Caller::Program(grant) if grant.daily_limits.is_empty() => Err(read_only()),
        _ => Ok(()),
    }
}

pub fn budget(caller: &Caller, asset: &AssetInfo) -> Result<Option<Budget>> {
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
    (id, id_origin, routing): (&str, IdOrigin, Routing<'_>),
    wait: Wait,
    prepare: impl Future<Output = Result<(Arc<Wallet>, Order)>>,
) -> Result<Payment> {
    let until = match wait {
        Wait::Submitted => Status::Submitted,
        Wait::Paid => Status::Paid,
        Wait::Settled => Status::Settled,
    };
    let _paying = call.session.idle.paying();
    // Before the payment, since an error after it would suggest that nothing moved.
    let directory = call.session.directory()?;
    let (wallet, order) = call.session.unless_cancelled(id, prepare).await?;
    let budget = budget(&call.caller, &order.asset)?;
    let sent = wallet
        .send_with(&order, until, SendOptions { budget: budget.as_ref(), id_origin, routing })
        .await?;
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
    let (origin, routing) = (
        IdOrigin::new(pay.assume_new, pay.id_is_random),
        Routing::new(pay.circle.as_deref(), pay.direct)?,
    );
    send(call, (&pay.id, origin, routing), pay.wait, prepare).await
}

pub async fn send_back(
    call: &Call,
    Return { payer, id, wait, assume_new, circle, direct }: Return,
) -> Result<Payment> {
    let prepare = async {
        let wallet = call.session.wallet_of(payer.as_deref()).await?;
        let order = wallet.return_order(&id).await?;
        Ok((wallet, order))
    };
    let routing = Routing::new(circle.as_deref(), direct)?;
    send(call, (&id, IdOrigin::new(assume_new, false), routing), wait, prepare).await
}

pub async fn cancel(call: &Call, Cancel { payer, id }: Cancel) -> Result<Payment> {
    check_may_pay(&call.caller)?;
    call.session.give_up(payer.as_deref(), &id).await?;
    let (wallet, directory) =
        (call.session.wallet_of(payer.as_deref()).await?, call.session.directory()?);
    let (entry, asset) = wallet.cancel_payment(&id).await?;
    Ok(Payment::new(&entry, &asset, &wallet.address(), &directory))
}
