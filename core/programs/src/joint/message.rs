//! A party's message as depots hold it: a head, whose hash is on the chain, and the parts that it names.

use super::Round;
use crate::{MAX_RUN_BYTES, blob_hash};
use codec::{Decode, DecodeAll, Encode};
use rayon::prelude::*;
use tacit_protocol::{Hash, Version};

/// Bytes in each part but the last.
const PART_BYTES: usize = 4 << 20;

/// A message is not what its round takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the message of party {party} in the round {round:?} is malformed")]
pub struct Malformed {
    /// The position of its sender.
    pub party: u8,
    /// Its round.
    pub round: Round,
}

/// The start of a message. It names the run, the round and the sender, so nobody can claim another's.
#[derive(Encode, Decode)]
pub struct Head {
    run: Hash,
    round: Round,
    party: u8,
    version: Version,
    /// The hashes of the parts, which make up the body in this order.
    pub parts: Vec<Hash>,
}

impl Head {
    /// Reads the head that `party` sent in a `round` of the `run` with this full hash.
    pub fn read(bytes: &[u8], run: &Hash, round: Round, party: u8) -> Result<Self, Malformed> {
        let is_sound = |head: &Self| {
            (&head.run, head.round, head.party) == (run, round, party)
                && head.fits(MAX_RUN_BYTES as usize)
        };
        Self::decode_all(&mut &bytes[..]).ok().filter(is_sound).ok_or(Malformed { party, round })
    }

    /// Whether a body of at most `bytes` can have this many parts.
    pub(super) fn fits(&self, bytes: usize) -> bool {
        self.parts.len() <= bytes.div_ceil(PART_BYTES)
    }
}

/// A whole message.
pub struct Message {
    /// What its sender posts.
    pub hash: Hash,
    /// Its head and its parts, each after its hash.
    pub blobs: Vec<(Hash, Vec<u8>)>,
}

impl Message {
    /// The message with this `body`, from `party` in a `round` of the `run` with this full hash.
    pub fn new(run: Hash, round: Round, party: u8, body: &[u8]) -> Self {
        let named = |bytes: &[u8]| (blob_hash(bytes), bytes.to_vec());
        let mut blobs: Vec<_> = body.par_chunks(PART_BYTES).map(named).collect();
        let parts = blobs.iter().map(|&(hash, _)| hash).collect();
        blobs.insert(0, named(&Head { run, round, party, version: Version::V1, parts }.encode()));
        Self { hash: blobs[0].0, blobs }
    }

    /// What its parts make up.
    pub fn body(&self) -> Vec<u8> {
        Vec::from_iter(self.blobs[1..].iter().map(|(_, part)| &part[..])).concat()
    }
}
