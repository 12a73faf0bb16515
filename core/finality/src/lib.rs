//! Checks what a node says, from nothing but a genesis hash.
//!
//! The genesis state names the first voters. Each set of voters finalizes the block that names the next, and a
//! final block's header commits to its state. This crate only checks proofs; `tacit-client` fetches them.

#![warn(missing_docs)]

mod follower;
mod justification;
mod state;
#[cfg(test)]
mod tests;

pub use follower::{Follower, GenesisProof, VOTERS_KEY, VoterSet};
pub use justification::Justified;
pub use state::{Entries, ProvenState};

/// A block's header.
pub type Header =
    sp_runtime::generic::Header<tacit_protocol::BlockNumber, sp_runtime::traits::BlakeTwo256>;

/// The most blocks in one answer of a node's `finality_proof`.
pub const CHANGES_PER_QUERY: usize = 256;

/// The most headers in one answer of a node's `finality_headers`.
pub const HEADERS_PER_QUERY: u32 = 1024;

/// Why a proof does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// The trie's nodes are altered, or some are missing.
    #[error("its storage proof does not hold")]
    State,
    /// The header is not the one that was asked for, or that was voted on.
    #[error("it served a false header")]
    Header,
    /// Too few of the right voters signed.
    #[error("its proof of finality does not hold")]
    Votes,
    /// The chain has gone on from a checkpoint that this home has not confirmed.
    #[error(
        "it says that the members have recovered from a loss; if your own member says so too, \
         run `tacit recovery confirm` on their checkpoint"
    )]
    Unconfirmed,
}
