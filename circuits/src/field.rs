//! Moves values between their wire form and arkworks' types.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, BigInt, Field, PrimeField};
use ark_serialize::CanonicalSerialize;
use tacit_ckks::ledger::{Poly, modulus};
use tacit_protocol::Scalar;

pub fn element(scalar: &Scalar) -> Fr {
    let (limbs, _) = scalar.bytes().as_chunks();
    Fr::new(BigInt(core::array::from_fn(|i| u64::from_le_bytes(limbs[i]))))
}

pub fn scalar(element: Fr) -> Scalar {
    // A field element always encodes below the modulus.
    Scalar::new(compressed(&element)).unwrap_or_default()
}

/// `value` in arkworks' compressed form, which must be `LEN` bytes long.
pub fn compressed<const LEN: usize>(value: &impl CanonicalSerialize) -> [u8; LEN] {
    let mut bytes = [0; LEN];
    let written = value.serialize_compressed(&mut bytes[..]);
    debug_assert!(written.is_ok() && value.compressed_size() == LEN);
    bytes
}

/// Coefficients that are summed as integers. Sixteen products of two limbs leave room in an `i64`.
const BLOCK: usize = 16;
const LIMB_BITS: usize = 29;
const LIMB_MASK: i64 = (1 << LIMB_BITS) - 1;
/// This many limbs are always below the modulus, and one more holds any element.
const LOW_LIMBS: usize = 8;

/// The limbs of `element` in its Montgomery form, which sums and integer multiples keep.
fn limbs(element: Fr) -> [i64; LOW_LIMBS + 1] {
    let word = |at: usize| element.0.0.get(at).copied().unwrap_or(0);
    core::array::from_fn(|at| {
        let (first, offset) = (at * LIMB_BITS / 64, at * LIMB_BITS % 64);
        (word(first) >> offset | word(first + 1) << 1 << (63 - offset)) as i64 & LIMB_MASK
    })
}

/// `sum(coefficients[i] * powers[i])`, as `low + high * 2^232`.
fn integer_sum(coefficients: &[u64], powers: &[[i64; LOW_LIMBS + 1]]) -> [Fr; 2] {
    let mut columns = [0; LOW_LIMBS + 2];
    for (coefficient, power) in coefficients.iter().map(|&c| modulus::centred(c)).zip(powers) {
        for (at, limb) in power.iter().enumerate() {
            columns[at] += (coefficient & LIMB_MASK) * limb;
            columns[at + 1] += (coefficient >> LIMB_BITS) * limb;
        }
    }
    let (mut low, mut carry) = ([0; 5], 0);
    for (at, column) in columns[..LOW_LIMBS].iter().enumerate() {
        let (start, sum) = (at * LIMB_BITS, column + carry);
        let limb = (sum & LIMB_MASK) as u64;
        low[start / 64] |= limb << (start % 64);
        low[start / 64 + 1] |= limb >> 1 >> (63 - start % 64);
        carry = sum >> LIMB_BITS;
    }
    let high =
        i128::from(columns[LOW_LIMBS] + carry) + (i128::from(columns[LOW_LIMBS + 1]) << LIMB_BITS);
    let size = high.unsigned_abs();
    let size = Fr::new_unchecked(BigInt([size as u64, (size >> 64) as u64, 0, 0]));
    [
        Fr::new_unchecked(BigInt([low[0], low[1], low[2], low[3]])),
        if high < 0 { -size } else { size },
    ]
}

/// A point, made ready for evaluating polynomials at it. Field products are slow in Wasm, so an evaluation takes two
/// for each block where Horner's rule would take sixteen.
pub struct Powers {
    within_block: [[i64; LOW_LIMBS + 1]; BLOCK],
    stride: Fr,
}

impl Powers {
    pub fn of(point: Fr) -> Self {
        let mut stride = Fr::ONE;
        let within_block = [(); BLOCK].map(|()| {
            let power = limbs(stride);
            stride *= point;
            power
        });
        Self { within_block, stride }
    }

    /// The polynomial with these `coefficients` modulo q, centred, at the point.
    pub fn evaluate(&self, coefficients: &[u64]) -> Fr {
        const HIGH_UNIT: Fr = Fr::new(BigInt([0, 0, 0, 1 << (LOW_LIMBS * LIMB_BITS - 192)]));
        let [low, high] = coefficients.chunks(BLOCK).rev().fold([Fr::ZERO; 2], |sums, block| {
            let [low, high] = integer_sum(block, &self.within_block);
            [sums[0] * self.stride + low, sums[1] * self.stride + high]
        });
        low + high * HIGH_UNIT
    }
}

/// The polynomial with `poly`'s centred coefficients, at `point`.
pub fn evaluate<const LEN: usize>(poly: &Poly<LEN>, point: Fr) -> Fr {
    Powers::of(point).evaluate(poly.coefficients())
}

/// A field element from 512 uniform bits.
pub fn from_wide(bytes: &[u8; 64]) -> Fr {
    Fr::from_le_bytes_mod_order(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_ff::BigInteger;
    use codec::Decode;
    use tacit_ckks::ledger::{DEGREE, Full, MODULUS, shared_polynomial};

    #[test]
    fn evaluation_matches_the_definition() {
        let edges = [0, MODULUS / 2, MODULUS / 2 + 1, MODULUS - 1, (1 << 51) - 1];
        let edges = edges.map(|edge| Full::new(&[edge; DEGREE]).unwrap());
        for poly in edges.into_iter().chain([shared_polynomial()]) {
            for point in [Fr::ZERO, Fr::ONE, -Fr::ONE, from_wide(&[7; 64])] {
                let terms =
                    poly.centred().zip(0..).map(|(c, power)| Fr::from(c) * point.pow([power]));
                assert_eq!(evaluate(&poly, point), terms.sum());
            }
        }
    }

    #[test]
    fn a_field_element_has_one_encoding() {
        for value in [Fr::ZERO, Fr::ONE, from_wide(&[9; 64]), -Fr::ONE] {
            assert_eq!(element(&scalar(value)), value);
            let mut shifted = value.into_bigint();
            shifted.add_with_carry(&Fr::MODULUS);
            assert!(Scalar::decode(&mut &shifted.to_bytes_le()[..]).is_err());
        }
    }
}
