//! Products of a public polynomial and a small one, over the integers.

use super::{Full, Small};
use alloc::vec::Vec;
use zeroize::Zeroizing;

/// The product in `Z[X]/(X^N + 1)` of `public`, centred, and `small`, not reduced modulo q.
///
/// Proofs need the unreduced value, for its quotient by q. Coefficients of `small` must be below
/// 2^12 in size.
pub fn exact_product(public: &Full, small: &Small) -> Zeroizing<Vec<i128>> {
    #[cfg(feature = "std")]
    return ntt::product(public, small);
    #[cfg(not(feature = "std"))]
    schoolbook(public, small)
}

#[cfg(any(test, not(feature = "std")))]
fn schoolbook(public: &Full, small: &Small) -> Zeroizing<Vec<i128>> {
    let mut product = Zeroizing::new(alloc::vec![0; super::DEGREE]);
    for (shift, left) in public.centred().enumerate() {
        let (wrapped, straight) = product.split_at_mut(shift);
        let mut terms = small.iter().map(|&right| i128::from(left) * i128::from(right));
        straight.iter_mut().zip(&mut terms).for_each(|(sum, term)| *sum += term);
        wrapped.iter_mut().zip(terms).for_each(|(sum, term)| *sum -= term);
    }
    product
}

#[cfg(feature = "std")]
mod ntt {
    use super::*;
    use crate::ledger::{DEGREE, MODULUS, modulus};
    use std::sync::LazyLock;
    use tfhe_ntt::prime64::Plan;

    /// A limb times a small polynomial stays under 2^(27 + 12 + 11) < q/2, so the NTT is exact.
    const LIMB_BITS: u32 = 27;

    static PLAN: LazyLock<Plan> =
        LazyLock::new(|| Plan::try_new(DEGREE, MODULUS).expect("q is a prime that is 1 mod 2N"));

    fn transform(coefficients: impl Iterator<Item = i64>) -> Zeroizing<Vec<u64>> {
        let mut values = Zeroizing::new(coefficients.map(modulus::canonical).collect::<Vec<_>>());
        PLAN.fwd(&mut values);
        values
    }

    pub fn product(public: &Full, small: &Small) -> Zeroizing<Vec<i128>> {
        let small = transform(small.iter().copied());
        let times_small = |limb: fn(i64) -> i64| {
            let mut values = transform(public.centred().map(limb));
            PLAN.mul_assign_normalize(&mut values, &small);
            PLAN.inv(&mut values);
            values
        };
        let low = times_small(|c| c & ((1 << LIMB_BITS) - 1));
        let high = times_small(|c| c >> LIMB_BITS);
        let lift = |&value: &u64| i128::from(modulus::centred(value));
        let sums = low.iter().zip(high.iter()).map(|(l, h)| lift(l) + (lift(h) << LIMB_BITS));
        Zeroizing::new(sums.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::{DEGREE, MODULUS};
    use rand::SeedableRng;

    #[test]
    fn the_ntt_matches_the_schoolbook_product() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(2);
        let largest = Full::new(&[MODULUS / 2; DEGREE]).unwrap();
        let cases = [
            (Full::expand("one"), Small::ternary(DEGREE, &mut rng)),
            (Full::expand("two"), Small::error(DEGREE, &mut rng)),
            (largest.clone(), Small::from_fn(DEGREE, |_| 4095)),
            (largest, Small::from_fn(DEGREE, |_| -4095)),
        ];
        for (public, small) in cases {
            assert!(exact_product(&public, &small) == schoolbook(&public, &small));
        }
    }
}
