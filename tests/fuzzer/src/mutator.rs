//! Damages valid bytes, knowing nothing of their format.

use codec::{Compact, Encode};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

/// Integers change their width, their sign or their compact form at these powers of two.
const BOUNDARY_BITS: [u32; 13] = [0, 1, 6, 7, 8, 14, 15, 16, 30, 31, 32, 63, 64];
/// Characters that mean something to a parser, or change length with their case.
const SIGNS: &str = "\0\t\n\r \"#%'()*+,-./09:;=[\\]^_e{}\u{a0}\u{feff}−€İ💶";

pub fn mutant(valid: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = valid.to_vec();
    for _ in 0..pick(&[1, 1, 1, 2, 3, 6], rng) {
        let at = position(bytes.len(), rng);
        let (removed, inserted) = edit(&bytes, at, rng);
        bytes.splice(at..bytes.len().min(at + removed), inserted);
    }
    bytes
}

fn pick<T: Copy>(choices: &[T], rng: &mut ChaCha8Rng) -> T {
    choices[rng.gen_range(0..choices.len())]
}

/// Favours the ends, above all the start: large inputs keep their structure there.
fn position(length: usize, rng: &mut ChaCha8Rng) -> usize {
    let reach = length.min(1usize << rng.gen_range(4..=24u32));
    let distance = rng.gen_range(0..=reach);
    if rng.gen_ratio(1, 4) { length - distance } else { distance }
}

/// How many bytes to remove at `at`, and what to put in their place.
fn edit(bytes: &[u8], at: usize, rng: &mut ChaCha8Rng) -> (usize, Vec<u8>) {
    let (width, span): (usize, usize) = (pick(&[1, 2, 4, 8], rng), pick(&[1, 2, 8, 32, 64], rng));
    let boundary = ((1u128 << pick(&BOUNDARY_BITS, rng)) - rng.gen_range(0..=1u128)) as u64;
    let piece = |from: usize| bytes[from..bytes.len().min(from + span)].to_vec();
    match rng.gen_range(0..14u32) {
        0..=2 => {
            let bit = 1u8 << rng.gen_range(0..8u32);
            (1, Vec::from_iter(bytes.get(at).map(|byte| byte ^ bit)))
        }
        3 => (1, vec![rng.r#gen()]),
        4 => (width, boundary.to_le_bytes()[..width].to_vec()),
        5 => (1, Compact(boundary).encode()),
        6 => (1, boundary.to_string().into_bytes()),
        7 => (pick(&[0, 1], rng), pick(&Vec::from_iter(SIGNS.chars()), rng).to_string().into()),
        8 => (bytes.len(), Vec::new()),
        9 => (span, Vec::new()),
        10 => (0, (0..width).map(|_| rng.r#gen::<u8>()).collect()),
        11 => (span, vec![pick(&[0, 0xff], rng); span]),
        12 => (pick(&[0, span], rng), piece(position(bytes.len(), rng))),
        _ => (0, piece(at).repeat(pick(&[1, 2, 20, 300], rng))),
    }
}
