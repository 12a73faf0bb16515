//! Proving keys and their file format.

use super::{Bases, KeyHead, Point, VerifyingKey};
use crate::{Provable, Shape, qap::SnarkjsReduction, statements::Synthesizer};
use ark_bn254::{Bn254, G1Affine};
use ark_groth16::Groth16;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use codec::{Decode, Encode};
use rand::{CryptoRng, RngCore};
use tacit_ckks::ledger::DEGREE;
use tacit_protocol::{BoundedVec, Hash, StatementKind, Version};

/// A statement's proving key.
pub struct ProvingKey {
    pub(crate) inner: ark_groth16::ProvingKey<Bn254>,
    verifying: VerifyingKey,
    id: Hash,
}

impl ProvingKey {
    /// Runs a one-party setup on the circuit of `statement`. Whoever knows `rng` can forge proofs.
    pub(crate) fn generate<S: Provable>(
        (statement, witness): &(S, S::Witness),
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Self {
        let circuit = Synthesizer::for_setup(statement, witness);
        Groth16::<Bn254, SnarkjsReduction>::generate_random_parameters_with_reduction(circuit, rng)
            .ok()
            .and_then(|inner| Self::new(S::KIND, inner))
            .expect("each circuit fits the field's domain and has its statement's shape")
    }

    /// Wraps arkworks' form of a key. `None` if it has too few inputs for `kind`, or too many.
    pub fn new(kind: StatementKind, inner: ark_groth16::ProvingKey<Bn254>) -> Option<Self> {
        let points = |points: &[G1Affine]| points.iter().map(|&p| Point::from(p)).collect();
        let (constant, inputs) = inner.vk.gamma_abc_g1.split_first()?;
        let (scalars, slots) = inputs.split_at_checked(Shape::of(kind).scalars)?;
        let slots = slots.chunks(DEGREE).map(|bases| Bases::truncate_from(points(bases)));
        let verifying = VerifyingKey {
            version: Version::V1,
            kind,
            head: KeyHead {
                alpha: inner.vk.alpha_g1.into(),
                beta: inner.vk.beta_g2.into(),
                gamma: inner.vk.gamma_g2.into(),
                delta: inner.vk.delta_g2.into(),
                constant: (*constant).into(),
                scalars: BoundedVec::truncate_from(points(scalars)),
            },
            slots: slots.collect::<Vec<_>>().try_into().ok()?,
        };
        Some(Self { inner, id: verifying.id(), verifying })
    }

    /// The matching verifying key.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.verifying
    }

    /// The verifying key's id.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// A version, the statement, then arkworks' uncompressed encoding.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (Version::V1, self.verifying.kind).encode();
        self.inner.serialize_uncompressed(&mut bytes).expect("a vector takes any write");
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote, and checks every point.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let (Version::V1, kind) = Decode::decode(&mut bytes).ok()?;
        let inner = ark_groth16::ProvingKey::deserialize_uncompressed(&mut bytes).ok()?;
        Self::new(kind, inner).filter(|key| bytes.is_empty() && key.verifying.is_valid())
    }

    /// Skips the points' checks, which would outlast a proof: `bytes` must match a pinned hash.
    pub(super) fn from_pinned_bytes(mut bytes: &[u8]) -> Option<Self> {
        let (Version::V1, kind) = Decode::decode(&mut bytes).ok()?;
        Self::new(kind, ark_groth16::ProvingKey::deserialize_uncompressed_unchecked(bytes).ok()?)
    }
}
