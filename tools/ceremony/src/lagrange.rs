//! The inverse Fourier transform of points, which turns powers of tau into a Lagrange basis.
//!
//! Nearly all its time goes into multiplying points by roots of unity. Each root is split by the
//! curve's endomorphism into two halves, which share their doublings and one table of multiples.

use ark_bn254::Fr;
use ark_ec::{
    AdditiveGroup, CurveGroup,
    scalar_mul::glv::GLVConfig,
    short_weierstrass::{Affine, Projective},
};
use ark_ff::{BigInteger, FftField, Field, PrimeField};
use rayon::prelude::*;

const WINDOW: usize = 5;
const ODD_MULTIPLES: usize = 1 << (WINDOW - 2);
/// Points that share one inversion for their tables.
const BATCH: usize = 128;

fn times<G: GLVConfig<ScalarField = Fr>>(odd_multiples: &[Affine<G>], scalar: Fr) -> Projective<G> {
    let (first, second) = G::scalar_decomposition(scalar);
    let halves = [first, second].map(|(is_positive, half)| {
        let digits = half.into_bigint().find_wnaf(WINDOW).expect("the window is in range");
        (is_positive, digits)
    });
    let mut sum = Projective::ZERO;
    for place in (0..halves[0].1.len().max(halves[1].1.len())).rev() {
        sum.double_in_place();
        for (half, (is_positive, digits)) in halves.iter().enumerate() {
            if let Some(&digit) = digits.get(place).filter(|&&digit| digit != 0) {
                let multiple = odd_multiples[digit.unsigned_abs() as usize / 2];
                let term = if half == 0 { multiple } else { G::endomorphism_affine(&multiple) };
                sum += if (digit > 0) == *is_positive { term } else { -term };
            }
        }
    }
    sum
}

/// Multiplies each point by the `scalar` of its position.
fn scale<G: GLVConfig<ScalarField = Fr>>(
    points: &mut [&mut Projective<G>],
    scalar: impl Fn(usize) -> Fr + Sync,
) {
    points.par_chunks_mut(BATCH).enumerate().for_each(|(batch, points)| {
        let multiples = points.iter().flat_map(|point| {
            let twice = point.double();
            std::iter::successors(Some(**point), move |last| Some(twice + last)).take(ODD_MULTIPLES)
        });
        let tables = Projective::normalize_batch(&Vec::from_iter(multiples));
        for (at, (point, table)) in points.iter_mut().zip(tables.chunks(ODD_MULTIPLES)).enumerate()
        {
            **point = times(table, scalar(batch * BATCH + at));
        }
    });
}

/// The Lagrange basis for `powers`, of which there are a power of two.
pub fn basis<G: GLVConfig<ScalarField = Fr>>(powers: &[Affine<G>]) -> Vec<Affine<G>> {
    let (size, bits) = (powers.len(), powers.len().ilog2());
    let root = Fr::get_root_of_unity(size as u64).and_then(|root| root.inverse());
    let root = root.expect("the field has roots for any file's size");
    let roots = std::iter::successors(Some(Fr::ONE), |last| Some(root * last));
    let roots = Vec::from_iter(roots.take(size / 2));
    let reversed = |at: usize| at.reverse_bits().checked_shr(usize::BITS - bits).unwrap_or(0);
    let mut points = Vec::from_iter((0..size).map(|at| Projective::from(powers[reversed(at)])));

    for half in (0..bits).map(|level| 1 << level) {
        // The first root of each block is one.
        let upper = points.chunks_mut(2 * half).flat_map(|block| &mut block[half + 1..]);
        scale(&mut Vec::from_iter(upper), |at| roots[(at % (half - 1) + 1) * (size / 2 / half)]);
        points.par_chunks_mut(2 * half).for_each(|block| {
            let (lower, upper) = block.split_at_mut(half);
            lower.iter_mut().zip(upper).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        });
    }
    let share = Fr::from(size as u64).inverse().expect("the size is not zero");
    scale(&mut Vec::from_iter(&mut points), |_| share);
    Projective::normalize_batch(&points)
}
