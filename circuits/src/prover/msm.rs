//! Multi-scalar multiplication: Pippenger's buckets, filled by affine additions.
//!
//! An affine addition needs an inversion, but many can share one, and then it costs six field
//! products where a projective one costs ten. Bits, most of a witness, take one addition each.

use ark_bn254::Fr;
use ark_ec::{
    AffineRepr, CurveGroup,
    short_weierstrass::{Affine, Bucket, Projective, SWCurveConfig},
};
use ark_ff::{AdditiveGroup, BigInt, BigInteger, Field, PrimeField, Zero};
use rayon::prelude::*;
use zeroize::{Zeroize, Zeroizing};

/// Additions that share one inversion; few enough that their points stay in cache.
const ADDITIONS_PER_INVERSION: usize = 512;
/// Summing a bucket costs about this many affine additions.
const BUCKET_COST: usize = 4;

/// A scalar in `(-r/2, r/2)`, so that a small negative value stays small.
#[derive(Clone, Copy, Zeroize)]
struct Signed {
    size: BigInt<4>,
    negative: bool,
}

impl Signed {
    fn new(scalar: &Fr) -> Self {
        let plain = scalar.into_bigint();
        let negative = plain > Fr::MODULUS_MINUS_ONE_DIV_TWO;
        Self { size: if negative { (-*scalar).into_bigint() } else { plain }, negative }
    }

    /// Booth's digit for the `width` bits from `start`, in `[-2^(width-1), 2^(width-1)]`.
    fn digit(&self, start: usize, width: usize) -> i32 {
        let limb = |at: usize| u128::from(self.size.0.get(at).copied().unwrap_or(0));
        let with_carry = match start.checked_sub(1) {
            Some(from) => (limb(from / 64) | limb(from / 64 + 1) << 64) >> (from % 64),
            None => limb(0) << 1,
        };
        let bits = (with_carry & ((2 << width) - 1)) as i32;
        let digit = ((bits + 1) >> 1) - ((bits >> width) << width);
        if self.negative { -digit } else { digit }
    }
}

/// Scalars made ready for products with several lists of bases.
pub struct Scalars(Zeroizing<Vec<Signed>>);

impl Scalars {
    pub fn new<'a>(scalars: impl Iterator<Item = &'a Fr>) -> Self {
        Self(Zeroizing::new(scalars.map(Signed::new).collect()))
    }

    /// `sum(scalars[i] * bases[i])`.
    pub fn times<'a, P: SWCurveConfig<ScalarField = Fr>>(
        &self,
        bases: impl IntoIterator<Item = &'a Affine<P>>,
    ) -> Projective<P> {
        let mut terms: Vec<Term<P>> = (self.0.iter().zip(bases))
            .filter(|(scalar, base)| !scalar.size.is_zero() && !base.is_zero())
            .collect();
        // With the longest first, each window reads only the scalars that reach it.
        let length = |(scalar, _): &Term<P>| scalar.size.num_bits() as usize;
        terms.sort_by_cached_key(|term| core::cmp::Reverse(length(term).div_ceil(64)));
        let bits = Fr::MODULUS_BIT_SIZE as usize;
        let reaching =
            |start: usize| terms.partition_point(|t| length(t).div_ceil(64) * 64 >= start);

        let total: usize = terms.iter().map(length).sum();
        let cost = |&width: &usize| (total + bits * (BUCKET_COST << (width - 1))) / width;
        let width = (2..=16).min_by_key(cost).unwrap_or(2);

        let windows: Vec<Projective<P>> = (0..bits.div_ceil(width))
            .into_par_iter()
            .with_max_len(1)
            .map(|window| window_sum(&terms[..reaching(window * width)], window * width, width))
            .collect();
        let shift = |sum: Projective<P>| (0..width).fold(sum, |sum, _| sum.double());
        windows.iter().rev().fold(Projective::ZERO, |sum, window| shift(sum) + window)
    }
}

type Term<'a, P> = (&'a Signed, &'a Affine<P>);

