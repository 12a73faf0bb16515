//! Runs a circuit into arkworks' constraint system.

use super::{Builder, Clause, Wire};
use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, Zero};
use ark_relations::gr1cs::{ConstraintSystemRef, LinearCombination, SynthesisError, Variable};
use core::{
    iter::Sum,
    ops::{Add, Mul, Sub},
};

pub struct Recorder {
    pub cs: ConstraintSystemRef<Fr>,
    /// The first error. Keeping it here spares every gadget a `Result`.
    pub outcome: Result<(), SynthesisError>,
}

impl Recorder {
    fn wire(&mut self, value: Fr, variable: Result<Variable, SynthesisError>) -> Symbolic {
        self.outcome = self.outcome.and(variable.map(drop));
        Symbolic { value, terms: Vec::from_iter(variable.map(|variable| (Fr::ONE, variable))) }
    }
}

impl Builder for Recorder {
    type Wire = Symbolic;

    fn input(&mut self, value: Fr) -> Symbolic {
        self.wire(value, self.cs.new_input_variable(|| Ok(value)))
    }

    fn witness(&mut self, value: Fr) -> Symbolic {
        self.wire(value, self.cs.new_witness_variable(|| Ok(value)))
    }

    fn enforce(&mut self, _: Clause, a: &Symbolic, b: &Symbolic, c: &Symbolic) {
        let row = |wire: &Symbolic| LinearCombination(merged(wire.terms.clone()));
        let enforced = self.cs.enforce_r1cs_constraint(|| row(a), || row(b), || row(c));
        self.outcome = self.outcome.and(enforced);
    }
}

#[derive(Clone)]
pub struct Symbolic {
    value: Fr,
    terms: Vec<(Fr, Variable)>,
}

/// One term for each variable.
fn merged(terms: Vec<(Fr, Variable)>) -> Vec<(Fr, Variable)> {
    let mut combination = LinearCombination(terms);
    combination.compactify();
    combination.0
}

impl Wire for Symbolic {
    fn value(&self) -> Fr {
        self.value
    }
}

impl From<Fr> for Symbolic {
    fn from(value: Fr) -> Self {
        Self { value, terms: Vec::from_iter((!value.is_zero()).then_some((value, Variable::One))) }
    }
}

impl Add<&Self> for Symbolic {
    type Output = Self;

    fn add(mut self, other: &Self) -> Self {
        self.value += other.value;
        self.terms.extend(&other.terms);
        self
    }
}

impl Sub<&Self> for Symbolic {
    type Output = Self;

    fn sub(mut self, other: &Self) -> Self {
        self.value -= other.value;
        self.terms.extend(other.terms.iter().map(|&(factor, variable)| (-factor, variable)));
        self
    }
}

impl Mul<Fr> for Symbolic {
    type Output = Self;

    fn mul(mut self, scale: Fr) -> Self {
        self.value *= scale;
        self.terms.iter_mut().for_each(|(factor, _)| *factor *= scale);
        self
    }
}

impl Sum for Symbolic {
    fn sum<I: Iterator<Item = Self>>(wires: I) -> Self {
        let Self { value, terms } = wires.fold(Fr::ZERO.into(), |sum: Self, wire| sum + &wire);
        Self { value, terms: merged(terms) }
    }
}
