//! Verifying keys, in the form that the chain stores.

use crate::Shape;
use ark_bn254::{G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use tacit_ckks::ledger::DEGREE;
use tacit_protocol::{BoundedVec, ConstU32, Hash, StatementKind, Version, hash, wire_types};

/// The most polynomial inputs of a statement.
pub const MAX_SLOTS: u32 = 4;
const MAX_SCALARS: u32 = 64;

/// The base of each coefficient of one polynomial input.
pub type Bases = BoundedVec<Point, ConstU32<{ DEGREE as u32 }>>;

wire_types! {
    /// An uncompressed point of G1.
    #[derive(Copy)]
    pub struct Point(pub [u8; 64]);

    /// An uncompressed point of G2.
    pub struct TwistPoint(pub [u8; 128]);

    /// The part of a verifying key that every verification reads.
    pub struct KeyHead {
        /// Groth16's alpha.
        pub alpha: Point,
        /// Groth16's beta.
        pub beta: TwistPoint,
        /// Groth16's gamma.
        pub gamma: TwistPoint,
        /// Groth16's delta.
        pub delta: TwistPoint,
        /// The base of the constant input, one.
        pub constant: Point,
        /// The base of each scalar input.
        pub scalars: BoundedVec<Point, ConstU32<MAX_SCALARS>>,
    }

    /// A statement's verifying key.
    pub struct VerifyingKey {
        /// The format's version.
        pub version: Version,
        /// The statement that it verifies.
        pub kind: StatementKind,
        /// What every verification reads.
        pub head: KeyHead,
        /// The bases of each polynomial input: ledger keys first, then the others.
        pub slots: BoundedVec<Bases, ConstU32<MAX_SLOTS>>,
    }
}

fn uncompressed<const LEN: usize>(point: impl CanonicalSerialize) -> [u8; LEN] {
    let mut bytes = [0; LEN];
    let written = point.serialize_uncompressed(&mut bytes[..]);
    debug_assert!(written.is_ok() && point.uncompressed_size() == LEN);
    bytes
}

impl From<G1Affine> for Point {
    fn from(point: G1Affine) -> Self {
        Self(uncompressed(point))
    }
}

impl From<G2Affine> for TwistPoint {
    fn from(point: G2Affine) -> Self {
        Self(uncompressed(point))
    }
}

impl Point {
    pub(crate) fn parse(&self) -> Option<G1Affine> {
        G1Affine::deserialize_uncompressed(&self.0[..]).ok()
    }
}

impl TwistPoint {
    fn parse(&self) -> Option<G2Affine> {
        G2Affine::deserialize_uncompressed(&self.0[..]).ok()
    }

    /// For keys that passed [`VerifyingKey::is_valid`]: G2's subgroup check is costly.
    pub(crate) fn parse_unchecked(&self) -> Option<G2Affine> {
        G2Affine::deserialize_uncompressed_unchecked(&self.0[..]).ok()
    }
}

impl VerifyingKey {
    /// The hash that names this key.
    pub fn id(&self) -> Hash {
        hash("tacit/verifying-key/v1", self)
    }

    /// Whether the key has its statement's shape and every point is a proper group element.
    pub fn is_valid(&self) -> bool {
        let (head, shape) = (&self.head, Shape::of(self.kind));
        let fixed = [&head.alpha, &head.constant];
        let mut points = fixed.into_iter().chain(&head.scalars).chain(self.slots.iter().flatten());
        let twists = [&head.beta, &head.gamma, &head.delta].map(TwistPoint::parse);
        head.scalars.len() == shape.scalars
            && self.slots.len() == shape.keys + shape.others
            && self.slots.iter().all(|bases| bases.len() == DEGREE)
            && points.all(|point| point.parse().is_some_and(|point| !point.is_zero()))
            && twists.iter().all(|point| point.is_some_and(|point| !point.is_zero()))
            // They are equal in a key whose ceremony had no second phase, and then anyone can forge.
            && twists[1] != twists[2]
    }
}
