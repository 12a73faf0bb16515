//! Keys, claims and openings, of the circuits that are quick to prove.

use codec::Encode;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tacit_circuits::{
    Opening,
    keys::{KeyCache, development},
    prove, samples,
    verifier::{Claim, verify},
};
use tacit_fuzzer::{fuzz, fuzz_encoding, fuzz_file};
use tacit_protocol::{Proof, StatementKind};

/// What a claim's truth rests on. The proof's two hashes count only through the scalars, and the top
/// bit of an uncompressed point is ignored.
fn substance(Claim { key, scalars, proof: Proof { a, b, c, .. }, .. }: &Claim) -> Vec<u8> {
    let key = Vec::from_iter(key.encode().into_iter().map(|byte| byte & 0x7f));
    (key, scalars, a, b, c).encode()
}

#[test]
fn verifying_keys_and_claims() {
    let key = KeyCache::from_environment().load(StatementKind::Withdraw).unwrap();
    fuzz_encoding(1000, key.verifying_key().clone(), |key| {
        let _ = (key.is_valid(), development::contains(&key));
    });

    let (statement, witness) = samples::withdraw();
    let proof = prove(&key, &statement, &witness, &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
    let honest = key.verifying_key().claim(&statement, &[], &proof).unwrap();
    fuzz_encoding(800, honest.clone(), |claim| {
        let (is_honest, is_changed) = (claim == honest, substance(&claim) != substance(&honest));
        assert!(if verify(&[claim]) { !is_changed } else { !is_honest });
    });
}

#[test]
fn proving_keys() {
    let key = KeyCache::from_environment().load(StatementKind::Disclose).unwrap();
    fuzz_file("disclose.key", 40, &key.to_bytes(), |path| tacit_consortium::read_key(path).is_ok());
}

#[test]
fn openings() {
    fuzz("Opening", 5000, &samples::disclose().1.to_bytes(), |bytes| {
        let opening = <&[u8; Opening::BYTES]>::try_from(bytes).ok().and_then(Opening::from_bytes);
        opening.inspect(|opening| assert_eq!(opening.to_bytes(), bytes)).is_some()
    });
}