fn window_sum<P: SWCurveConfig>(terms: &[Term<P>], start: usize, width: usize) -> Projective<P> {
    let digits: Vec<i32> = terms.iter().map(|(scalar, _)| scalar.digit(start, width)).collect();

    // A counting sort puts the points with digit ±d at bounds[d - 1]..bounds[d].
    let mut bounds = vec![0; (1 << (width - 1)) + 1];
    digits.iter().filter(|&&d| d != 0).for_each(|d| bounds[d.unsigned_abs() as usize] += 1);
    (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
    let mut points = vec![Affine::identity(); bounds[bounds.len() - 1]];
    let mut next = bounds.clone();
    for (&digit, (_, base)) in digits.iter().zip(terms).filter(|(digit, _)| **digit != 0) {
        let slot = &mut next[digit.unsigned_abs() as usize - 1];
        points[*slot] = if digit < 0 { -**base } else { **base };
        *slot += 1;
    }

    // Each round halves every bucket, until its first point is its sum.
    for stride in (0..).map(|round| 1usize << round) {
        let firsts = |b: &[usize]| (b[0]..b[1].saturating_sub(stride)).step_by(2 * stride);
        let pairs: Vec<usize> = bounds.windows(2).flat_map(firsts).collect();
        if pairs.is_empty() {
            break;
        }
        pairs.chunks(ADDITIONS_PER_INVERSION).for_each(|some| add_pairs(&mut points, some, stride));
    }

    let (mut running, mut sum) = (Bucket::<P>::default(), Bucket::<P>::default());
    for bucket in bounds.windows(2).rev() {
        if bucket[0] < bucket[1] {
            running += &points[bucket[0]];
        }
        sum += &running;
    }
    sum.into()
}

/// Adds `points[at + stride]` to `points[at]`, for each `at` in `firsts`.
fn add_pairs<P: SWCurveConfig>(points: &mut [Affine<P>], firsts: &[usize], stride: usize) {
    let mut product = P::BaseField::ONE;
    let mut chords = Vec::with_capacity(firsts.len());
    for &at in firsts {
        let (left, right) = (&points[at], &points[at + stride]);
        let run = right.x - left.x;
        if run.is_zero() || left.is_zero() || right.is_zero() {
            points[at] = (*left + *right).into_affine();
        } else {
            chords.push((at, run, product));
            product *= run;
        }
    }
    let mut inverse = product.inverse().expect("no run is zero");
    for (at, run, earlier) in chords.into_iter().rev() {
        let (left, right) = (&points[at], &points[at + stride]);
        let slope = (right.y - left.y) * (inverse * earlier);
        inverse *= run;
        let x = slope.square() - left.x - right.x;
        points[at] = Affine::new_unchecked(x, slope * (left.x - x) - left.y);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_ec::VariableBaseMSM;
    use ark_ff::UniformRand;
    use rand::{Rng, SeedableRng};

    fn matches_arkworks<P: SWCurveConfig<ScalarField = Fr>>() {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        // Few distinct bases, so that doublings and cancellations occur.
        let mut pool = vec![Affine::<P>::identity()];
        pool.extend((0..6).map(|_| Affine::<P>::rand(rng)).flat_map(|point| [point, -point]));
        let half = Fr::from_bigint(Fr::MODULUS_MINUS_ONE_DIV_TWO).unwrap();
        for count in [0, 1, 2, 33, 700, 5000] {
            let bases: Vec<_> = (0..count).map(|_| pool[rng.gen_range(0..pool.len())]).collect();
            let scalar = |_| match rng.gen_range(0..6) {
                0 => Fr::from(rng.gen_range(-1..=1)),
                1 => Fr::from(rng.r#gen::<i64>()),
                2 => Fr::from(u128::MAX >> (64 * rng.gen_range(0..2))),
                3 => half + Fr::from(rng.gen_range(0..2)),
                _ => Fr::rand(rng),
            };
            let scalars: Vec<Fr> = (0..count).map(scalar).collect();
            let expected = Projective::<P>::msm(&bases, &scalars).unwrap();
            assert_eq!(Scalars::new(scalars.iter()).times(&bases), expected);
        }
    }

    #[test]
    fn both_groups_match_arkworks() {
        matches_arkworks::<ark_bn254::g1::Config>();
        matches_arkworks::<ark_bn254::g2::Config>();
    }
}
