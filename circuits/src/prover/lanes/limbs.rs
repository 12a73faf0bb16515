//! Montgomery arithmetic on short limbs, with one element in each lane of a vector.
//!
//! The limbs span 260 or 261 bits, so the radix `R` is over 84 times either of BN254's primes. A
//! product of values below `ap` and `bp` is thus below `2p` while `ab <= 84`. Tight values are below
//! `2p`, and loose ones below `6p`.

use super::Lanes;
use ark_bn254::{Fq, Fq2};
use ark_ff::{BigInt, BigInteger, Fp256, MontBackend, MontConfig};

/// The most lanes in a vector.
pub const WIDEST: usize = 8;

/// Instructions on vectors of 64-bit words.
pub trait Words: Copy + Send + Sync {
    const COUNT: usize;
    /// Bits in a limb.
    const BITS: usize;
    type Word: Copy + Send + Sync;

    fn run<T>(self, work: impl FnOnce() -> T) -> T;
    fn read(self, lanes: [u64; WIDEST]) -> Self::Word;
    fn write(self, word: Self::Word) -> [u64; WIDEST];
    fn add(self, left: Self::Word, right: Self::Word) -> Self::Word;
    fn sub(self, left: Self::Word, right: Self::Word) -> Self::Word;
    fn and(self, left: Self::Word, right: Self::Word) -> Self::Word;
    /// Shifts up, or for negative `bits` down. A shift of 64 or more leaves zero.
    fn shift(self, word: Self::Word, bits: isize) -> Self::Word;
    /// Adds the product of two limbs to `low + high * 2^BITS`, with no carry between the two.
    fn mul_add(self, sum: [Self::Word; 2], left: Self::Word, right: Self::Word) -> [Self::Word; 2];

    #[inline(always)]
    fn splat(self, value: u64) -> Self::Word {
        self.read([value; WIDEST])
    }
}

/// Elements as `N` limbs.
#[derive(Clone, Copy)]
pub struct Limbs<W, const N: usize>(pub W);

impl<W: Words, const N: usize> Limbs<W, N> {
    const MASK: u64 = (1 << W::BITS) - 1;

    /// The limbs of `value * 2^doublings`.
    const fn split(value: BigInt<4>, doublings: usize) -> [u64; N] {
        let (mut limbs, mut bit) = ([0; N], 0);
        while bit < 256 {
            let to = bit + doublings;
            limbs[to / W::BITS] |= (value.0[bit / 64] >> (bit % 64) & 1) << (to % W::BITS);
            bit += 1;
        }
        limbs
    }

    #[inline(always)]
    fn constant(self, limbs: [u64; N]) -> [W::Word; N] {
        let mut words = [self.0.splat(0); N];
        for at in 0..N {
            words[at] = self.0.splat(limbs[at]);
        }
        words
    }

    #[inline(always)]
    fn low(self, word: W::Word) -> W::Word {
        self.0.and(word, self.0.splat(Self::MASK))
    }

    #[inline(always)]
    fn high(self, word: W::Word) -> W::Word {
        self.0.shift(word, -(W::BITS as isize))
    }

    /// The same value modulo `R`, with no limb above its width.
    #[inline(always)]
    fn carry(self, mut limbs: [W::Word; N]) -> [W::Word; N] {
        for at in 0..N {
            if at + 1 < N {
                limbs[at + 1] = self.0.add(limbs[at + 1], self.high(limbs[at]));
            }
            limbs[at] = self.low(limbs[at]);
        }
        limbs
    }

    /// Adds `value * factor` to `sum`, whose limb `N` is `top`.
    #[inline(always)]
    fn accumulate(
        self,
        sum: &mut [W::Word; N],
        top: &mut W::Word,
        value: &[W::Word; N],
        factor: W::Word,
    ) {
        for at in 0..N - 1 {
            [sum[at], sum[at + 1]] = self.0.mul_add([sum[at], sum[at + 1]], value[at], factor);
        }
        [sum[N - 1], *top] = self.0.mul_add([sum[N - 1], *top], value[N - 1], factor);
    }
}

type Prime<C> = Fp256<MontBackend<C, 4>>;

