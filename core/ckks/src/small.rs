//! Secret polynomials with small coefficients, and how they are sampled.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};
use rand::{CryptoRng, RngCore};
use zeroize::Zeroizing;

/// An error is the difference of two counts of this many coin flips: its deviation is 3.24.
const FLIPS: u32 = 21;

/// A secret polynomial. It is wiped when dropped and has no `Debug`.
///
/// ```compile_fail
/// # use tacit_ckks::ledger::Small;
/// println!("{:?}", Small::from_fn(1, |_| 0));
/// ```
#[derive(Clone)]
pub struct Small(Zeroizing<Vec<i64>>);

impl Small {
    /// Takes each of `len` coefficients from `coefficient`.
    pub fn from_fn(len: usize, coefficient: impl FnMut(usize) -> i64) -> Self {
        Self(Zeroizing::new((0..len).map(coefficient).collect()))
    }

    /// `len` coefficients uniform in {-1, 0, 1}. Scaling a word takes no branch; its bias is 2^-64.
    pub fn ternary(len: usize, rng: &mut (impl RngCore + CryptoRng)) -> Self {
        Self::from_fn(len, |_| ((u128::from(rng.next_u64()) * 3) >> 64) as i64 - 1)
    }

    /// `len` centred binomial coefficients in `[-21, 21]`, sampled without branches or tables.
    pub fn error(len: usize, rng: &mut (impl RngCore + CryptoRng)) -> Self {
        let heads = |flips: u64| i64::from((flips & ((1 << FLIPS) - 1)).count_ones());
        Self::from_fn(len, |_| {
            let word = rng.next_u64();
            heads(word) - heads(word >> 32)
        })
    }

    /// `len` sums of four uniform draws from `[-2^15, 2^15)`. Their deviation is 37,837.
    pub fn wide_error(len: usize, rng: &mut (impl RngCore + CryptoRng)) -> Self {
        Self::from_fn(len, |_| {
            let word = rng.next_u64();
            [0, 16, 32, 48].into_iter().map(|shift| i64::from((word >> shift) as i16)).sum()
        })
    }
}

impl Deref for Small {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.0
    }
}

impl DerefMut for Small {
    fn deref_mut(&mut self) -> &mut [i64] {
        &mut self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    #[test]
    fn samples_have_the_stated_distributions() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(3);
        let errors = Small::error(400_000, &mut rng);
        let moment = |n| errors.iter().map(|e| e.pow(n)).sum::<i64>() as f64 / errors.len() as f64;
        assert!(moment(1).abs() < 0.02);
        assert!((3.2..3.3).contains(&moment(2).sqrt()));
        assert!(errors.iter().all(|e| e.abs() <= 21));

        let wide = Small::wide_error(400_000, &mut rng);
        let moment = |n| wide.iter().map(|e| e.pow(n)).sum::<i64>() as f64 / wide.len() as f64;
        assert!(moment(1).abs() < 200.0 && (37_700.0..38_000.0).contains(&moment(2).sqrt()));
        assert!(wide.iter().all(|e| (-1 << 17..1 << 17).contains(e)));

        let mut counts = [0; 3];
        for _ in 0..30 {
            Small::ternary(2048, &mut rng).iter().for_each(|&s| counts[(s + 1) as usize] += 1);
        }
        assert!(counts.iter().all(|count| (20_000..21_000).contains(count)), "{counts:?}");
    }
}
