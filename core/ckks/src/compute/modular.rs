//! Plain arithmetic on public residues, for building any backend's tables.

/// `left * right` modulo `prime`.
pub fn multiply(left: u64, right: u64, prime: u64) -> u64 {
    (u128::from(left) * u128::from(right) % u128::from(prime)) as u64
}

/// `base^exponent` modulo `modulus`.
pub fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |power, bit| {
        let square = multiply(power, power, modulus);
        if exponent >> bit & 1 == 1 { multiply(square, base, modulus) } else { square }
    })
}

/// The inverse of `value` modulo `prime`.
pub fn inverse(value: u64, prime: u64) -> u64 {
    power(value, prime - 2, prime)
}

/// The residue of an `integer` of any size that a double holds. A double's remainder is exact.
pub fn residue(integer: f64, prime: u64) -> u64 {
    integer.rem_euclid(prime as f64) as u64
}

/// `index`, which is below `count`, with its bits in reverse order.
pub fn reversed(index: usize, count: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - count.ilog2())
}

/// The power of `X` that rotates the slots by `steps`, when it is put in place of `X`.
pub fn rotation_power(steps: usize, degree: usize) -> usize {
    power(5, steps as u64, 2 * degree as u64) as usize
}

/// The twiddles of the negacyclic NTT, then those of its inverse.
///
/// They form a heap: entry 1 serves the first stage, and the halves of entry `n` use `2n` and
/// `2n + 1`. Output `i` of the transform is the value at the root to the power `2 * reversed(i) + 1`.
pub fn twiddles(degree: usize, prime: u64) -> [Vec<u64>; 2] {
    let mut candidates = (2..).map(|base| power(base, (prime - 1) / (2 * degree as u64), prime));
    let root = candidates
        .find(|&root| power(root, degree as u64, prime) == prime - 1)
        .expect("half of all bases give a primitive root");
    [root, inverse(root, prime)].map(|root| {
        let powers = core::iter::successors(Some(1), |&last| Some(multiply(last, root, prime)));
        let powers = Vec::from_iter(powers.take(degree));
        (0..degree).map(|node| powers[reversed(node, degree)]).collect()
    })
}
