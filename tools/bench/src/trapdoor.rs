//! Proofs simulated from the development keys' public seed.
//!
//! Whoever knows a setup's secrets can solve the verification equation for any inputs. Such a proof
//! is distributed as a real one is, so a node does the same work on it.

use ark_bn254::{Fr, G1Projective, G2Projective};
use ark_ec::scalar_mul::BatchMulPreprocessing;
use ark_ff::{Field, PrimeField, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use ark_serialize::CanonicalSerialize;
use rand::Rng;
use tacit_circuits::{
    Shape, Statement, combined_key,
    constraints::Constraints,
    keys::{Point, VerifyingKey, development},
};
use tacit_ckks::ledger::{BundleKeys, DEGREE, Full};
use tacit_protocol::{Hash, Proof, Scalar};

/// Sizes the tables of the generators' multiples.
const EXPECTED_PRODUCTS: usize = 10_000;

/// The secrets behind one statement's development key.
pub struct Trapdoor {
    /// The id of that key.
    pub key: Hash,
    alpha_beta: Fr,
    over_gamma: Fr,
    over_delta: Fr,
    /// What each input, and first the constant, adds to the exponent of the equation.
    inputs: Vec<Fr>,
    shape: Shape,
    g1: BatchMulPreprocessing<G1Projective>,
    g2: BatchMulPreprocessing<G2Projective>,
}

/// What a polynomial in one slot adds to the exponent.
#[derive(Clone, Copy)]
pub struct Folded(Fr);

impl Trapdoor {
    /// Draws the secrets as `ark-groth16`'s setup does. `None` unless they give `key`.
    pub fn of(key: &VerifyingKey) -> Option<Self> {
        let (rng, circuit) = (&mut development::randomness(), Constraints::of(key.kind));
        let [alpha, beta, gamma, delta] = [(); 4].map(|()| Fr::rand(rng));
        let (g1, g2) = (G1Projective::rand(rng), G2Projective::rand(rng));
        let (rows, count) = (circuit.matrices[0].len(), 1 + circuit.inputs);
        let domain = Radix2EvaluationDomain::<Fr>::new(rows + count)?;
        let basis =
            domain.evaluate_all_lagrange_coefficients(domain.sample_element_outside_domain(rng));

        // Each input has a row of `A` to itself, after the circuit's own.
        let mut inputs = Vec::from_iter(basis[rows..rows + count].iter().map(|row| beta * row));
        for (matrix, factor) in circuit.matrices.iter().zip([beta, alpha, Fr::ONE]) {
            for (row, at_tau) in matrix.iter().zip(&basis) {
                for (coefficient, input) in row.iter().filter(|term| term.1 < count) {
                    inputs[*input] += factor * at_tau * coefficient;
                }
            }
        }
        let trapdoor = Self {
            key: key.id(),
            alpha_beta: alpha * beta,
            over_gamma: gamma.inverse()?,
            over_delta: delta.inverse()?,
            inputs,
            shape: Shape::of(key.kind),
            g1: BatchMulPreprocessing::new(g1, EXPECTED_PRODUCTS),
            g2: BatchMulPreprocessing::new(g2, EXPECTED_PRODUCTS),
        };
        (trapdoor.point(Folded(trapdoor.inputs[0])) == key.head.constant).then_some(trapdoor)
    }

    /// What `poly` adds to the exponent, as the polynomial number `slot` of a statement.
    pub fn fold(&self, slot: usize, poly: &Full) -> Folded {
        self.fold_values(slot, poly.centred().map(Fr::from))
    }

    fn fold_values(&self, slot: usize, values: impl Iterator<Item = Fr>) -> Folded {
        let weights = &self.inputs[1 + self.shape.scalars + slot * DEGREE..];
        Folded(values.zip(weights).map(|(value, weight)| value * weight).sum())
    }

    /// The point that the chain would prepare.
    pub fn point(&self, Folded(exponent): Folded) -> Point {
        self.g1.batch_mul(&[exponent * self.over_gamma])[0].into()
    }

    /// A proof of `statement`, true or not, whose ledger keys fold to `keys`.
    pub fn simulate(
        &self,
        statement: &impl Statement,
        keys: &[Folded],
        rng: &mut impl Rng,
    ) -> Proof {
        self.solve(statement, |_| keys.into(), rng)
    }

    /// The same, for a bundle with these `keys`.
    pub fn simulate_bundle(
        &self,
        bundle: &impl Statement,
        keys: &BundleKeys,
        rng: &mut impl Rng,
    ) -> Proof {
        let combined =
            |proof: &Proof| combined_key(keys, &bundle.challenge(proof)).into_iter().flatten();
        self.solve(bundle, |proof| vec![self.fold_values(0, combined(proof))], rng)
    }

    fn solve(
        &self,
        statement: &impl Statement,
        keys: impl FnOnce(&Proof) -> Vec<Folded>,
        rng: &mut impl Rng,
    ) -> Proof {
        let [witness_hash, a, b] = [(); 3].map(|()| Fr::rand(rng));
        let witness_hash = Scalar::new(compressed(witness_hash)).unwrap_or_default();
        let blank = Proof { key: self.key, witness_hash, a: [0; 32], b: [0; 64], c: [0; 32] };

        let (scalars, keys) = (statement.public_scalars(&blank), keys(&blank));
        let scalars = scalars.iter().map(|scalar| Fr::from_le_bytes_mod_order(scalar.bytes()));
        let cells =
            (keys.len()..).zip(statement.ciphertexts()).map(|(slot, c1)| self.fold(slot, c1));
        let polys = keys.iter().copied().chain(cells).map(|Folded(exponent)| exponent);
        let weighted = scalars.zip(&self.inputs[1..]).map(|(scalar, weight)| scalar * weight);
        let inputs = self.inputs[0] + weighted.chain(polys).sum::<Fr>();

        let c = (a * b - self.alpha_beta - inputs) * self.over_delta;
        let in_g1 = self.g1.batch_mul(&[a, c]);
        let b = self.g2.batch_mul(&[b])[0];
        Proof { a: compressed(in_g1[0]), b: compressed(b), c: compressed(in_g1[1]), ..blank }
    }
}

fn compressed<const LEN: usize>(value: impl CanonicalSerialize) -> [u8; LEN] {
    let mut bytes = [0; LEN];
    value
        .serialize_compressed(&mut bytes[..])
        .expect("a proof's fields have room for their points");
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use tacit_circuits::{keys::KeyCache, samples, verifier};
    use tacit_protocol::StatementKind;

    #[test]
    fn a_simulated_proof_verifies_for_its_own_statement_only() {
        let key = KeyCache::from_environment().load(StatementKind::Refresh).unwrap();
        let (mut key, (mut statement, witness)) = (key.verifying_key().clone(), samples::refresh());
        let trapdoor = Trapdoor::of(&key).unwrap();
        let folded = [0, 1].map(|slot| trapdoor.fold(slot, &witness.keys[slot].0));
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let proof = trapdoor.simulate(&statement, &folded, rng);

        let claim = key.claim(&statement, &witness.keys, &proof).unwrap();
        assert_eq!(claim.points[..2], folded.map(|it| trapdoor.point(it)));
        assert!(verifier::verify(&[claim]));
        statement.refresh.asset += 1;
        assert!(!verifier::verify(&[key.claim(&statement, &witness.keys, &proof).unwrap()]));

        key.head.constant = key.head.alpha;
        assert!(Trapdoor::of(&key).is_none());
    }
}
