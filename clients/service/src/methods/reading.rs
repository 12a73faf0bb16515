//! The methods that any token may call.

use super::search::Search;
use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    views::{Address, Circle, Contact, Holding, Payment, Time},
};
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tacit_banking::Format;
use tacit_wallet::{Cursor, Document, Entry, Event, Missing};
use tokio::time::{Instant, timeout_at};
use ts_rs::TS;

const DEFAULT_PAGE: usize = 50;
const MAX_PAGE: usize = 1000;
const MAX_WAIT_SECONDS: u64 = 50;

#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Id {
    pub id: String,
}

#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct HistoryQuery {
    asset: String,
    search: Option<String>,
    before: Option<String>,
    limit: Option<usize>,
}

/// Waits up to `wait_seconds` for a change. `after: "now"` answers at once, with only a cursor.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct EventQuery {
    after: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    wait_seconds: u64,
}

/// `from` and `to` are days such as "2026-12-31", in UTC, and both count.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct StatementQuery {
    asset: String,
    #[ts(type = r#""csv" | "camt.053""#)]
    #[schemars(extend("enum" = ["csv", "camt.053"]))]
    format: String,
    #[ts(as = "Option<String>")]
    from: Option<NaiveDate>,
    #[ts(as = "Option<String>")]
    to: Option<NaiveDate>,
}

/// A wallet's money in one asset, with that asset's terms.
#[derive(Serialize, TS, JsonSchema)]
pub struct Balance {
    #[serde(flatten)]
    holding: Holding,
    decimals: u8,
    issuer: Address,
    auditor: Option<Address>,
}

/// Newest first. A search may give few payments or none, and still a `next`.
#[derive(Serialize, TS, JsonSchema)]
pub struct HistoryPage {
    payments: Vec<Payment>,
    next: Option<String>,
    /// A node that has pruned its blocks lacks the payments up to this time.
    missing_until: Option<Time>,
}

#[derive(Serialize, TS, JsonSchema)]
pub struct EventPage {
    events: Vec<PaymentEvent>,
    cursor: String,
    /// A node that has pruned its blocks lacks the payments up to this time.
    missing_until: Option<Time>,
}

#[derive(Serialize, TS, JsonSchema)]
pub struct PaymentEvent {
    cursor: String,
    payment: Payment,
}

#[derive(Serialize, TS, JsonSchema)]
pub struct Download {
    pub file_name: String,
    pub text: String,
}

fn missing_until(missing: Option<Missing>) -> Option<Time> {
    missing.map(|missing| Time::new(missing.until))
}

pub async fn balances(call: &Call, _: Nothing) -> Result<Vec<Balance>> {
    let (wallet, mut balances) = (call.session.wallet().await?, Vec::new());
    for asset in wallet.assets().await? {
        balances.push(Balance {
            holding: Holding::new(&asset, &wallet.balance(&asset).await?),
            decimals: asset.terms.decimals,
            issuer: asset.terms.issuer.into(),
            auditor: asset.terms.auditor.map(Into::into),
        });
    }
    Ok(balances)
}

pub async fn circles(call: &Call, _: Nothing) -> Result<Vec<Circle>> {
    let wallet = call.session.wallet().await?;
    Ok(Circle::all(&wallet, &wallet.circles().await?).await?)
}

pub async fn contacts(call: &Call, _: Nothing) -> Result<Vec<Contact>> {
    Ok(call.session.home.contacts()?.into_iter().map(Into::into).collect())
}

pub async fn payment(call: &Call, Id { id }: Id) -> Result<Payment> {
    let wallet = call.session.wallet().await?;
    let (entry, asset) = wallet.payment(&id).await?;
    Ok(Payment::new(&entry, &asset, &wallet.address(), &call.session.directory()?))
}

pub async fn history(
    call: &Call,
    HistoryQuery { asset, search, before, limit }: HistoryQuery,
) -> Result<HistoryPage> {
    let limit = Some(limit.unwrap_or(DEFAULT_PAGE)).filter(|limit| (1..=MAX_PAGE).contains(limit));
    let limit = limit.ok_or_else(|| Failure::input(format_args!("a limit is 1 to {MAX_PAGE}")))?;
    let (before, search) =
        (before.map(|it| it.parse()).transpose()?, Search::new(&search.unwrap_or_default()));
    let ((wallet, asset), directory) =
        (call.session.wallet_in(&asset).await?, call.session.directory()?);
    let missing = wallet.catch_up(std::slice::from_ref(&asset)).await?;

    let show = |entry: &Entry| Payment::new(entry, &asset, &wallet.address(), &directory);
    let is_wanted = |entry: &Entry| search.is_empty() || search.finds(&show(entry));
    let (entries, next) = wallet.history_page(&asset, before, limit, is_wanted)?;
    Ok(HistoryPage {
        payments: entries.iter().map(show).collect(),
        next: next.map(|next| next.to_string()),
        missing_until: missing_until(missing),
    })
}

pub async fn events(
    call: &Call,
    EventQuery { after, wait_seconds }: EventQuery,
) -> Result<EventPage> {
    let deadline = Instant::now() + Duration::from_secs(wait_seconds.min(MAX_WAIT_SECONDS));
    let wallet = call.session.wallet().await?;
    let mut ticks = wallet.client().ticks();
    loop {
        let missing = wallet.catch_up(&wallet.assets().await?).await?;
        let cursor = match after.as_deref() {
            None => Cursor::default(),
            Some("now") => wallet.last_cursor()?,
            Some(cursor) => cursor.parse()?,
        };
        let events = wallet.events(cursor, MAX_PAGE as u32)?;
        let may_wait = events.is_empty() && after.as_deref() != Some("now");
        if may_wait && Instant::now() < deadline && timeout_at(deadline, ticks.next()).await.is_ok()
        {
            continue;
        }

        // Read now, since another process may have paid in an asset that is new.
        let (assets, directory) = (wallet.assets().await?, call.session.directory()?);
        let known = events.iter().map_while(|Event { cursor, entry }| {
            let asset = assets.iter().find(|asset| asset.id == entry.asset)?;
            let payment = Payment::new(entry, asset, &wallet.address(), &directory);
            Some(PaymentEvent { cursor: cursor.to_string(), payment })
        });
        let events = Vec::from_iter(known);
        let cursor = events.last().map_or_else(|| cursor.to_string(), |last| last.cursor.clone());
        return Ok(EventPage { events, cursor, missing_until: missing_until(missing) });
    }
}

pub async fn statement(
    call: &Call,
    StatementQuery { asset, format, from, to }: StatementQuery,
) -> Result<Download> {
    let (format, extension) = match format.as_str() {
        "csv" => (Format::Csv, "csv"),
        "camt.053" => (Format::Camt053, "xml"),
        _ => return Err(Failure::input("a format is csv or camt.053")),
    };
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let statement = wallet.statement(&asset, from, to).await?;
    let file_name =
        format!("statement-{}-{}-{}.{extension}", statement.asset, statement.from, statement.to);
    Ok(Download { file_name, text: statement.write(format)? })
}

pub async fn receipt(call: &Call, Id { id }: Id) -> Result<Download> {
    let receipt = call.session.wallet().await?.receipt(&id).await?;
    let file_name = format!("receipt-{}.json", receipt.payment.block);
    Ok(Download { file_name, text: receipt.to_text() })
}
