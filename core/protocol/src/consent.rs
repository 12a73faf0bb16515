//! An owner's word that a member may sponsor its account.

use crate::*;
use codec::Encode;

/// A signature of any scheme that an account can have: 64 bytes of sr25519 or ed25519, or 65 of ECDSA.
pub type AnySignature = BoundedVec<u8, ConstU32<65>>;

wire_types! {
    /// Signatures on an [`adoption_message`].
    pub struct Consent<A> {
        /// The account's owners, if it is joint.
        pub owners: Option<Signers<A>>,
        /// Each signer with its signature: the account itself, or a threshold of its owners.
        pub signatures: BoundedVec<(A, AnySignature), ConstU32<MAX_SIGNERS>>,
    }
}

/// What the owner of an account that has had this many `adoptions` signs to move it to the member `to`.
pub fn adoption_message(
    genesis: &Hash,
    account: &impl Encode,
    adoptions: u32,
    to: MemberId,
) -> Hash {
    hash("tacit/adoption/v1", &(genesis, account, adoptions, to))
}
