//! The Tacit client library: keys, the journal, payments and programs.
//!
//! A [`Home`] holds wallets and settings. Unlocking a [`Keystore`] gives [`Keys`], and with a
//! [`Client`] those make a [`Wallet`].
//!
//! ```no_run
#![doc = include_str!("../examples/pay.rs")]
//! ```
//!
//! Beside that one, `examples/` has one that watches for payments and one that runs a program.

#![warn(missing_docs)]

mod amount;
mod balance;
mod driver;
mod error;
pub mod files;
mod history;
mod home;
mod journal;
mod keys;
mod keystore;
mod locks;
mod memo;
mod note;
mod outbox;
mod payment;
mod plan;
mod programs;
mod proofs;
mod proving_keys;
mod sealed;
mod send;
mod setup;
mod trust;
mod wallet;

pub use amount::{Decimal, format_amount};
pub use balance::Balance;
pub use driver::Progress;
pub use error::{Cause, Error};
pub use history::History;
pub use home::Home;
pub use keys::{Keys, Phrase};
pub use keystore::Keystore;
pub use memo::Memo;
pub use payment::{Action, Direction, Entry, Kind, Label, Order, Status};
pub use programs::{Contribution, Invitation, ProgramInfo, RunRecord, RunResult};
pub use tacit_client::{Address, Client};
pub use wallet::{AssetInfo, Wallet, asset_name, default_patience};
