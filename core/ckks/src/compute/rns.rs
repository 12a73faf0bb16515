//! Polynomials modulo several primes.

use super::row::{Prime, Row};
use rayon::prelude::*;
use std::sync::Arc;
use zeroize::Zeroize;

/// One row for each prime. An operand may have more primes, which are ignored; that reduces it to
/// this one's modulus.
#[derive(Clone)]
pub struct Rns(pub Vec<Row>);

impl Zeroize for Rns {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}

impl Rns {
    pub fn from_fn(primes: &[Arc<Prime>], row: impl Fn(&Arc<Prime>) -> Row + Send + Sync) -> Self {
        Self(primes.par_iter().map(row).collect())
    }

    pub fn map(&self, row: impl Fn(&Row) -> Row + Send + Sync) -> Self {
        Self(self.0.par_iter().map(row).collect())
    }

    pub fn row(&self, prime: &Prime) -> &Row {
        let row = self.0.iter().find(|row| row.prime.value == prime.value);
        row.expect("an operand has every prime of the result")
    }

    /// From coefficients to values.
    pub fn transform(&self) -> Self {
        self.map(|row| Row::transform(&row.prime, &row.entries))
    }

    /// From values to coefficients.
    pub fn coefficients(&self) -> Self {
        self.map(Row::coefficients)
    }

    /// Multiplies each entry by one integer, and adds another.
    pub fn multiply_add(&mut self, factor: f64, constant: f64) {
        self.0.iter_mut().for_each(|row| row.multiply_add(factor, constant));
    }

    /// Adds `other` times an integer.
    pub fn add_multiple(&mut self, other: &Self, factor: f64) {
        self.0.iter_mut().for_each(|row| row.add_multiple(&other.row(&row.prime).entries, factor));
    }

    /// Takes each entry from its place in `sources`.
    pub fn permuted(&self, sources: &[usize]) -> Self {
        self.map(|row| Row::new(&row.prime, sources.iter().map(|&source| row.entries[source])))
    }

    /// The sum of the products of these `pairs`, modulo `prime`.
    pub fn products(prime: &Arc<Prime>, pairs: &[[&Self; 2]]) -> Row {
        let mut sum = Row::zero(prime);
        pairs.iter().for_each(|[left, right]| sum.add_product(left.row(prime), right.row(prime)));
        sum
    }

    /// Divides by each of the last `count` primes, the last one first, each time to the nearest
    /// integer. However many there are, a remaining row takes one transform.
    pub fn divided_by_last(&self, count: usize) -> Self {
        let (kept, divisors) = self.0.split_at(self.0.len() - count);
        let digits = mixed_radix(divisors.par_iter().rev().map(Row::coefficients).collect());
        let divide = |row: &Row| {
            let inverse = row.prime.inverse(digits.iter().map(|digit| digit.prime.value));
            match &digits[..] {
                [remainder] => row.divided(remainder, inverse),
                _ => row.divided(&recombined(&row.prime, &digits), inverse),
            }
        };
        Self(kept.par_iter().map(divide).collect())
    }
}

/// Garner's conversion of coefficients, to centred digits `d` of `d[0] + q[0] * (d[1] + ...)`.
pub fn mixed_radix(mut rows: Vec<Row>) -> Vec<Row> {
    let mut rest = &mut rows[..];
    while let [digit, later @ ..] = rest {
        for row in later.iter_mut() {
            row.add_multiple(&digit.entries, -1.0);
            row.multiply_add(row.prime.inverse([digit.prime.value]), 0.0);
        }
        rest = later;
    }
    rows
}

/// The number with these mixed-radix `digits`, modulo `prime`.
fn recombined(prime: &Arc<Prime>, digits: &[Row]) -> Row {
    let (mut sum, mut radix) = (Row::zero(prime), 1);
    for digit in digits {
        sum.add_multiple(&digit.entries, radix as f64);
        radix = super::modular::multiply(radix, digit.prime.value, prime.value);
    }
    sum
}
