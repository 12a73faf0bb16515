//! Which run of a payment file a payment belongs to.

use codec::{Decode, Encode};

/// One paying of a list. Its encoding is part of the journal's format, and of memos'.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct FileRun {
    /// A digest of the list's payments, in no order.
    pub list: [u8; 16],
    pub name: Option<String>,
    /// Whether its payer named it in order to pay all that earlier runs had paid.
    pub pays_all: bool,
}

impl FileRun {
    pub fn is(&self, other: &Self) -> bool {
        self.list == other.list && self.name == other.name
    }
}
