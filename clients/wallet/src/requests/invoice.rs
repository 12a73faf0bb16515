//! What a payee asks for, and how much of it has been paid.

use crate::{
    AssetInfo, Entry, Error, Kind, Memo, Status,
    calendar::Day,
    error::Result,
    resaving::{is_same_text, normalized},
};
use chrono::NaiveDate;
use codec::{Decode, Encode};
use tacit_protocol::{Amount, AssetId, BlockNumber};

/// As in an ISO 20022 party's name.
const MAX_CUSTOMER: usize = 140;

/// What a payee asks for. Its reference tells it from the account's others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invoice {
    /// The asset.
    pub asset: AssetInfo,
    /// Minor units of it.
    pub amount: Amount,
    /// The reference and the text that its payment carries.
    pub memo: Memo,
    /// The last day on which it is not overdue, in the company's time zone.
    pub due: Option<NaiveDate>,
    /// Who owes it. This is a note for the payee, which is never sent and plays no part in matching.
    pub customer: String,
}

/// An invoice in the journal. Its encoding is the journal's format.
#[derive(Encode, Decode)]
pub struct Record {
    pub asset: AssetId,
    pub amount: Amount,
    pub memo: Memo,
    pub due: Option<Day>,
    pub customer: String,
}

impl Record {
    pub fn into_invoice(self, assets: &[AssetInfo]) -> Result<Invoice> {
        let Self { asset: id, amount, memo, due, customer } = self;
        let asset = assets.iter().find(|asset| asset.id == id).cloned();
        let asset = asset.ok_or_else(|| Error::UnknownAsset(format!("#{id}")))?;
        Ok(Invoice { asset, amount, memo, due: due.map(|day| day.0), customer })
    }
}

/// Fails unless payments can be matched by `reference`.
pub fn check_reference(reference: &str) -> Result<()> {
    if normalized(reference).is_empty() || reference.contains(char::is_control) {
        return Err(Error::Invalid(
            "a request needs a reference with a letter or a digit, and no control characters"
                .into(),
        ));
    }
    Ok(())
}

impl Invoice {
    pub(super) fn check(&self) -> Result<()> {
        check_reference(self.memo.reference())?;
        if self.amount == 0 {
            return Err(Error::Invalid("the amount is zero".into()));
        }
        if self.customer.chars().count() > MAX_CUSTOMER {
            let why = format!("the customer's name has more than {MAX_CUSTOMER} characters");
            return Err(Error::Invalid(why));
        }
        Ok(())
    }

    pub(super) fn record(&self) -> Record {
        let (memo, customer) = (self.memo.clone(), self.customer.clone());
        Record { asset: self.asset.id, amount: self.amount, memo, due: self.due.map(Day), customer }
    }

    /// The first thing that `other` has otherwise, apart from what saving a file anew changes.
    pub(super) fn difference(&self, other: &Self) -> Option<&'static str> {
        let parts = [
            (self.asset.id == other.asset.id, "asset"),
            (self.amount == other.amount, "amount"),
            (self.due == other.due, "due date"),
            (is_same_text(&self.customer, &other.customer), "customer"),
            (is_same_text(self.memo.text(), other.memo.text()), "memo"),
        ];
        parts.into_iter().find_map(|(is_same, name)| (!is_same).then_some(name))
    }
}

/// Whether `entry` was made to pay something in `asset`. A return carries the reference of the payment that it
/// sends back, and a swap's leg was given for the other leg.
pub fn is_payment_in(entry: &Entry, asset: AssetId) -> bool {
    (entry.kind, entry.asset) == (Kind::Transfer, asset)
        && entry.status != Status::Failed
        && !entry.is_forced()
        && !entry.links.is_swap
        && entry.links.return_of.is_none()
}

/// The sum of those `payments` that were not sent back.
pub fn kept(payments: &[Entry]) -> Amount {
    let kept = payments.iter().filter(|it| it.links.returned_by.is_none());
    kept.fold(0, |sum: Amount, it| sum.saturating_add(it.amount))
}

/// Where an invoice stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvoiceStatus {
    /// Nothing is paid, and it is not overdue.
    Open,
    /// Some is paid, and the rest is not overdue.
    PartPaid,
    /// All is paid.
    Paid,
    /// Some or all of it is unpaid after its due day.
    Overdue,
}

/// An invoice, with the payments that match it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Receivable {
    /// What was asked for.
    pub invoice: Invoice,
    /// The final payments in its asset under its reference, oldest first, with those that were sent back.
    pub payments: Vec<Entry>,
    /// The sum of those that were not sent back.
    pub received: Amount,
    /// Where it stands today.
    pub status: InvoiceStatus,
}

impl Receivable {
    /// `payments` are all those to this account that cite the invoice's reference.
    pub(super) fn new(invoice: Invoice, mut payments: Vec<Entry>, today: NaiveDate) -> Self {
        payments.retain(|it| is_payment_in(it, invoice.asset.id) && it.status >= Status::Paid);
        let received = kept(&payments);
        let status = match received {
            _ if received >= invoice.amount => InvoiceStatus::Paid,
            _ if invoice.due.is_some_and(|due| due < today) => InvoiceStatus::Overdue,
            0 => InvoiceStatus::Open,
            _ => InvoiceStatus::PartPaid,
        };
        Self { invoice, payments, received, status }
    }

    /// What is still to be paid.
    pub fn outstanding(&self) -> Amount {
        self.invoice.amount.saturating_sub(self.received)
    }

    /// What was paid beyond the invoice's amount.
    pub fn overpaid(&self) -> Amount {
        self.received.saturating_sub(self.invoice.amount)
    }

    /// The block of its latest payment, or zero.
    pub(super) fn last_block(&self) -> BlockNumber {
        self.payments.iter().filter_map(|it| Some(it.place?.0)).max().unwrap_or(0)
    }
}
