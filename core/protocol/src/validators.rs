//! Validators that misbehave, and validators that are lost for good.

use crate::*;
use codec::Encode;

/// The engine ID of the header digest that names the [`Checkpoint`] which a block applies.
pub const RECOVERY_ENGINE: [u8; 4] = *b"tcrv";

/// Where the runtime keeps its `spec_version` and the BLAKE2b-256 hash of its metadata.
pub const METADATA_KEY: &[u8] = b":tacit:metadata";

wire_types! {
    /// What a validator signed twice.
    #[derive(Copy)]
    pub enum EquivocationKind {
        /// Two blocks for one slot.
        Blocks,
        /// Two votes in one round.
        Votes,
    }

    /// A validator's key that has signed conflicting messages.
    #[derive(Copy)]
    pub struct Equivocator {
        /// Its Aura key for blocks, or its GRANDPA key for votes.
        pub key: [u8; 32],
        /// What it signed twice.
        pub kind: EquivocationKind,
        /// How often that is on record.
        pub count: u32,
        /// The block that holds the latest evidence.
        pub block: BlockNumber,
    }

    /// The remaining members' agreement to go on without some that are lost.
    pub struct Checkpoint<A> {
        /// The format's version.
        pub version: Version,
        /// The network.
        pub genesis: Hash,
        /// The last final block.
        pub block: (BlockNumber, Hash),
        /// The GRANDPA voter set that was to finalize the next one.
        pub set_id: u64,
        /// The block that appointed that set.
        pub set_start: (BlockNumber, Hash),
        /// Those of that set who remain. They alone finalize the block that applies this.
        pub voters: BoundedVec<[u8; 32], ConstU32<MAX_VALIDATORS>>,
        /// The members from that block on.
        pub roster: BoundedVec<Seat<A>, ConstU32<MAX_MEMBERS>>,
    }
}

impl<A: Encode> Checkpoint<A> {
    /// What the members sign, and what names it on the chain.
    pub fn digest(&self) -> Hash {
        hash("tacit/checkpoint/v1", self)
    }
}
