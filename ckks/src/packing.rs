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
    let end = bytes.len() + length(residues.len(), modulus);
    bytes.reserve(end - bytes.len() + 8);
    let (mut buffer, mut filled) = (0u128, 0);
    for &residue in residues {
        buffer |= u128::from(residue) << filled;
        filled += width(modulus);
        if filled >= 64 {
            bytes.extend_from_slice(&(buffer as u64).to_le_bytes());
            buffer >>= 64;
            filled -= 64;
        }
    }
    bytes.extend_from_slice(&(buffer as u64).to_le_bytes());
    bytes.truncate(end);
}

/// The fields of `bytes`, unless one is `modulus` or more.
#[inline]
pub fn unpack(bytes: &[u8], modulus: u64) -> Option<Vec<u64>> {
    let bits = width(modulus) as usize;
    let field = |start: usize| {
        let rest = &bytes[start / 8..];
        let short = || rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let word = rest.first_chunk().map_or_else(short, |word| u64::from_le_bytes(*word));
        (word >> (start % 8)) & ((1 << bits) - 1)
    };
    let residues: Vec<u64> = (0..8 * bytes.len() / bits).map(|at| field(at * bits)).collect();
    residues.iter().all(|&residue| residue < modulus).then_some(residues)
}

/// `count` uniform residues: the low bits of each word of `stream` that are below `modulus`.
pub fn uniform(stream: &mut impl RngCore, count: usize, modulus: u64) -> Vec<u64> {
    let candidates = core::iter::repeat_with(|| stream.next_u64() & ((1 << width(modulus)) - 1));
    candidates.filter(|&candidate| candidate < modulus).take(count).collect()
}
