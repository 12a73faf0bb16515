//! The wallet's methods that move money.

use super::Wallet;
use crate::{
    Address, AssetInfo, Budget, CheckedFile, CircleInfo, Entry, Error, FileOptions, FilePayment,
    Kind, Order, Role, Routing, SendOptions, Sent, Status, Stop, Swap, SwapOffer, SwapRequest,
    error::Result,
    payment_file::Files,
    payments::{Payments, Update},
    swaps::Swaps,
};
use std::collections::BTreeMap;
use tacit_protocol::{Amount, AssetId};

impl Wallet {
    pub(super) fn payments(&self) -> Payments<'_> {
        Payments {
            view: &self.view,
            outbox: &self.outbox,
            prover: &self.prover,
            queue: &self.queue,
        }
    }

    pub(super) fn files(&self) -> Files<'_> {
        Files { view: &self.view, outbox: &self.outbox, book: &self.book }
    }

    fn swaps(&self) -> Swaps<'_> {
        Swaps { view: &self.view, outbox: &self.outbox, prover: &self.prover, queue: &self.queue }
    }

    /// Carries out `order`, after taking in the inbox's pages, and returns once the payment has reached
    /// the status `until`.
    ///
    /// A joint account's payment goes in a list, and fails with [`Error::AwaitsApproval`] until its owners approve.
    ///
    /// An order whose ID was already paid pays nothing, and reports that payment. After an error
    /// whose cause is [`Cause::Unknown`](crate::Cause::Unknown), send the same order again, or cancel it.
    pub async fn send(&self, order: &Order, until: Status) -> Result<Entry> {
        Ok(self.send_with(order, until, SendOptions::default()).await?.entry)
    }

    /// The same, with `options`. It also says whether the order was a repeat.
    pub async fn send_with(
        &self,
        order: &Order,
        until: Status,
        options: SendOptions<'_>,
    ) -> Result<Sent> {
        let (account, terms) = (&self.view.account, self.payments().terms(options, None)?);
        if account.agent.is_some()
            && Role::read(account, &*self.view.chain.finalized().await?).await?.needs_approvals()
        {
            return self.lists().send(order, until, options, terms).await;
        }
        self.payments().send_under(order, until, terms).await
    }

    /// Carries out `orders` in their order, as [`Self::send`] does one, and tells `report` each status that
    /// one reaches. After a refusal it starts no more, and finishes those that are under way.
    pub async fn send_all(
        &self,
        orders: &[Order],
        until: Status,
        mut report: impl FnMut(usize, Status),
    ) -> std::result::Result<(), Stop> {
        let terms = self
            .payments()
            .terms(SendOptions::default(), None)
            .map_err(|error| Stop { position: None, error })?;
        let report = |update: Update| report(update.position, update.status);
        self.payments().send_all(orders, &terms, until, |_| Ok(()), report).await
    }

    /// Gives up on the payment `id`, or on the return of the received payment `id`. Returns it once it has failed
    /// for good, or has turned out to be paid.
    pub async fn cancel_payment(&self, id: &str) -> Result<(Entry, AssetInfo)> {
        let entry = self.payments().cancel(id).await;
        let (book, key) = (self.book().await?, self.outbox.journal.idempotency_key_for(id)?);
        if let Some(line) = book.lines_with(&key).find(|it| it.status.is_open()) {
            return Err(Error::StillListed(key.as_str().into(), line.list));
        }
        let entry = entry?;
        let at = self.view.chain.finalized().await?;
        self.history_reader().with_asset(&at, entry).await
    }

    /// Fails as [`Self::send`] would for want of a payee, of funds or of the issuer's leave, and sends nothing.
    /// Returns the circle that it would go through.
    pub async fn review_payment(
        &self,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
        routing: Routing<'_>,
    ) -> Result<Option<CircleInfo>> {
        self.payments().review_payment(asset, payee, amount, routing).await
    }

    /// The circle that a payment to `payee` would go through now, if any.
    pub async fn circle_for(
        &self,
        asset: &AssetInfo,
        payee: Address,
        routing: Routing<'_>,
    ) -> Result<Option<CircleInfo>> {
        self.payments().circle_for(asset, payee, routing).await
    }

    /// Fails as [`Self::send`] would for an issue, and sends nothing.
    pub async fn review_issue(
        &self,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
    ) -> Result<()> {
        self.payments().review_issue(asset, payee, amount).await
    }

    /// The latest payment of this `kind` and `amount` to `payee` that is unresolved, or else was paid in the last day.
    pub async fn similar_payment(
        &self,
        kind: Kind,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
    ) -> Result<Option<Entry>> {
        self.payments().similar(kind, asset, payee, amount).await
    }

    /// The order that sends the received payment `id` back, with its reference. It is the same order each
    /// time, so a payment goes back at most once.
    pub async fn return_order(&self, id: &str) -> Result<Order> {
        let (original, asset) = self.payment(id).await?;
        self.payments().return_order(&original, asset).await
    }

    /// Builds `order`, and returns its call data for another tool to sign as this account. It sends
    /// nothing but a seal or a refresh, if one must come first.
    ///
    /// The call lapses after about eight minutes, or once the wallet pays anything else in its asset.
    pub async fn prepare(&self, order: &Order, options: SendOptions<'_>) -> Result<Vec<u8>> {
        self.payments().prepare(order, options).await
    }

    /// Reads the `bytes` of a table or a pain.001 file, and finds all that would stop any of its payments, and all
    /// that its payer must be asked. It sends nothing.
    pub async fn check_file(&self, bytes: &[u8], options: FileOptions<'_>) -> Result<CheckedFile> {
        self.files().check(bytes, options).await
    }

    /// Has each payment of `file` count against its asset's budget. Fails if the unsent ones would together pass
    /// one, so that a list is not left half paid.
    pub fn limit_file(
        &self,
        file: &mut CheckedFile,
        budgets: BTreeMap<AssetId, Budget>,
    ) -> Result<()> {
        file.limit_to(budgets, self.payments())
    }

    /// Pays a `file` that has no problems and no open questions, as [`Self::send_all`] would. It keeps each
    /// line's status up to date, and tells `report` the position of each that changes.
    pub async fn pay_file(
        &self,
        file: &mut CheckedFile,
        until: Status,
        report: impl FnMut(usize, &FilePayment),
    ) -> std::result::Result<(), Stop> {
        self.files().pay(self.lists(), file, until, report).await
    }

    /// Makes an offer, refreshing first if it must. It lapses once the wallet makes any other call in the
    /// asset that it gives.
    pub async fn propose_swap(&self, request: &SwapRequest) -> Result<SwapOffer> {
        self.swaps().propose_swap(request).await
    }

    /// Reads an offer from or to this wallet. An open one's proof must hold. No ciphertext in it is ever
    /// decrypted: the amounts are those that open its two commitments.
    pub async fn inspect_swap(&self, file: SwapOffer) -> Result<Swap> {
        self.swaps().inspect_swap(file).await
    }

    /// Pays the second leg of `swap`, at most once, and returns once both legs are settled.
    pub async fn accept_swap(&self, swap: &Swap) -> Result<Entry> {
        self.swaps().accept_swap(swap).await
    }
}
