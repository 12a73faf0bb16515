//! The methods that ask to be paid, and that pay another account's request.

use super::paging::page_size;
use super::paying::{Wait, check_may_pay, send};
use crate::{
    failure::{Failure, Result},
    registry::Call,
    upload::Base64,
    views::{
        CheckedRequest, InvoiceReport, Payment, RequestDetails, RequestStatus, RequestSummary, Time,
    },
};
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tacit_wallet::{
    Decimal, IdOrigin, Invoice, InvoiceFilter, InvoiceOptions, Memo, PaymentRequest, Routing,
};
use ts_rs::TS;

/// Asks to be paid. Repeating the call adds no second request.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewRequest {
    /// Such as an invoice's number, in up to 35 characters. Payments are matched by it.
    #[serde(rename = "ref")]
    reference: String,
    /// Digits with at most a decimal point.
    amount: String,
    asset: String,
    /// Up to 140 characters, which the payer sees and its payment carries.
    memo: Option<String>,
    /// A day such as "2026-12-31", in the company's time zone.
    #[ts(as = "Option<String>")]
    #[schemars(with = "Option<String>")]
    due: Option<NaiveDate>,
    /// Who owes it. This is never sent.
    customer: Option<String>,
    /// Lets it take the place of another request with its reference.
    replace: Option<bool>,
    /// For how many days its link can be paid. The default ends 90 days from now or from the due day.
    valid_days: Option<u32>,
}

/// Reads one request, and signs a link for what is outstanding.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RequestQuery {
    #[serde(rename = "ref")]
    reference: String,
    /// For how many days the link can be paid. The default ends 90 days from now or from the due day.
    valid_days: Option<u32>,
}

/// Removes a request from the list. A link that was sent for it can be paid until it expires.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveRequest {
    #[serde(rename = "ref")]
    reference: String,
}

/// Lists this account's requests.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RequestsQuery {
    status: Option<RequestStatus>,
    /// Words to find in a request's reference, customer and memo.
    search: Option<String>,
    /// The `next` of the page before.
    before: Option<String>,
    /// From 1 to 1,000. The default is 50.
    limit: Option<usize>,
}

/// Newest first. A filter may give few requests or none, and still a `next`.
#[derive(Serialize, TS, JsonSchema)]
pub struct RequestPage {
    requests: Vec<RequestSummary>,
    /// Null at the end of the list.
    next: Option<String>,
    /// A node that has pruned its blocks lacks the payments up to this time.
    missing_until: Option<Time>,
}

/// Makes a request of each invoice in a table, unless any line has a problem.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ImportInvoices {
    /// A CSV, TSV or xlsx file, in base64.
    content: Base64,
    /// The asset of the lines that name none.
    asset: Option<String>,
    /// Lets a line take the place of another request with its reference.
    replace: Option<bool>,
    /// Checks the file, and keeps nothing.
    dry_run: Option<bool>,
}

/// Checks another account's request, and sends nothing.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InspectRequest {
    /// Its link, or the text of its file.
    request: String,
}

/// Pays another account's request, at most once.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PayRequest {
    /// Its link, or the text of its file.
    request: String,
    /// If the wallet has another address, the call fails as `locked`.
    payer: Option<String>,
    wait: Option<Wait>,
    /// Answers the error `unseen`: the user says that it was not paid before.
    assume_new: Option<bool>,
    /// The circle to pay through. The default is the largest that has the payee, if any has.
    circle: Option<String>,
    /// Pays through no circle, so that every node sees the payee.
    direct: Option<bool>,
}

pub async fn add(call: &Call, new: NewRequest) -> Result<RequestDetails> {
    check_may_pay(&call.caller)?;
    let memo = Memo::new(new.reference.trim(), &new.memo.unwrap_or_default())?;
    let (wallet, asset) = call.session.wallet_in(&new.asset).await?;
    let amount = new.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
    let customer = new.customer.unwrap_or_default();
    let invoice = Invoice { asset, amount, memo, due: new.due, customer };
    wallet.add_invoice(&invoice, new.replace.unwrap_or(false)).await?;
    let directory = call.session.directory()?;
    Ok(RequestDetails::read(&wallet, &new.reference, new.valid_days, &directory).await?)
}

pub async fn show(call: &Call, query: RequestQuery) -> Result<RequestDetails> {
    let (wallet, directory) = (call.session.wallet().await?, call.session.directory()?);
    let details =
        RequestDetails::read(&wallet, &query.reference, query.valid_days, &directory).await?;
    // A signed request speaks for the account.
    Ok(RequestDetails {
        signed: details.signed.filter(|_| check_may_pay(&call.caller).is_ok()),
        ..details
    })
}

pub async fn remove(
    call: &Call,
    RemoveRequest { reference }: RemoveRequest,
) -> Result<RequestSummary> {
    check_may_pay(&call.caller)?;
    let removed = call.session.wallet().await?.remove_invoice(&reference).await?;
    Ok(RequestSummary::from(&removed))
}

pub async fn list(call: &Call, query: RequestsQuery) -> Result<RequestPage> {
    let limit = page_size(query.limit)?;
    let before = query.before.map(|it| it.parse::<i64>()).transpose();
    let before = before.map_err(|_| Failure::input("that is no place in a list of requests"))?;
    let search = query.search.unwrap_or_default();
    let filter = InvoiceFilter { status: query.status.map(Into::into), search: &search };
    let page = call.session.wallet().await?.receivables(filter, before, limit).await?;
    Ok(RequestPage {
        requests: page.receivables.iter().map(RequestSummary::from).collect(),
        next: page.next.map(|next| next.to_string()),
        missing_until: page.missing.map(|missing| Time::new(missing.until)),
    })
}

pub async fn import(call: &Call, file: ImportInvoices) -> Result<InvoiceReport> {
    let options = InvoiceOptions {
        asset: file.asset.as_deref(),
        may_replace: file.replace.unwrap_or(false),
        is_preview: file.dry_run.unwrap_or(false),
    };
    if !options.is_preview {
        check_may_pay(&call.caller)?;
    }
    let wallet = call.session.wallet().await?;
    Ok(wallet.import_invoices(file.content.bytes(), options).await?.into())
}

pub async fn inspect(
    call: &Call,
    InspectRequest { request }: InspectRequest,
) -> Result<CheckedRequest> {
    let request = PaymentRequest::from_bytes(request.as_bytes())?;
    let wallet = call.session.wallet().await?;
    let (checked, directory) = (wallet.inspect_request(&request).await?, call.session.directory()?);
    Ok(CheckedRequest::new(&checked, &wallet.address(), &directory))
}

pub async fn pay(call: &Call, pay: PayRequest) -> Result<Payment> {
    let request = PaymentRequest::from_bytes(pay.request.as_bytes())?;
    let prepare = async {
        let wallet = call.session.wallet_of(pay.payer.as_deref()).await?;
        let order = wallet.inspect_request(&request).await?.order()?;
        Ok((wallet, order))
    };
    let (id, origin) =
        (request.payment_id(), IdOrigin::new(pay.assume_new.unwrap_or(false), false));
    let routing = Routing::new(pay.circle.as_deref(), pay.direct.unwrap_or(false))?;
    send(call, (id.as_str(), origin, routing), pay.wait.unwrap_or_default(), prepare).await
}
