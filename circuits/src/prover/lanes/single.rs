//! Montgomery arithmetic on one element at a time, in 64-bit words.
//!
//! Every value, loose or tight, is below `2p`. The radix 2^256 is over `4p`, so a product needs no
//! last subtraction. Nothing branches on a value, since such a branch is mispredicted half the time.

use super::{Lanes, Prime, complex::Complex};
use ark_bn254::Fq;
use ark_ff::{BigInt, MontConfig};
use core::hint::select_unpredictable;

type Words = [u64; 4];

/// No vector instructions.
#[derive(Clone, Copy)]
pub struct Single;

#[inline(always)]
fn add(mut left: Words, right: Words) -> Words {
    let mut carry = false;
    for (left, right) in left.iter_mut().zip(right) {
        (*left, carry) = left.carrying_add(right, carry);
    }
    left
}

/// The difference modulo 2^256, and whether it was negative.
#[inline(always)]
fn sub(mut left: Words, right: Words) -> (Words, bool) {
    let mut borrow = false;
    for (left, right) in left.iter_mut().zip(right) {
        (*left, borrow) = left.borrowing_sub(right, borrow);
    }
    (left, borrow)
}

/// `left - right`, with `modulus` added if that is negative.
#[inline(always)]
fn sub_modulo(left: Words, right: Words, modulus: Words) -> Words {
    let (difference, is_negative) = sub(left, right);
    add(difference, modulus.map(|word| select_unpredictable(is_negative, word, 0)))
}

#[inline(always)]
fn twice_the_prime<C: MontConfig<4>>() -> Words {
    add(C::MODULUS.0, C::MODULUS.0)
}

/// `sum + value * factor`, as four words and the one above them.
#[inline(always)]
fn accumulate(mut sum: Words, value: &Words, factor: u64) -> (Words, u64) {
    let mut carry = 0;
    for (sum, word) in sum.iter_mut().zip(value) {
        (*sum, carry) = word.carrying_mul_add(factor, *sum, carry);
    }
    (sum, carry)
}

impl<C: MontConfig<4>> Lanes<Prime<C>> for Single {
    const COUNT: usize = 1;
    type Vector = Words;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load_signed(self, lane: impl Fn(usize) -> (Prime<C>, bool)) -> Words {
        let (value, is_negative) = lane(0);
        let (negated, _) = sub(C::MODULUS.0, value.0.0);
        core::array::from_fn(|at| select_unpredictable(is_negative, negated[at], value.0.0[at]))
    }

    #[inline(always)]
    fn store(self, value: &Words, mut lane: impl FnMut(usize, Prime<C>)) {
        lane(0, Prime::<C>::new_unchecked(BigInt(sub_modulo(*value, C::MODULUS.0, C::MODULUS.0))));
    }

    #[inline(always)]
    fn add(self, left: &Words, right: &Words) -> Words {
        sub_modulo(add(*left, *right), twice_the_prime::<C>(), twice_the_prime::<C>())
    }

    #[inline(always)]
    fn sub(self, left: &Words, right: &Words) -> Words {
        sub_modulo(*left, *right, twice_the_prime::<C>())
    }

    /// The sum stays below `3p`, so the two words that pass its top never overflow together.
    #[inline(always)]
    fn mul(self, left: &Words, right: &Words) -> Words {
        let mut sum = [0; 4];
        for &factor in right {
            let (row, top) = accumulate(sum, left, factor);
            let ([_, a, b, c], carry) = accumulate(row, &C::MODULUS.0, row[0].wrapping_mul(C::INV));
            sum = [a, b, c, top + carry];
        }
        sum
    }

    #[inline(always)]
    fn reduce(self, loose: &Words) -> Words {
        *loose
    }
}

impl Complex for Single {
    #[inline(always)]
    fn mul_complex(self, left: &[Words; 2], right: &[Words; 2]) -> [Words; 2] {
        karatsuba(self, left, right)
    }
}

#[inline(always)]
fn karatsuba(
    fq: impl Lanes<Fq, Vector = Words>,
    [a, b]: &[Words; 2],
    [c, d]: &[Words; 2],
) -> [Words; 2] {
    let (ac, bd, all) = (fq.mul(a, c), fq.mul(b, d), fq.mul(&fq.add(a, b), &fq.add(c, d)));
    [fq.sub(&ac, &bd), fq.sub(&all, &fq.add(&ac, &bd))]
}
