//! Identifiers, hashes and field elements.

use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;
use tacit_ckks::ledger::PublicKey;

/// A count of an asset's minor units.
pub type Amount = u64;
/// An asset's number, here and in `pallet-assets`.
pub type AssetId = u32;
/// A batch's number.
pub type BatchId = u64;
/// A block's height.
pub type BlockNumber = u32;
/// A cycle's number, which no other ever has. The first is 1.
pub type CycleId = u64;
/// Counts an account's key sets, from zero.
pub type Epoch = u32;
/// A BLAKE2b-256 digest.
pub type Hash = [u8; 32];
/// An sr25519 signature.
pub type Signature = [u8; 64];

/// Hashes the encoding of `(domain, value)`. Every use has a domain of its own.
pub fn hash(domain: &str, value: &impl Encode) -> Hash {
    (domain, value).using_encoded(blake2)
}

#[cfg(substrate_runtime)]
pub(crate) use sp_io::hashing::blake2_256 as blake2;

#[cfg(not(substrate_runtime))]
pub(crate) fn blake2(bytes: &[u8]) -> Hash {
    let mut digest = [0; 32];
    digest.copy_from_slice(blake2b_simd::Params::new().hash_length(32).hash(bytes).as_bytes());
    digest
}

/// The name by which the chain and its statements refer to a ledger key.
pub fn key_hash(key: &PublicKey) -> Hash {
    hash("tacit/ledger-key/v1", key)
}

wire_types! {
    /// A keyed hash of the ID that a sender gave a payment.
    #[derive(Copy, PartialOrd, Ord)]
    pub struct PaymentId(pub Hash);

    /// One ledger key of one account.
    #[derive(Copy)]
    pub struct KeyRef {
        /// Which of the account's key sets.
        pub epoch: Epoch,
        /// The key's hash.
        pub hash: Hash,
    }
}

/// An element of BN254's scalar field, little-endian. Decoding refuses the modulus and above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, MaxEncodedLen, TypeInfo)]
pub struct Scalar([u8; 32]);

impl Scalar {
    /// The field's modulus, as its high and low 128 bits.
    const MODULUS: (u128, u128) =
        (0x30644e72_e131a029_b85045b6_8181585d, 0x2833e848_79b97091_43e1f593_f0000001);

    /// Takes `bytes` if they are below the modulus.
    pub const fn new(bytes: [u8; 32]) -> Option<Self> {
        let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) else {
            return None;
        };
        let (high, low) = (u128::from_le_bytes(*high), u128::from_le_bytes(*low));
        let below = high < Self::MODULUS.0 || (high == Self::MODULUS.0 && low < Self::MODULUS.1);
        if below { Some(Self(bytes)) } else { None }
    }

    /// The one encoding.
    pub const fn bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl Decode for Scalar {
    fn decode<I: codec::Input>(input: &mut I) -> Result<Self, codec::Error> {
        Self::new(Decode::decode(input)?).ok_or("a field element is not below the modulus".into())
    }
}

impl DecodeWithMemTracking for Scalar {}
