//! Runs a circuit on plain values.

use super::{Builder, Clause, Wire};
use ark_bn254::Fr;
use std::collections::BTreeSet;
use zeroize::ZeroizeOnDrop;

impl Wire for Fr {
    fn value(&self) -> Fr {
        *self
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
