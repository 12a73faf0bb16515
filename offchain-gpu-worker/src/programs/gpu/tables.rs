//! The kernels' constants, laid out as `arithmetic.wgsl` reads them.

use tacit_ckks::compute::{Context, modular};

/// Room for this many constants of each kind. No secure set has more primes.
const SECTION: usize = 16;

/// A table for the special prime, then one for each prime of the chain.
pub fn of(context: &Context) -> Vec<[u64; 2]> {
    let mut primes = Vec::from_iter(context.primes());
    primes.rotate_right(1);
    primes.iter().flat_map(|&prime| table(context.degree(), prime, &primes)).collect()
}

fn table(degree: usize, prime: u64, primes: &[u64]) -> Vec<[u64; 2]> {
    let over_prime = |numerator: u128| (numerator / u128::from(prime)) as u64;
    let factor = |value: u64| [value % prime, over_prime(u128::from(value % prime) << 64)];
    let inverse = |value: u64| factor(modular::inverse(value, prime));
    let bits = prime.ilog2() + 1;
    let reciprocal = over_prime(1 << (63 + bits));

    let mut table =
        Vec::from_iter(modular::twiddles(degree, prime).concat().into_iter().map(factor));
    for mut section in [
        vec![[prime, reciprocal], [bits.into(), 0], factor(1), inverse(degree as u64)],
        primes.iter().copied().map(factor).collect(),
        primes.iter().copied().map(inverse).collect(),
    ] {
        section.resize(SECTION, [0; 2]);
        table.extend(section);
    }
    table
}
