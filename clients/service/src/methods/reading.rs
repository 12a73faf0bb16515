//! The methods that any token may call.

use super::{
    paging::{MAX_PAGE, page_size},
    search::Search,
};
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
use tacit_wallet::{
    Cursor, Direction, Document, Entry, Event, HistoryFilter, Missing, parse_time_zone,
};
use tokio::time::{Instant, timeout_at};
use ts_rs::TS;

const MAX_WAIT_SECONDS: u64 = 50;

#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Id {
    /// The ID of a payment or of a run.
    pub id: String,
}

/// Which contacts to list. With no parameters, it is all of them.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ContactQuery {
    /// Words of a name, or the start of an address or an IBAN.
    search: Option<String>,
    /// The last name of the page before.
    after: Option<String>,
    /// The most contacts to list, from 1 to 1,000.
    limit: Option<usize>,
}

/// Which payments to list. A payment must meet every condition that is given.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct HistoryQuery {
    /// The asset's name, such as "EUR".
    asset: String,
    /// Words of a name, a reference or a memo, or an ID, a status, a day or an amount.
    search: Option<String>,
    /// The first day, such as "2026-12-01", in the company's time zone.
    #[schemars(with = "Option<String>")]
    #[ts(as = "Option<String>")]
    from: Option<NaiveDate>,
    /// The last day.
    #[schemars(with = "Option<String>")]
    #[ts(as = "Option<String>")]
    to: Option<NaiveDate>,
    /// Whether the money came in or went out.
    direction: Option<DirectionFilter>,
    /// The other party: an address, a name or a contact's IBAN.
    party: Option<String>,
    /// The `next` of the page before.
    before: Option<String>,
    /// The most payments on the page, from 1 to 1,000. The default is 50.
    limit: Option<usize>,
}

#[derive(Clone, Copy, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DirectionFilter {
    In,
    Out,
}

/// Waits up to `wait_seconds` for a change. `after: "now"` answers at once, with only a cursor.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct EventQuery {
    /// The last cursor that you have handled. Without it, the events start with the first.
    after: Option<String>,
    /// The service waits for 50 seconds at most.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    wait_seconds: u64,
}

/// `from` and `to` are days such as "2026-12-31", and both count.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct StatementQuery {
    /// The asset's name, such as "EUR".
    asset: String,
    /// The format of the file.
    #[ts(type = r#""csv" | "camt.053""#)]
    #[schemars(extend("enum" = ["csv", "camt.053"]))]
    format: String,
    /// The default is the day of the first payment.
    #[schemars(with = "Option<String>")]
    #[ts(as = "Option<String>")]
    from: Option<NaiveDate>,
    /// The default is today.
    #[schemars(with = "Option<String>")]
    #[ts(as = "Option<String>")]
    to: Option<NaiveDate>,
    /// "UTC", or a name such as "Europe/Berlin". The default is the company's time zone.
    time_zone: Option<String>,
}

/// A wallet's money in one asset, with that asset's terms.
#[derive(Serialize, TS, JsonSchema)]
pub struct Balance {
    #[serde(flatten)]
    holding: Holding,
    /// How many digits the asset's amounts have after the point.
    decimals: u8,
    /// The account that issues the asset.
    issuer: Address,
    /// The account that can read all of the asset's amounts, if there is one.
    auditor: Option<Address>,
}

/// Newest first. A search may give few payments or none, and still a `next`.
#[derive(Serialize, TS, JsonSchema)]
pub struct HistoryPage {
    payments: Vec<Payment>,
    /// Pass it as `before` for the following page. It is null at the end.
    next: Option<String>,
    /// A node that has pruned its blocks lacks the payments up to this time.
    missing_until: Option<Time>,
}

/// Changes of payments' statuses, oldest first.
#[derive(Serialize, TS, JsonSchema)]
pub struct EventPage {
    events: Vec<PaymentEvent>,
    /// Pass it as `after` for the following events.
    cursor: String,
    /// A node that has pruned its blocks lacks the payments up to this time.
    missing_until: Option<Time>,
}

/// A payment, as it was when it reached a status.
#[derive(Serialize, TS, JsonSchema)]
pub struct PaymentEvent {
    /// The place just after this event.
    cursor: String,
    payment: Payment,
}

/// A file.
#[derive(Serialize, TS, JsonSchema)]
pub struct Download {
    /// A name to save it under.
    pub file_name: String,
    /// Its contents.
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

pub async fn contacts(
    call: &Call,
    ContactQuery { search, after, limit }: ContactQuery,
) -> Result<Vec<Contact>> {
    let (search, most) =
        (search.unwrap_or_default(), limit.map_or(Ok(usize::MAX), |it| page_size(Some(it)))?);
    let found = call.session.home.find_contacts(&search, after.as_deref(), most)?;
    Ok(found.into_iter().map(Into::into).collect())
}

pub async fn payment(call: &Call, Id { id }: Id) -> Result<Payment> {
    let wallet = call.session.wallet().await?;
    let (entry, asset) = wallet.payment(&id).await?;
    Ok(Payment::new(&entry, &asset, &wallet.address(), &call.session.directory()?))
}

pub async fn history(
    call: &Call,
    HistoryQuery { asset, search, from, to, direction, party, before, limit }: HistoryQuery,
) -> Result<HistoryPage> {
    let limit = page_size(limit)?;
    let (before, search) =
        (before.map(|it| it.parse()).transpose()?, Search::new(&search.unwrap_or_default()));
    let ((wallet, asset), directory) =
        (call.session.wallet_in(&asset).await?, call.session.directory()?);
    let direction = direction.map(|direction| match direction {
        DirectionFilter::In => Direction::In,
        DirectionFilter::Out => Direction::Out,
    });
    let party = party.map(|party| directory.payee(&party)).transpose()?;
    let filter = HistoryFilter { from, to, direction, party };
    let missing = wallet.catch_up(std::slice::from_ref(&asset)).await?;

    let show = |entry: &Entry| Payment::new(entry, &asset, &wallet.address(), &directory);
    let is_wanted = |entry: &Entry| search.is_empty() || search.finds(&show(entry));
    let (entries, next) = wallet.filtered_page(&asset, &filter, before, limit, is_wanted)?;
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
    StatementQuery { asset, format, from, to, time_zone }: StatementQuery,
) -> Result<Download> {
    let (format, extension) = match format.as_str() {
        "csv" => (Format::Csv, "csv"),
        "camt.053" => (Format::Camt053, "xml"),
        _ => return Err(Failure::input("a format is csv or camt.053")),
    };
    let zone =
        time_zone.map_or_else(|| call.session.home.time_zone(), |it| parse_time_zone(&it))?;
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let statement = wallet.statement_in(zone, &asset, from, to).await?;
    let file_name =
        format!("statement-{}-{}-{}.{extension}", statement.asset, statement.from, statement.to);
    Ok(Download { file_name, text: statement.write(format)? })
}

pub async fn receipt(call: &Call, Id { id }: Id) -> Result<Download> {
    let receipt = call.session.wallet().await?.receipt(&id).await?;
    let file_name = format!("receipt-{}.json", receipt.payment.block);
    Ok(Download { file_name, text: receipt.to_text() })
}
