//! The Groth16 prover.

mod fft;
pub mod lanes;
mod msm;
mod sums;

use crate::{
    Blinder, Provable, field,
    gadgets::Evaluator,
    keys::ProvingKey,
    statements::{Synthesizer, Transcript},
};
use ark_bn254::{Bn254, Fq, Fq2, Fr, G1Affine, G1Projective};
use ark_ec::CurveGroup;
use ark_ff::{Field, UniformRand};
use lanes::{Lanes, Vectors, with_lanes};
use msm::Scalars;
use rand::{CryptoRng, RngCore};
use tacit_protocol::{Hash, Proof};
use zeroize::Zeroizing;

/// Why no proof was made.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProveError {
    /// The key belongs to another circuit.
    #[error("the proving key is not for the {0} statement")]
    WrongKey(&'static str),
    /// The statement is false, or the witness does not show it.
    #[error("the witness breaks these clauses of the {0} statement: {1}")]
    Unsatisfied(&'static str, String),
}

/// Proves `statement`. Its running time depends on the witness, and not every intermediate copy of
/// the witness is wiped.
pub fn prove<S: Provable>(
    key: &ProvingKey,
    statement: &S,
    witness: &S::Witness,
    rng: &mut (impl RngCore + CryptoRng),
) -> Result<Proof, ProveError> {
    prove_with(Vectors::fastest(), key, statement, witness, rng)
}

pub(crate) fn prove_with<S: Provable>(
    vectors: Vectors,
    key: &ProvingKey,
    statement: &S,
    witness: &S::Witness,
    rng: &mut (impl RngCore + CryptoRng),
) -> Result<Proof, ProveError> {
    if key.verifying_key().kind != S::KIND {
        return Err(ProveError::WrongKey(S::KIND.name()));
    }
    let instance = Synthesizer::new(statement, witness, &key.id(), Blinder::random(rng));
    let rows = instance.evaluate();
    if !rows.broken.is_empty() {
        return Err(ProveError::Unsatisfied(S::KIND.name(), format!("{:?}", rows.broken)));
    }
    let points = prove_rows(vectors, &key.inner, &rows, Fr::rand(rng), Fr::rand(rng));
    Ok(encode(key.id(), &instance.transcript, &points))
}

pub(crate) fn encode(
    key: Hash,
    transcript: &Transcript,
    proof: &ark_groth16::Proof<Bn254>,
) -> Proof {
    Proof {
        key,
        witness_hash: field::scalar(transcript.witness_hash),
        a: field::compressed(&proof.a),
        b: field::compressed(&proof.b),
        c: field::compressed(&proof.c),
    }
}

/// `sum(scalars[i] * bases[i])`, on the fastest vectors.
pub(crate) fn sum_of_products(bases: &[G1Affine], scalars: &[Fr]) -> G1Projective {
    with_lanes!(Vectors::fastest(), |lanes| Scalars::new(scalars.iter()).times(lanes, bases))
}

pub(crate) fn prove_rows(
    vectors: Vectors,
    key: &ark_groth16::ProvingKey<Bn254>,
    rows: &Evaluator,
    r: Fr,
    s: Fr,
) -> ark_groth16::Proof<Bn254> {
    with_lanes!(vectors, |lanes| prove_in(lanes, key, rows, r, s))
}

fn prove_in(
    lanes: impl Lanes<Fr> + Lanes<Fq> + Lanes<Fq2>,
    key: &ark_groth16::ProvingKey<Bn254>,
    rows: &Evaluator,
    r: Fr,
    s: Fr,
) -> ark_groth16::Proof<Bn254> {
    let inputs = [&[Fr::ONE][..], &rows.inputs].concat();
    // Each half has serial stretches, which the other's parallel ones fill.
    let ((a, (b, b_in_g1)), secret_sum) = rayon::join(
        || {
            let all = Scalars::new(inputs.iter().chain(&rows.witness));
            let b = || {
                rayon::join(
                    || all.times(lanes, &key.b_g2_query),
                    || all.times(lanes, &key.b_g1_query),
                )
            };
            rayon::join(|| all.times(lanes, &key.a_query), b)
        },
        || {
            let quotient = Zeroizing::new(fft::quotient(lanes, &rows.a, &rows.b, &inputs));
            let secrets = Scalars::new(rows.witness.iter().chain(quotient.iter()));
            secrets.times(lanes, key.l_query.iter().chain(&key.h_query))
        },
    );
    let a = a + key.vk.alpha_g1 + key.delta_g1 * r;
    let b = b + key.vk.beta_g2 + key.vk.delta_g2 * s;
    // The delta term of B in G1 would cancel against that of C, so both are left out.
    let c = secret_sum + a * s + (b_in_g1 + key.beta_g1) * r;
    ark_groth16::Proof { a: a.into_affine(), b: b.into_affine(), c: c.into_affine() }
}
