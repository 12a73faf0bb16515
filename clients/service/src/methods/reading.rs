//! The methods that any token may call.

use super::search::Search;
use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    views::{self, Payment},
};
use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;
use tacit_banking::Format;
use tacit_wallet::{Contact, Cursor, Document, Entry, Event, Missing, timestamp};
use tokio::time::{Instant, timeout_at};

const DEFAULT_PAGE: usize = 50;
const MAX_PAGE: usize = 1000;
const MAX_WAIT_SECONDS: u64 = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Id {
    pub id: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct History {
    asset: String,
    search: Option<String>,
    before: Option<String>,
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Events {
    after: Option<String>,
    #[serde(default)]
    wait_seconds: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    asset: String,
    format: String,
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
}

fn missing_until(missing: Option<Missing>) -> Option<String> {
    missing.map(|missing| timestamp(missing.until))
}

pub async fn balances(call: &Call, _: Nothing) -> Result<Vec<Value>> {
    let (wallet, mut balances) = (call.session.wallet().await?, Vec::new());
    for asset in wallet.assets().await? {
        let mut balance = views::balance(&asset, &wallet.balance(&asset).await?);
        balance["decimals"] = asset.terms.decimals.into();
        (balance["issuer"], balance["auditor"]) =
            (json!(asset.terms.issuer), json!(asset.terms.auditor));
        balances.push(balance);
    }
    Ok(balances)
}

pub async fn contacts(call: &Call, _: Nothing) -> Result<Vec<Contact>> {
    Ok(call.session.home.contacts()?)
}

pub async fn payment(call: &Call, Id { id }: Id) -> Result<Payment> {
    let wallet = call.session.wallet().await?;
    let (entry, asset) = wallet.payment(&id).await?;
    Ok(Payment::new(&entry, &asset, &wallet.address(), &call.session.directory()?))
}

pub async fn history(
    call: &Call,
    History { asset, search, before, limit }: History,
) -> Result<Value> {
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
    Ok(json!({
        "payments": Vec::from_iter(entries.iter().map(show)),
        "next": next.map(|next| next.to_string()),
        "missing_until": missing_until(missing),
    }))
}

pub async fn events(call: &Call, Events { after, wait_seconds }: Events) -> Result<Value> {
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
            Some((*cursor, Payment::new(entry, asset, &wallet.address(), &directory)))
        });
        let known = Vec::from_iter(known);
        let show = |(cursor, payment): &(Cursor, Payment)| json!({ "cursor": cursor.to_string(), "payment": payment });
        return Ok(json!({
            "events": Vec::from_iter(known.iter().map(show)),
            "cursor": known.last().map_or(cursor, |last| last.0).to_string(),
            "missing_until": missing_until(missing),
        }));
    }
}

pub async fn statement(
    call: &Call,
    Statement { asset, format, from, to }: Statement,
) -> Result<Value> {
    let (format, extension) = match format.as_str() {
        "csv" => (Format::Csv, "csv"),
        "camt.053" => (Format::Camt053, "xml"),
        _ => return Err(Failure::input("a format is csv or camt.053")),
    };
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let statement = wallet.statement(&asset, from, to).await?;
    let file_name =
        format!("statement-{}-{}-{}.{extension}", statement.asset, statement.from, statement.to);
    Ok(json!({ "file_name": file_name, "text": statement.write(format)? }))
}

pub async fn receipt(call: &Call, Id { id }: Id) -> Result<Value> {
    let receipt = call.session.wallet().await?.receipt(&id).await?;
    let file_name = format!("receipt-{}.json", receipt.payment.block);
    Ok(json!({ "file_name": file_name, "text": receipt.to_text() }))
}
