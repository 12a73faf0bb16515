//! The methods for scheduled payments and standing orders. What a token sets up or changes waits for an owner's
//! approval, since no daily limit could bound it.

use super::{
    paging::page,
    paying::{budget, check_may_pay},
    search::line_search,
};
use crate::{
    authentication::Caller,
    failure::Result,
    registry::{Call, Nothing},
    views::{self, Forecast, ScheduledPayment, StandingOrder},
};
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tacit_wallet::{Change, Decimal, ListOptions, Memo, NewStandingOrder, Routing};
use ts_rs::TS;

#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ScheduledQuery {
    /// Keeps the payments whose payee, reference, memo, ID or day has this text.
    search: Option<String>,
    /// How many to pass over.
    offset: Option<usize>,
    /// The most to give: 100 by default, and up to 1,000.
    limit: Option<usize>,
}

/// The payments that have a problem come first, and the others by their days.
#[derive(Serialize, TS, JsonSchema)]
pub struct ScheduledPage {
    payments: Vec<ScheduledPayment>,
    total: usize,
    /// How many of the account's listed payments are late or were missed.
    problems: usize,
    /// Sentences that the account's user must see.
    alerts: Vec<String>,
    /// The day that it is in the time zone of due days.
    today: String,
}

/// Cancels scheduled payments or, in a joint account, votes to. One may turn out to be paid.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CancelScheduled {
    /// If the unlocked wallet has another address, the call fails as `locked`.
    payer: Option<String>,
    ids: Vec<String>,
}

/// What is left out stays as it is.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ScheduleChange {
    /// If the unlocked wallet has another address, the call fails as `locked`.
    payer: Option<String>,
    id: String,
    amount: Option<String>,
    #[serde(rename = "ref")]
    reference: Option<String>,
    memo: Option<String>,
    /// A payment's new day, or the last day on which a standing order may pay.
    #[ts(as = "Option<String>", optional)]
    day: Option<NaiveDate>,
}

/// Sets up a standing order, unless it exists.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AddStandingOrder {
    /// If the unlocked wallet has another address, the call fails as `locked`.
    payer: Option<String>,
    /// The default follows from the other parameters.
    id: Option<String>,
    payee: String,
    amount: String,
    asset: String,
    #[serde(rename = "ref")]
    reference: Option<String>,
    memo: Option<String>,
    /// `week`, `month` or `month-end`.
    every: String,
    #[ts(type = "string")]
    first: NaiveDate,
    #[ts(as = "Option<String>", optional)]
    until: Option<NaiveDate>,
    circle: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    direct: bool,
    /// Who alone may send its payments. By default its approvers may.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    senders: Vec<String>,
}

/// Ends a standing order or, in a joint account, votes to. The answer has what is left of it.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CancelStandingOrder {
    /// If the unlocked wallet has another address, the call fails as `locked`.
    payer: Option<String>,
    id: String,
}

fn is_token(call: &Call) -> bool {
    matches!(call.caller, Caller::Program(_))
}

pub fn list_options(call: &Call, title: &str, senders: &[String]) -> Result<ListOptions> {
    let senders =
        senders.iter().map(|it| Ok(call.session.home.payee(it)?)).collect::<Result<_>>()?;
    Ok(ListOptions { title: title.into(), senders, leaves_approval: is_token(call) })
}

impl ScheduleChange {
    fn read(self, call: &Call) -> Result<Change> {
        check_may_pay(&call.caller)?;
        let amount = self.amount.as_deref().map(str::parse).transpose()?;
        Ok(Change {
            amount,
            reference: self.reference,
            text: self.memo,
            day: self.day,
            leaves_approval: is_token(call),
        })
    }
}

pub async fn list(
    call: &Call,
    ScheduledQuery { search, offset, limit }: ScheduledQuery,
) -> Result<ScheduledPage> {
    let (book, names) = (call.session.wallet().await?.book().await?, call.session.directory()?);
    let finds = line_search(search.as_deref(), &names);
    let lines = Vec::from_iter(views::scheduled(&book).filter(|line| finds(line)));
    Ok(ScheduledPage {
        payments: page(lines.iter(), offset, limit)?
            .map(|it| ScheduledPayment::new(it, &names))
            .collect(),
        total: lines.len(),
        problems: book.problems,
        alerts: views::alerts(&book),
        today: book.today.to_string(),
    })
}

pub async fn cancel(
    call: &Call,
    CancelScheduled { payer, ids }: CancelScheduled,
) -> Result<Vec<ScheduledPayment>> {
    check_may_pay(&call.caller)?;
    let (wallet, names) =
        (call.session.wallet_of(payer.as_deref()).await?, call.session.directory()?);
    let ids = ids.iter().map(|id| Ok(id.parse()?)).collect::<Result<Vec<_>>>()?;
    Ok(wallet
        .cancel_lines(&ids)
        .await?
        .iter()
        .map(|it| ScheduledPayment::new(it, &names))
        .collect())
}

pub async fn change(call: &Call, change: ScheduleChange) -> Result<ScheduledPayment> {
    let (wallet, id) = (call.session.wallet_of(change.payer.as_deref()).await?, change.id.parse()?);
    let line = wallet.change_line(&id, &change.read(call)?).await?;
    Ok(ScheduledPayment::new(&line, &call.session.directory()?))
}

pub async fn forecast(call: &Call, _: Nothing) -> Result<Vec<Forecast>> {
    Ok(call.session.wallet().await?.forecasts().await?.into_iter().map(Into::into).collect())
}

pub async fn orders(call: &Call, _: Nothing) -> Result<Vec<StandingOrder>> {
    let (book, names) = (call.session.wallet().await?.book().await?, call.session.directory()?);
    Ok(book.standing_orders().iter().map(|it| StandingOrder::new(it, &names)).collect())
}

pub async fn add_order(call: &Call, given: AddStandingOrder) -> Result<StandingOrder> {
    let wallet = call.session.wallet_of(given.payer.as_deref()).await?;
    let asset = wallet.asset(&given.asset).await?;
    budget(&call.caller, &asset)?;
    let order = NewStandingOrder {
        id: given.id.as_deref().map(str::parse).transpose()?,
        payee: call.session.home.payee(&given.payee)?,
        amount: given.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?,
        asset,
        memo: Memo::new(&given.reference.unwrap_or_default(), &given.memo.unwrap_or_default())?,
        every: given.every.parse()?,
        first: given.first,
        until: given.until,
        routing: Routing::new(given.circle.as_deref(), given.direct)?,
    };
    let order = wallet.add_standing_order(order, list_options(call, "", &given.senders)?).await?;
    Ok(StandingOrder::new(&order, &call.session.directory()?))
}

pub async fn change_order(call: &Call, change: ScheduleChange) -> Result<StandingOrder> {
    let (wallet, id) = (call.session.wallet_of(change.payer.as_deref()).await?, change.id.parse()?);
    let order = wallet.change_standing_order(&id, &change.read(call)?).await?;
    Ok(StandingOrder::new(&order, &call.session.directory()?))
}

pub async fn cancel_order(
    call: &Call,
    CancelStandingOrder { payer, id }: CancelStandingOrder,
) -> Result<Vec<StandingOrder>> {
    check_may_pay(&call.caller)?;
    let (wallet, names) =
        (call.session.wallet_of(payer.as_deref()).await?, call.session.directory()?);
    Ok(wallet
        .cancel_standing_order(&id.parse()?)
        .await?
        .iter()
        .map(|it| StandingOrder::new(it, &names))
        .collect())
}
