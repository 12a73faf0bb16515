//! Finding the other leg of a swap, the two ends of a return, and the debt that a payment cites.

use super::{Fact, Journal};
use crate::{Entry, Kind, Links, Owed, Status, error::Result};
use tacit_protocol::Hash;

impl Journal {
    /// `entry`, with its links.
    pub fn linked(&self, entry: Entry) -> Result<Entry> {
        if entry.kind != Kind::Transfer {
            return Ok(entry);
        }
        let links = Links {
            listed_in: None,
            matches_run: None,
            is_swap: self.has_second_leg(&entry)?,
            return_of: self.original_of(&entry)?.map(|it| it.key.id),
            returned_by: self.return_of(&entry)?.map(|it| it.key.id),
        };
        let mut entry = Entry { links, ..entry };
        let owed = entry.cited_run().map(|id| self.fact::<Owed>(&Fact::Owed(id))).transpose()?;
        entry.links.matches_run = owed.flatten().and_then(|owed| owed.is_paid_by(&entry));
        Ok(entry)
    }

    /// Only a swap admits a payment each way in one extrinsic.
    fn has_second_leg(&self, entry: &Entry) -> Result<bool> {
        let Some((_, position)) = entry.place else { return Ok(false) };
        let query =
            "SELECT key, sealed FROM payments WHERE time = ? AND position = ? AND asset != ?";
        let others: Vec<Entry> = self.select(query, (entry.time as i64, position, entry.asset))?;
        Ok(others.iter().any(|it| it.place == entry.place && it.key.sender == entry.recipient))
    }

    /// Names the payment that `entry` claims to send back, by all that the two must share.
    pub(super) fn return_hash(&self, entry: &Entry) -> Option<Hash> {
        let original = (entry.recipient, entry.claims_to_return()?);
        Some(self.keyed_hash((original, entry.key.sender, entry.asset, entry.amount)))
    }

    /// The payment that sends `original` back, unless it has failed. A second one is no return.
    pub fn return_of(&self, original: &Entry) -> Result<Option<Entry>> {
        let Entry { key, recipient, asset, amount, .. } = original;
        let query =
            "SELECT key, sealed FROM payments WHERE returns = ? ORDER BY time, position, key";
        let claims: Vec<Entry> =
            self.select(query, [self.keyed_hash((key, recipient, asset, amount))])?;
        let is_later = |it: &Entry| it.place.is_none() || it.place > original.place;
        let claims = claims.into_iter().filter(|it| it.status != Status::Failed && is_later(it));
        Ok(claims.min_by_key(Entry::is_unresolved).filter(|_| original.place.is_some()))
    }

    /// The payment that `entry` sends back, or was to.
    pub fn original_of(&self, entry: &Entry) -> Result<Option<Entry>> {
        let Some(id) = entry.claims_to_return() else { return Ok(None) };
        for original in self.entries_with(&id)? {
            let is_reversed =
                (original.key.sender, original.recipient, original.asset, original.amount)
                    == (entry.recipient, entry.key.sender, entry.asset, entry.amount);
            if is_reversed
                && original.kind == Kind::Transfer
                && (entry.place.is_none()
                    || self.return_of(&original)?.is_some_and(|it| it.key == entry.key))
            {
                return Ok(Some(original));
            }
        }
        Ok(None)
    }
}
