//! The executor: follows the chain, computes each batch of payments and each run of a program on a
//! GPU or the CPU, and settles it.
//!
//! All that it keeps is runs' bytes. After a restart it fetches the open work again, and signs the
//! same digests.

#![warn(missing_docs)]

pub mod backend;
pub mod bench;
mod device;
mod dissents;
mod error;
mod metrics;
mod monitor;
mod payments;
pub mod programs;
mod quorum;
mod rpc;
mod server;
mod service;
mod vote_submitter;

pub use error::Error;
pub use rpc::{Status, status};
pub use service::{Settings, run};
