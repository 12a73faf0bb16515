//! Multi-scalar multiplication of a few points, by Straus's method: all of them share one chain of doublings.
//!
//! Arkworks' own starts threads for each product, and panics if it cannot.

use alloc::vec::Vec;
use ark_bn254::{Fr, G1Projective};
use ark_ff::{AdditiveGroup, BigInteger, PrimeField};

/// Each scalar is written in odd, signed digits of this many bits, with zeros between them.
const WIDTH: usize = 4;

/// `sum(scalars[i] * bases[i])`, unless their lengths differ. Its time depends on the scalars.
pub fn small_msm(bases: &[G1Projective], scalars: &[Fr]) -> Option<G1Projective> {
    (bases.len() == scalars.len()).then_some(())?;
    let digits = scalars.iter().map(|scalar| scalar.into_bigint().find_wnaf(WIDTH));
    let digits = digits.collect::<Option<Vec<_>>>()?;
    let multiples = Vec::from_iter(bases.iter().map(odd_multiples));

    let mut sum = G1Projective::ZERO;
    for place in (0..digits.iter().map(Vec::len).max().unwrap_or(0)).rev() {
        sum.double_in_place();
        for (digits, multiples) in digits.iter().zip(&multiples) {
            if let Some(&digit) = digits.get(place).filter(|&&digit| digit != 0) {
                let multiple = *multiples.get(digit.unsigned_abs() as usize / 2)?;
                sum += if digit < 0 { -multiple } else { multiple };
            }
        }
    }
    Some(sum)
}

fn odd_multiples(base: &G1Projective) -> [G1Projective; 1 << (WIDTH - 2)] {
    let (mut multiples, twice) = ([*base; _], base.double());
    for at in 1..multiples.len() {
        multiples[at] = multiples[at - 1] + twice;
    }
    multiples
}

#[cfg(test)]
#[test]
fn it_matches_separate_products() {
    use ark_ff::{Field, UniformRand};
    let rng = &mut crate::tests::rng();
    let edges = [Fr::ZERO, Fr::ONE, -Fr::ONE, Fr::from(u128::MAX), Fr::from(8)];
    let scalars = Vec::from_iter(edges.into_iter().chain((0..60).map(|_| Fr::rand(rng))));
    let point = G1Projective::rand(rng);
    let edges = [point, point, -point, G1Projective::ZERO, point.double()];
    let bases = Vec::from_iter(edges.into_iter().chain((0..60).map(|_| G1Projective::rand(rng))));
    for count in [0, 1, 2, 3, 5, 65] {
        let (bases, scalars) = (&bases[..count], &scalars[..count]);
        let expected = bases.iter().zip(scalars).map(|(base, scalar)| *base * scalar).sum();
        assert_eq!(small_msm(bases, scalars), Some(expected));
    }
    assert_eq!(small_msm(&bases, &scalars[1..]), None);
}
