//! The canonical embedding: slot `j` is a polynomial's value at `zeta^(5^j)`, for a primitive
//! `2N`-th root of unity `zeta`.
//!
//! Every such point to the power N/2 is `i`. So the upper half of the coefficients folds into the
//! imaginary parts of the lower half, and one complex FFT of size N/2 does the rest. It works in
//! pairs of doubles, so that its own error is far below a double's.

use super::{
    Context, Error, modular,
    rns::{Rns, mixed_radix},
    row::Row,
    vectors::ROUNDER,
};
use tfhe_fft::fft128::{Plan, f128};
use zeroize::Zeroizing;

/// The weights of the limbs that a coefficient is split into, each of which fits any row.
const LIMBS: [f64; 3] = [(1u128 << 96) as f64, (1u128 << 48) as f64, 1.0];
const MOST: f64 = LIMBS[0] * LIMBS[1];

/// Reals, as their high and their low doubles.
type Wide = [Zeroizing<Vec<f64>>; 2];
type Fft = fn(&Plan, &mut [f64], &mut [f64], &mut [f64], &mut [f64]);

pub struct Encoder {
    plan: Plan,
    /// Where the FFT puts each slot.
    positions: Vec<usize>,
}

impl Encoder {
    pub fn new(degree: usize) -> Self {
        let slots = degree / 2;
        let powers = core::iter::successors(Some(1), |power| Some(power * 5 % (2 * degree)));
        let positions = powers.take(slots).map(|power| modular::reversed(power / 4, slots));
        Self { plan: Plan::new(slots), positions: positions.collect() }
    }

    fn zero(&self) -> Wide {
        [(); 2].map(|()| Zeroizing::new(vec![0.0; 2 * self.positions.len()]))
    }

    fn run(&self, fft: Fft, [high, low]: &mut Wide) {
        let slots = self.positions.len();
        let (high, low) = (high.split_at_mut(slots), low.split_at_mut(slots));
        fft(&self.plan, high.0, low.0, high.1, low.1);
    }

    /// The real polynomial whose first slots are `values` times `scale`, and whose others are zero.
    fn coefficients(&self, values: &[f64], scale: f64) -> Wide {
        let (mut wide, scale) = (self.zero(), scale / self.positions.len() as f64);
        for (&value, &at) in values.iter().zip(&self.positions) {
            f128(wide[0][at], wide[1][at]) = f128::mul_f64_f64(value, scale);
        }
        self.run(Plan::inv, &mut wide);
        wide
    }
}

impl Context {
    /// The coefficients that hold `values` at the top level.
    pub(super) fn embed(&self, values: &[f64]) -> Result<Rns, Error> {
        if values.len() > self.slots() {
            return Err(Error::TooManyValues { values: values.len(), slots: self.slots() });
        }
        let (chain, scale) = (self.chain(self.depth()), self.scale(self.depth()));
        let modulus: f64 = chain.iter().map(|prime| prime.value as f64).product();
        // No coefficient is larger than the largest slot.
        if !values.iter().all(|value| value.abs() * scale < MOST.min(modulus / 2.0)) {
            return Err(Error::OutOfRange);
        }
        let [mut high, mut low] = self.0.encoder.coefficients(values, scale);
        let mut poly = Rns::from_fn(chain, Row::zero);
        for weight in LIMBS {
            let take = |(high, low): (&mut f64, &mut f64)| {
                let limb = (*high / weight + ROUNDER) - ROUNDER;
                f128(*high, *low) = f128::add_f64_f64(*high - limb * weight, *low);
                limb
            };
            let limbs =
                Zeroizing::new(Vec::from_iter(high.iter_mut().zip(low.iter_mut()).map(take)));
            poly.0.iter_mut().for_each(|row| row.add_multiple(&limbs, weight));
        }
        Ok(poly)
    }

    /// The real part of each slot of the polynomial with these `coefficients`.
    pub(super) fn extract(&self, coefficients: Rns) -> Zeroizing<Vec<f64>> {
        let (encoder, scale) = (&self.0.encoder, self.scale(coefficients.0.len() - 1));
        let (digits, mut wide) = (Zeroizing::new(mixed_radix(coefficients.0)), encoder.zero());
        for digit in digits.iter().rev() {
            for (at, &entry) in digit.entries.iter().enumerate() {
                let above = f128(wide[0][at], wide[1][at]) * digit.prime.value as f64;
                f128(wide[0][at], wide[1][at]) = above + entry;
            }
        }
        encoder.run(Plan::fwd, &mut wide);
        Zeroizing::new(encoder.positions.iter().map(|&at| wide[0][at] / scale).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    #[test]
    fn slots_are_the_values_at_the_powers_of_five() {
        for degree in [8192, 16384] {
            let values = Vec::from_iter((0..degree / 2).map(|slot| (slot as f64).sin()));
            let [coefficients, _] = Encoder::new(degree).coefficients(&values, 1.0);
            for slot in [0, 1, 2, 1000, degree / 2 - 1] {
                let power = modular::rotation_power(slot, degree);
                let angle = |t: usize| PI * (t * power % (2 * degree)) as f64 / degree as f64;
                let [real, imaginary] = [f64::cos, f64::sin].map(|part| {
                    coefficients.iter().enumerate().map(|(t, c)| part(angle(t)) * c).sum::<f64>()
                });
                assert!((real - values[slot]).hypot(imaginary) < 1e-12);
            }
        }
    }

    #[test]
    fn a_huge_value_costs_its_neighbours_no_precision() {
        let context = Context::new(8192, &[50, 50, 50], 50).unwrap();
        let values = [1e18, 0.01, -3e17, -1234.5678];
        let found = context.extract(context.embed(&values).unwrap());
        assert!(values.iter().zip(&*found).all(|(a, b)| (a - b).abs() < 1e-11 + a.abs() * 3e-16));
    }
}
