//! Residues as fixed-width little-endian fields, and residues from a public seed.

use alloc::vec::Vec;
use rand::RngCore;

/// Bits in a field for residues of `modulus`. With up to 57, a field lies within one word.
pub const fn width(modulus: u64) -> u32 {
    modulus.ilog2() + 1
}

/// Bytes in `count` fields. Every count here is a multiple of eight, so no bit is left over.
pub const fn length(count: usize, modulus: u64) -> usize {
    count / 8 * width(modulus) as usize
}

/// Appends `residues` to `bytes`.
#[inline]
pub fn pack(residues: &[u64], modulus: u64, bytes: &mut Vec<u8>) {
    let (start, bits) = (bytes.len(), width(modulus) as usize);
    let end = start + length(residues.len(), modulus);
    bytes.resize(end + 8, 0);
    // Wasm has no 128-bit shift, so each field is written in one word with the bits just before it.
    let mut word = 0;
    for (at, &residue) in residues.iter().enumerate() {
        let (byte, offset) = (start + at * bits / 8, at * bits % 8);
        word |= residue << offset;
        bytes[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
        word = word.checked_shr(((offset + bits) / 8 * 8) as u32).unwrap_or(0);
    }
    bytes.truncate(end);
}

#[inline]
fn fields(bytes: &[u8], modulus: u64) -> impl Iterator<Item = u64> {
    let bits = width(modulus) as usize;
    let field = move |start: usize| {
        let rest = &bytes[start / 8..];
        let short = || rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let word = rest.first_chunk().map_or_else(short, |word| u64::from_le_bytes(*word));
        (word >> (start % 8)) & ((1 << bits) - 1)
    };
    (0..8 * bytes.len() / bits).map(move |at| field(at * bits))
}

/// The fields of `bytes`, unless one is `modulus` or more.
#[inline]
pub fn unpack(bytes: &[u8], modulus: u64) -> Option<Vec<u64>> {
    let residues: Vec<u64> = fields(bytes, modulus).collect();
    residues.iter().all(|&residue| residue < modulus).then_some(residues)
}

/// Whether [`unpack`] would take `bytes`.
#[cfg(feature = "std")]
pub fn is_reduced(bytes: &[u8], modulus: u64) -> bool {
    fields(bytes, modulus).all(|residue| residue < modulus)
}

/// `count` uniform residues: the low bits of each word of `stream` that are below `modulus`.
pub fn uniform(stream: &mut impl RngCore, count: usize, modulus: u64) -> Vec<u64> {
    let mask = (1 << width(modulus)) - 1;
    let draw = |_| loop {
        let candidate = stream.next_u64() & mask;
        if candidate < modulus {
            return candidate;
        }
    };
    (0..count).map(draw).collect()
}
