//! The executor: follows the chain, computes each batch on a GPU or the CPU, and settles it.
//!
//! It holds no state of its own. After a restart it fetches the open batches again, and signs the
//! same digests.

#![warn(missing_docs)]

pub mod backend;
mod quorum;
mod rpc;
mod service;

pub use rpc::{Status, status};
pub use service::{Error, Settings, run};
