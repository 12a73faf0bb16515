//! Two conflicting messages under one validator's key.

use alloc::boxed::Box;
use codec::{Decode, DecodeWithMemTracking, Encode};
use scale_info::TypeInfo;
use sp_consensus_aura::{
    Slot,
    digests::CompatibleDigestItem,
    sr25519::{AuthorityId, AuthoritySignature},
};
use sp_consensus_grandpa::{EquivocationProof, check_equivocation_proof};
use sp_core::{H256, sr25519};
use sp_runtime::{DigestItem, RuntimeAppPublic, generic, traits::BlakeTwo256};
use tacit_protocol::{BlockNumber, EquivocationKind};

/// A block's header, with its author's seal.
pub type Header = generic::Header<BlockNumber, BlakeTwo256>;

/// When a fault was: a voter set and a round, or zero and a slot.
pub type Occasion = (u64, u64);

/// What shows that a validator has equivocated.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
#[allow(clippy::large_enum_variant, reason = "few exist at a time")]
pub enum Evidence {
    /// It sealed two blocks for one slot.
    Blocks {
        /// Its Aura key.
        author: [u8; 32],
        /// The two headers.
        headers: Box<[Header; 2]>,
    },
    /// It cast two votes in one round.
    Votes(EquivocationProof<H256, BlockNumber>),
}

/// The slot that `header` claims.
pub fn slot_of(header: &Header) -> Option<Slot> {
    let slot = <DigestItem as CompatibleDigestItem<AuthoritySignature>>::as_aura_pre_digest;
    header.digest.logs.iter().find_map(slot)
}

/// The slot of `header` and the hash that its seal signs, if `author` sealed it.
fn sealed_by(author: &[u8; 32], header: &Header) -> Option<(Slot, H256)> {
    let mut unsealed = header.clone();
    let seal: AuthoritySignature = unsealed.digest.logs.pop()?.as_aura_seal()?;
    let (author, hash) = (AuthorityId::from(sr25519::Public::from_raw(*author)), unsealed.hash());
    Some((slot_of(header)?, hash)).filter(|_| author.verify(&hash, &seal))
}

impl Evidence {
    /// The key that it accuses, and of what.
    pub fn charge(&self) -> ([u8; 32], EquivocationKind) {
        match self {
            Self::Blocks { author, .. } => (*author, EquivocationKind::Blocks),
            Self::Votes(proof) => {
                (proof.offender().clone().into_inner().0, EquivocationKind::Votes)
            }
        }
    }

    /// When the fault was, if both messages are signed and they do conflict.
    pub fn verify(&self) -> Option<Occasion> {
        match self {
            Self::Blocks { author, headers } => {
                let [first, second] = headers.each_ref().map(|header| sealed_by(author, header));
                let ((slot, hash), (other_slot, other_hash)) = (first?, second?);
                // A second seal on the same block is no second block.
                (slot == other_slot && hash != other_hash).then_some((0, slot.into()))
            }
            Self::Votes(proof) => {
                check_equivocation_proof(proof.clone()).then(|| (proof.set_id(), proof.round()))
            }
        }
    }
}
