//! Feeds mutants to a decoder. Each `accepts` decodes, checks what it got, and says if it got any.
//!
//! `TACIT_FUZZ_SCALE` multiplies the rounds, and `TACIT_FUZZ_SEED` picks other mutants.

mod mutator;

use crate::mutator::mutant;
use codec::{Decode, DecodeAll, Encode};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::{
    any::type_name,
    env, fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};
use tacit_protocol::hash;

fn setting(name: &str) -> Option<u64> {
    let text = env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// Hands mutants of `valid` to `take`, which must panic on none.
pub fn feed(name: &str, rounds: u64, valid: &[u8], mut take: impl FnMut(&[u8])) {
    let seed = setting("TACIT_FUZZ_SEED").unwrap_or(0);
    for round in 0..rounds * setting("TACIT_FUZZ_SCALE").unwrap_or(1).max(1) {
        // A stream for each round, so that no mutant depends on the scale or on other tests.
        let stream = hash("tacit/fuzz/v1", &(seed, name, round));
        let bytes = mutant(valid, &mut ChaCha8Rng::from_seed(stream));
        if catch_unwind(AssertUnwindSafe(|| take(&bytes))).is_err() {
            let kept = env::temp_dir().join(format!("tacit-fuzz-{}", hex::encode(&stream[..8])));
            fs::write(&kept, &bytes).unwrap();
            panic!(
                "{name} fails in round {round} of TACIT_FUZZ_SEED={seed}, on the input {kept:?}"
            );
        }
    }
}

/// `decoder` must accept `valid`, refuse some mutant of it, and panic on none.
pub fn fuzz(decoder: &str, rounds: u64, valid: &[u8], accepts: impl Fn(&[u8]) -> bool) {
    assert!(accepts(valid), "{decoder} refuses its valid input");
    let mut has_refused = false;
    feed(decoder, rounds, valid, |bytes| has_refused |= !accepts(bytes));
    assert!(has_refused, "{decoder} accepts every mutant");
}

/// For SCALE, in which a value has one encoding. Each value that decodes goes on to `next`.
pub fn fuzz_encoding<T: Encode + Decode>(rounds: u64, valid: T, next: impl Fn(T)) {
    fuzz(type_name::<T>(), rounds, &valid.encode(), |bytes| {
        let Ok(value) = T::decode_all(&mut &bytes[..]) else { return false };
        assert!(value.encode() == bytes, "it has two encodings");
        next(value);
        true
    });
}

/// For a decoder of text.
pub fn fuzz_text(decoder: &str, rounds: u64, valid: &str, accepts: impl Fn(&str) -> bool) {
    fuzz(decoder, rounds, valid.as_bytes(), |bytes| accepts(&String::from_utf8_lossy(bytes)));
}

/// Writes a new file, since ext4 waits for the disk when an old one is overwritten.
pub fn replace_file(path: &Path, bytes: &[u8]) {
    _ = fs::remove_file(path);
    fs::write(path, bytes).unwrap();
}

/// For a decoder that reads the file `name`.
pub fn fuzz_file(name: &str, rounds: u64, valid: &[u8], accepts: impl Fn(&Path) -> bool) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fuzz(name, rounds, valid, |bytes| {
        replace_file(&path, bytes);
        accepts(&path)
    });
}

/// A value of any type without lists: one is a valid version, flag, variant and scalar.
pub fn ones<T: Decode>() -> T {
    T::decode(&mut &[1u8; 4096][..]).unwrap()
}
