//! Points as `snarkjs` stores them: affine, in Montgomery form, and all zero for the identity.

use crate::{Error, Result};
use ark_bn254::Fq;
use ark_ec::{
    AffineRepr,
    short_weierstrass::{Affine, SWCurveConfig},
};
use ark_ff::{BigInt, BigInteger, Field, PrimeField};
use rayon::prelude::*;

const ELEMENT_BYTES: usize = 32;

/// G1 or G2.
pub trait Group: SWCurveConfig<BaseField: Field<BasePrimeField = Fq>> {}

impl<G: SWCurveConfig<BaseField: Field<BasePrimeField = Fq>>> Group for G {}

pub fn size<G: Group>() -> usize {
    2 * ELEMENT_BYTES * G::BaseField::extension_degree() as usize
}

fn element(bytes: &[u8]) -> Option<Fq> {
    let limbs: [[u8; 8]; 4] = bytes.as_chunks().0.try_into().ok()?;
    let montgomery = BigInt(limbs.map(u64::from_le_bytes));
    (montgomery < Fq::MODULUS).then(|| Fq::new_unchecked(montgomery))
}

fn point<G: Group>(bytes: &[u8]) -> Option<Affine<G>> {
    if bytes.iter().all(|&byte| byte == 0) {
        return Some(Affine::identity());
    }
    let coordinate = |bytes: &[u8]| {
        let elements: Option<Vec<_>> = bytes.chunks(ELEMENT_BYTES).map(element).collect();
        G::BaseField::from_base_prime_field_elems(elements?)
    };
    let (x, y) = bytes.split_at(bytes.len() / 2);
    let point = Affine::new_unchecked(coordinate(x)?, coordinate(y)?);
    (point.is_on_curve() && point.is_in_correct_subgroup_assuming_on_curve()).then_some(point)
}

/// Exactly `count` points, each checked.
pub fn read<G: Group>(bytes: &[u8], count: usize) -> Result<Vec<Affine<G>>> {
    if count.checked_mul(size::<G>()) != Some(bytes.len()) {
        return Err(Error::Damaged);
    }
    bytes.par_chunks(size::<G>()).map(point).collect::<Option<_>>().ok_or(Error::BadPoint)
}

pub fn write<G: Group>(points: &[Affine<G>], out: &mut Vec<u8>) {
    for (x, y) in points.iter().map(|point| point.xy().unwrap_or_default()) {
        let elements = x.to_base_prime_field_elements().chain(y.to_base_prime_field_elements());
        out.extend(elements.flat_map(|element| element.0.to_bytes_le()));
    }
}
