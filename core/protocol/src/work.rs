//! The work of a batch: the cells, and the terms to add to them.

use crate::*;
use alloc::vec::Vec;
use codec::{Decode, Encode};
use scale_info::TypeInfo;
use tacit_ckks::ledger::{CellCiphertext, PaymentCiphertext, SlotCiphertext, WINDOWS, Window};

/// One term, as a batch lists it.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub enum Operation {
    /// Add the recipient's part of the payment at this index.
    Credit(u32),
    /// Subtract the sender's part of the payment at this index.
    Debit(u32),
    /// Add a public amount.
    CreditPublic(Amount),
    /// Subtract a public amount.
    DebitPublic(Amount),
    /// Add the slot in this window of the bundle whose total is the payment at this index.
    CreditSlot(u32, Window, SlotCiphertext),
}

impl Operation {
    /// The operation for `term`, whose ciphertext, if it has one, is the `payment` at this index.
    fn of<A>(term: Term<A>, payment: u32) -> Self {
        match (term.movement, term.side) {
            (Movement::Transfer(_), Side::Credit) => Self::Credit(payment),
            (Movement::Transfer(_), Side::Debit | Side::BundleDebit(_)) => Self::Debit(payment),
            (Movement::Transfer(_), Side::BundleCredit(window, slot)) => {
                Self::CreditSlot(payment, window, slot)
            }
            (Movement::Issue(amount) | Movement::Deposit(amount), _) => Self::CreditPublic(amount),
            (Movement::Withdrawal(amount) | Movement::Burn(amount), _) => Self::DebitPublic(amount),
            // A cycle replaces cells, and queues no term under its record.
            (Movement::Cleared(_), _) => Self::CreditPublic(0),
        }
    }
}

/// The work on one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Job {
    /// The cell's ciphertext.
    pub start: CellCiphertext,
    /// The terms to apply.
    pub operations: Vec<Operation>,
}

/// All that is needed to compute a batch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Work {
    /// The format's version.
    pub version: Version,
    /// Each transfer, and each bundle's total, once, though several jobs may use it.
    pub payments: Vec<PaymentCiphertext>,
    /// One job for each cell.
    pub jobs: Vec<Job>,
}

/// Gathers terms into [`Work`], and lists the ciphertexts that they need, each once.
pub struct WorkBuilder<A> {
    jobs: Vec<Job>,
    keys: Vec<CiphertextKey<A>>,
}

impl<A> Default for WorkBuilder<A> {
    fn default() -> Self {
        Self { jobs: Vec::new(), keys: Vec::new() }
    }
}

impl<A: Clone + PartialEq> WorkBuilder<A> {
    /// Adds the job of applying `terms` to the cell `start`.
    pub fn add_job(&mut self, start: CellCiphertext, terms: impl IntoIterator<Item = Term<A>>) {
        let operation = |term: Term<A>| {
            let position = term.ciphertext_key().map_or(0, |key| {
                self.keys.iter().position(|known| *known == key).unwrap_or_else(|| {
                    self.keys.push(key);
                    self.keys.len() - 1
                })
            });
            Operation::of(term, position as u32)
        };
        let operations = terms.into_iter().map(operation).collect();
        self.jobs.push(Job { start, operations });
    }

    /// The ciphertexts that [`Self::finish`] needs.
    pub fn ciphertext_keys(&self) -> &[CiphertextKey<A>] {
        &self.keys
    }

    /// The work, given those ciphertexts in that order.
    pub fn finish(self, payments: Vec<PaymentCiphertext>) -> Work {
        Work { version: Version::V1, payments, jobs: self.jobs }
    }
}

impl Work {
    /// Whether it is within a batch's limits, and each operation names a payment that it holds.
    pub fn is_well_formed(&self) -> bool {
        let mut operations = self.jobs.iter().flat_map(|job| &job.operations);
        self.jobs.len() <= MAX_BATCH_CELLS as usize
            && self.payments.len().max(operations.clone().count()) <= MAX_BATCH_TERMS as usize
            && operations.all(|operation| match *operation {
                Operation::Credit(at) | Operation::Debit(at) => (at as usize) < self.payments.len(),
                Operation::CreditSlot(at, window, _) => {
                    (at as usize) < self.payments.len() && usize::from(window) < WINDOWS
                }
                Operation::CreditPublic(_) | Operation::DebitPublic(_) => true,
            })
    }

    /// Computes the results plainly. This is their definition: the chain rechecks with it, and the
    /// executors' backends are tested against it. `None` if an operation names no payment.
    pub fn evaluate(self) -> Option<Vec<CellCiphertext>> {
        let run = |Job { start: mut cell, operations }| {
            for operation in operations {
                match operation {
                    Operation::Credit(at) => cell.credit(self.payments.get(at as usize)?),
                    Operation::Debit(at) => cell.debit(self.payments.get(at as usize)?),
                    Operation::CreditSlot(at, window, slot) => {
                        cell.merge(&slot.term(&self.payments.get(at as usize)?.c1, window))
                    }
                    Operation::CreditPublic(amount) => cell.credit_public(amount),
                    Operation::DebitPublic(amount) => cell.debit_public(amount),
                }
            }
            Some(cell)
        };
        self.jobs.into_iter().map(run).collect()
    }
}
