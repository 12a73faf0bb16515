//! Groth16 verification with prepared points, one proof or many at a time.
//!
//! This code runs both in Wasm and behind the node's host function. It never panics: bytes that
//! are no point make a claim false.

use crate::{
    Statement, combined_key, field,
    keys::{KeyHead, Point, VerifyingKey},
    small_msm::small_msm,
};
use alloc::vec::Vec;
use ark_bn254::{Bn254, Fr, G1Affine, G1Projective, G2Affine};
use ark_ec::{CurveGroup, pairing::Pairing};
use ark_ff::{AdditiveGroup, Field, Zero};
use ark_serialize::CanonicalDeserialize;
use codec::{Decode, Encode};
#[cfg(feature = "std")]
use rayon::prelude::*;
use scale_info::TypeInfo;
use tacit_ckks::ledger::{BundleKeys, Full, PublicKey};
use tacit_protocol::{Hash, Proof, Scalar, hash, key_hash};

/// A proof with all that is needed to check it.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Claim {
    /// The verifying key, already validated.
    pub key: KeyHead,
    /// The scalar inputs.
    pub scalars: Vec<Scalar>,
    /// The [`prepare`]d point of each polynomial input.
    pub points: Vec<Point>,
    /// The proof.
    pub proof: Proof,
}

impl VerifyingKey {
    /// The claim that `proof` makes about `statement`, whose ledger keys are `keys`. `None` if the
    /// proof is for another verifying key, or the statement names other ledger keys.
    ///
    /// This prepares every point afresh; the chain keeps the keys' points instead.
    pub fn claim<S: Statement>(
        &self,
        statement: &S,
        keys: &[PublicKey],
        proof: &Proof,
    ) -> Option<Claim> {
        let are_named = keys.iter().map(key_hash).eq(statement.keys());
        (self.kind == S::KIND && proof.key == self.id() && are_named).then_some(())?;
        let points = match (&self.slots[..], keys) {
            ([bases], [sender, auditor, payees @ ..]) if S::KIND.is_bundle() => {
                let (sender, auditor) = (sender.clone(), auditor.clone());
                let keys = BundleKeys { sender, auditor, payees: payees.into() };
                alloc::vec![prepare_combined(bases, &keys, &statement.challenge(proof))?]
            }
            (slots, _) => {
                let polys = keys.iter().map(|key| &key.0).chain(statement.ciphertexts());
                let points = slots.iter().zip(polys).map(|(bases, poly)| prepare(bases, poly));
                points.collect::<Option<_>>()?
            }
        };
        Some(Claim {
            key: self.head.clone(),
            scalars: statement.public_scalars(proof),
            points,
            proof: proof.clone(),
        })
    }
}

/// Folds the N inputs that `poly` supplies into one point, under the `bases` of its slot.
pub fn prepare(bases: &[Point], poly: &Full) -> Option<Point> {
    fold(bases, &Vec::from_iter(poly.centred().map(Fr::from)))
}

/// The same, for the combination of a bundle's `keys` at its proof's `challenge`.
pub fn prepare_combined(bases: &[Point], keys: &BundleKeys, challenge: &Scalar) -> Option<Point> {
    fold(bases, &combined_key(keys, challenge)?)
}

fn fold(bases: &[Point], scalars: &[Fr]) -> Option<Point> {
    let bases = bases.iter().map(Point::parse).collect::<Option<Vec<_>>>()?;
    (bases.len() == scalars.len()).then_some(())?;
    #[cfg(feature = "std")]
    let sum = crate::prover::sum_of_products(&bases, scalars);
    #[cfg(not(feature = "std"))]
    let sum = <G1Projective as ark_ec::VariableBaseMSM>::msm_unchecked(&bases, scalars);
    Some(sum.into_affine().into())
}

/// Whether every claim holds.
///
/// The claims' pairing equations are summed under 128-bit weights, which a hash of all the claims
/// fixes. Every verifier thus reaches one verdict, and no prover can make two errors cancel.
pub fn verify(claims: &[Claim]) -> bool {
    weighted_sum_vanishes(claims).unwrap_or(false)
}

fn weighted_sum_vanishes(claims: &[Claim]) -> Option<bool> {
    let seed = hash("tacit/batch-verify/v1", &claims);
    #[cfg(feature = "std")]
    let each = claims.par_iter();
    #[cfg(not(feature = "std"))]
    let each = claims.iter();
    let weighted: Option<Vec<_>> =
        each.enumerate().map(|(at, claim)| Weighted::new(claim, weight(&seed, at))).collect();

    let mut pairs = Vec::new();
    let mut sums: Vec<KeySum> = Vec::new();
    for (claim, weighted) in claims.iter().zip(weighted?) {
        if !sums.iter().any(|sum| sum.key == &claim.key) {
            sums.push(KeySum::new(&claim.key));
        }
        sums.iter_mut().find(|sum| sum.key == &claim.key)?.add(&claim.scalars, &weighted)?;
        pairs.push((weighted.a, weighted.b));
    }
    for sum in sums {
        pairs.extend(sum.into_pairs()?);
    }
    let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let product = Bn254::multi_miller_loop(G1Projective::normalize_batch(&left), right);
    Some(Bn254::final_exponentiation(product)?.is_zero())
}

