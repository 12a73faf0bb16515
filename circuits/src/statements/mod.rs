//! The statements. Each file has one's public inputs, its witness and its circuit.

mod bound;
pub mod bundle;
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
use tacit_protocol::{Hash, LARGE_BUNDLE, Proof, SMALL_BUNDLE, Scalar, StatementKind};

/// How many public inputs of each sort a statement has, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Single field elements.
    pub scalars: usize,
    /// Ledger keys, N inputs each. Their points can be prepared once.
    pub keys: usize,
    /// Polynomials that differ from proof to proof, N inputs each: ciphertexts, or a bundle's combined key.
    pub others: usize,
}

impl Shape {
    /// The shape of `kind`.
    pub const fn of(kind: StatementKind) -> Self {
        let (scalars, keys, others) = match kind {
            StatementKind::Register => (4, 0, 0),
            StatementKind::Transfer => (9, 3, 0),
            StatementKind::Refresh => (10, 2, 2),
            StatementKind::Withdraw | StatementKind::Disclose => (4, 0, 0),
            StatementKind::SmallBundle => (bundle::SHARED_SCALARS + SMALL_BUNDLE, 0, 1),
            StatementKind::LargeBundle => (bundle::SHARED_SCALARS + LARGE_BUNDLE, 0, 1),
        };
        Self { scalars, keys, others }
    }
}

/// The prover's first message, and the challenge that the verifier derives.
#[derive(Clone, Copy)]
pub struct Transcript {
    pub(crate) witness_hash: Fr,
    pub(crate) gamma: Fr,
}

/// The hash that challenges are drawn from: BLAKE2b-512.
pub fn wide_hash(message: &[u8]) -> [u8; 64] {
    *blake2b_simd::blake2b(message).as_array()
}

impl Transcript {
    /// Hashes the statement's derived encoding, so that no field of it can be left out. The `hash` must be
    /// [`wide_hash`], which a runtime may leave to its node.
    pub fn new<S: Statement>(
        statement: &S,
        key: &Hash,
        witness_hash: &Scalar,
        hash: fn(&[u8]) -> [u8; 64],
    ) -> Self {
        let message = ("tacit/challenge/v1", S::KIND, key, witness_hash, statement);
        let gamma = field::from_wide(&message.using_encoded(hash));
        Self { witness_hash: field::element(witness_hash), gamma }
    }

    /// The point at which the statement's equations are checked, and a bundle's keys are combined.
    pub fn challenge(&self) -> Scalar {
        field::scalar(self.gamma)
    }

    /// The scalar inputs of `statement`, whose transcript this is.
    pub fn scalars_of(&self, statement: &impl Statement) -> Vec<Scalar> {
        statement.scalars(self).into_iter().map(field::scalar).collect()
    }
}

/// The public side of a proof.
pub trait Statement: Encode + Sized {
    /// Which statement this is.
    const KIND: StatementKind;

    #[doc(hidden)]
    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr>;

    /// The hashes of the ledger keys among its inputs. A bundle's enter as one combined key.
    fn keys(&self) -> Vec<Hash> {
        Vec::new()
    }

    /// The ciphertext polynomials among its inputs.
    fn ciphertexts(&self) -> Vec<&Full> {
        Vec::new()
    }

    /// The challenge of `proof`, at which a bundle's keys are combined.
    fn challenge(&self, proof: &Proof) -> Scalar {
        Transcript::new(self, &proof.key, &proof.witness_hash, wide_hash).challenge()
    }

    /// The scalar inputs that `proof` is verified against.
    fn public_scalars(&self, proof: &Proof) -> Vec<Scalar> {
        Transcript::new(self, &proof.key, &proof.witness_hash, wide_hash).scalars_of(self)
    }
}
