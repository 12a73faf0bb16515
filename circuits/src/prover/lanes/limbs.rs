//! Montgomery arithmetic on short limbs, with one element in each lane of a vector.
//!
//! The limbs span 260 or 261 bits, so the radix `R` is over 84 times either of BN254's primes. A
//! product of values below `ap` and `bp` is thus below `2p` while `ab <= 84`. Tight values are below
//! `2p`, and loose ones below `7p`. Where words are [roomy](Words::IS_ROOMY), a loose value's limbs
//! are not carried, and each is below `4 * 2^BITS`.

use super::{Lanes, Prime, WIDEST, complex::Complex};
use ark_bn254::{Fq, FqConfig};
use ark_ff::{BigInt, BigInteger, MontConfig};

/// The most limbs in an element.
const MOST_LIMBS: usize = 9;

/// Instructions on vectors of 64-bit words.
pub trait Words: Copy + Send + Sync {
    const COUNT: usize;
    /// Bits in a limb.
    const BITS: usize;
    /// Whether a factor may be two bits wider than a limb, and a word holds 64 products of limbs.
    const IS_ROOMY: bool;
    type Word: Copy + Send + Sync;

    fn run<T>(self, work: impl FnOnce() -> T) -> T;
    /// The limbs that one row of a product reads.
    fn factor<const N: usize>(limbs: &[Self::Word; N]) -> &[Self::Word; N];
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

    /// The limbs of `value * factor`.
    const fn split(value: BigInt<4>, factor: u64) -> [u64; N] {
        let (mut limbs, mut bit) = ([0; N], 0);
        while bit < 256 {
            limbs[bit / W::BITS] +=
                ((value.0[bit / 64] >> (bit % 64) & 1) * factor) << (bit % W::BITS);
            bit += 1;
        }
        let mut at = 1;
        while at < N {
            limbs[at] += limbs[at - 1] >> W::BITS;
            limbs[at - 1] &= Self::MASK;
            at += 1;
        }
        limbs
    }

