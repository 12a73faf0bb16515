//! The field of G2, whose elements are `a + bi` with `i^2 = -1`, in any lanes of the field beneath.

use super::{Lanes, WIDEST};
use ark_bn254::{Fq, Fq2};

/// Lanes of `Fq` with their own best way to multiply in `Fq2`.
pub trait Complex: Lanes<Fq> {
    /// `left` may be loose.
    fn mul_complex(self, left: &[Self::Vector; 2], right: &[Self::Vector; 2]) -> [Self::Vector; 2];
}

impl<L: Complex> Lanes<Fq2> for L {
    const COUNT: usize = <L as Lanes<Fq>>::COUNT;
    type Vector = [<L as Lanes<Fq>>::Vector; 2];

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        Lanes::<Fq>::run(self, work)
    }

    #[inline(always)]
    fn load_signed(self, lane: impl Fn(usize) -> (Fq2, bool)) -> Self::Vector {
        [
            Lanes::<Fq>::load_signed(self, |at| (lane(at).0.c0, lane(at).1)),
            Lanes::<Fq>::load_signed(self, |at| (lane(at).0.c1, lane(at).1)),
        ]
    }

    #[inline(always)]
    fn store(self, [real, imaginary]: &Self::Vector, mut lane: impl FnMut(usize, Fq2)) {
        let mut reals = [Fq::default(); WIDEST];
        Lanes::<Fq>::store(self, real, |at, part| reals[at] = part);
        Lanes::<Fq>::store(self, imaginary, |at, part| lane(at, Fq2::new(reals[at], part)));
    }

    #[inline(always)]
    fn add(self, [a, b]: &Self::Vector, [c, d]: &Self::Vector) -> Self::Vector {
        [Lanes::<Fq>::add(self, a, c), Lanes::<Fq>::add(self, b, d)]
    }

    #[inline(always)]
    fn sub(self, [a, b]: &Self::Vector, [c, d]: &Self::Vector) -> Self::Vector {
        [Lanes::<Fq>::sub(self, a, c), Lanes::<Fq>::sub(self, b, d)]
    }

    #[inline(always)]
    fn mul(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector {
        self.mul_complex(left, right)
    }

    #[inline(always)]
    fn square(self, tight: &Self::Vector) -> Self::Vector {
        square(self, tight)
    }

    #[inline(always)]
    fn reduce(self, [a, b]: &Self::Vector) -> Self::Vector {
        [Lanes::<Fq>::reduce(self, a), Lanes::<Fq>::reduce(self, b)]
    }
}

/// `(a - b)(a + b) + 2abi`.
#[inline(always)]
fn square<L: Lanes<Fq>>(fq: L, [a, b]: &[L::Vector; 2]) -> [L::Vector; 2] {
    [fq.mul(&fq.sub(a, b), &fq.reduce(&fq.add(a, b))), fq.mul(&fq.add(a, a), b)]
}
