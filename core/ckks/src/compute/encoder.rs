//! The canonical embedding: slot `j` is a polynomial's value at `zeta^(5^j)`, for a primitive
//! `2N`-th root of unity `zeta`.
//!
//! Every such point to the power N/2 is `i`. So the upper half of the coefficients folds into the
//! imaginary parts of the lower half, and one complex FFT of size N/2 does the rest. It works in
//! pairs of doubles, so that its own error is far below a double's.

use super::modular;
use tfhe_fft::fft128::{Plan, f128};
use zeroize::Zeroizing;

/// A real to about 106 bits, as the sum of a high double and a low one.
pub type Precise = [f64; 2];
/// Reals, as their high and their low doubles.
pub type Wide = [Zeroizing<Vec<f64>>; 2];
type Fft = fn(&Plan, &mut [f64], &mut [f64], &mut [f64], &mut [f64]);

pub struct Encoder {
    plan: Plan,
    /// Where the FFT puts each slot.
    pub positions: Vec<usize>,
}

impl Encoder {
    pub fn new(degree: usize) -> Self {
        let slots = degree / 2;
        let powers = core::iter::successors(Some(1), |power| Some(power * 5 % (2 * degree)));
        let positions = powers.take(slots).map(|power| modular::reversed(power / 4, slots));
        Self { plan: Plan::new(slots), positions: positions.collect() }
    }

    pub fn zero(&self) -> Wide {
        [(); 2].map(|()| Zeroizing::new(vec![0.0; 2 * self.positions.len()]))
    }

    pub fn run(&self, fft: Fft, [high, low]: &mut Wide) {
        let slots = self.positions.len();
        let (high, low) = (high.split_at_mut(slots), low.split_at_mut(slots));
        fft(&self.plan, high.0, low.0, high.1, low.1);
    }

    /// The real polynomial whose first slots are `values` times `scale`, and whose others are zero.
    pub fn coefficients(&self, values: &[Precise], scale: f64) -> Wide {
        let (mut wide, scale) = (self.zero(), scale / self.positions.len() as f64);
        for (&[high, low], &at) in values.iter().zip(&self.positions) {
            f128(wide[0][at], wide[1][at]) = f128::mul_f64_f64(high, scale);
            wide[1][at] += low * scale;
        }
        self.run(Plan::inv, &mut wide);
        wide
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    #[test]
    fn slots_are_the_values_at_the_powers_of_five() {
        for degree in [8192, 16384] {
            let values = Vec::from_iter((0..degree / 2).map(|slot| [(slot as f64).sin(), 0.0]));
            let [coefficients, _] = Encoder::new(degree).coefficients(&values, 1.0);
            for slot in [0, 1, 2, 1000, degree / 2 - 1] {
                let power = modular::rotation_power(slot, degree);
                let angle = |t: usize| PI * (t * power % (2 * degree)) as f64 / degree as f64;
                let [real, imaginary] = [f64::cos, f64::sin].map(|part| {
                    coefficients.iter().enumerate().map(|(t, c)| part(angle(t)) * c).sum::<f64>()
                });
                assert!((real - values[slot][0]).hypot(imaginary) < 1e-12);
            }
        }
    }
}
