//! Between a vector of reals and the residues of the polynomial that holds it.

use super::{
    Context, Error, Precise,
    encoder::Wide,
    rns::{Rns, mixed_radix},
    row::Row,
    vectors::ROUNDER,
};
use tfhe_fft::fft128::{Plan, f128};
use zeroize::Zeroizing;

/// The weights of the limbs that a coefficient is split into, each of which fits any row.
const LIMBS: [f64; 3] = [(1u128 << 96) as f64, (1u128 << 48) as f64, 1.0];
const MOST: f64 = LIMBS[0] * LIMBS[1];

/// `values`, with no low parts.
pub(super) fn widened(values: &[f64]) -> Zeroizing<Vec<Precise>> {
    Zeroizing::new(values.iter().map(|&value| [value, 0.0]).collect())
}

impl Context {
    /// The coefficients that hold `values` at the top level.
    pub(super) fn embed(&self, values: &[Precise]) -> Result<Rns, Error> {
        if values.len() > self.slots() {
            return Err(Error::TooManyValues { values: values.len(), slots: self.slots() });
        }
        let (chain, scale) = (self.chain(self.depth()), self.scale(self.depth()));
        let modulus: f64 = chain.iter().map(|prime| prime.value as f64).product();
        // No coefficient is larger than the largest slot.
        if !values.iter().all(|[high, low]| (high + low).abs() * scale < MOST.min(modulus / 2.0)) {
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

    /// The integers with these residues.
    pub(super) fn recombine(&self, coefficients: Rns) -> Wide {
        let (digits, mut wide) =
            (Zeroizing::new(mixed_radix(coefficients.0)), self.0.encoder.zero());
        for digit in digits.iter().rev() {
            for (at, &entry) in digit.entries.iter().enumerate() {
                let above = f128(wide[0][at], wide[1][at]) * digit.prime.value as f64;
                f128(wide[0][at], wide[1][at]) = above + entry;
            }
        }
        wide
    }

    /// The real part of each slot of the polynomial with these `coefficients`, times its scale.
    pub(super) fn scaled_slots(&self, coefficients: Rns) -> Zeroizing<Vec<Precise>> {
        let (encoder, mut wide) = (&self.0.encoder, self.recombine(coefficients));
        encoder.run(Plan::fwd, &mut wide);
        Zeroizing::new(encoder.positions.iter().map(|&at| [wide[0][at], wide[1][at]]).collect())
    }

    /// The same without the scale, as doubles.
    pub(super) fn extract(&self, coefficients: Rns) -> Zeroizing<Vec<f64>> {
        let scale = self.scale(coefficients.0.len() - 1);
        Zeroizing::new(
            self.scaled_slots(coefficients).iter().map(|[high, _]| high / scale).collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_value_costs_its_neighbours_no_precision() {
        let context = Context::new(8192, &[50, 50, 50], 50).unwrap();
        let values = [1e18, 0.01, -3e17, -1234.5678];
        let found = context.extract(context.embed(&widened(&values)).unwrap());
        assert!(values.iter().zip(&*found).all(|(a, b)| (a - b).abs() < 1e-11 + a.abs() * 3e-16));
    }

    /// The analysis of joint programs relies on this.
    #[test]
    fn precise_values_come_back_to_98_bits_of_the_largest() {
        use rand::{Rng, SeedableRng};
        let context = Context::new(16384, &[50, 50, 50, 50], 50).unwrap();
        let (rng, size) = (&mut rand_chacha::ChaCha8Rng::seed_from_u64(1), 2f64.powi(90));
        for least in [-1.0, 0.999] {
            let mut draw =
                |_| [rng.gen_range(least..1.0) * size, rng.gen_range(-1.0..1.0) * 2f64.powi(25)];
            let values = Vec::from_iter((0..8192).map(&mut draw));
            let found = context.scaled_slots(context.embed(&values).unwrap());
            for ([high, low], found) in values.into_iter().zip(found.iter()) {
                let scale = context.scale(3);
                let error = f128(found[0], found[1]) - f128::add_f64_f64(high, low) * scale;
                assert!(error.0.abs() < size * scale * 2f64.powi(-98));
            }
        }
    }
}
