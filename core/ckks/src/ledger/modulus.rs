//! Arithmetic modulo the ledger's prime, without branches on the operands.

/// The ciphertext modulus, q: a 53-bit prime that is 1 modulo 4096.
pub const MODULUS: u64 = 0x1f_ffff_fffe_1001;
/// Bits in a packed coefficient.
pub const BITS: u32 = 53;

const SIGNED: i64 = MODULUS as i64;
const HALF: i64 = SIGNED / 2;

/// Maps `(-q, q)` to `[0, q)`.
#[inline(always)]
pub fn canonical(value: i64) -> u64 {
    (value + (SIGNED & (value >> 63))) as u64
}

/// Maps `[0, q)` to `(-q/2, q/2)`.
#[inline(always)]
pub fn centred(value: u64) -> i64 {
    let value = value as i64;
    value - (SIGNED & ((HALF - value) >> 63))
}

/// The sum of two values in `[0, q)`.
#[inline(always)]
pub fn add(left: u64, right: u64) -> u64 {
    canonical((left + right) as i64 - SIGNED)
}

/// The difference of two values in `[0, q)`.
#[inline(always)]
pub fn sub(left: u64, right: u64) -> u64 {
    canonical(left as i64 - right as i64)
}

/// Writes `value`, below 2^80 in size, as `remainder + q * quotient` with a centred remainder.
pub fn divide(value: i128) -> (i64, i64) {
    // q is within 2^17 of 2^53, so dividing by 2^53 is off by one at most.
    let estimate = (value + (1 << (BITS - 1))) >> BITS;
    let rest = (value - estimate * i128::from(SIGNED)) as i64;
    let correction = ((rest + HALF) >> 63) - ((HALF - rest) >> 63);
    (rest - correction * SIGNED, estimate as i64 + correction)
}

/// `value`, below 2^80 in size, modulo q.
pub fn reduce(value: i128) -> u64 {
    canonical(divide(value).0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    const Q: i128 = MODULUS as i128;

    #[test]
    fn division_matches_wide_arithmetic() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let near_edges = [-(1 << 26), -1025, -1, 0, 1, 1025, 1 << 26]
            .into_iter()
            .flat_map(|k| (-2..=2).flat_map(move |d| [k * Q + d, k * Q + Q / 2 + d]));
        let random = (0..10_000).map(|_| rng.r#gen::<i128>() >> rng.gen_range(48..100));
        for value in near_edges.chain(random) {
            let quotient = (value + Q / 2).div_euclid(Q);
            assert_eq!(divide(value), ((value - quotient * Q) as i64, quotient as i64));
            assert_eq!(i128::from(reduce(value)), value.rem_euclid(Q));
        }
    }

    #[test]
    fn sums_and_differences_match_wide_arithmetic() {
        let edges = [0, 1, MODULUS / 2, MODULUS / 2 + 1, MODULUS - 1];
        for (left, right) in edges.into_iter().flat_map(|l| edges.map(|r| (l, r))) {
            let (l, r) = (i128::from(left), i128::from(right));
            assert_eq!(i128::from(add(left, right)), (l + r) % Q);
            assert_eq!(i128::from(sub(left, right)), (l - r).rem_euclid(Q));
            assert_eq!(canonical(centred(left)), left);
            assert!(centred(left).abs() <= HALF);
        }
    }
}
