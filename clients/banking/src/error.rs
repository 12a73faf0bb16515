//! Why a file cannot be read, or a statement cannot be written.

use chrono::{DateTime, NaiveDate, Utc};

/// Why a file cannot be read, or a statement cannot be written, in one line.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] tacit_tables::Error),
    #[error("the period ends on {to}, before it starts on {from}")]
    BackwardPeriod { from: NaiveDate, to: NaiveDate },
    #[error(
        "the period starts on {from}, but a statement can only cover the time up to {}",
        as_of.format("%Y-%m-%d %H:%M:%S UTC")
    )]
    FuturePeriod { from: NaiveDate, as_of: DateTime<Utc> },
    #[error("the bookings do not add up: one of {0} takes the balance below zero")]
    Overdrawn(NaiveDate),
    #[error("the bookings do not add up: one of {0} takes the balance above the largest amount")]
    Overflow(NaiveDate),
    #[error("camt.053 needs {what} of 1 to {limit} characters")]
    Length { what: &'static str, limit: usize },
    #[error("the file holds {0} pain.001 messages, and pain.002 answers only one: split it")]
    SeveralMessages(usize),
}
