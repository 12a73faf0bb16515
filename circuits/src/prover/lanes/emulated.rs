//! One lane of AVX-512 IFMA, in plain instructions.

use super::{WIDEST, limbs::Words};

const MASK: u64 = (1 << 52) - 1;

#[derive(Clone, Copy)]
pub struct Ifma;

impl Words for Ifma {
    const COUNT: usize = 1;
    const BITS: usize = 52;
    const IS_ROOMY: bool = false;
    type Word = u64;

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn factor<const N: usize>(limbs: &[u64; N]) -> &[u64; N] {
        limbs
    }

    fn read(self, lanes: [u64; WIDEST]) -> u64 {
        lanes[0]
    }

    fn write(self, word: u64) -> [u64; WIDEST] {
        [word; WIDEST]
    }

    fn add(self, left: u64, right: u64) -> u64 {
        left.wrapping_add(right)
    }

    fn sub(self, left: u64, right: u64) -> u64 {
        left.wrapping_sub(right)
    }

    fn and(self, left: u64, right: u64) -> u64 {
        left & right
    }

    fn shift(self, word: u64, bits: isize) -> u64 {
        let count = bits.unsigned_abs() as u32;
        if bits < 0 { word.unbounded_shr(count) } else { word.unbounded_shl(count) }
    }

    /// The instructions read only the low 52 bits of each factor.
    fn mul_add(self, [low, high]: [u64; 2], left: u64, right: u64) -> [u64; 2] {
        let product = u128::from(left & MASK) * u128::from(right & MASK);
        [low.wrapping_add(product as u64 & MASK), high.wrapping_add((product >> 52) as u64)]
    }
}
