//! Listing a standing order's later days in time, and warning when that has not happened.

use super::{
    Book, Draft, ListInfo, ListStatus, Lists,
    standing::{HORIZON, lines},
};
use crate::{Error, IdempotencyKey, error::Result, list_format::Standing};
use chrono::{Days, NaiveDate};
use std::sync::Arc;

/// An order is renewed once its open lines reach no further than this.
const RENEWAL: Days = Days::new(180);
/// Its users are warned once they reach no further than this.
const WARNING: Days = Days::new(90);

impl Book {
    /// The order of `list` and the last day that the list has decided on, if it pays nothing after `soon` and the
    /// order's next days are in no other list.
    fn runs_out<'a>(
        &self,
        list: &'a ListInfo,
        soon: NaiveDate,
    ) -> Option<(&'a Standing, NaiveDate)> {
        let order = list.standing().filter(|_| list.status == ListStatus::Approved)?;
        let last = list.last_day()?;
        let last_open = list.open_lines().filter_map(|it| it.due).max()?;
        let next = order.days().find(|day| *day > last)?;
        let goes_further = |it: &Arc<ListInfo>| {
            // Owners who have rejected a renewal are not asked again at once.
            let is_declined =
                self.role.is_joint && !it.is_open() && it.stored.terms.replaces.is_empty();
            (it.was_approved() || is_declined)
                && it.status != ListStatus::Lapsed
                && it.last_day() > Some(last)
        };
        let is_time = last_open <= soon && next <= self.today + HORIZON;
        (is_time && !self.lists_of(&order.id).any(goes_further)).then_some((order, last))
    }

    /// The standing orders that should have been renewed by now.
    pub fn unrenewed_orders(&self) -> impl Iterator<Item = &IdempotencyKey> {
        self.lists.iter().filter_map(|it| Some(&self.runs_out(it, self.today + WARNING)?.0.id))
    }

    /// Fails if `list` renews an order, where a wallet would list and approve its days again once it has ended.
    pub(super) fn check_may_end(&self, list: &ListInfo) -> Result<()> {
        let Some(order) = list.standing() else { return Ok(()) };
        let is_earlier = |it: &Arc<ListInfo>| it.name < list.name && it.was_approved();
        let renews =
            list.status == ListStatus::Approved && self.paying_lists_of(&order.id).any(is_earlier);
        match renews && !self.role.is_joint {
            true => Err(Error::Invalid(format!(
                "{} renews the standing order {:?}; cancel that order, or give it a last day",
                list.name,
                order.id.as_str()
            ))),
            false => Ok(()),
        }
    }
}

impl Lists<'_> {
    /// Prepares the next list of each standing order that is running out of lines.
    pub async fn renew(&self) -> Result<()> {
        let (book, mut outcome) = (self.shelf.book().await?, Ok(()));
        for list in book.lists.iter().filter(|_| book.role.may_prepare()) {
            outcome = outcome.and(self.renew_order(&book, list).await);
        }
        outcome
    }

    async fn renew_order(&self, book: &Book, list: &ListInfo) -> Result<()> {
        // Its senders' wallets take turns by the day, so that the owners are not asked twice.
        let soon = book.today + RENEWAL - Days::new(book.senders_ahead(list));
        let Some((order, last)) = book.runs_out(list, soon) else { return Ok(()) };
        // A list that waits may end or alter the order. An only owner goes on to approve a delegate's renewal.
        let may_approve = book.role.is_owner && !book.role.is_joint;
        let is_renewal =
            |it: &ListInfo| it.standing() == Some(order) && it.stored.terms.replaces.is_empty();
        let mut waiting = book.paying_lists_of(&order.id).filter(|it| !it.was_approved());
        if !waiting.all(|it| may_approve && is_renewal(it)) {
            return Ok(());
        }
        let circle = self.circle_now(list, &list.lines[0]).await?;
        let lines =
            lines(order, book.today, circle.as_ref(), |day| day > last && day >= book.today)?;
        let draft = Draft { standing: Some(order.clone()), lines, ..Draft::after(list) };
        self.ensure(&draft).await.map(drop)
    }
}
