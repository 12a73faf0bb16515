//! Paying the lines that are due.

use super::{
    Book, Draft, DraftLine, LineStatus, ListInfo, ListLine, ListOptions, ListStatus, Lists,
    store::Note,
};
use crate::{
    Action, Cause, Error, IdOrigin, Kind, ListName, Order, Routing, SendOptions, Sent, Status,
    Stop,
    error::Result,
    payments::{Listed, Terms},
};
use tacit_protocol::LineSet;

/// How long an unattended wallet leaves a line to each sender before it, and waits before it tries one again.
const TURN_MILLIS: u64 = 60 * 1000;

/// Who asks for the due lines to be paid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// A user, who waits for the answer.
    Now,
    /// A service, which asks again and again. Its list's other senders may be doing the same.
    Unattended,
}

impl ListInfo {
    /// Its lines that were paid in another way, and that the chain would still let it pay.
    fn superseded(&self) -> impl Iterator<Item = u32> {
        let lines = self.lines.iter().filter(|it| it.status == LineStatus::Superseded);
        lines.map(|it| it.at).filter(|&at| self.stored.has_open(at))
    }
}

impl Book {
    /// Whether [`crate::Wallet::pay_due`] may have anything to do.
    pub fn has_due_lines(&self) -> bool {
        self.upcoming().any(|it| it.status.is_payable())
            || self.lists.iter().any(|it| it.is_open() && it.superseded().next().is_some())
    }

    /// Whether the wallet's signer is to send any line, now or later.
    pub fn has_lines_to_send(&self) -> bool {
        self.lists.iter().any(|it| it.is_open() && self.role.may_send(it))
    }

    /// How many of the senders of `list` come before the wallet's signer. Two that sent at once would spoil each
    /// other's proofs. Whoever approved last is the likeliest to be there.
    pub(super) fn senders_ahead(&self, list: &ListInfo) -> u64 {
        let mut senders = Vec::from_iter(list.stored.approvers());
        senders.reverse();
        if !list.stored.terms.senders.is_empty() {
            senders = list.stored.terms.senders.iter().collect();
        }
        senders.iter().position(|it| Some(**it) == self.role.signer).unwrap_or(1) as u64
    }
}

