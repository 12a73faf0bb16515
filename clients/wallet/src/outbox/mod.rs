//! Everything that leaves the wallet goes through here: it is synced to the journal, submitted, and followed
//! until it can no longer run.
//!
//! The chain admits an ID once, so building a payment again under it is always safe. What needs care is
//! calling one failed: that waits until a final block has ruled out every attempt at it.

mod attempts;
mod cycles;
mod locks;
mod mandate;
mod reconcile;
mod retry;

pub use locks::{Locks, Sending};
pub use retry::{Intake, Listing, RetryState, Round};

use crate::{
    Clock, error::Result, indexer::Indexer, journal::Journal, progress::Observer, view::View,
};
use std::{sync::Arc, time::Duration};

pub struct Outbox {
    view: Arc<View>,
    pub journal: Arc<Journal>,
    pub indexer: Indexer,
    pub locks: Locks,
    pub clock: Box<dyn Clock>,
    /// How long a call waits for the network.
    pub timeout: Duration,
    pub observer: Observer,
    /// The journal's count of cancellations when the command began, if the wallet is open for only one.
    pub began: Option<u64>,
}

impl Outbox {
    pub fn new(
        view: Arc<View>,
        journal: Arc<Journal>,
        locks: Locks,
        clock: Box<dyn Clock>,
        timeout: Duration,
    ) -> Self {
        let indexer = Indexer::new(view.clone(), journal.clone());
        Self {
            view,
            journal,
            indexer,
            locks,
            clock,
            timeout,
            observer: Arc::new(drop),
            began: None,
        }
    }

    /// The count of cancellations that came before an order. A call takes it before it first waits for anything.
    pub fn cancellations(&self) -> Result<u64> {
        self.began.map_or_else(|| self.journal.cancellations(), Ok)
    }
}