fn weight(seed: &Hash, position: usize) -> Fr {
    if position == 0 {
        return Fr::ONE;
    }
    let bytes = hash("tacit/batch-weight/v1", &(seed, position as u64));
    Fr::from(u128::from_le_bytes(core::array::from_fn(|i| bytes[i])))
}

type Lines = <Bn254 as Pairing>::G2Prepared;

/// One claim's points, checked for subgroup membership. Only `a` is scaled by its weight yet.
struct Weighted {
    weight: Fr,
    a: G1Projective,
    b: Lines,
    c: G1Affine,
    points: G1Projective,
}

impl Weighted {
    fn new(Claim { proof, points, .. }: &Claim, weight: Fr) -> Option<Self> {
        Some(Self {
            weight,
            a: G1Affine::deserialize_compressed(&proof.a[..]).ok()? * weight,
            b: G2Affine::deserialize_compressed(&proof.b[..]).ok()?.into(),
            c: G1Affine::deserialize_compressed(&proof.c[..]).ok()?,
            points: points.iter().map(Point::parse).sum::<Option<_>>()?,
        })
    }
}

/// The claims under one verifying key.
struct KeySum<'a> {
    key: &'a KeyHead,
    /// The weighted sum of each scalar input.
    scalars: Vec<Fr>,
    weights: Vec<Fr>,
    points: Vec<G1Projective>,
    c: Vec<G1Projective>,
}

impl<'a> KeySum<'a> {
    fn new(key: &'a KeyHead) -> Self {
        let scalars = alloc::vec![Fr::ZERO; key.scalars.len()];
        Self { key, scalars, weights: Vec::new(), points: Vec::new(), c: Vec::new() }
    }

    fn add(&mut self, scalars: &[Scalar], claim: &Weighted) -> Option<()> {
        (scalars.len() == self.scalars.len()).then_some(())?;
        for (sum, scalar) in self.scalars.iter_mut().zip(scalars) {
            *sum += field::element(scalar) * claim.weight;
        }
        self.weights.push(claim.weight);
        self.points.push(claim.points);
        self.c.push(claim.c.into());
        Some(())
    }

    fn into_pairs(self) -> Option<[(G1Projective, Lines); 3]> {
        let Self { key, scalars, weights, points, c } = self;
        let weight: Fr = weights.iter().sum();
        let parse = |point: &Point| point.parse().map(G1Projective::from);
        let bases = key.scalars.iter().chain([&key.constant]).map(parse);
        let bases = bases.chain(points.into_iter().map(Some)).collect::<Option<Vec<_>>>()?;
        let inputs = small_msm(&bases, &[&scalars[..], &[weight], &weights].concat())?;
        Some([
            (-(parse(&key.alpha)? * weight), key.beta.parse_unchecked()?.into()),
            (-inputs, key.gamma.parse_unchecked()?.into()),
            (-small_msm(&c, &weights)?, key.delta.parse_unchecked()?.into()),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{keys::KeyCache, prove, samples};
    use ark_bn254::Fq2;
    use tacit_protocol::StatementKind;

    #[test]
    fn points_outside_their_groups_are_refused_before_any_pairing() {
        let on_twist = |x: u64| G2Affine::get_point_from_x_unchecked(Fq2::from(x), true);
        let outsider = (1..).find_map(on_twist).unwrap();
        assert!(!outsider.is_in_correct_subgroup_assuming_on_curve());

        let key = KeyCache::from_environment().load(StatementKind::Withdraw).unwrap();
        let (statement, witness) = samples::withdraw();
        let proof = prove(&key, &statement, &witness, &mut crate::tests::rng()).unwrap();
        let honest = key.verifying_key().claim(&statement, &[], &proof).unwrap();
        assert!(Weighted::new(&honest, Fr::ONE).is_some());
        let changes: [&dyn Fn(&mut Claim); 3] = [
            &|claim| claim.proof.b = field::compressed(&outsider),
            &|claim| claim.proof.a = [0xff; 32],
            &|claim| claim.points.push(Point([1; 64])),
        ];
        for change in changes {
            let mut claim = honest.clone();
            change(&mut claim);
            assert!(Weighted::new(&claim, Fr::ONE).is_none() && !verify(&[claim]));
        }

        let mut key = key.verifying_key().clone();
        key.head.beta = outsider.into();
        assert!(!key.is_valid());
    }
}
