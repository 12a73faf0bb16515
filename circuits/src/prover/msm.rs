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
use core::ops::Range;
use rayon::prelude::*;
use zeroize::{Zeroize, Zeroizing};

/// Points that are summed together: many to each inversion, yet few enough to stay in cache.
const GROUP_POINTS: usize = 4096;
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

/// `sum(digit * base)` over one window of each scalar.
fn window_sum<P: SWCurveConfig>(terms: &[Term<P>], start: usize, width: usize) -> Projective<P> {
    // A counting sort orders the bases by falling size of digit, with +d before -d and zero last.
    let largest = 1 << (width - 1);
    let rank = |digit: i32| 2 * (largest - digit.unsigned_abs() as usize) + usize::from(digit < 0);
    let ranks = Vec::from_iter(terms.iter().map(|(scalar, _)| rank(scalar.digit(start, width))));
    let mut bounds = vec![0; 2 * largest + 2];
    ranks.iter().for_each(|rank| bounds[rank + 1] += 1);
    (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
    let identity = Affine::identity();
    let (mut sorted, mut next) = (vec![&identity; terms.len()], bounds.clone());
    for (&rank, (_, base)) in ranks.iter().zip(terms) {
        sorted[next[rank]] = base;
        next[rank] += 1;
    }

    // The running sum takes in the largest digit first, and so counts each bucket `digit` times.
    let (mut running, mut sum) = (Bucket::<P>::default(), Bucket::<P>::default());
    let (mut group, mut first) = (Group { points: Vec::new(), chords: Vec::new() }, 0);
    for end in (2..=2 * largest).step_by(2) {
        if bounds[end] - bounds[first] >= GROUP_POINTS || end == 2 * largest {
            for bucket in group.sums(&sorted, &bounds[first..=end]) {
                running += bucket;
                sum += &running;
            }
            first = end;
        }
    }
    sum.into()
}

/// Room to sum several buckets together, so that their additions can share inversions.
struct Group<P: SWCurveConfig> {
    points: Vec<Affine<P>>,
    /// For each addition of a round: its first point, its run, and the product of earlier runs.
    chords: Vec<(usize, P::BaseField, P::BaseField)>,
}

impl<P: SWCurveConfig> Group<P> {
    /// The sum of each bucket. `bounds` gives, for each in turn, where in `sorted` the bases to add
    /// start and where those to subtract do; its last item is where they all end.
    fn sums(&mut self, sorted: &[&Affine<P>], bounds: &[usize]) -> impl Iterator<Item = Affine<P>> {
        // A loop that only copies lets the processor wait for many cache misses at once.
        self.points.clear();
        self.points.extend(sorted[bounds[0]..bounds[bounds.len() - 1]].iter().map(|&&base| base));
        let mut buckets = Vec::new();
        for bucket in bounds.windows(3).step_by(2) {
            let [start, negative, end] = [0, 1, 2].map(|at| bucket[at] - bounds[0]);
            self.points[negative..end].iter_mut().for_each(|point| _ = point.y.neg_in_place());
            buckets.push(start..end);
        }
        let longest = buckets.iter().map(Range::len).max().unwrap_or(0);
        (0..longest.next_power_of_two().ilog2()).for_each(|round| self.halve(&buckets, 1 << round));
        buckets.into_iter().map(|bucket| self.points[bucket].first().copied().unwrap_or_default())
    }

    /// In every bucket, adds each point at an odd multiple of `stride` to the one `stride` before.
    fn halve(&mut self, buckets: &[Range<usize>], stride: usize) {
        let (Self { points, chords }, mut product) = (self, P::BaseField::ONE);
        for bucket in buckets {
            for at in (bucket.start..bucket.end.saturating_sub(stride)).step_by(2 * stride) {
                let (left, right) = (&points[at], &points[at + stride]);
                let run = right.x - left.x;
                if run.is_zero() || left.is_zero() || right.is_zero() {
                    points[at] = (*left + *right).into_affine();
                } else {
                    chords.push((at, run, product));
                    product *= run;
                }
            }
        }
        let mut inverse = product.inverse().expect("no run is zero");
        for (at, run, earlier) in chords.drain(..).rev() {
            let (left, right) = (&points[at], &points[at + stride]);
            let slope = (right.y - left.y) * (inverse * earlier);
            inverse *= run;
            let x = slope.square() - left.x - right.x;
            points[at] = Affine::new_unchecked(x, slope * (left.x - x) - left.y);
        }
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
