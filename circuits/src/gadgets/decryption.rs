//! A cell decrypts to one value, under the secret behind a `key_id`.

use super::{
    Bits, Builder, Challenge, Clause, Domain, Multiplier, Wire, encryption::QUOTIENT_BITS,
};
use crate::Blinder;
use ark_bn254::Fr;
use tacit_ckks::ledger::{
    DIGIT_BITS, Full, Head, MAX_TERMS, MODULUS, SCALE_BITS, Small, exact_product, modulus,
};

/// Width of a summed digit, signed. One more would admit a second solution, and refresh would mint.
const SUM_DIGIT_BITS: u32 = 20;

// Digit and noise together span 2^53 values, slightly more than q, so residues at the very ends of
// the range do have two solutions. No cell can reach them.
const _: () = {
    let reach = (MAX_TERMS as u64 * ((1 << DIGIT_BITS) - 1) + 1) << SCALE_BITS;
    let span = (1 << (SUM_DIGIT_BITS - 1 + SCALE_BITS)) + (1 << SCALE_BITS);
    assert!(reach + span < MODULUS);
};

/// A ternary secret and the commitment to it.
pub struct Secret<W> {
    pub s: Vec<W>,
    pub key_id: W,
}

/// A `key_id` enters the transcript, so it fixes `s` before the challenge just as the witness hash
/// fixes the rest.
pub fn allocate_secret<B: Builder>(cs: &mut B, s: &Small, blinder: &Blinder) -> Secret<B::Wire> {
    let mut bits = Bits::new();
    let s = bits.ternary(cs, "s", s);
    Secret { s, key_id: bits.hash(cs, Domain::KeyId, blinder) }
}

/// The range-checked witness of `c0 + c1*s = scale*digit + noise + q*k`.
pub struct Decryption<W> {
    /// The cell's value.
    pub value: W,
    /// The right-hand side.
    plain: Vec<W>,
}

impl<W: Wire> Decryption<W> {
    /// Splits each coefficient by rounding, as an honest prover does.
    pub fn allocate(
        cs: &mut impl Builder<Wire = W>,
        bits: &mut Bits<W>,
        (c0, c1): (&Head, &Full),
        s: &Small,
    ) -> Self {
        let product = exact_product(c1, s);
        let split = |(c0, product): (i64, &i128)| {
            let (noisy, quotient) = modulus::divide(i128::from(c0) + product);
            let digit = (noisy + (1 << (SCALE_BITS - 1))) >> SCALE_BITS;
            [digit, noisy - (digit << SCALE_BITS), quotient]
        };
        Self::from_parts(cs, bits, c0.centred().zip(product.iter()).map(split))
    }

    /// Takes each coefficient's digit, noise and quotient.
    pub fn from_parts(
        cs: &mut impl Builder<Wire = W>,
        bits: &mut Bits<W>,
        parts: impl Iterator<Item = [i64; 3]>,
    ) -> Self {
        let (mut digits, mut plain, mut value) = (Vec::new(), Vec::new(), 0);
        for ([digit, noise, quotient], position) in parts.zip(0..) {
            value += i128::from(digit) << (position * DIGIT_BITS);
            let digit = bits.signed(cs, "summed digit", digit, SUM_DIGIT_BITS);
            plain.push(
                digit.clone() * Fr::from(1u64 << SCALE_BITS)
                    + &bits.signed(cs, "noise", noise, SCALE_BITS)
                    + &(bits.signed(cs, "quotient", quotient, QUOTIENT_BITS) * MODULUS.into()),
            );
            digits.push(digit);
        }
        let value = Bits::new().unsigned(cs, "cell value", value, u64::BITS);
        cs.equal(Clause::Decryption, &W::from_digits(&digits, Fr::from(1 << DIGIT_BITS)), &value);
        Self { value, plain }
    }

    /// Checks the equation against `c0` at the challenge. `c1` becomes a public input.
    pub fn enforce(
        &self,
        cs: &mut impl Builder<Wire = W>,
        challenge: &Challenge<W>,
        s: &[W],
        c0: &W,
        c1: &Full,
    ) {
        let [mask] = Multiplier::new(cs, challenge, s).times_inputs(cs, [c1]);
        let plain = challenge.evaluate(cs, &self.plain);
        cs.equal(Clause::Decryption, &(mask + c0), &plain);
    }
}
