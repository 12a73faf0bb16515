//! What a user does at a device with single payments, and what the user takes from each answer.

use crate::{
    link::Link,
    model::{JournalId, Model},
};
use std::{cell::RefCell, rc::Rc};
use tacit_protocol::Amount;
use tacit_wallet::{AssetInfo, Cause, Entry, Error, IdOrigin, Order, SendOptions, Status, Wallet};

/// One command, as a process of its own would run it.
pub struct Command {
    pub wallet: Wallet,
    pub link: Link,
    pub journal: JournalId,
    pub asset: AssetInfo,
    pub model: Rc<RefCell<Model>>,
}

impl Command {
    pub fn count(&self, what: &'static str) {
        self.link.network.lock().count(what);
    }

    pub fn check_paid(&self, amount: Amount) {
        self.model.borrow_mut().check_paid(&self.link.network.lock(), amount);
    }

    /// Whether a user who knew everything could vouch that the intent of `amount` is unpaid.
    pub fn is_unpaid(&self, amount: Amount) -> bool {
        self.model.borrow_mut().paying(amount, self.link.network.lock().admitted()).is_empty()
    }

    /// Faults of the network never look like faults of the wallet.
    pub fn expect(&self, error: Error) -> String {
        let is_fault = |error: &Error| error.cause() == Cause::Fault;
        assert!(
            !is_fault(&error) && !matches!(&error, Error::MayBePaid(cause) if is_fault(cause)),
            "{error}"
        );
        error.to_string()
    }

    pub async fn send(&self, order: Order, until: Status, mut id_origin: IdOrigin) -> String {
        let amount = order.amount;
        loop {
            let number = self.model.borrow_mut().order(self.journal, amount);
            let options = SendOptions { id_origin, ..SendOptions::default() };
            let error = match self.wallet.send_with(&order, until, options).await {
                Ok(sent) => {
                    assert!(sent.entry.status >= until && sent.entry.amount == amount);
                    match sent.entry.status {
                        Status::Submitted => self.model.borrow_mut().acknowledge(amount),
                        _ => self.check_paid(amount),
                    }
                    self.count(if sent.is_repeat { "repeated" } else { "paid" });
                    if sent.entry.circle().is_some() {
                        self.count("through a circle");
                    }
                    if sent.entry.links.return_of.is_some() {
                        self.count("returned");
                    }
                    return format!("{}, repeated: {}", sent.entry.status, sent.is_repeat);
                }
                Err(error) => error,
            };
            if matches!(error.cause(), Cause::Input | Cause::Refused) {
                self.model.borrow_mut().report_failed(self.journal, amount, number..=number);
            }
            if let Error::CannotTell(_) = error {
                self.count("cannot tell");
                if self.is_unpaid(amount) {
                    id_origin = IdOrigin::AssumedNew;
                    continue;
                }
            }
            return self.expect(error);
        }
    }

    pub async fn send_back(&self, id: &str, until: Status) -> String {
        match self.wallet.return_order(id).await {
            Ok(order) => self.send(order, until, IdOrigin::Given).await,
            Err(error) => self.expect(error),
        }
    }

    /// Takes in a payment's status, as a command that began at `number` reports it.
    fn believe(&self, entry: &Entry, number: u64) -> String {
        match entry.status {
            Status::Failed => {
                self.model.borrow_mut().report_failed(self.journal, entry.amount, 0..=number)
            }
            Status::Paid | Status::Settled => self.check_paid(entry.amount),
            Status::Unsent | Status::Submitted => {}
        }
        entry.status.to_string()
    }

    /// `id` stands for the intent of `amount`.
    pub async fn cancel(&self, id: &str, amount: Amount) -> String {
        let number = self.model.borrow_mut().begin();
        match self.wallet.cancel_payment(id).await {
            Ok((entry, _)) => {
                assert!(!entry.is_unresolved());
                self.count(if entry.status == Status::Failed {
                    "cancelled"
                } else {
                    "too late to cancel"
                });
                self.believe(&entry, number)
            }
            Err(Error::NeverSent(_)) => {
                self.model.borrow_mut().report_failed(self.journal, amount, 0..=number);
                "never sent".into()
            }
            Err(error) => self.expect(error),
        }
    }

    /// It speaks only for the orders that had ended before `number`.
    pub async fn look_up(&self, id: &str, number: u64) -> String {
        match self.wallet.payment(id).await {
            Ok((entry, _)) => self.believe(&entry, number),
            Err(error) => self.expect(error),
        }
    }
}
