//! Requests to be paid, as their payee and their payer see them.

use super::{
    file::Remark,
    payment::Payment,
    scalars::{Address, Amount, Time},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};
use tacit_wallet::{
    self as wallet, Directory, Document, Entry, Error, InvoiceChange, InvoiceImport, InvoiceStatus,
    Missing, PaymentRequest, Receivable, Wallet, asset_name,
};
use ts_rs::TS;

/// How many of an imported list's requests a report shows.
const SHOWN: usize = 1000;

/// Where a request stands. One that is part paid after its due day is overdue.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RequestStatus {
    Open,
    PartPaid,
    Paid,
    Overdue,
}

/// One of this account's requests to be paid.
#[derive(Serialize, TS, JsonSchema)]
pub struct RequestSummary {
    /// Payments are matched by it, and no other request has it.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The payee's own note of who owes it.
    pub customer: String,
    pub memo: String,
    /// All that was asked for.
    pub amount: Amount,
    pub asset: String,
    /// A day such as "2026-12-31", in the company's time zone.
    pub due: Option<String>,
    pub status: RequestStatus,
    /// The sum of its payments that were not sent back.
    pub received: Amount,
    /// What is still to be paid.
    pub outstanding: Amount,
    /// What was paid beyond its amount, if anything.
    pub overpaid: Option<Amount>,
}

/// A signed request for what is outstanding, in the forms that can be sent to a payer.
#[derive(Serialize, TS, JsonSchema)]
pub struct SignedRequest {
    /// It is also the text of the request's QR code.
    pub link: String,
    pub file_name: String,
    /// The contents of the request's file.
    pub text: String,
    pub expires: Time,
}

/// A request, with its payments.
#[derive(Serialize, TS, JsonSchema)]
pub struct RequestDetails {
    #[serde(flatten)]
    pub summary: RequestSummary,
    /// The payments that match it, oldest first, with those that were sent back.
    pub payments: Vec<Payment>,
    /// Null if it is paid in full, or if this wallet has no key to sign with.
    pub signed: Option<SignedRequest>,
    /// A node that has pruned its blocks lacks the payments up to this time.
    pub missing_until: Option<Time>,
}

/// What importing a list of invoices did, or would do.
#[derive(Serialize, TS, JsonSchema)]
pub struct InvoiceReport {
    /// False after a preview, and for a list that has problems.
    pub imported: bool,
    /// How many lines have a new reference.
    pub added: usize,
    /// How many take the place of a request with their reference.
    pub replaced: usize,
    /// How many are kept already.
    pub unchanged: usize,
    /// The first 1,000 of those that are added or replaced.
    pub requests: Vec<RequestSummary>,
    pub problems: Vec<Remark>,
    pub warnings: Vec<Remark>,
}

/// Another account's request, whose signature holds.
#[derive(Serialize, TS, JsonSchema)]
pub struct CheckedRequest {
    /// The ID of its payment.
    pub id: String,
    pub payee: Address,
    /// A contact's or a local wallet's. If it is null, nothing is known of who the payee is.
    pub payee_name: Option<String>,
    /// The payee itself, one of its owners, or its delegate.
    pub signer: Address,
    /// What paying it sends.
    pub amount: Amount,
    pub asset: String,
    /// What the payee says that it has received of the invoice already, if anything.
    pub received: Option<Amount>,
    #[serde(rename = "ref")]
    pub reference: String,
    /// The payee's own words, which prove nothing of who it is.
    pub memo: String,
    /// A day such as "2026-12-31".
    pub due: Option<String>,
    pub expires: Time,
    /// This account's payment of it, unless that has failed.
    pub payment: Option<Payment>,
    /// This account's other payments to the payee under its reference.
    pub earlier: Vec<Payment>,
    /// Why the wallet will not pay it, if it will not.
    pub refusal: Option<String>,
}

impl From<InvoiceStatus> for RequestStatus {
    fn from(status: InvoiceStatus) -> Self {
        match status {
            InvoiceStatus::Open => Self::Open,
            InvoiceStatus::PartPaid => Self::PartPaid,
            InvoiceStatus::Paid => Self::Paid,
            InvoiceStatus::Overdue => Self::Overdue,
        }
    }
}

