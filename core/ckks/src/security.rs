//! How large a compute modulus may be.

/// The ring degrees of the compute scheme.
pub const DEGREES: [usize; 2] = [8192, 16384];

/// The most bits in all primes together at 128-bit security, with ternary secrets and errors of
/// deviation 3.2. `None` unless `degree` is one of [`DEGREES`].
pub const fn most_bits(degree: usize) -> Option<u32> {
    match degree {
        8192 => Some(214),
        16384 => Some(430),
        _ => None,
    }
}
