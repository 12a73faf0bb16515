//! Any device of the account, a delegate's too, chooses what is inside a note's encryption.

use super::*;
use tacit_circuits::Blinder;
use tacit_fuzzer::{fuzz, fuzz_encoding};
use tacit_protocol::ZERO_ALLOWANCE;

#[test]
fn no_note_opens_an_allowance_to_another_value() {
    let key = SealingKey([1; 32].into());
    let opening = Opening { value: 1250, blinder: Blinder::from_uniform(&[2; 64]) };
    let Step { after, note, .. } = step(&key, 0, ZERO_ALLOWANCE, &opening);
    let opens = |note: &Note| {
        let opened = open(&key, &after, Some(note));
        opened.inspect(|it| assert_eq!(it.to_bytes(), opening.to_bytes())).is_some()
    };
    fuzz_encoding(2000, note, |note| _ = opens(&note));
    fuzz("a note's plaintext", 2000, &opening.to_bytes(), |plain| {
        let mut plain = plain.to_vec();
        plain.resize(Opening::BYTES, 0);
        let sealed = key.seal(&plain, after.bytes()).try_into().unwrap();
        opens(&Note { version: Version::V1, sealed })
    });
}
