//! A polynomial modulo one prime, as its coefficients or as its values at the ring's roots.

use super::{
    modular,
    ntt::{Aligned, TILE, Transform, Twiddles},
    vectors::{Factor, Field, Vectors, dispatch},
};
use std::sync::Arc;
use zeroize::Zeroize;

/// A prime of the chain, and its tables.
pub struct Prime {
    pub value: u64,
    degree: usize,
    vectors: Vectors,
    forward: Twiddles,
    backward: Twiddles,
}

/// Maps `[0, q)` to `(-q/2, q/2)`.
fn centred(residue: u64, prime: u64) -> f64 {
    let (residue, prime) = (residue as i64, prime as i64);
    (residue - (prime & ((prime / 2 - residue) >> 63))) as f64
}

fn factor(residue: u64, prime: u64) -> Factor<f64> {
    let value = centred(residue, prime);
    [value, value / prime as f64]
}

impl Prime {
    /// `value` must be a prime that is 1 modulo twice the `degree`.
    pub fn new(value: u64, degree: usize, vectors: Vectors) -> Self {
        let [forward, backward] = modular::twiddles(degree, value).map(|heap| {
            let heap = Vec::from_iter(heap.into_iter().map(|root| factor(root, value)));
            Twiddles::new(&heap, vectors.lanes())
        });
        Self { value, degree, vectors, forward, backward }
    }

    fn factor(&self, integer: f64) -> Factor<f64> {
        factor(modular::residue(integer, self.value), self.value)
    }

    /// The inverse of the product of other primes.
    pub fn inverse(&self, others: impl IntoIterator<Item = u64>) -> f64 {
        let multiply = |product, other| modular::multiply(product, other, self.value);
        modular::inverse(others.into_iter().fold(1, multiply), self.value) as f64
    }
}

/// Runs `body` with the vector arithmetic of `prime`.
macro_rules! modulo {
    ($prime:expr, |$field:ident| $body:expr) => {
        dispatch!($prime.vectors, |simd| {
            let $field = Field::new(simd, $prime.value);
            $body
        })
    };
}

/// Every entry is centred. An operand that is a row of coefficients may belong to another prime: it
/// then stands for the integers that it holds.
#[derive(Clone)]
pub struct Row {
    pub prime: Arc<Prime>,
    pub entries: Aligned,
}

impl Zeroize for Row {
    fn zeroize(&mut self) {
        self.entries.iter_mut().zeroize();
    }
}

impl Row {
    pub fn zero(prime: &Arc<Prime>) -> Self {
        Self { prime: prime.clone(), entries: aligned_vec::avec![[64]| 0.0; prime.degree] }
    }

    /// Takes `entries` that are centred already.
    pub fn new(prime: &Arc<Prime>, entries: impl IntoIterator<Item = f64>) -> Self {
        let mut row = Self::zero(prime);
        row.entries.iter_mut().zip(entries).for_each(|(own, entry)| *own = entry);
        row
    }

    pub fn from_residues(prime: &Arc<Prime>, residues: &[u64]) -> Self {
        Self::new(prime, residues.iter().map(|&residue| centred(residue, prime.value)))
    }

    pub fn residues(&self) -> impl Iterator<Item = u64> {
        let (prime, entries) = (self.prime.value as i64, self.entries.iter());
        entries
            .map(|&entry| entry as i64)
            .map(move |entry| (entry + (prime & (entry >> 63))) as u64)
    }

    /// The values of the polynomial with these `coefficients`.
    pub fn transform(prime: &Arc<Prime>, coefficients: &[f64]) -> Self {
        let mut row = Self::zero(prime);
        modulo!(prime, |field| Transform::<_, true>(field, &prime.forward).run(
            coefficients,
            &mut row.entries,
            #[inline(always)]
            |_, values, tile| {
                for at in 0..TILE {
                    tile[at] = field.reduce(values[at]);
                }
            }
        ));
        row
    }

    /// The coefficients of the polynomial with these values.
    pub fn coefficients(&self) -> Self {
        let (prime, mut row) = (&self.prime, Self::zero(&self.prime));
        modulo!(prime, |field| Transform::<_, false>(field, &prime.backward)
            .run(&self.entries, &mut row.entries));
        row.multiply_add(prime.inverse([prime.degree as u64]), 0.0);
        row
    }

    /// Multiplies each entry by one integer, and adds another.
    pub fn multiply_add(&mut self, factor: f64, constant: f64) {
        let (factor, constant) = (self.prime.factor(factor), self.prime.factor(constant));
        modulo!(self.prime, |field| {
            let (factor, [constant, _]) = (field.splat(factor), field.splat(constant));
            for entry in field.view_mut(&mut self.entries) {
                *entry = field.reduce(field.add(field.times(*entry, factor), constant));
            }
        })
    }

    /// Adds `other`, whose entries are below 2^50, times an integer.
    pub fn add_multiple(&mut self, other: &[f64], factor: f64) {
        let factor = self.prime.factor(factor);
        modulo!(self.prime, |field| {
            let factor = field.splat(factor);
            for (own, &other) in field.view_mut(&mut self.entries).iter_mut().zip(field.view(other))
            {
                *own = field.reduce(field.add(*own, field.times(other, factor)));
            }
        })
    }

