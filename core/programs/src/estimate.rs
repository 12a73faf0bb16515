//! The range and the errors of one slot, and the noise that the scheme's operations add to it.

use crate::Parameters;
use libm::{hypot, scalbn, sqrt};

/// Deviations that no noise passes. A run has fewer than 2^32 tails, each of probability 2^-73.
pub const TAIL: f64 = 10.1;
/// At no root is the secret's squared size, or a key's error's, more than this many times its mean.
/// A run has fewer than 2^21 of them, each with an exception of probability 2^-62.
const PEAK: f64 = 48.0;
/// The variance of a sampled error's coefficient.
const ERROR_VARIANCE: f64 = 10.5;
/// The relative error of one operation on doubles.
const ROUNDOFF: f64 = f64::EPSILON / 2.0;
/// The encoder takes coefficients below two to this power.
pub const ENCODER_BITS: i32 = 143;

/// What is known of one slot.
#[derive(Clone, Copy)]
pub struct Estimate {
    /// Its exact value's range.
    pub range: [f64; 2],
    /// The deviation of the noise that is independent from slot to slot.
    pub own: f64,
    /// The deviation of the rest.
    pub shared: f64,
    /// A bound on the products of noise with other errors. They depend on the key too.
    pub products: f64,
    /// A bound on every other error.
    pub bias: f64,
}

impl Estimate {
    /// A public number or range, after `roundings` to a double.
    pub fn known(range: [f64; 2], roundings: f64) -> Self {
        Self { range, own: 0.0, shared: 0.0, products: 0.0, bias: 0.0 }.rounded(roundings)
    }

    pub fn size(self) -> f64 {
        // Unlike `max`, this keeps a NaN.
        let [least, most] = self.range.map(f64::abs);
        if least > most || least.is_nan() { least } else { most }
    }

    pub fn noise(self) -> f64 {
        TAIL * (self.own + self.shared) + self.products
    }

    pub fn error(self) -> f64 {
        self.noise() + self.bias
    }

    pub fn biased(self, bias: f64) -> Self {
        Self { bias: self.bias + bias, ..self }
    }

    pub fn rounded(self, roundings: f64) -> Self {
        self.biased(roundings * ROUNDOFF * (self.size() + self.error()))
    }

    /// With new noise, independent of all that came before. A sum's noise recurs in every chunk.
    pub fn with_noise(self, deviation: f64, is_column: bool) -> Self {
        match is_column {
            true => Self { own: hypot(self.own, deviation), ..self },
            false => Self { shared: hypot(self.shared, deviation), ..self },
        }
    }

    pub fn negated(self) -> Self {
        Self { range: [-self.range[1], -self.range[0]], ..self }
    }

    /// Deviations add up, since the operands may share their noise.
    pub fn plus(self, other: Self) -> Self {
        Self {
            range: [0, 1].map(|end| self.range[end] + other.range[end]),
            own: self.own + other.own,
            shared: self.shared + other.shared,
            products: self.products + other.products,
            bias: self.bias + other.bias,
        }
    }

    pub fn times(self, other: Self) -> Self {
        let corners = self.range.map(|left| other.range.map(|right| left * right));
        let extreme = |pick| corners.as_flattened().iter().copied().fold(f64::NAN, pick);
        let mixed = |left: f64, right: f64| left * other.size() + right * self.size();
        Self {
            range: [extreme(f64::min as fn(_, _) -> _), extreme(f64::max)],
            own: mixed(self.own, other.own),
            shared: mixed(self.shared, other.shared),
            // The two errors' imaginary parts meet in the real one too.
            products: mixed(self.products, other.products)
                + 2.0 * (self.noise() * other.error() + self.bias * other.noise()),
            bias: mixed(self.bias, other.bias) + 2.0 * self.bias * other.bias,
        }
    }

    /// The sum of `count` such slots.
    pub fn summed(self, count: f64) -> Self {
        let shared = self.own * sqrt(count) + self.shared * count;
        let (products, bias) = (self.products * count, self.bias * count);
        Self { range: self.range.map(|end| end * count), own: 0.0, shared, products, bias }
    }
}

/// The noise of one parameter set, under the sum of some parties' secrets.
pub struct Noise {
    degree: f64,
    parties: f64,
    /// A lower bound on every level's scale.
    pub scale: f64,
    /// The deviation that rounding a ciphertext adds to a slot. No fresh ciphertext has more, and
    /// relinearising adds under a hundredth of it, since a rescaling follows.
    pub rounding: f64,
}

impl Noise {
    pub fn new(parameters: Parameters, parties: u32) -> Self {
        let (degree, parties) = (f64::from(parameters.degree), f64::from(parties));
        let scale = scalbn(1.0, parameters.bits() as i32 - 1);
        let secret = PEAK * 2.0 / 3.0 * degree * parties;
        Self {
            degree,
            parties,
            scale,
            rounding: 1.01 * sqrt(degree / 24.0 * (1.0 + secret)) / scale,
        }
    }

    /// The deviation that the rotations of a sum at `level` add.
    pub fn of_sum(&self, level: u8) -> f64 {
        let Self { degree, parties, scale, rounding } = *self;
        // Each digit is uniform below the special prime, and meets one of the key's errors.
        let digits =
            degree / 24.0 * PEAK * ERROR_VARIANCE * degree * f64::from(level + 1) * parties;
        hypot(1.01 * sqrt(digits) / scale, rounding) * sqrt(degree / 2.0)
    }
}
