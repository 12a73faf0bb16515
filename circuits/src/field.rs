//! Moves values between their wire form and arkworks' types.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, BigInt, PrimeField};
use ark_serialize::CanonicalSerialize;
use tacit_ckks::ledger::Poly;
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

/// The polynomial with `poly`'s centred coefficients, at `point`.
pub fn evaluate<const LEN: usize>(poly: &Poly<LEN>, point: Fr) -> Fr {
    // Reading a coefficient as if it were in Montgomery form divides it by R for free. One product
    // at the end undoes that, in place of one for each coefficient.
    let scaled = poly.centred().rev().fold(Fr::ZERO, |sum, coefficient| {
        let size = Fr::new_unchecked(coefficient.unsigned_abs().into());
        if coefficient < 0 { sum * point - size } else { sum * point + size }
    });
    scaled * Fr::new(Fr::R)
}

/// A field element from 512 uniform bits.
pub fn from_wide(bytes: &[u8; 64]) -> Fr {
    Fr::from_le_bytes_mod_order(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_ff::{BigInteger, Field};
    use codec::Decode;

    #[test]
    fn evaluation_matches_the_definition() {
        let (poly, point) = (tacit_ckks::ledger::shared_polynomial(), from_wide(&[7; 64]));
        let terms = poly.centred().zip(0..).map(|(c, power)| Fr::from(c) * point.pow([power]));
        assert_eq!(evaluate(&poly, point), terms.sum());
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
