//! A confidential payment as its block holds it: alone, or as one slot of a bundle.

use crate::Address;
use codec::{Decode, MaxEncodedLen};
use tacit_protocol::*;

/// What a block holds of one confidential payment.
#[derive(Clone, Debug)]
pub enum PaidTransfer {
    /// It had a proof to itself.
    Single(Box<Transfer<Address>>),
    /// It is the slot at this position of a bundle.
    Slot(Box<Bundle<Address>>, usize),
}

impl PaidTransfer {
    /// The payment `id` inside `extrinsic`, whose transfer or bundle has this `digest`. A transfer and a slot each
    /// start with their ID, so this needs no metadata of that block's runtime, and sees through wrapping calls.
    pub(crate) fn find(extrinsic: &[u8], id: &PaymentId, digest: &Hash) -> Option<Self> {
        let single = |at: usize| {
            let transfer = Box::<Transfer<Address>>::decode(&mut &extrinsic[at..]).ok()?;
            (transfer.digest() == *digest).then_some(Self::Single(transfer))
        };
        // A bundle starts with one byte for its number of slots, and then has the slots.
        let slot = |at: usize, position: usize| {
            let start = at.checked_sub(1 + position * BundleSlot::<Hash>::max_encoded_len())?;
            let bundle = Box::<Bundle<Address>>::decode(&mut &extrinsic[start..]).ok()?;
            let is_it = bundle.slots.get(position)?.id == *id && bundle.digest() == *digest;
            is_it.then_some(Self::Slot(bundle, position))
        };
        let mut starts = (0..extrinsic.len()).filter(|&at| extrinsic[at..].starts_with(&id.0));
        starts.find_map(|at| single(at).or_else(|| (0..LARGE_BUNDLE).find_map(|it| slot(at, it))))
    }

    /// Its memo, and the commitment that the memo opens.
    pub fn memo(&self) -> (&SealedMemo, &Scalar) {
        match self {
            Self::Single(it) => (&it.memo, &it.amount_commitment),
            Self::Slot(it, at) => (&it.slots[*at].memo, &it.slots[*at].amount_commitment),
        }
    }
}
