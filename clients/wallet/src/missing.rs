//! What a wallet cannot learn from a node that has pruned its history.

use crate::timestamp;
use std::fmt;

/// Payments that the journal lacks, because the node has pruned them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Missing {
    /// How many, at most.
    pub count: u64,
    /// None is later than this, in milliseconds since 1970.
    pub until: u64,
}

impl Missing {
    pub(crate) fn and(self, other: Self) -> Self {
        Self { count: self.count.saturating_add(other.count), until: self.until.max(other.until) }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, until) = (self.count, timestamp(self.until));
        write!(f, "up to {count} payments until {until} are missing: only an archive node has them")
    }
}