impl<C: MontConfig<4>, W: Words, const N: usize> Lanes<Prime<C>> for Limbs<W, N> {
    const COUNT: usize = W::COUNT;
    type Vector = [W::Word; N];

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.run(work)
    }

    /// Arkworks' radix is 2^256, so a shift turns its form into ours.
    #[inline(always)]
    fn load(self, lane: impl Fn(usize) -> Prime<C>) -> Self::Vector {
        let (simd, mut words) = (self.0, [[0; WIDEST]; 4]);
        for at in 0..W::COUNT {
            words.iter_mut().zip(lane(at).0.0).for_each(|(word, part)| word[at] = part);
        }
        let mut limbs = [simd.splat(0); N];
        for (position, word) in words.into_iter().enumerate() {
            for (at, limb) in limbs.iter_mut().enumerate() {
                let offset = (64 * position + (N - at) * W::BITS) as isize - 256;
                *limb = simd.add(*limb, self.low(simd.shift(simd.read(word), offset)));
            }
        }
        Lanes::<Prime<C>>::reduce(self, &limbs)
    }

    #[inline(always)]
    fn store(self, vector: &Self::Vector, mut lane: impl FnMut(usize, Prime<C>)) {
        let (simd, radix) = (self.0, self.constant(const { Self::split(C::R, 0) }));
        let limbs = Lanes::<Prime<C>>::mul(self, vector, &radix);
        let mut words = [[0; WIDEST]; 4];
        for (position, lanes) in words.iter_mut().enumerate() {
            let mut word = simd.splat(0);
            for (at, &limb) in limbs.iter().enumerate() {
                let offset = (at * W::BITS) as isize - 64 * position as isize;
                word = simd.add(word, simd.shift(limb, offset));
            }
            *lanes = simd.write(word);
        }
        for at in 0..W::COUNT {
            let mut value = BigInt(words.each_ref().map(|word| word[at]));
            if value >= C::MODULUS {
                value.sub_with_borrow(&C::MODULUS);
            }
            lane(at, Prime::<C>::new_unchecked(value));
        }
    }

    #[inline(always)]
    fn add(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector {
        let mut sum = *left;
        for at in 0..N {
            sum[at] = self.0.add(sum[at], right[at]);
        }
        self.carry(sum)
    }

    /// `left + 4p - right`. Each limb borrows from the next beforehand, so that no carry is negative.
    #[inline(always)]
    fn sub(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector {
        let (simd, mut sum) = (self.0, *left);
        for (at, limb) in const { Self::split(C::MODULUS, 2) }.into_iter().enumerate() {
            let bias = simd.splat(limb + Self::MASK + u64::from(at == 0));
            sum[at] = simd.sub(simd.add(sum[at], bias), right[at]);
        }
        self.carry(sum)
    }

    #[inline(always)]
    fn mul(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector {
        let (simd, prime) = (self.0, self.constant(const { Self::split(C::MODULUS, 0) }));
        let (zero, inverse) = (simd.splat(0), simd.splat(C::INV & Self::MASK));
        let mut sum = [zero; N];
        for &factor in right {
            let mut top = zero;
            self.accumulate(&mut sum, &mut top, left, factor);
            let [quotient, _] = simd.mul_add([zero; 2], sum[0], inverse);
            self.accumulate(&mut sum, &mut top, &prime, self.low(quotient));
            sum[1] = simd.add(sum[1], self.high(sum[0]));
            for at in 1..N {
                sum[at - 1] = sum[at];
            }
            sum[N - 1] = top;
        }
        self.carry(sum)
    }

    /// Takes any value below `R`. The top limb gives a quotient that is at most one too small.
    #[inline(always)]
    fn reduce(self, loose: &Self::Vector) -> Self::Vector {
        let (simd, prime) = (self.0, const { Self::split(C::MODULUS, 0) });
        let (zero, reciprocal) = (simd.splat(0), simd.splat(Self::MASK / (prime[N - 1] + 1)));
        let [low, high] = simd.mul_add([zero; 2], loose[N - 1], reciprocal);
        let mut negated = prime.map(|limb| Self::MASK - limb);
        negated[0] += 1;
        let (mut sum, mut overflow) = (*loose, zero);
        let quotient = simd.add(high, self.high(low));
        self.accumulate(&mut sum, &mut overflow, &self.constant(negated), quotient);
        self.carry(sum)
    }
}

impl<W: Words, const N: usize> Lanes<Fq2> for Limbs<W, N> {
    const COUNT: usize = W::COUNT;
    type Vector = [[W::Word; N]; 2];

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.run(work)
    }

    #[inline(always)]
    fn load(self, lane: impl Fn(usize) -> Fq2) -> Self::Vector {
        [Lanes::<Fq>::load(self, |at| lane(at).c0), Lanes::<Fq>::load(self, |at| lane(at).c1)]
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
        karatsuba(self, left, right)
    }

    #[inline(always)]
    fn reduce(self, [a, b]: &Self::Vector) -> Self::Vector {
        [Lanes::<Fq>::reduce(self, a), Lanes::<Fq>::reduce(self, b)]
    }
}

/// `(a + bi)(c + di)`. The two sums are below `12p` and `4p`, so their product is tight.
#[inline(always)]
fn karatsuba<L: Lanes<Fq>>(
    fq: L,
    [a, b]: &[L::Vector; 2],
    [c, d]: &[L::Vector; 2],
) -> [L::Vector; 2] {
    let (ac, bd, all) = (fq.mul(a, c), fq.mul(b, d), fq.mul(&fq.add(a, b), &fq.add(c, d)));
    [fq.reduce(&fq.sub(&ac, &bd)), fq.reduce(&fq.sub(&all, &fq.add(&ac, &bd)))]
}
