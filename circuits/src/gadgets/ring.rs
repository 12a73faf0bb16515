//! Ring products, evaluated at the verifier's challenge.

use super::{Builder, Clause, Wire};
use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use tacit_ckks::ledger::{DEGREE, DIGITS, Full, shared_polynomial};

/// The challenge `gamma` and the two powers of it that products need.
pub struct Challenge<W> {
    gamma: W,
    to_the_digits: W,
    /// `gamma^N + 1`.
    ring_modulus: W,
}

impl<W: Wire> Challenge<W> {
    pub fn new(cs: &mut impl Builder<Wire = W>, gamma: W) -> Self {
        let mut raise = |base: &W, exponent: usize| {
            (0..exponent.ilog2()).fold(base.clone(), |power, _| cs.multiply(&power, &power))
        };
        let to_the_digits = raise(&gamma, DIGITS);
        let ring_modulus = raise(&to_the_digits, DEGREE / DIGITS) + &Fr::ONE.into();
        Self { gamma, to_the_digits, ring_modulus }
    }

    /// The polynomial with these coefficients, at `gamma`.
    pub fn evaluate(&self, cs: &mut impl Builder<Wire = W>, coefficients: &[W]) -> W {
        let horner = |sum: W, coefficient: W| cs.multiply_add(&sum, &self.gamma, &coefficient);
        coefficients.iter().rev().cloned().reduce(horner).unwrap_or_else(|| Fr::ZERO.into())
    }
}

/// A small polynomial `u`, made ready for products in `Z[X]/(X^N + 1)`.
///
/// `w[j]` is `(X^j * u)(gamma) / (gamma^N + 1)`. Multiplying by `X` shifts `u` and wraps its top
/// coefficient, so `w[j+1] = gamma*w[j] - u[N-1-j]`; `w[N] = -w[0]` then fixes them all.
pub struct Multiplier<'a, W> {
    challenge: &'a Challenge<W>,
    w: Vec<W>,
}

impl<'a, W: Wire> Multiplier<'a, W> {
    pub fn new(cs: &mut impl Builder<Wire = W>, challenge: &'a Challenge<W>, u: &[W]) -> Self {
        let (gamma, zero) = (&challenge.gamma, W::from(Fr::ZERO));
        let u_at_gamma = u.iter().rev().fold(Fr::ZERO, |sum, u| sum * gamma.value() + u.value());
        let inverse = challenge.ring_modulus.value().inverse().unwrap_or_default();
        let mut w = vec![cs.witness(u_at_gamma * inverse)];
        for (j, top) in u[1..].iter().rev().enumerate() {
            w.push(cs.multiply_add(&w[j], gamma, &(zero.clone() - top)));
        }
        cs.enforce(Clause::Arithmetic, &w[DEGREE - 1], gamma, &(u[0].clone() - &w[0]));
        Self { challenge, w }
    }

    /// `(a * u)(gamma)`, for the `a` that all keys share.
    pub fn times_shared(&self, cs: &mut impl Builder<Wire = W>) -> W {
        let a = shared_polynomial();
        let sum = self.w.iter().zip(a.centred()).map(|(w, a)| w.clone() * a.into()).sum();
        cs.multiply(&sum, &self.challenge.ring_modulus)
    }

    /// For each `b` in `polys`, the first sixteen coefficients of `b * u`, at `gamma`. The
    /// coefficients of each `b` become the next N public inputs.
    pub fn times_inputs<const COUNT: usize>(
        &self,
        cs: &mut impl Builder<Wire = W>,
        polys: [&Full; COUNT],
    ) -> [W; COUNT] {
        self.times_field_inputs(cs, polys.map(|poly| poly.centred().map(Fr::from)))
    }

    /// The same, for polynomials over the field.
    pub fn times_field_inputs<const COUNT: usize>(
        &self,
        cs: &mut impl Builder<Wire = W>,
        polys: [impl IntoIterator<Item = Fr>; COUNT],
    ) -> [W; COUNT] {
        // The head of X^j * u, at gamma, is w[j] - gamma^16 * w[j-16], where w[-k] = -w[N-k].
        let head = |j: usize| {
            let sign = if j < DIGITS { Fr::ONE } else { -Fr::ONE };
            let earlier = self.w[(j + DEGREE - DIGITS) % DEGREE].clone() * sign;
            cs.multiply_add(&earlier, &self.challenge.to_the_digits, &self.w[j])
        };
        let heads: Vec<W> = (0..DEGREE).map(head).collect();
        polys.map(|poly| {
            let term = |(head, coefficient): (&W, Fr)| {
                let coefficient = cs.input(coefficient);
                cs.multiply(head, &coefficient)
            };
            heads.iter().zip(poly).map(term).sum()
        })
    }
}
