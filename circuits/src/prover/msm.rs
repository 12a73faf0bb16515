//! Multi-scalar multiplication by Pippenger's buckets. Bits, most of a witness, take one addition each.

use super::{
    lanes::Lanes,
    sums::{Entry, sums, sums_at},
};
use ark_bn254::Fr;
use ark_ec::{
    AffineRepr,
    short_weierstrass::{Affine, Projective, SWCurveConfig},
};
use ark_ff::{AdditiveGroup, BigInt, BigInteger, PrimeField};
use rayon::prelude::*;
use zeroize::{Zeroize, Zeroizing};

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
        lanes: impl Lanes<P::BaseField>,
        bases: impl IntoIterator<Item = &'a Affine<P>>,
    ) -> Projective<P> {
        // With the longest first, each window reads only the scalars that reach it.
        let mut by_words = [(); 4].map(|()| Vec::new());
        for (scalar, base) in self.0.iter().zip(bases).filter(|(_, base)| !base.is_zero()) {
            if let Some(top) = scalar.size.0.iter().rposition(|&word| word != 0) {
                by_words[top].push((scalar, base));
            }
        }
        let terms = by_words.iter().rev().flatten();
        let (scalars, bases): (Vec<&Signed>, Vec<Affine<P>>) =
            terms.map(|&(scalar, &base)| (scalar, base)).unzip();
        let reaching =
            |start: usize| by_words[start.saturating_sub(1) / 64..].iter().map(Vec::len).sum();

        let bits = Fr::MODULUS_BIT_SIZE as usize;
        let total: usize = scalars.iter().map(|scalar| scalar.size.num_bits() as usize).sum();
        let cost = |&width: &usize| (total + bits * (BUCKET_COST << (width - 1))) / width;
        let width = (2..=16).min_by_key(cost).unwrap_or(2);

        let window = |start: usize| {
            let digits = scalars[..reaching(start)].iter().map(|it| it.digit(start, width));
            weighted_sum(lanes, &buckets(lanes, &bases, &Vec::from_iter(digits), width))
        };
        let starts = (0..bits).into_par_iter().step_by(width).with_max_len(1);
        let windows: Vec<Projective<P>> = starts.map(window).collect();
        windows.iter().rev().fold(Projective::ZERO, |sum, window| doubled(sum, width) + window)
    }
}

fn doubled<P: SWCurveConfig>(point: Projective<P>, times: usize) -> Projective<P> {
    (0..times).fold(point, |point, _| point.double())
}

/// For each size of digit from one up, the signed sum of the bases that have it.
fn buckets<P: SWCurveConfig>(
    lanes: impl Lanes<P::BaseField>,
    bases: &[Affine<P>],
    digits: &[i32],
    width: usize,
) -> Vec<Affine<P>> {
    let nonzero = || digits.iter().enumerate().filter(|(_, digit)| **digit != 0);
    let mut bounds = vec![0; (1 << (width - 1)) + 1];
    nonzero().for_each(|(_, digit)| bounds[digit.unsigned_abs() as usize] += 1);
    (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
    let (mut entries, mut next) =
        (vec![Entry::default(); bounds[bounds.len() - 1]], bounds.clone());
    for (position, &digit) in nonzero() {
        let next = &mut next[digit.unsigned_abs() as usize - 1];
        entries[*next] = Entry::new(position, digit < 0);
        *next += 1;
    }
    sums(lanes, bases, &entries, &bounds)
}

/// `sum((i + 1) * buckets[i])`. Laid out as a grid, only its rows' and columns' sums need weights.
fn weighted_sum<P: SWCurveConfig>(
    lanes: impl Lanes<P::BaseField>,
    buckets: &[Affine<P>],
) -> Projective<P> {
    let (count, shift) = (buckets.len(), buckets.len().ilog2() as usize / 2);
    let length = 1 << shift;
    let columns = (0..length).map(|first| (first..count).step_by(length));
    let later_rows =
        (length..count).step_by(length).map(|first| (first..first + length).step_by(1));
    let lines = sums_at(lanes, buckets, columns.chain(later_rows));
    let weigh = |lines: &[Affine<P>]| {
        let running = lines.iter().rev().scan(Projective::ZERO, |sum, line| {
            *sum += line;
            Some(*sum)
        });
        running.sum::<Projective<P>>()
    };
    weigh(&lines[..length]) + doubled(weigh(&lines[length..]), shift)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::lanes::{Vectors, with_lanes};
    use ark_bn254::{g1, g2};
    use ark_ec::{VariableBaseMSM, scalar_mul::ScalarMul};
    use ark_ff::UniformRand;
    use rand::{Rng, seq::SliceRandom};

    fn matches_arkworks<P: SWCurveConfig<ScalarField = Fr>>(lanes: impl Lanes<P::BaseField>) {
        let rng = &mut crate::tests::rng();
        let half = Fr::from_bigint(Fr::MODULUS_MINUS_ONE_DIV_TWO).unwrap();
        for count in [0, 1, 2, 33, 700, 5000] {
            let distinct = Projective::<P>::rand(rng)
                .batch_mul(&Vec::from_iter((0..count + 3).map(|_| Fr::rand(rng))));
            // So few that doublings and cancellations occur.
            let few = [Affine::identity(), distinct[0], -distinct[0], distinct[1], distinct[2]];
            let repeated = Vec::from_iter((0..count).map(|_| *few.choose(rng).unwrap()));
            let scalar = |_| match rng.gen_range(0..6) {
                0 => Fr::from(rng.gen_range(-1..=1)),
                1 => Fr::from(rng.r#gen::<i64>()),
                2 => Fr::from(u128::MAX >> (64 * rng.gen_range(0..2))),
                3 => half + Fr::from(rng.gen_range(0..2)),
                _ => Fr::rand(rng),
            };
            let scalars: Vec<Fr> = (0..count).map(scalar).collect();
            for bases in [&distinct[..count], &repeated] {
                let expected = Projective::<P>::msm(bases, &scalars).unwrap();
                assert_eq!(Scalars::new(scalars.iter()).times(lanes, bases), expected);
            }
        }
    }

    #[test]
    fn both_groups_match_arkworks_in_every_kind_of_vector() {
        for vectors in Vectors::available() {
            with_lanes!(vectors, |lanes| {
                matches_arkworks::<g1::Config>(lanes);
                matches_arkworks::<g2::Config>(lanes);
            });
        }
    }
}