    /// Adds `left * right`, entry by entry.
    pub fn add_product(&mut self, left: &Self, right: &Self) {
        modulo!(self.prime, |field| {
            let operands = field.view(&left.entries).iter().zip(field.view(&right.entries));
            for (sum, (&left, &right)) in field.view_mut(&mut self.entries).iter_mut().zip(operands)
            {
                *sum = field.reduce(field.add(*sum, field.product(left, right)));
            }
        })
    }

    /// Adds the transform of `digit`, times each of `keys`, to each of `sums`. Keys are too large
    /// for a cache, so they are read while the transform's last pass keeps the processor busy.
    pub fn add_digit(sums: &mut [Self; 2], digit: &Self, keys: [&Self; 2], scratch: &mut Self) {
        let ([first, second], prime) = (sums, &scratch.prime);
        modulo!(prime, |field| {
            let mut parts = [(first, keys[0]), (second, keys[1])].map(|(sum, key)| {
                let sum = field.view_mut(&mut sum.entries).as_chunks_mut::<TILE>().0;
                (sum, field.view(&key.entries).as_chunks::<TILE>().0)
            });
            Transform::<_, true>(field, &prime.forward).run(
                &digit.entries,
                &mut scratch.entries,
                #[inline(always)]
                |tile, values, _| {
                    for (sum, key) in &mut parts {
                        let (sum, key) = (&mut sum[tile], &key[tile]);
                        for at in 0..TILE {
                            let product = field.product(values[at], key[at]);
                            sum[at] = field.reduce(field.add(sum[at], product));
                        }
                    }
                },
            )
        })
    }

    /// Subtracts the transform of `remainder` from these values, and multiplies by `inverse`.
    pub fn divided(&self, remainder: &Self, inverse: f64) -> Self {
        let (prime, mut quotient) = (&self.prime, Self::zero(&self.prime));
        let inverse = prime.factor(inverse);
        modulo!(prime, |field| {
            let (own, inverse) =
                (field.view(&self.entries).as_chunks::<TILE>().0, field.splat(inverse));
            Transform::<_, true>(field, &prime.forward).run(
                &remainder.entries,
                &mut quotient.entries,
                #[inline(always)]
                |number, values, tile| {
                    for at in 0..TILE {
                        let multiple = field.sub(own[number][at], values[at]);
                        tile[at] = field.reduce(field.times(multiple, inverse));
                    }
                },
            )
        });
        quotient
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compute::Context;
    use rand::{Rng, SeedableRng};

    /// Random rows, and rows of the extremes at which unreduced sums are largest.
    fn cases(prime: u64, degree: usize) -> [Vec<u64>; 4] {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(prime);
        let edges = [prime / 2, prime / 2 + 1, 0, 1, prime - 1];
        [
            (0..degree).map(|_| rng.gen_range(0..prime)).collect(),
            (0..degree).map(|_| edges[rng.gen_range(0..2)]).collect(),
            (0..degree).map(|_| edges[rng.gen_range(0..5)]).collect(),
            vec![edges[0]; degree],
        ]
    }

    #[test]
    fn ring_products_match_a_library_on_every_vector_width() {
        for degree in [8192, 16384] {
            for value in Context::new(degree, &[50, 30], 50).unwrap().primes() {
                let plan = tfhe_ntt::prime64::Plan::try_new(degree, value).unwrap();
                let cases = cases(value, degree);
                for vectors in Vectors::available().chain([Vectors::Emulated512]) {
                    let prime = Arc::new(Prime::new(value, degree, vectors));
                    for (left, right) in cases.iter().zip(cases.iter().rev()) {
                        let [mut expected, mut other] = [left.clone(), right.clone()];
                        plan.fwd(&mut expected);
                        plan.fwd(&mut other);
                        plan.mul_assign_normalize(&mut expected, &other);
                        plan.inv(&mut expected);

                        let [left, right] = [left, right].map(|row| {
                            Row::transform(&prime, &Row::from_residues(&prime, row).entries)
                        });
                        let mut product = Row::zero(&prime);
                        product.add_product(&left, &right);
                        assert!(product.coefficients().residues().eq(expected), "{vectors:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn results_are_centred_exactly_whatever_prime_an_operand_is_from() {
        let context = Context::new(8192, &[50, 30], 50).unwrap();
        for (own, other) in
            [(0, 1), (1, 0), (2, 0)].map(|(a, b)| (&context.0.primes[a], &context.0.primes[b]))
        {
            let modulus = i128::from(own.value);
            for (left, right) in cases(own.value, 8192).iter().zip(cases(other.value, 8192)) {
                let (start, right) =
                    (Row::from_residues(own, left), Row::from_residues(other, &right));
                for factor in [1, -1, modulus / 2, 3 << 70] {
                    let mut row = start.clone();
                    row.add_multiple(&right.entries, factor as f64);
                    for at in 0..8192 {
                        let sum = start.entries[at] as i128 + right.entries[at] as i128 * factor;
                        let expected = (sum + modulus / 2).rem_euclid(modulus) - modulus / 2;
                        assert_eq!(row.entries[at], expected as f64);
                    }
                }
                let mut reduced = Row::zero(own);
                reduced.add_multiple(&right.entries, 1.0);
                assert!(
                    Row::transform(own, &right.entries).coefficients().entries == reduced.entries
                );
            }
        }
    }
}