impl Lists<'_> {
    fn terms(&self, list: &ListInfo) -> Result<Terms> {
        let lines = self.payable(list)?;
        // The chain keeps count of a list's lines, and its owners have checked their IDs.
        let options =
            SendOptions { id_origin: IdOrigin::AssumedNew, routing: Routing::Direct, budget: None };
        let terms = self.payments.terms(options, lines.content.run.clone())?;
        Ok(terms.with_list(Listed { name: list.name, lines }))
    }

    /// Pays the due lines that the wallet's signer may send, of the lists for which `is_meant` holds. A line that
    /// cannot be paid keeps the reason as its problem, and holds up no other.
    pub async fn pay_due(
        &self,
        pace: Pace,
        until: Status,
        is_meant: impl Fn(ListName) -> bool,
    ) -> Result<()> {
        let (book, mut outcome) = (self.shelf.book().await?, Ok(()));
        let (notes, now) = (self.shelf.outbox.journal.list_notes()?, self.shelf.outbox.clock.now());
        for list in
            book.lists.iter().filter(|it| it.status == ListStatus::Approved && is_meant(it.name))
        {
            let is_its_turn = |line: &ListLine| {
                let since = line.start.max(list.stored.approved_at.unwrap_or(0));
                let failure =
                    notes.iter().find(|it| it.list == list.name && it.lines.contains(line.at));
                let tried = failure.and_then(|it| Some(it.failure.as_ref()?.0));
                let ahead = book.senders_ahead(list);
                (ahead == 0 || now >= since + ahead * TURN_MILLIS)
                    && tried.is_none_or(|at| now.abs_diff(at) >= TURN_MILLIS)
            };
            let due = list.lines.iter().filter(|it| it.status.is_payable());
            let due = Vec::from_iter(due.filter(|it| pace == Pace::Now || is_its_turn(it)));
            if !due.is_empty() && book.role.may_send(list) {
                outcome = outcome.and(self.pay_lines(&book, list, due, until).await);
            }
            // A device that has not seen such a payment must not make it again, once the chain has forgotten its ID.
            let superseded = LineSet::from_iter(list.superseded());
            if book.role.is_owner && superseded.count() > 0 {
                outcome = outcome.and(self.strike(&book, list.name, &superseded).await);
            }
        }
        outcome
    }

    async fn pay_lines(
        &self,
        book: &Book,
        list: &ListInfo,
        mut lines: Vec<&ListLine>,
        until: Status,
    ) -> Result<()> {
        let terms = match self.terms(list) {
            Ok(terms) => terms,
            Err(error) => return self.give_way(book, list, &lines, error).await,
        };
        while !lines.is_empty() {
            let orders = Vec::from_iter(lines.iter().map(|it| it.order()));
            let outcome = self.payments.send_all(&orders, &terms, until, |_| Ok(()), drop).await;
            let Err(Stop { position, error }) = outcome else { break };
            let Some(position) = position else {
                return self.give_way(book, list, &lines, error).await;
            };
            // The later lines in its asset would meet the same, one slow round after another.
            let (first, own) = (lines[position], self.shelf.view.address());
            let is_shared = matches!(&error, Error::InsufficientFunds { .. })
                || matches!(&error, Error::Stopped { account, .. } if *account == own);
            let is_stopped = |it: &&ListLine| {
                it.at == first.at
                    || is_shared && it.asset.id == first.asset.id && it.amount >= first.amount
            };
            let stopped;
            (stopped, lines) =
                lines.split_off(position).into_iter().partition::<Vec<_>, _>(is_stopped);
            self.note_failure(book, list, &stopped, &error).await?;
        }
        Ok(())
    }

    /// Notes an `error` that stops all of a list's `lines`. The next list has its turn, unless the network is lost.
    async fn give_way(
        &self,
        book: &Book,
        list: &ListInfo,
        lines: &[&ListLine],
        error: Error,
    ) -> Result<()> {
        self.note_failure(book, list, lines, &error).await?;
        if error.cause() == Cause::Unknown { Err(error) } else { Ok(()) }
    }

    async fn note_failure(
        &self,
        book: &Book,
        list: &ListInfo,
        lines: &[&ListLine],
        error: &Error,
    ) -> Result<()> {
        let why = match error {
            Error::InsufficientFunds { held, .. } => {
                format!("the balance of {held} does not cover it")
            }
            error => error.to_string(),
        };
        let (lines, failure) =
            (lines.iter().map(|it| it.at).collect(), Some((self.shelf.outbox.clock.now(), why)));
        self.shelf.note(Note { list: list.name, lines, failure }, &book.names()).await
    }

    /// Carries out a joint account's `order` through a list of its own, if that is approved, and else prepares the list.
    pub async fn send(
        &self,
        order: &Order,
        until: Status,
        options: SendOptions<'_>,
        terms: Terms,
    ) -> Result<Sent> {
        let (view, indexer, book) =
            (self.shelf.view, &self.shelf.outbox.indexer, self.shelf.book().await?);
        let Action::Pay { payee, memo } = &order.action else {
            return self.payments.send_under(order, until, terms).await;
        };
        let mut circle = None;
        if !book.lines_with(&order.id).any(|it| it.status.is_open()) {
            self.shelf.outbox.catch_up([order.asset.id]).await?;
            if self.is_used(&book, &order.id)? {
                return self.payments.send_under(order, until, terms).await;
            }
            let unseen =
                indexer.unseen(order.asset.id, Kind::Transfer)?.filter(|it| it.is_forgotten);
            if let Some(unseen) = unseen.filter(|_| options.id_origin == IdOrigin::Given) {
                return Err(Error::CannotTell(unseen.to_string()));
            }
            circle = self
                .payments
                .review_payment(&order.asset, *payee, order.amount, options.routing)
                .await?;
            self.payments.check_is_wanted(order, &terms)?;
        }
        let title = [memo.reference(), memo.text(), order.id.as_str()]
            .into_iter()
            .find(|it| !it.is_empty());
        let draft = Draft {
            options: ListOptions {
                title: title.unwrap_or_default().into(),
                ..ListOptions::default()
            },
            lines: vec![DraftLine::new(view.address(), order, None, circle.as_ref())?],
            ..Draft::default()
        };
        let Some(name) = self.ensure(&draft).await?.pop_first() else {
            return self.payments.send_under(order, until, terms).await;
        };
        match self.named(name).await? {
            (_, list) if list.status == ListStatus::Waiting => {
                Err(self.awaits_approval(&list).await)
            }
            (book, list) if book.role.may_send(&list) => {
                match self.payments.send_under(order, until, self.terms(&list)?).await {
                    // Such an error promises that the ID is not paid, but the list may yet pay it.
                    Err(why) if matches!(why.cause(), Cause::Input | Cause::Refused) => {
                        Err(Error::Unpaid(order.id.as_str().into(), why.to_string()))
                    }
                    outcome => outcome,
                }
            }
            _ => Err(Error::LeftToSenders(name)),
        }
    }
}
