//! The network's validators, and what has stopped.

use super::scalars::Address;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Validator {
    pub address: Address,
    pub member: Option<String>,
    /// Whether it has been making its blocks lately.
    pub active: bool,
    /// Null if none of the recent blocks is its own.
    pub last_block_age_seconds: Option<u64>,
}

/// A warning that part of the network has stopped.
#[derive(Serialize, TS)]
pub struct Stall {
    pub kind: StallKind,
    pub title: String,
    /// For how long, and what it means for payments.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum StallKind {
    Finality,
    Settlement,
}
