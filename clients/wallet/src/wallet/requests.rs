//! The wallet's methods that ask to be paid, and that check another's request.

use super::Wallet;
use crate::{
    CheckedRequest, Invoice, InvoiceFilter, InvoiceImport, InvoiceOptions, Missing, PaymentRequest,
    Receivable, ReceivablePage,
    error::Result,
    requests::{Requests, inspect},
};

impl Wallet {
    fn requests(&self) -> Requests<'_> {
        Requests { view: &self.view, outbox: &self.outbox }
    }

    /// Keeps `invoice`, and matches payments to it from now on, and from the past too. Adding it again changes
    /// nothing. It fails if another has its reference, unless it `may_replace` that.
    pub async fn add_invoice(&self, invoice: &Invoice, may_replace: bool) -> Result<Receivable> {
        self.requests().add(invoice, may_replace).await
    }

    /// Does the same for each line of the table in `bytes`, unless any line has a problem.
    pub async fn import_invoices(
        &self,
        bytes: &[u8],
        options: InvoiceOptions<'_>,
    ) -> Result<InvoiceImport> {
        self.requests().import(bytes, options).await
    }

    /// Forgets the invoice with `reference`. A request that was sent for it can be paid until it expires.
    pub async fn remove_invoice(&self, reference: &str) -> Result<Receivable> {
        self.requests().remove(reference).await
    }

    /// The invoice with `reference`, and what the journal lacks of the payments in its asset.
    pub async fn receivable(&self, reference: &str) -> Result<(Receivable, Option<Missing>)> {
        self.requests().get(reference).await
    }

    /// Up to `most` invoices, newest first, from `before` the `next` of an earlier page.
    pub async fn receivables(
        &self,
        filter: InvoiceFilter<'_>,
        before: Option<i64>,
        most: usize,
    ) -> Result<ReceivablePage> {
        self.requests().page(filter, before, most).await
    }

    /// Signs a request for what is left of `receivable`. Without `valid_days`, it expires 90 days from now or from
    /// the due day, whichever is later.
    pub async fn sign_request(
        &self,
        receivable: &Receivable,
        valid_days: Option<u32>,
    ) -> Result<PaymentRequest> {
        self.requests().sign(receivable, valid_days).await
    }

    /// Checks another account's `request`, and finds what this one has paid of it. [`CheckedRequest::order`] then
    /// gives the order to send.
    pub async fn inspect_request(&self, request: &PaymentRequest) -> Result<CheckedRequest> {
        inspect(self.lists().shelf, request).await
    }
}
