//! Development keys. Their seed is public, so anyone can forge proofs under them.

use super::VerifyingKey;
use ark_bn254::Fq;
use ark_ff::MontFp;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

/// The x of the point alpha that the seed gives. It does not depend on the circuit, so it marks
/// the development keys of every version.
const ALPHA_X: Fq =
    MontFp!("7616964063383257695685119869172892838276033170593492302178826013589001947138");

/// The randomness of every development key's setup.
pub fn randomness() -> ChaCha20Rng {
    ChaCha20Rng::from_seed(tacit_protocol::hash("tacit/development/v1", &()))
}

/// Whether `key` comes from the development seed.
pub fn contains(key: &VerifyingKey) -> bool {
    key.head.alpha.parse().is_some_and(|alpha| alpha.x == ALPHA_X)
}
