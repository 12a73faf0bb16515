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

mod agents;
mod amount;
mod audit;
mod backup;
mod balance;
mod cells;
mod contacts;
mod controls;
mod document;
mod driver;
mod error;
mod evidence;
pub mod files;
mod history;
mod home;
mod joint;
mod journal;
mod keys;
mod keystore;
mod locks;
mod memo;
mod note;
mod outbox;
mod passphrase;
mod payment;
mod phrase;
mod plan;
mod position;
mod programs;
mod proofs;
mod proving_keys;
mod sealed;
mod send;
mod setup;
mod shares;
mod swaps;
mod trust;
mod wallet;

pub use amount::{Decimal, format_amount};
pub use audit::{AuditedAccount, AuditedBalances, AuditedPayment};
pub use backup::{Backup, Opened as OpenedBackup};
pub use balance::Balance;
pub use contacts::Contact;
pub use controls::{OpenOrder, Seizure};
pub use document::Document;
pub use driver::Progress;
pub use error::{Cause, Error};
pub use evidence::{Funds, FundsProof, Particulars, Receipt, Replay, Standing, replay};
pub use history::History;
pub use home::Home;
pub use joint::{Proposal, Review};
pub use keys::Keys;
pub use keystore::Keystore;
pub use memo::Memo;
pub use payment::{Action, Direction, Entry, Kind, Label, Order, Status};
pub use phrase::Phrase;
pub use programs::{Contribution, Invitation, ProgramInfo, RunRecord, RunResult};
pub use shares::{MAX_SHARES, Share};
pub use swaps::{Bid, Swap, SwapOffer, SwapStatus};
pub use tacit_client::{Address, Client};
pub use wallet::{AssetInfo, Wallet, asset_name, default_patience};
