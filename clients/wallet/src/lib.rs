//! The Tacit client library: keys, the journal, payments and programs.
//!
//! A [`Home`] holds wallets and settings. Unlocking a [`Keystore`] gives [`Keys`], and with a
//! [`Client`] those make a [`Wallet`].
//!
//! ```no_run
#![doc = include_str!("../../../examples/wallet/pay.rs")]
//! ```
//!
//! Beside that one, `examples/` has one that watches for payments and one that runs a program.
//!
//! A wallet is made of parts. The `view` reads the chain with the account's keys, the `planner` chooses the next
//! call from what was read, the `prover` builds it, and the `outbox` journals it, sends it and follows it. Payments,
//! files, programs, audits and controls are modules that use those. An [`Environment`] gives them their chain,
//! their clock and their proofs.

#![warn(missing_docs)]

mod account;
mod amount;
mod asset;
mod audit;
mod backup;
mod calendar;
mod circles;
mod clearing;
mod clock;
mod contact_import;
mod controls;
mod directory;
mod document;
mod error;
mod evidence;
mod file_run;
pub mod files;
mod history;
mod holders;
mod home;
mod idempotency_key;
mod indexer;
mod intake;
mod joint;
mod journal;
mod keyring;
mod keys;
mod keystore;
mod lines;
mod list_format;
mod list_name;
mod lists;
mod memo;
mod missing;
mod note;
mod offer;
mod order;
mod outbox;
mod owed;
mod passphrase;
mod payment;
mod payment_file;
mod payments;
mod phrase;
mod planner;
mod programs;
mod progress;
mod proposal;
mod prover;
mod requests;
mod resaving;
mod routing;
mod sealed;
mod setup;
mod shares;
mod slot_id;
mod spelling;
mod swap_status;
mod swaps;
mod time;
mod upkeep;
mod view;
mod wallet;

pub use amount::Decimal;
pub use asset::{AssetInfo, asset_name};
pub use audit::{
    AuditPage, AuditPeriod, AuditedAccount, AuditedBalances, AuditedCycle, AuditedKind,
    AuditedPayment, AuditedPosition, BlockSpan, PaymentFilter,
};
pub use backup::{Backup, Opened as OpenedBackup};
pub use calendar::Frequency;
pub use chrono_tz::Tz;
pub use clearing::{Clearing, CycleReport, CycleTerms, NetPosition};
pub use clock::{Clock, SystemClock};
pub use contact_import::{ContactFile, ContactLine, ContactOutcome};
pub use controls::{OpenOrder, Seizure};
pub use directory::Directory;
pub use document::{Document, scale};
pub use error::{Cause, Error};
pub use evidence::{
    Funds, FundsProof, Particulars, PublicRecord, Receipt, Replay, Standing, replay,
};
pub use history::{DailyBalances, History, HistoryFilter};
pub use holders::HolderPage;
pub use home::{Contact, Home, Pin, parse_time_zone};
pub use idempotency_key::IdempotencyKey;
pub use joint::Review;
pub use journal::{Bookmark, Cursor, Event};
pub use keys::Keys;
pub use keystore::Keystore;
pub use list_name::ListName;
pub use lists::{
    Book, Change, Forecast, ForecastDay, LineStatus, ListInfo, ListLine, ListOptions, ListStatus,
    ListTotal, NewStandingOrder, Pace, Role, StandingOrder,
};
pub use memo::Memo;
pub use missing::Missing;
pub use offer::{Swap, SwapOffer};
pub use order::{Action, Order};
pub use owed::Owed;
pub use passphrase::{Locked, Unopened};
pub use payment::{Direction, Entry, Kind, Links, Route, Status, chain_id};
pub use payment_file::{
    CheckedFile, Decision, Doubt, FileOptions, FilePayment, FileTotal, LineReview, ListReview,
    Novelty, Reason,
};
pub use payments::{Budget, IdOrigin, SendOptions, Sent, Stop};
pub use phrase::Phrase;
pub use programs::{
    Headings, JoinOptions, JointProgramInfo, JointResult, JointRunInfo, OwedStatus, PartyInfo,
    ProgramInfo, RunRecord, RunResult, RunStatus,
};
pub use progress::Progress;
pub use proposal::Proposal;
pub use prover::{ProofSystem, ProofTask};
pub use requests::{
    CheckedRequest, Invoice, InvoiceChange, InvoiceFilter, InvoiceImport, InvoiceOptions,
    InvoiceStatus, PaymentRequest, Receivable, ReceivablePage,
};
pub use routing::{CircleInfo, Routing};
pub use shares::{MAX_SHARES, Share};
pub use spelling::searchable;
pub use swap_status::SwapStatus;
pub use swaps::SwapRequest;
pub use tacit_banking::{Iban, format_amount};
pub use tacit_client::{Address, Chain, Client};
pub use time::timestamp;
pub use view::{Balance, is_signed};
pub use wallet::{Environment, Wallet, default_timeout};
