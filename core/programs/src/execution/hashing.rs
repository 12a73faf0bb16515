//! Hashing results several at a time, each in its own lane of the processor's vectors.

use blake2b_simd::{Params, many};
use codec::{Compact, Encode};
use tacit_protocol::Hash;

/// How many blobs of one length are hashed in about the time of one.
pub const HASHED_TOGETHER: usize = 4;

/// The [`blob_hash`](crate::blob_hash) of each of `blobs`.
pub fn blob_hashes(blobs: &[Vec<u8>]) -> Vec<Hash> {
    let start = |blob: &Vec<u8>| {
        let mut state = Params::new().hash_length(size_of::<Hash>()).to_state();
        state.update(&(crate::run::BLOB_DOMAIN, Compact(blob.len() as u64)).encode());
        state
    };
    let mut states = Vec::from_iter(blobs.iter().map(start));
    many::update_many(states.iter_mut().zip(blobs));
    let finish = |state: &blake2b_simd::State| {
        let mut hash = Hash::default();
        hash.copy_from_slice(state.finalize().as_bytes());
        hash
    };
    states.iter().map(finish).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn blobs_hash_together_as_they_do_alone() {
        let lengths = [20_000, 20_000, 20_000, 20_000, 0, 63, 64, 112, 113, 128, 16_384];
        let blobs = lengths.iter().zip(1..).map(|(&length, step)| {
            Vec::from_iter((0..length).map(|at: usize| (at * step % 251) as u8))
        });
        let blobs = Vec::from_iter(blobs);
        let alone = Vec::from_iter(blobs.iter().map(|blob| crate::blob_hash(blob)));
        assert_eq!(super::blob_hashes(&blobs), alone);
    }
}
