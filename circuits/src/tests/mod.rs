mod bundles;
mod dishonest;
mod proofs;
mod shape;

use crate::{Blinder, Provable, statements::Synthesizer};
use ark_bn254::Fr;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(77)
}

fn instance<S: Provable>((statement, witness): &(S, S::Witness)) -> Synthesizer<'_, S> {
    Synthesizer::new(statement, witness, &[0; 32], Blinder(Fr::from(5)))
}
