//! Runs a circuit on plain values.

use super::{Builder, Clause, Wire};
use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use std::collections::BTreeSet;
use zeroize::ZeroizeOnDrop;

impl Wire for Fr {
    fn value(&self) -> Fr {
        *self
    }

    /// Horner's rule. Nearly every base is two, which needs no product.
    fn from_digits(digits: &[Fr], base: Fr) -> Fr {
        let is_binary = base == Fr::ONE.double();
        let shift = |sum: Fr| if is_binary { sum.double() } else { sum * base };
        digits.iter().rev().fold(Fr::ZERO, |sum, digit| shift(sum) + digit)
    }
}

/// The assignment, and the product of each constraint matrix with it. No matrix is ever built.
#[derive(Default, ZeroizeOnDrop)]
pub struct Evaluator {
    /// The public inputs, without the constant.
    pub inputs: Vec<Fr>,
    /// The secret variables.
    pub witness: Vec<Fr>,
    /// Each constraint's left factor.
    pub a: Vec<Fr>,
    /// Each constraint's right factor.
    pub b: Vec<Fr>,
    /// The clauses that do not hold.
    #[zeroize(skip)]
    pub broken: BTreeSet<Clause>,
}

impl Builder for Evaluator {
    type Wire = Fr;

    fn input(&mut self, value: Fr) -> Fr {
        self.inputs.push(value);
        value
    }

    fn witness(&mut self, value: Fr) -> Fr {
        self.witness.push(value);
        value
    }

    fn enforce(&mut self, clause: Clause, a: &Fr, b: &Fr, c: &Fr) {
        if *a * b != *c {
            self.broken.insert(clause);
        }
        self.a.push(*a);
        self.b.push(*b);
    }
}
