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
mod budget;
mod cells;
mod contacts;
mod controls;
mod directory;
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
mod payment_file;
mod phrase;
mod pipeline;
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

pub use amount::Decimal;
pub use audit::{AuditedAccount, AuditedBalances, AuditedPayment};
pub use backup::{Backup, Opened as OpenedBackup};
pub use balance::Balance;
pub use budget::Budget;
pub use contacts::{Contact, Pin};
pub use controls::{OpenOrder, Seizure};
pub use directory::Directory;
pub use document::Document;
pub use driver::Progress;
pub use error::{Cause, Error};
pub use evidence::{
    Funds, FundsProof, Particulars, PublicRecord, Receipt, Replay, Standing, replay,
};
pub use history::{History, Missing};
pub use home::Home;
pub use joint::{Proposal, Review};
pub use journal::{Bookmark, Cursor, Event};
pub use keys::Keys;
pub use keystore::Keystore;
pub use memo::Memo;
pub use payment::{Action, Direction, Entry, Kind, Label, Order, Status, timestamp};
pub use payment_file::{CheckedFile, FileOptions, FilePayment, FileTotal};
pub use phrase::Phrase;
pub use pipeline::Stop;
pub use programs::{Contribution, Invitation, ProgramInfo, RunRecord, RunResult};
pub use shares::{MAX_SHARES, Share};
pub use swaps::{Bid, Swap, SwapOffer, SwapStatus};
pub use tacit_banking::{Iban, format_amount};
pub use tacit_client::{Address, Client};
pub use wallet::{AssetInfo, Wallet, asset_name, default_patience};
