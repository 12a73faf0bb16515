//! Gaussian integers of any deviation, random to the last bit.
//!
//! The leading bits come from rejection sampling, under a staircase that halves at each deviation.
//! Over the bits below them the density changes by less than 2^-40 of itself, so those are uniform.
//! No float is ever rounded into a sample, so there are no gaps that could show what it hides.

use crate::compute::{rns::Rns, row::Row};
use rand::{CryptoRng, Rng};
use zeroize::Zeroizing;

/// The leading bits, with their sign, are this many. A row takes no more at once.
const LEADING_BITS: u32 = 50;
/// Their deviation is two to this power, so they end at 16 deviations.
const DEVIATION_BITS: u32 = 45;
const STAIRS: u32 = 1 << (LEADING_BITS - 1 - DEVIATION_BITS);
/// Puts the Gaussian under the staircase. It comes nearest at one deviation, where `2 * exp(-1/2)`
/// is 1.213. Half of all candidates are then kept.
const HEIGHT: f64 = 0.8;

fn leading(rng: &mut (impl Rng + CryptoRng)) -> i64 {
    loop {
        // The low 16 bits choose a stair, the next one the sign, and the top 45 a place on the stair.
        let word = rng.next_u64();
        let (stair, sign) = (word.trailing_zeros(), -((word >> STAIRS & 1) as i64));
        let size =
            i64::from(stair) << DEVIATION_BITS | (word >> (u64::BITS - DEVIATION_BITS)) as i64;
        let deviations = libm::scalbn(size as f64 + 0.5, -(DEVIATION_BITS as i32));
        // Unlike the system's, this `exp` gives the same bits on every machine.
        let density = HEIGHT * libm::exp(-0.5 * deviations * deviations);
        let odds = libm::scalbn(density, (u128::BITS + stair) as i32);
        if rng.r#gen::<u128>() < odds as u128 && stair < STAIRS {
            return size ^ sign;
        }
    }
}

/// Adds noise of deviation `2^bits` to the first `count` of `poly`'s coefficients.
pub fn flood(poly: &mut Rns, count: usize, bits: u32, rng: &mut (impl Rng + CryptoRng)) {
    let mut add = |shift: u32, draw: &mut dyn FnMut() -> i64| {
        let limbs = (0..count).map(|_| draw() as f64);
        let limbs = Zeroizing::new(Row::new(&poly.0[0].prime, limbs));
        let weight = libm::scalbn(1.0, shift as i32);
        poly.0.iter_mut().for_each(|row| row.add_multiple(&limbs.entries, weight));
    };
    let mut below = bits.saturating_sub(DEVIATION_BITS);
    add(below, &mut || leading(rng) >> DEVIATION_BITS.saturating_sub(bits));
    while below > 0 {
        let width = below.min(LEADING_BITS - 1);
        below -= width;
        add(below, &mut || (rng.next_u64() >> (u64::BITS - width)) as i64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compute::{Context, rns::mixed_radix};
    use rand::SeedableRng;

    fn samples(bits: u32) -> Vec<i128> {
        let context = Context::new(16384, &[42, 42, 42], 42).unwrap();
        let mut poly = Rns::from_fn(context.chain(2), Row::zero);
        flood(&mut poly, 16384, bits, &mut rand_chacha::ChaCha8Rng::seed_from_u64(bits.into()));
        let digits = mixed_radix(poly.0);
        let sample = |at: usize| {
            let next = |above, digit: &Row| {
                above * i128::from(digit.prime.value) + digit.entries[at] as i128
            };
            digits.iter().rev().fold(0, next)
        };
        (0..16384).map(sample).collect()
    }

    #[test]
    fn each_quarter_of_a_deviation_gets_its_share_of_the_samples() {
        const COUNT: usize = 2_000_000;
        let (rng, mut counts) = (&mut rand_chacha::ChaCha8Rng::seed_from_u64(1), [0.0; 128]);
        for _ in 0..COUNT {
            counts[((leading(rng) >> (DEVIATION_BITS - 2)) + 64) as usize] += 1.0;
        }
        let below = |edge: i32| libm::erfc(-f64::from(edge) / 4.0 / 2f64.sqrt()) / 2.0;
        for (edge, count) in (-64..).zip(counts) {
            let expected = COUNT as f64 * (below(edge + 1) - below(edge));
            assert!((count - expected).abs() < 4.0 * expected.sqrt() + 1.0, "{edge}");
        }
    }

    #[test]
    fn the_flood_is_gaussian_and_random_to_the_last_bit() {
        for bits in [20, 45, 46, 70, 118] {
            let samples = samples(bits);
            let moment = |power| {
                let scaled = samples.iter().map(|&it| it as f64 / 2f64.powi(bits as i32));
                scaled.map(|it| it.powi(power)).sum::<f64>() / 16384.0
            };
            assert!(moment(1).abs() < 0.03 && (moment(2) - 1.0).abs() < 0.04, "{bits}");
            assert!((moment(4) - 3.0).abs() < 0.3, "{bits}");
            for bit in 0..bits {
                let ones = samples.iter().filter(|&sample| sample >> bit & 1 == 1).count();
                assert!((7900..8500).contains(&ones), "bit {bit} of {bits}");
            }
        }
    }
}
