//! The payee's invoices. Nothing is stored of their state: each is matched when it is read, through the journal's
//! index of references, so a payment, a return or a gap that is filled counts at once.

use super::invoice::{Invoice, InvoiceStatus, Receivable, Record};
use crate::{Address, AssetInfo, Error, error::Result, journal::Journal, searchable};
use chrono::NaiveDate;
use std::sync::Arc;

/// The most invoices that one page looks at, so that a search for a rare one stays quick.
const MAX_SCANNED: u32 = 5000;

/// Which invoices to list.
#[derive(Clone, Copy, Debug, Default)]
pub struct InvoiceFilter<'a> {
    /// Only those that stand so.
    pub status: Option<InvoiceStatus>,
    /// Only those that have all these words in their reference, customer or memo.
    pub search: &'a str,
}

/// What keeping an invoice does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvoiceChange {
    /// Its reference is new.
    Added,
    /// It takes the place of another with its reference.
    Replaced,
    /// It is kept already.
    Unchanged,
}

pub struct Receivables {
    pub payee: Address,
    /// The journal that has the invoices, and the one that has the payments.
    pub invoices: Arc<Journal>,
    pub payments: Arc<Journal>,
    pub assets: Vec<AssetInfo>,
    pub today: NaiveDate,
}

impl Receivables {
    pub fn matched(&self, invoice: Invoice) -> Result<Receivable> {
        let payments = self.payments.entries_citing(&self.payee, invoice.memo.reference())?;
        Ok(Receivable::new(invoice, payments, self.today))
    }

    fn find(&self, reference: &str) -> Result<Option<Invoice>> {
        let record = self.invoices.request::<Record>(reference)?;
        record.map(|it| it.into_invoice(&self.assets)).transpose()
    }

    pub fn get(&self, reference: &str) -> Result<Receivable> {
        let unknown = || Error::Invalid(format!("this wallet has no request {reference:?}"));
        self.matched(self.find(reference)?.ok_or_else(unknown)?)
    }

    /// What keeping `invoice` would do. It fails with [`Error::Invalid`] if it may not be kept.
    pub fn change(&self, invoice: &Invoice, may_replace: bool) -> Result<InvoiceChange> {
        invoice.check()?;
        let Some(old) = self.find(invoice.memo.reference())? else {
            return Ok(InvoiceChange::Added);
        };
        let Some(what) = old.difference(invoice) else { return Ok(InvoiceChange::Unchanged) };
        let (reference, asked) = (old.memo.reference().to_owned(), old.asset.describe(old.amount));
        if !may_replace {
            return Err(Error::Invalid(format!(
                "the request {reference:?} for {asked} exists already, with another {what}; use another reference, or choose to replace it (--replace)"
            )));
        }
        if old.asset.id != invoice.asset.id && self.matched(old)?.received > 0 {
            return Err(Error::Invalid(format!(
                "the request {reference:?} for {asked} has payments, so its asset cannot change"
            )));
        }
        Ok(InvoiceChange::Replaced)
    }

    pub fn save<'a>(&self, invoices: impl Iterator<Item = &'a Invoice>) -> Result<()> {
        self.invoices.save_requests(invoices.map(|it| (it.memo.reference(), it.record())))
    }

    /// Up to `most` wanted invoices from `before` a place, newest first, and where to go on, if anywhere.
    pub fn page(
        &self,
        filter: InvoiceFilter<'_>,
        before: Option<i64>,
        most: usize,
    ) -> Result<(Vec<Receivable>, Option<i64>)> {
        let search = searchable(filter.search);
        let is_found = |Record { memo, customer, .. }: &Record| {
            let text = searchable(&format!("{} {customer} {}", memo.reference(), memo.text()));
            search.split_whitespace().all(|word| text.contains(word))
        };
        let (mut last, mut found, mut scanned) = (before.unwrap_or(i64::MAX), Vec::new(), 0);
        loop {
            let rows = self.invoices.requests_before::<Record>(last)?;
            if rows.is_empty() {
                return Ok((found, None));
            }
            for (number, record) in rows {
                if found.len() == most || scanned == MAX_SCANNED {
                    return Ok((found, Some(last)));
                }
                if is_found(&record) {
                    let receivable = self.matched(record.into_invoice(&self.assets)?)?;
                    if filter.status.is_none_or(|status| status == receivable.status) {
                        found.push(receivable);
                    }
                }
                (last, scanned) = (number, scanned + 1);
            }
        }
    }
}
