//! What a wallet tells its user while a call is under way.

use std::{fmt, sync::Arc};
use tacit_protocol::BlockNumber;

pub type Observer = Arc<dyn Fn(Progress) + Send + Sync>;

/// A stage of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Making a proving key, which happens once on each machine.
    GeneratingKeys,
    /// Closing the inbox page that credits are arriving in.
    Sealing,
    /// Making received money spendable.
    Refreshing,
    /// Replacing a note that does not open, which this sender of a list wrote.
    SpoiltNote(crate::Address),
    /// Encrypting and proving.
    Proving,
    /// Proving that the account can bear its position in a cycle.
    Confirming,
    /// The account is a participant of this open cycle too, besides the one that it has entered.
    OtherCycle(tacit_protocol::CycleId),
    /// Submitting a payment from the journal again, because the node's pool lacks it.
    Resubmitting,
    /// The payment has reached this status.
    Reached(crate::Status),
    /// A run is on the chain, and its bytes are on their way to the executors.
    Queued(tacit_programs::RunId),
    /// An audit has read this many accounts.
    Audited(usize),
    /// An audit has come to the first of these blocks, and ends at the second.
    Scanned(BlockNumber, BlockNumber),
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GeneratingKeys => f.write_str("generating a proving key (once)"),
            Self::Sealing => f.write_str("sealing"),
            Self::Refreshing => f.write_str("refreshing"),
            Self::SpoiltNote(author) => write!(
                f,
                "warning: {author} left the account a note that does not open; replacing it"
            ),
            Self::Proving => f.write_str("proving"),
            Self::Confirming => f.write_str("confirming"),
            Self::OtherCycle(id) => write!(
                f,
                "warning: cycle {id} waits for this account too, with other participants; all must leave out the same members"
            ),
            Self::Resubmitting => {
                f.write_str("resubmitting a payment that was already in the journal")
            }
            Self::Reached(status) => status.fmt(f),
            Self::Queued(run) => write!(f, "queued as {run}"),
            Self::Audited(count) => write!(f, "read {count} accounts"),
            Self::Scanned(block, last) => write!(f, "at block {block} of {last}"),
        }
    }
}
