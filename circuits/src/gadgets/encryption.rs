//! A fresh ciphertext is well formed, and holds one 64-bit amount for all its readers.

use super::{Bits, Builder, Challenge, Clause, Multiplier, Wire};
use ark_bn254::Fr;
use tacit_ckks::ledger::{
    Ciphertext, DIGIT_BITS, ERROR_BITS, Head, MODULUS, PublicKey, Randomness, SCALE_BITS, Small,
    exact_product, modulus, shared_polynomial,
};

/// `a` is uniform, so the quotient of `a*u` by q has deviation 10.7: eight bits are twelve of them.
const SHARED_QUOTIENT_BITS: u32 = 8;
/// For any `b` at all, the quotient of `b*u` is at most N/2 + 1 in size.
pub const QUOTIENT_BITS: u32 = 12;

/// `e - q*k`, coefficient by coefficient, where `a*u + e - q*k` is to equal `target`.
pub fn masking_slack<B: Builder>(
    cs: &mut B,
    bits: &mut Bits<B::Wire>,
    u: &Small,
    errors: &Small,
    target: impl Iterator<Item = i64>,
) -> Vec<B::Wire> {
    let product = exact_product(&shared_polynomial(), u);
    let slack = |((product, &error), target): ((&i128, &i64), i64)| {
        let (_, quotient) = modulus::divide(product + i128::from(error - target));
        bits.signed(cs, "error", error, ERROR_BITS)
            - &(bits.signed(cs, "quotient", quotient, SHARED_QUOTIENT_BITS) * MODULUS.into())
    };
    product.iter().zip(errors.iter()).zip(target).map(slack).collect()
}

/// An amount's range-checked digits.
pub struct Digits<'a, W> {
    values: &'a Small,
    wires: Vec<W>,
}

impl<'a, W: Wire> Digits<'a, W> {
    pub fn allocate(
        cs: &mut impl Builder<Wire = W>,
        bits: &mut Bits<W>,
        values: &'a Small,
    ) -> Self {
        let digit = |&digit: &i64| bits.unsigned(cs, "digit", digit.into(), DIGIT_BITS);
        Self { values, wires: values.iter().map(digit).collect() }
    }

    pub fn amount(&self) -> W {
        W::from_digits(&self.wires, Fr::from(1u64 << DIGIT_BITS))
    }

    /// `scale*digits + e0 - q*k0`, where adding the start of `mask` is to give `c0`.
    pub fn part_slack(
        &self,
        cs: &mut impl Builder<Wire = W>,
        bits: &mut Bits<W>,
        mask: &[i128],
        (errors, error_bits): (&Small, u32),
        c0: &Head,
    ) -> Vec<W> {
        let slack = |(at, c0): (usize, i64)| {
            let rest = errors[at] + (self.values[at] << SCALE_BITS) - c0;
            let (_, quotient) = modulus::divide(mask[at] + i128::from(rest));
            self.wires[at].clone() * Fr::from(1u64 << SCALE_BITS)
                + &bits.signed(cs, "error", errors[at], error_bits)
                - &(bits.signed(cs, "quotient", quotient, QUOTIENT_BITS) * MODULUS.into())
        };
        c0.centred().enumerate().map(slack).collect()
    }
}

/// The range-checked witness of one encryption.
pub struct Encryption<W, const READERS: usize> {
    /// The amount.
    pub amount: W,
    u: Vec<W>,
    /// `e1 - q*k1`.
    shared_slack: Vec<W>,
    /// `scale*digits + e0 - q*k0`.
    pub(super) reader_slack: [Vec<W>; READERS],
}

impl<W: Wire, const READERS: usize> Encryption<W, READERS> {
    pub fn allocate(
        cs: &mut impl Builder<Wire = W>,
        bits: &mut Bits<W>,
        ciphertext: &Ciphertext<READERS>,
        keys: &[PublicKey; READERS],
        digits: &Small,
        Randomness { u, e1, e0 }: &Randomness<READERS>,
    ) -> Self {
        let digits = Digits::allocate(cs, bits, digits);
        let reader_slack = core::array::from_fn(|reader| {
            let (mask, c0) = (exact_product(&keys[reader].0, u), &ciphertext.c0[reader]);
            digits.part_slack(cs, bits, &mask, (&e0[reader], ERROR_BITS), c0)
        });
        Self {
            amount: digits.amount(),
            shared_slack: masking_slack(cs, bits, u, e1, ciphertext.c1.centred()),
            u: bits.ternary(cs, "u", u),
            reader_slack,
        }
    }

    /// Checks the equations against `c1` and each `c0`, which the verifier evaluated at the
    /// challenge. The `keys` become public inputs.
    pub fn enforce(
        &self,
        cs: &mut impl Builder<Wire = W>,
        challenge: &Challenge<W>,
        keys: &[PublicKey; READERS],
        c1: &W,
        c0: &[W; READERS],
    ) {
        let u = self.enforce_shared(cs, challenge, c1);
        let masks = u.times_inputs(cs, keys.each_ref().map(|key| &key.0));
        for (reader, mask) in masks.into_iter().enumerate() {
            let part = mask + &challenge.evaluate(cs, &self.reader_slack[reader]);
            cs.equal(Clause::ReaderPart(reader), &part, &c0[reader]);
        }
    }

    /// Checks the equation of `c1`.
    pub(super) fn enforce_shared<'a>(
        &self,
        cs: &mut impl Builder<Wire = W>,
        challenge: &'a Challenge<W>,
        c1: &W,
    ) -> Multiplier<'a, W> {
        let u = Multiplier::new(cs, challenge, &self.u);
        let shared = u.times_shared(cs) + &challenge.evaluate(cs, &self.shared_slack);
        cs.equal(Clause::SharedPart, &shared, c1);
        u
    }
}
