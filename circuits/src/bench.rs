//! Times the transfer statement, beside `ark-groth16` on the same circuit, key and threads.

use crate::{
    Blinder, ProveError, field,
    keys::ProvingKey,
    prove,
    prover::{self, lanes::Vectors},
    qap::SnarkjsReduction,
    samples,
    statements::Synthesizer,
    verifier,
};
use ark_bn254::{Bn254, Fr, G1Projective};
use ark_ec::AffineRepr;
use ark_groth16::{Groth16, prepare_verifying_key};
use codec::Encode;
use rand::rngs::OsRng;
use std::time::{Duration, Instant};

/// Proofs in the batch that [`Report::verify_batched`] is measured on.
pub const BATCH: usize = 64;

/// Medians over one run.
#[derive(Clone, Debug)]
pub struct Report {
    /// Constraints in the circuit.
    pub constraints: usize,
    /// Its public inputs.
    pub inputs: usize,
    /// Threads that both provers may use.
    pub threads: usize,
    /// Bytes in a transfer and its proof.
    pub call_bytes: usize,
    /// Our prover, from the witness to the proof.
    pub prove: Duration,
    /// The same with each kind of vector that the processor has. The last is the one in use.
    pub prove_by_vectors: Vec<(&'static str, Duration)>,
    /// `ark-groth16`'s prover, likewise.
    pub prove_arkworks: Duration,
    /// Our verifier on one proof, from its bytes and the keys' prepared points.
    pub verify: Duration,
    /// The same, for each proof of a batch.
    pub verify_batched: Duration,
    /// `ark-groth16`'s verifier on one decoded proof, with all inputs already prepared.
    pub verify_arkworks: Duration,
}

/// The benchmark measured something that is not a valid proof.
#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    /// Our prover failed.
    #[error(transparent)]
    Prove(#[from] ProveError),
    /// A prover or verifier disagreed.
    #[error("a proof of a true statement did not verify")]
    Unverified,
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed());
    result
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times.get(times.len() / 2).copied().unwrap_or_default()
}

/// Runs `rounds` rounds under the transfer `key`. The contestants take turns within each.
pub fn run(key: &ProvingKey, rounds: usize) -> Result<Report, BenchError> {
    type Arkworks = Groth16<Bn254, SnarkjsReduction>;
    let (statement, witness) = samples::transfer();
    let instance =
        || Synthesizer::new(&statement, &witness, &key.id(), Blinder::random(&mut OsRng));
    let claim = |proof| key.verifying_key().claim(&statement, &witness.keys, &proof);
    let prepared_key = prepare_verifying_key(&key.inner.vk);
    let [mut ours, mut theirs, mut single, mut batched, mut reference] = [const { Vec::new() }; 5];
    let mut by_vectors = Vec::from_iter(Vectors::available().map(|kind| (kind, Vec::new())));
    let mut call_bytes = 0;

    for _ in 0..rounds {
        let proof = timed(&mut ours, || prove(key, &statement, &witness, &mut OsRng))?;
        call_bytes = (&statement.transfer, &proof).encoded_size();
        let own = claim(proof).ok_or(BenchError::Unverified)?;

        for (vectors, times) in &mut by_vectors {
            timed(times, || prover::prove_with(*vectors, key, &statement, &witness, &mut OsRng))?;
        }

        let (transcript, points) = timed(&mut theirs, || {
            let instance = instance();
            let transcript = instance.transcript;
            (
                transcript,
                Arkworks::create_random_proof_with_reduction(instance, &key.inner, &mut OsRng),
            )
        });
        let points = points.map_err(|_| BenchError::Unverified)?;
        let other = claim(prover::encode(key.id(), &transcript, &points));
        let other = other.ok_or(BenchError::Unverified)?;
        let inputs = prepared_inputs(key, &other).ok_or(BenchError::Unverified)?;

        let batch: Vec<_> = [&own, &other].into_iter().cycle().take(BATCH).cloned().collect();
        let verified = timed(&mut single, || verifier::verify(&batch[..1]))
            && timed(&mut batched, || verifier::verify(&batch))
            && timed(&mut reference, || {
                Arkworks::verify_proof_with_prepared_inputs(&prepared_key, &points, &inputs)
            }) == Ok(true);
        if !verified {
            return Err(BenchError::Unverified);
        }
    }

    let rows = instance().evaluate();
    Ok(Report {
        constraints: rows.a.len(),
        inputs: rows.inputs.len(),
        threads: rayon::current_num_threads(),
        call_bytes,
        prove: median(ours),
        prove_by_vectors: by_vectors
            .into_iter()
            .map(|(it, times)| (it.name(), median(times)))
            .collect(),
        prove_arkworks: median(theirs),
        verify: median(single),
        verify_batched: median(batched) / BATCH as u32,
        verify_arkworks: median(reference),
    })
}

/// The value of each variable of the timed statement, in decimal and in the order of its `.r1cs`.
pub fn assignment() -> Vec<String> {
    let (statement, witness) = samples::transfer();
    let blinder = Blinder::random(&mut OsRng);
    let rows = Synthesizer::new(&statement, &witness, &[0; 32], blinder).evaluate();
    [Fr::from(1)].iter().chain(&rows.inputs).chain(&rows.witness).map(Fr::to_string).collect()
}

fn prepared_inputs(key: &ProvingKey, claim: &verifier::Claim) -> Option<G1Projective> {
    let (constant, bases) = key.inner.vk.gamma_abc_g1.split_first()?;
    let scalars = bases.iter().zip(&claim.scalars).map(|(&base, k)| base * field::element(k));
    let points = claim.points.iter().map(|point| point.parse()).sum::<Option<G1Projective>>()?;
    Some(scalars.fold(constant.into_group() + points, |sum, term| sum + term))
}
