//! The test that a device must pass before any result of its own is used.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tacit_ckks::compute::{Context, Header, Kind, Packed, SecretKey};
use tacit_programs::execution::{Fault, Machine, blob_hashes};
use tacit_protocol::Hash;

/// A ciphertext whose residues are the first `kinds` of the extremes.
fn extreme(context: &Context, kinds: usize, rng: &mut ChaCha8Rng) -> Result<Packed, Fault> {
    let mut words = Vec::new();
    for q in Vec::from_iter(context.primes().take(context.depth() + 1)).repeat(2) {
        let extremes = [q - 1, q / 2, q / 2 + 1, 0, 1];
        words.extend((0..context.degree()).map(|_| extremes[rng.gen_range(0..kinds)]));
    }
    Ok(Packed::ciphertext(context, context.depth(), words)?)
}

/// The hashes of what `machine` gives for fixed inputs, through operations that use every kernel.
pub fn answers(machine: &mut impl Machine, context: &Context) -> Result<Vec<Hash>, Fault> {
    let (rng, level) = (&mut ChaCha8Rng::seed_from_u64(2), context.depth());
    let secret = SecretKey::generate(context, rng);
    let keys = [secret.relinearisation_key(level, rng), secret.rotation_key(5, level, rng)];
    let keys = machine.load_keys(context, keys.iter().map(|key| Ok(key.to_bytes())))?;
    let keys = &[&keys; 3];
    let lanes =
        [extreme(context, 1, rng)?, secret.encrypt(&[1.5], rng)?, extreme(context, 5, rng)?];
    let header = Header { kind: Kind::Ciphertext, level };

    let x = machine.load(context, header, lanes.len(), |at| Ok(lanes[at].to_bytes()))?;
    let square = machine.multiply(&x, &x, keys)?;
    let rescaled = machine.multiply_to_level(&x, -1e20, level - 1)?;
    let results = [
        machine.rotate(&x, 5, keys)?,
        machine.rotate(&square, 5, keys)?,
        machine.sub(&square, &rescaled)?,
        machine.add_constant(&square, &[0.5, -3.0, 0.0])?,
        machine.gather(&x, &[0..3, 1..1])?,
        x,
    ];
    let mut hashes = Vec::new();
    for values in &results {
        let pending = machine.start_store(values)?;
        hashes.extend(machine.finish_store(pending, |_, blobs| Ok(blob_hashes(&blobs)))?);
    }
    machine.finish().map(|()| hashes)
}
