//! The chain as one account reads it: with its keys, and checked against what it has pinned.

mod balance;
mod cells;
mod debts;
mod decryption;
mod position;
mod trust;

pub use balance::Balance;
pub use cells::{Cells, sum};
pub use debts::{Debt, Numbered, ended_cycle, row_of, sealed_lines};
pub use decryption::ReadTransfer;
pub use position::{Basis, Position, Sources, check_controls};
pub use trust::{Reader, is_signed};

use crate::{Address, Home, Keys, account::Account, journal::Journal};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};
use tacit_client::Chain;
use tacit_protocol::{BlockNumber, Hash};

pub struct View {
    pub account: Account,
    pub chain: Box<dyn Chain>,
    pub home: Home,
    /// Where its pins are kept.
    pins: Arc<Journal>,
    /// The digest of the account's keys as they last passed their checks.
    checked_keys: Mutex<Option<Hash>>,
}

impl View {
    pub fn new(account: Account, chain: Box<dyn Chain>, home: Home, pins: Arc<Journal>) -> Self {
        Self { account, chain, home, pins, checked_keys: Mutex::default() }
    }

    pub fn address(&self) -> Address {
        self.account.address()
    }

    pub fn keys(&self) -> &Keys {
        &self.account.keys
    }

    pub fn blocks_in(&self, time: Duration) -> BlockNumber {
        (time.as_millis() / self.chain.slot().as_millis()).try_into().unwrap_or(BlockNumber::MAX)
    }
}
