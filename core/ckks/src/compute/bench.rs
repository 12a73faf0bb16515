//! Times a multiplication with its relinearisation and rescaling.

use super::{Ciphertext, Context, Error, EvaluationKeys, SecretKey};
use rand::SeedableRng;
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// Each ring degree with its chain, and the multiplications that make a round of about equal length.
/// Threads share those out, as they do a run's ciphertexts. The special prime has 50 bits.
const SETS: [(usize, &[u32], u32); 2] =
    [(8192, &[50, 40, 40], 128), (16384, &[50, 40, 40, 40, 40, 40, 40, 40], 16)];

/// The parameter sets that are timed.
pub fn contexts() -> Result<Vec<Context>, Error> {
    SETS.into_iter().map(|(degree, chain, _)| Context::new(degree, chain, 50)).collect()
}

/// The median time of one multiplication under one parameter set.
pub struct Timing {
    /// The parameters.
    pub context: Context,
    /// On one thread.
    pub one_thread: Duration,
    /// On two.
    pub two_threads: Duration,
}

/// Times both parameter sets over `rounds` rounds, in which one and two threads take turns.
pub fn run(rounds: usize) -> Result<Vec<Timing>, Error> {
    let sets = contexts()?.into_iter().zip(SETS);
    sets.map(|(context, (.., batch))| time(context, batch, rounds)).collect()
}

fn time(context: Context, batch: u32, rounds: usize) -> Result<Timing, Error> {
    let rng = &mut rand_chacha::ChaCha20Rng::seed_from_u64(0);
    let (secret, mut keys) = (SecretKey::generate(&context, rng), EvaluationKeys::new(&context));
    keys.insert(&secret.relinearisation_key(context.depth(), rng))?;
    let mut encrypt = |value| Ciphertext::try_from(&secret.encrypt(&[value], rng)?);
    let (left, right) = (encrypt(1.5)?, encrypt(-2.5)?);

    let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    let (pools, mut times) = (pools.map(|pool| pool.expect("threads can start")), [vec![], vec![]]);
    for _ in 0..rounds.max(1) {
        for (pool, times) in pools.iter().zip(&mut times) {
            let start = Instant::now();
            let multiply = |_| keys.multiply(&left, &right).map(drop);
            pool.install(|| (0..batch).into_par_iter().try_for_each(multiply))?;
            times.push(start.elapsed() / batch);
        }
    }
    let [one_thread, two_threads] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    });
    Ok(Timing { context, one_thread, two_threads })
}