impl From<RequestStatus> for InvoiceStatus {
    fn from(status: RequestStatus) -> Self {
        match status {
            RequestStatus::Open => Self::Open,
            RequestStatus::PartPaid => Self::PartPaid,
            RequestStatus::Paid => Self::Paid,
            RequestStatus::Overdue => Self::Overdue,
        }
    }
}

impl fmt::Display for RequestStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for RequestStatus {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(text))
    }
}

impl From<&Receivable> for RequestSummary {
    fn from(receivable: &Receivable) -> Self {
        let (invoice, overpaid) = (&receivable.invoice, receivable.overpaid());
        let asset = &invoice.asset;
        Self {
            reference: invoice.memo.reference().into(),
            customer: invoice.customer.clone(),
            memo: invoice.memo.text().into(),
            amount: Amount::new(asset, invoice.amount),
            asset: asset_name(&asset.terms),
            due: invoice.due.map(|day| day.to_string()),
            status: receivable.status.into(),
            received: Amount::new(asset, receivable.received),
            outstanding: Amount::new(asset, receivable.outstanding()),
            overpaid: (overpaid > 0).then(|| Amount::new(asset, overpaid)),
        }
    }
}

impl From<PaymentRequest> for SignedRequest {
    fn from(request: PaymentRequest) -> Self {
        Self {
            link: request.link(),
            file_name: request.file_name(),
            text: request.to_text(),
            expires: Time::new(request.expires()),
        }
    }
}

impl RequestDetails {
    /// The `wallet`'s request with `reference`, newly signed if that can be done.
    pub async fn read(
        wallet: &Wallet,
        reference: &str,
        valid_days: Option<u32>,
        directory: &Directory,
    ) -> Result<Self, Error> {
        let (receivable, missing) = wallet.receivable(reference).await?;
        let signed = match receivable.status {
            InvoiceStatus::Paid => None,
            _ => match wallet.sign_request(&receivable, valid_days).await {
                Err(Error::ViewOnly | Error::Joint | Error::CannotSignRequest { .. }) => None,
                signed => Some(SignedRequest::from(signed?)),
            },
        };
        let (asset, own) = (&receivable.invoice.asset, wallet.address());
        let payments =
            receivable.payments.iter().map(|it| Payment::new(it, asset, &own, directory));
        Ok(Self {
            summary: RequestSummary::from(&receivable),
            payments: payments.collect(),
            signed,
            missing_until: missing.map(|Missing { until, .. }| Time::new(until)),
        })
    }
}

impl From<InvoiceImport> for InvoiceReport {
    fn from(InvoiceImport { lines, problems, warnings, is_imported }: InvoiceImport) -> Self {
        let count = |wanted: InvoiceChange| lines.iter().filter(|line| line.1 == wanted).count();
        let changed = lines.iter().filter(|line| line.1 != InvoiceChange::Unchanged);
        Self {
            imported: is_imported,
            added: count(InvoiceChange::Added),
            replaced: count(InvoiceChange::Replaced),
            unchanged: count(InvoiceChange::Unchanged),
            requests: changed.take(SHOWN).map(|line| RequestSummary::from(&line.0)).collect(),
            problems: problems.into_iter().map(Into::into).collect(),
            warnings: warnings.into_iter().map(Into::into).collect(),
        }
    }
}

impl CheckedRequest {
    /// `request`, as the account `own` sees it.
    pub fn new(
        request: &wallet::CheckedRequest,
        own: &wallet::Address,
        directory: &Directory,
    ) -> Self {
        let asset = &request.asset;
        let show = |entry: &Entry| Payment::new(entry, asset, own, directory);
        Self {
            id: request.id.as_str().into(),
            payee: request.payee.into(),
            payee_name: directory.name(&request.payee).map(Into::into),
            signer: request.signer.into(),
            amount: Amount::new(asset, request.amount),
            asset: asset_name(&asset.terms),
            received: (request.received > 0).then(|| Amount::new(asset, request.received)),
            reference: request.memo.reference().into(),
            memo: request.memo.text().into(),
            due: request.due.map(|day| day.to_string()),
            expires: Time::new(request.expires),
            // Another version of the request may have been paid in another asset, which `refusal` then tells.
            payment: request.payment.as_ref().filter(|it| it.asset == asset.id).map(show),
            earlier: request.earlier.iter().map(show).collect(),
            refusal: request.refusal.clone(),
        }
    }
}
