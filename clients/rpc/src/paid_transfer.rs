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

fn starts(extrinsic: &[u8], id: &PaymentId) -> impl Iterator<Item = usize> {
    (0..extrinsic.len()).filter(|&at| extrinsic[at..].starts_with(&id.0))
}

/// Whatever in `extrinsic` reads as a bundle with the slot `id`, each with that slot's position.
pub(crate) fn bundles_with(
    extrinsic: &[u8],
    id: &PaymentId,
) -> impl Iterator<Item = (Bundle<Address>, usize)> {
    // A bundle starts with one byte for its number of slots, and then has the slots.
    let read = move |at: usize, position: usize| {
        let start = at.checked_sub(1 + position * BundleSlot::<Hash>::max_encoded_len())?;
        let bundle = Bundle::<Address>::decode(&mut &extrinsic[start..]).ok()?;
        (bundle.slots.get(position)?.id == *id).then_some((bundle, position))
    };
    starts(extrinsic, id).flat_map(move |at| (0..LARGE_BUNDLE).filter_map(move |it| read(at, it)))
}

impl PaidTransfer {
    /// The payment `id` inside `extrinsic`, whose transfer or bundle has this `digest`. A transfer and a slot each
    /// start with their ID, so this needs no metadata of that block's runtime, and sees through wrapping calls.
    pub(crate) fn find(extrinsic: &[u8], id: &PaymentId, digest: &Hash) -> Option<Self> {
        let single = |at: usize| {
            let transfer = Box::<Transfer<Address>>::decode(&mut &extrinsic[at..]).ok()?;
            (transfer.digest() == *digest).then_some(Self::Single(transfer))
        };
        let slot = || {
            let (bundle, position) =
                bundles_with(extrinsic, id).find(|it| it.0.digest() == *digest)?;
            Some(Self::Slot(bundle.into(), position))
        };
        starts(extrinsic, id).find_map(single).or_else(slot)
    }

    /// Its memo, and the commitment that the memo opens.
    pub fn memo(&self) -> (&SealedMemo, &Scalar) {
        match self {
            Self::Single(it) => (&it.memo, &it.amount_commitment),
            Self::Slot(it, at) => (&it.slots[*at].memo, &it.slots[*at].amount_commitment),
        }
    }
}
