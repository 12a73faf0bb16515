//! What the members vote on.

use crate::*;

/// A motion's number.
pub type MotionId = u32;
/// The governors on one side of a motion.
pub type Voters<A> = BoundedVec<A, ConstU32<MAX_MEMBERS>>;

wire_types! {
    /// Why a call failed.
    #[derive(Copy)]
    pub enum CallError {
        /// An error of a pallet. The metadata has its text.
        Pallet {
            /// The pallet's index.
            pallet: u8,
            /// The error's position.
            error: u8,
        },
        /// Its caller may not make it.
        NotAllowed,
        /// Any other reason.
        Other,
    }

    /// How a motion ended.
    #[derive(Copy)]
    pub enum Verdict {
        /// It passed, and its call succeeded.
        Enacted,
        /// It passed, and its call failed.
        Failed(CallError),
        /// Too many voted against it.
        Rejected,
        /// Its proposer took it back.
        Withdrawn,
        /// Its time ran out.
        Expired,
    }

    /// A proposal to make one call with the network's authority.
    pub struct Motion<A> {
        /// Its number.
        pub id: MotionId,
        /// The [`motion_digest`] of its call.
        pub digest: Hash,
        /// The governor that proposed it.
        pub proposer: A,
        /// The last block that takes a vote on it.
        pub end: BlockNumber,
    }

    /// The votes on an open motion.
    pub struct Count<A> {
        /// Those for it.
        pub ayes: Voters<A>,
        /// Those against it.
        pub nays: Voters<A>,
        /// How many must be for it.
        pub needed: u32,
    }
}

/// Names the call with this encoding.
pub fn motion_digest(call: &[u8]) -> Hash {
    hash("tacit/motion/v1", &call)
}

/// The hash by which the chain knows a runtime.
pub fn code_hash(code: &[u8]) -> Hash {
    crate::primitives::blake2(code)
}