    /// `prime * factor` to subtract from. Each limb borrows two from the next, to stay positive.
    const fn bias(prime: BigInt<4>, factor: u64) -> [u64; N] {
        let (mut limbs, mut at) = (Self::split(prime, factor), 1);
        while at < N {
            limbs[at - 1] += 2 << W::BITS;
            limbs[at] -= 2;
            at += 1;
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

    /// Makes limbs that sums have widened fit for a product.
    #[inline(always)]
    fn loosen(self, limbs: [W::Word; N]) -> [W::Word; N] {
        if W::IS_ROOMY { limbs } else { self.carry(limbs) }
    }

    /// Adds `value * factor` to `sum`, which has one limb more than `value`.
    #[inline(always)]
    fn accumulate(self, sum: &mut [W::Word], value: &[W::Word], factor: W::Word) {
        for (at, &limb) in value.iter().enumerate() {
            [sum[at], sum[at + 1]] = self.0.mul_add([sum[at], sum[at + 1]], limb, factor);
        }
    }

    /// Adds the multiple of the prime that clears the first limb of `sum`, and carries out of it.
    #[inline(always)]
    fn clear_first<C: MontConfig<4>>(self, sum: &mut [W::Word]) {
        let (simd, prime) = (self.0, self.constant(const { Self::split(C::MODULUS, 1) }));
        let (zero, inverse) = (simd.splat(0), simd.splat(C::INV & Self::MASK));
        let [quotient, _] = simd.mul_add([zero; 2], sum[0], inverse);
        self.accumulate(sum, &prime, self.low(quotient));
        sum[1] = simd.add(sum[1], self.high(sum[0]));
    }

    /// The sum of `N` rows, each a limb further up, over `R`. `add_row` adds the row of that number.
    #[inline(always)]
    fn montgomery<C: MontConfig<4>>(self, add_row: impl Fn(&mut [W::Word], usize)) -> [W::Word; N] {
        let mut sum = [self.0.splat(0); MOST_LIMBS + 1];
        for row in 0..N {
            add_row(&mut sum, row);
            self.clear_first::<C>(&mut sum);
            // Written as a loop, this would keep the sum in memory.
            let [_, a, b, c, d, e, f, g, h, i] = sum;
            sum = [a, b, c, d, e, f, g, h, i, self.0.splat(0)];
        }
        self.carry(core::array::from_fn(|at| sum[at]))
    }

    /// `a*c + b*d`, with one reduction for both products.
    #[inline(always)]
    fn dot(self, [a, b]: &[[W::Word; N]; 2], [c, d]: [&[W::Word; N]; 2]) -> [W::Word; N] {
        self.montgomery::<FqConfig>(
            #[inline(always)]
            |sum, row| {
                self.accumulate(sum, W::factor(a), c[row]);
                self.accumulate(sum, W::factor(b), d[row]);
            },
        )
    }
}

impl<C: MontConfig<4>, W: Words, const N: usize> Lanes<Prime<C>> for Limbs<W, N> {
    const COUNT: usize = W::COUNT;
    type Vector = [W::Word; N];

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.run(work)
    }

    /// Arkworks' radix is 2^256, so a shift turns its form into ours, below `32p`.
    #[inline(always)]
    fn load_signed(self, lane: impl Fn(usize) -> (Prime<C>, bool)) -> Self::Vector {
        let (simd, mut words, mut negate) = (self.0, [[0; WIDEST]; 4], [0; WIDEST]);
        for at in 0..W::COUNT {
            let (value, is_negative) = lane(at);
            words.iter_mut().zip(value.0.0).for_each(|(word, part)| word[at] = part);
            negate[at] = u64::from(is_negative).wrapping_neg();
        }
        let mut limbs = [simd.splat(0); N];
        for (position, word) in words.into_iter().enumerate() {
            for (at, limb) in limbs.iter_mut().enumerate() {
                let offset = (64 * position + (N - at) * W::BITS) as isize - 256;
                *limb = simd.add(*limb, self.low(simd.shift(simd.read(word), offset)));
            }
        }
        for (limb, bias) in
            limbs.iter_mut().zip(self.constant(const { Self::bias(C::MODULUS, 33) }))
        {
            let to_negative = simd.sub(bias, simd.add(*limb, *limb));
            *limb = simd.add(*limb, simd.and(to_negative, simd.read(negate)));
        }
        Lanes::<Prime<C>>::reduce(self, &limbs)
    }

    #[inline(always)]
    fn store(self, vector: &Self::Vector, mut lane: impl FnMut(usize, Prime<C>)) {
        let (simd, radix) = (self.0, self.constant(const { Self::split(C::R, 1) }));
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
        self.loosen(sum)
    }

    /// `left + 5p - right`.
    #[inline(always)]
    fn sub(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector {
        let (simd, mut sum) = (self.0, self.constant(const { Self::bias(C::MODULUS, 5) }));
        for at in 0..N {
            sum[at] = simd.sub(simd.add(sum[at], left[at]), right[at]);
        }
        self.loosen(sum)
    }

    #[inline(always)]
    fn mul(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector {
        self.montgomery::<C>(
            #[inline(always)]
            |sum, row| self.accumulate(sum, W::factor(left), right[row]),
        )
    }

    /// Takes any value below `R`. The top limb gives a quotient that is at most one too small.
    #[inline(always)]
    fn reduce(self, loose: &Self::Vector) -> Self::Vector {
        let (simd, prime) = (self.0, const { Self::split(C::MODULUS, 1) });
        let (zero, reciprocal) = (simd.splat(0), simd.splat(Self::MASK / (prime[N - 1] + 1)));
        let [low, high] = simd.mul_add([zero; 2], loose[N - 1], reciprocal);
        let mut negated = prime.map(|limb| Self::MASK - limb);
        negated[0] += 1;
        let mut sum = [zero; MOST_LIMBS + 1];
        sum[..N].copy_from_slice(loose);
        self.accumulate(&mut sum, &self.constant(negated), simd.add(high, self.high(low)));
        self.carry(core::array::from_fn(|at| sum[at]))
    }
}

impl<W: Words, const N: usize> Complex for Limbs<W, N> {
    /// The largest sum is below `7p * 2p + 7p * 5p`, and a word gathers at most 45 products of limbs.
    #[inline(always)]
    fn mul_complex(
        self,
        [a, b]: &[Self::Vector; 2],
        [c, d]: &[Self::Vector; 2],
    ) -> [Self::Vector; 2] {
        let left = if W::IS_ROOMY { [self.carry(*a), self.carry(*b)] } else { [*a, *b] };
        let minus_d = Lanes::<Fq>::sub(self, &[self.0.splat(0); N], d);
        [self.dot(&left, [c, &minus_d]), self.dot(&left, [d, c])]
    }
}
