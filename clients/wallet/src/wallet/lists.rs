//! The wallet's methods for approvals, scheduled payments and standing orders.

use super::Wallet;
use crate::{
    Book, Change, Forecast, IdempotencyKey, ListInfo, ListLine, ListName, ListOptions, ListReview,
    NewStandingOrder, Pace, StandingOrder, Status,
    error::Result,
    lists::{Lists, Shelf},
};
use std::sync::Arc;

impl Wallet {
    pub(super) fn lists(&self) -> Lists<'_> {
        let shelf = Shelf { view: &self.view, outbox: &self.outbox, cache: &self.book };
        Lists { shelf, payments: self.payments() }
    }

    /// The account's open and recent lists, as of the last final block.
    pub async fn book(&self) -> Result<Arc<Book>> {
        self.lists().shelf.book().await
    }

    /// Every list that this wallet has ever read, oldest first.
    pub async fn all_lists(&self) -> Result<Vec<Arc<ListInfo>>> {
        self.lists().shelf.all().await
    }

    /// What the open lines do to the balance, in each asset that has any.
    pub async fn forecasts(&self) -> Result<Vec<Forecast>> {
        self.lists().shelf.forecasts().await
    }

    /// A list, with what is new in it and what it may repeat.
    pub async fn review_list(&self, name: ListName) -> Result<Arc<ListReview>> {
        self.files().show_list(self.lists(), name, &self.review).await
    }

    /// As an owner, approves a list, and returns once that is final. It pays nothing: see [`Self::pay_due`].
    pub async fn approve_list(&self, name: ListName, accepts_doubts: bool) -> Result<()> {
        self.files().approve_list(self.lists(), name, accepts_doubts).await
    }

    /// As an owner, rejects a list for good, which takes back any approval. As its preparer, withdraws one that was
    /// never approved. It returns once that is final.
    pub async fn reject_list(&self, name: ListName) -> Result<()> {
        self.lists().reject_named(name).await
    }

    /// Pays the due lines that the wallet's signer may send, of one list or of all. A line that cannot be paid keeps
    /// the reason as its problem.
    pub async fn pay_due(&self, only: Option<ListName>, pace: Pace) -> Result<()> {
        let until = if pace == Pace::Now { Status::Settled } else { Status::Paid };
        self.lists().pay_due(pace, until, |name| only.is_none_or(|it| it == name)).await
    }

    /// Prepares the lists that must follow others: a standing order's next year, and what a rekey has closed.
    pub async fn renew_lists(&self) -> Result<()> {
        self.lists().carry_over().await.and(self.lists().renew().await)
    }

    /// Cancels the listed payments with these `ids` or, in a joint account, votes to. Returns each as it stands once
    /// that is final, which may be paid.
    pub async fn cancel_lines(&self, ids: &[IdempotencyKey]) -> Result<Vec<ListLine>> {
        self.lists().cancel(ids).await
    }

    /// Changes a listed payment, or schedules one again that was missed. Only the old or the new one is ever paid.
    pub async fn change_line(&self, id: &IdempotencyKey, change: &Change) -> Result<ListLine> {
        self.lists().change(id, change).await
    }

    /// Sets up a standing order, unless it exists.
    pub async fn add_standing_order(
        &self,
        order: NewStandingOrder<'_>,
        options: ListOptions,
    ) -> Result<StandingOrder> {
        self.lists().add_standing_order(order, options).await
    }

    /// Changes all of a standing order's payments that are still to be made.
    pub async fn change_standing_order(
        &self,
        id: &IdempotencyKey,
        change: &Change,
    ) -> Result<StandingOrder> {
        self.lists().change_standing_order(id, change).await
    }

    /// Ends a standing order or, in a joint account, votes to. Returns what is left of it.
    pub async fn cancel_standing_order(&self, id: &IdempotencyKey) -> Result<Vec<StandingOrder>> {
        self.lists().cancel_standing_order(id).await
    }
}
