//! What a joint run says is owed.

use crate::{Address, Entry, Kind};
use codec::{Decode, Encode};
use tacit_protocol::{Amount, AssetId};

/// An output that one party owes another. Its encoding is part of the journal's format.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Owed {
    /// The output's name.
    pub output: String,
    /// Who owes it.
    pub payer: Address,
    /// Who is owed it.
    pub payee: Address,
    /// The asset.
    pub asset: AssetId,
    /// Minor units of it. It is zero if the output is not positive.
    pub amount: Amount,
    /// About when the run was proposed, in milliseconds since 1970. No earlier payment can cite it.
    pub since: u64,
}

impl Owed {
    /// Whether `entry`, with its links, is a payment from the payer to the payee.
    pub(crate) fn is_between(&self, entry: &Entry) -> bool {
        // The payee gave something else for a swap's leg, and a return gives back its own money.
        let is_payment =
            entry.kind == Kind::Transfer && !entry.links.is_swap && entry.links.return_of.is_none();
        is_payment && (entry.key.sender, entry.recipient) == (self.payer, self.payee)
    }

    /// Whether `entry` pays exactly this, if it goes from the payer to the payee.
    pub(crate) fn is_paid_by(&self, entry: &Entry) -> Option<bool> {
        self.is_between(entry).then(|| (entry.asset, entry.amount) == (self.asset, self.amount))
    }
}
