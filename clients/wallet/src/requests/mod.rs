//! Asking to be paid: the payee's invoices, the signed requests that it sends for them, and paying such a request.

mod import;
mod invoice;
mod paying;
mod receivables;
mod signed;

pub use import::{InvoiceImport, InvoiceOptions};
pub use invoice::{Invoice, InvoiceStatus, Receivable};
pub use paying::{CheckedRequest, inspect};
pub use receivables::{InvoiceChange, InvoiceFilter};
pub use signed::PaymentRequest;

use crate::{
    Error, Missing,
    calendar::Zone,
    error::Result,
    outbox::Outbox,
    time::{DAY_MILLIS, day_of},
    view::View,
};
use chrono::Utc;
use receivables::Receivables;
use signed::{Terms, check_signer};

/// For how long a request can be paid, after it was signed or after its due day.
const DEFAULT_VALID_DAYS: u64 = 90;
const MAX_VALID_DAYS: u32 = 3650;

/// A page of invoices.
#[derive(Clone, Debug)]
pub struct ReceivablePage {
    /// The invoices, newest first. A filter may leave few or none, and still a `next`.
    pub receivables: Vec<Receivable>,
    /// Where to go on, if there may be more.
    pub next: Option<i64>,
    /// The payments that could not be matched, because only an archive node has them.
    pub missing: Option<Missing>,
}

#[derive(Clone, Copy)]
pub struct Requests<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
}

impl Requests<'_> {
    async fn read(&self) -> Result<Receivables> {
        let (view, journal) = (self.view, &self.outbox.journal);
        let (assets, zone) = (view.assets().await?, Zone::of(&view.home)?);
        Ok(Receivables {
            payee: view.address(),
            invoices: journal.of_account(&view.chain.genesis())?,
            payments: journal.clone(),
            assets,
            today: zone.day(self.outbox.clock.now()),
        })
    }

    pub async fn add(&self, invoice: &Invoice, may_replace: bool) -> Result<Receivable> {
        let (receivables, _lock) = (self.read().await?, self.outbox.lock_and_sync().await?);
        if receivables.change(invoice, may_replace)? != InvoiceChange::Unchanged {
            receivables.save(std::iter::once(invoice))?;
        }
        receivables.get(invoice.memo.reference())
    }

    pub async fn import(&self, bytes: &[u8], options: InvoiceOptions<'_>) -> Result<InvoiceImport> {
        let (receivables, _lock) = (self.read().await?, self.outbox.lock_and_sync().await?);
        receivables.import(bytes, options)
    }

    pub async fn remove(&self, reference: &str) -> Result<Receivable> {
        let (receivables, _lock) = (self.read().await?, self.outbox.lock_and_sync().await?);
        let receivable = receivables.get(reference)?;
        receivables.invoices.remove_request(reference).map(|()| receivable)
    }

    pub async fn get(&self, reference: &str) -> Result<(Receivable, Option<Missing>)> {
        let receivables = self.read().await?;
        let asset = receivables.get(reference)?.invoice.asset.id;
        let missing = self.outbox.catch_up([asset]).await?;
        Ok((receivables.get(reference)?, missing))
    }

    pub async fn page(
        &self,
        filter: InvoiceFilter<'_>,
        before: Option<i64>,
        most: usize,
    ) -> Result<ReceivablePage> {
        let receivables = self.read().await?;
        let assets = Vec::from_iter(receivables.assets.iter().map(|asset| asset.id));
        let missing = self.outbox.catch_up(assets).await?;
        let (receivables, next) = receivables.page(filter, before, most)?;
        Ok(ReceivablePage { receivables, next, missing })
    }

    pub async fn sign(
        &self,
        receivable: &Receivable,
        valid_days: Option<u32>,
    ) -> Result<PaymentRequest> {
        let (view, now) = (self.view, self.outbox.clock.now());
        if receivable.status == InvoiceStatus::Paid {
            let reference = receivable.invoice.memo.reference();
            return Err(Error::Invalid(format!("the request {reference:?} is paid in full")));
        }
        let days = match valid_days {
            Some(days @ 1..=MAX_VALID_DAYS) => u64::from(days),
            Some(_) => {
                let why = format!("a request is valid for 1 to {MAX_VALID_DAYS} days");
                return Err(Error::Invalid(why));
            }
            None => {
                let today = day_of(now, Utc);
                let until_due = receivable.invoice.due.map_or(0, |due| (due - today).num_days());
                DEFAULT_VALID_DAYS + u64::try_from(until_due).unwrap_or(0)
            }
        };
        let (key, at) = (view.account.signer()?, view.chain.finalized().await?);
        let (payee, signer) = (view.address(), view.account.sender());
        view.own_reader(&at).await?;
        check_signer(&at, &payee, &signer).await?;
        let expires = now.saturating_add(days.saturating_mul(DAY_MILLIS));
        let terms = Terms::new(receivable, view.chain.genesis(), [payee, signer], expires);
        Ok(PaymentRequest::sign(terms, key))
    }
}

#[cfg(test)]
mod tests;
