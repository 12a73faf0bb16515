//! Times a whole run of three parties, from their secrets to the opened result.
//!
//! `make bench` times the same steps in Lattigo and OpenFHE, so change them together.

use super::{CommonSeed, DecryptionShare, Opening, Party, Share};
use crate::compute::{Ciphertext, Context, Error, EvaluationKeys};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use std::time::{Duration, Instant};

/// The flood that OpenFHE adds unless told otherwise.
const FLOOD_BITS: u32 = 20;
/// Far above the noise of a right result, and far below the error of a wrong one.
const TOLERANCE: f64 = 1e-3;

/// The median time of `rounds` runs on one thread, under the parameters of the example `quote`.
///
/// # Panics
///
/// If a run opens anything but what plain arithmetic gives.
pub fn run(rounds: usize) -> Result<Duration, Error> {
    let context = Context::new(16384, &[50; 4], 50)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start");
    let rng = &mut ChaCha20Rng::seed_from_u64(0);
    let mut times = Vec::new();
    for _ in 0..rounds.max(1) {
        let columns @ [x, y, z] = &[(); 3]
            .map(|()| Vec::from_iter((0..context.slots()).map(|_| rng.gen_range(-1.0..1.0))));
        let start = Instant::now();
        let found = pool.install(|| multiply_add(&context, columns, rng))?;
        times.push(start.elapsed());
        let is_right = |at: usize| (found[at] - (x[at] * y[at] + z[at])).abs() < TOLERANCE;
        assert!((0..context.slots()).all(is_right), "the timed result is wrong");
    }
    times.sort();
    Ok(times[times.len() / 2])
}

/// The sum of every party's `share` of a key.
fn sum(
    [first, others @ ..]: &[Party; 3],
    mut share: impl FnMut(&Party) -> Result<Share, Error>,
) -> Result<Share, Error> {
    let mut sum = share(first)?;
    others.iter().try_for_each(|party| sum.add(&share(party)?))?;
    Ok(sum)
}

/// `x * y + z`, of one column from each party, under a new joint key.
fn multiply_add(
    context: &Context,
    columns: &[Vec<f64>; 3],
    rng: &mut ChaCha20Rng,
) -> Result<Vec<f64>, Error> {
    let (common, depth) = (CommonSeed(rng.r#gen()), context.depth());
    let parties = [(); 3].map(|()| Party::generate(context, common, rng));
    let key = sum(&parties, |party| Ok(party.public_key_share(rng)))?.public_key(common)?;
    let first = sum(&parties, |party| Ok(party.first_relinearisation_share(depth, rng)))?;
    let second = sum(&parties, |party| party.second_relinearisation_share(&first, rng))?;
    let mut keys = EvaluationKeys::new(context);
    keys.insert(&Share::relinearisation_key(&first, &second)?)?;

    let [x, y, z] = columns.each_ref().map(|it| Ciphertext::try_from(&key.encrypt(it, rng)?));
    let result = keys.multiply(&x?, &y?)?.add(&z?)?;

    let mut opened = DecryptionShare::of_nobody(&result, Opening::Slots);
    for party in &parties {
        opened.add(&party.decryption_share(&result, Opening::Slots, FLOOD_BITS, rng)?)?;
    }
    let scale = context.scale(result.level());
    Ok(opened.decode().iter().map(|[high, _]| high / scale).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_timed_run_opens_the_right_result() {
        super::run(1).unwrap();
    }
}
