//! The statements. Each file has one's public inputs, its witness and its circuit.

mod bound;
#[cfg(feature = "std")]
mod circuit;
pub mod disclose;
pub mod refresh;
pub mod register;
pub mod transfer;
pub mod withdraw;

pub use bound::Bound;
#[cfg(feature = "std")]
pub use circuit::{Provable, Synthesizer};

use crate::field;
use alloc::vec::Vec;
use ark_bn254::Fr;
use codec::Encode;
use tacit_ckks::ledger::Full;
use tacit_protocol::{Hash, Proof, Scalar, StatementKind};

/// How many public inputs of each sort a statement has, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Single field elements.
    pub scalars: usize,
    /// Ledger keys, N inputs each. Their points can be prepared once.
    pub keys: usize,
    /// Ciphertext polynomials, N inputs each.
    pub ciphertexts: usize,
}

impl Shape {
    /// The shape of `kind`.
    pub const fn of(kind: StatementKind) -> Self {
        let (scalars, keys, ciphertexts) = match kind {
            StatementKind::Register => (4, 0, 0),
            StatementKind::Transfer => (9, 3, 0),
            StatementKind::Refresh => (10, 2, 2),
            StatementKind::Withdraw | StatementKind::Disclose => (4, 0, 0),
        };
        Self { scalars, keys, ciphertexts }
    }
}

/// The prover's first message, and the challenge that the verifier derives.
#[derive(Clone, Copy)]
pub struct Transcript {
    pub witness_hash: Fr,
    pub gamma: Fr,
}

impl Transcript {
    /// Hashes the statement's derived encoding, so that no field of it can be left out.
    pub fn new<S: Statement>(statement: &S, key: &Hash, witness_hash: &Scalar) -> Self {
        let message = ("tacit/challenge/v1", S::KIND, key, witness_hash, statement);
        let digest = message.using_encoded(blake2b_simd::blake2b);
        let gamma = field::from_wide(digest.as_array());
        Self { witness_hash: field::element(witness_hash), gamma }
    }
}

/// The public side of a proof.
pub trait Statement: Encode + Sized {
    /// Which statement this is.
    const KIND: StatementKind;

    #[doc(hidden)]
    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr>;

    /// The hashes of the ledger keys among its inputs.
    fn keys(&self) -> Vec<Hash> {
        Vec::new()
    }

    /// The ciphertext polynomials among its inputs.
    fn ciphertexts(&self) -> Vec<&Full> {
        Vec::new()
    }

    /// The scalar inputs that `proof` is verified against.
    fn public_scalars(&self, proof: &Proof) -> Vec<Scalar> {
        let transcript = Transcript::new(self, &proof.key, &proof.witness_hash);
        self.scalars(&transcript).into_iter().map(field::scalar).collect()
    }
}
