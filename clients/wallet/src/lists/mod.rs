//! Lists: payments that wait on the chain for their owners' approvals, or for their days.
//!
//! The chain holds every list, so all of an account's devices see the same ones, and a wallet that is restored from
//! its phrase finds them. It also refuses a line that is early, altered, cancelled or sent twice.

mod answering;
mod book;
mod changing;
mod day_sums;
mod forecast;
mod info;
mod paying;
mod preparing;
mod renewing;
mod standing;
mod status;
mod store;

pub use book::{Book, BookCache};
pub use changing::Change;
pub use forecast::{Forecast, ForecastDay};
pub use info::{LineStatus, ListInfo, ListLine, ListStatus, ListTotal};
pub use paying::Pace;
pub use preparing::{Draft, DraftLine, ListOptions};
pub use standing::{NewStandingOrder, StandingOrder};

use crate::{
    Address, Error, IdempotencyKey, ListName, error::Result, outbox::Outbox, payments::Payments,
    view::View,
};
use std::sync::Arc;
use tacit_client::Snapshot;
use tacit_protocol::Mandate;

/// Reads books.
#[derive(Clone, Copy)]
pub struct Shelf<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
    pub cache: &'a BookCache,
}

#[derive(Clone, Copy)]
pub struct Lists<'a> {
    pub shelf: Shelf<'a>,
    pub payments: Payments<'a>,
}

/// What the wallet's signer is to the account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Role {
    /// The signer, unless the wallet has none.
    pub signer: Option<Address>,
    /// Whether several owners control the account.
    pub is_joint: bool,
    /// Whether it is one of them or, if there are none, the account itself.
    pub is_owner: bool,
    /// What it may do as a delegate.
    pub mandate: Option<Mandate>,
}

impl Role {
    pub(crate) async fn read(account: &crate::account::Account, at: &Snapshot<'_>) -> Result<Self> {
        let (own, signer) = (account.address(), account.signer().ok().map(|_| account.sender()));
        if account.keys.signer().is_ok() && signer == Some(own) {
            return Ok(Self { signer, is_owner: true, ..Self::default() });
        }
        let (owners, delegates) = (at.signers(&own).await?, at.delegates(&own).await?);
        Ok(Self {
            signer,
            is_joint: owners.is_some(),
            is_owner: owners.zip(signer).is_some_and(|(all, it)| all.accounts.contains(&it)),
            mandate: delegates.into_iter().filter(|it| Some(it.0) == signer).map(|it| it.1).min(),
        })
    }

    /// Whether it may prepare lists.
    pub fn may_prepare(&self) -> bool {
        self.is_owner || self.mandate.is_some()
    }

    /// Whether even a payment that is due now must go in a list.
    pub fn needs_approvals(&self) -> bool {
        self.is_joint && self.may_prepare() && self.mandate != Some(Mandate::Pay)
    }

    /// Whether it may send the lines of `list`.
    pub fn may_send(&self, list: &ListInfo) -> bool {
        self.mandate == Some(Mandate::Pay)
            || self.signer.is_some_and(|it| list.stored.has_sender(&it))
    }

    /// Whether `list` waits for it to approve.
    pub fn may_approve(&self, list: &ListInfo) -> bool {
        let has_answered = list.stored.votes.iter().any(|it| Some(it.owner) == self.signer);
        self.is_owner && list.status == ListStatus::Waiting && !has_answered
    }

    /// Whether it can reject `list`, or withdraw it.
    pub fn may_reject(&self, list: &ListInfo) -> bool {
        let stored = &list.stored;
        let has_rejected =
            stored.votes.iter().any(|it| Some(it.owner) == self.signer && it.rejected_at.is_some());
        let may_withdraw = self.signer == Some(stored.preparer) && stored.approved_at.is_none();
        list.is_open() && (self.is_owner && !has_rejected || may_withdraw)
    }

    fn check_is_owner(&self) -> Result<Address> {
        self.signer.filter(|_| self.is_owner).ok_or(Error::NotOwner)
    }
}

impl Lists<'_> {
    /// Whether the account has paid `id`, by a list or otherwise.
    fn is_used(&self, book: &Book, id: &IdempotencyKey) -> Result<bool> {
        let indexer = &self.shelf.outbox.indexer;
        Ok(indexer.find_paid(book.epoch, id)?.is_some() || indexer.is_unread(book.epoch, id)?)
    }

    async fn named(&self, name: ListName) -> Result<(Arc<Book>, Arc<ListInfo>)> {
        let book = self.shelf.book().await?;
        let list = book.list(name)?.clone();
        Ok((book, list))
    }
}
