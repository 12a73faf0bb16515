//! Turning arithmetic into steps: constants fold exactly, a repeated step is made once, and a product
//! is ordered for the least depth.

use super::{Mistake, Place, mistake};
use crate::*;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use std::{cmp::Reverse, collections::BTreeMap};

/// Keeps exact arithmetic on constants quick.
const MAX_CONSTANT_BITS: u64 = 8192;

/// A step's result.
#[derive(Clone, Copy)]
pub struct Value {
    pub step: Operand,
    pub unit: Unit,
    pub is_column: bool,
    pub is_secret: bool,
    depth: u32,
}

#[derive(Clone)]
pub enum Term {
    Constant(BigRational),
    Value(Value),
}

pub fn integer(value: i32) -> Term {
    Term::Constant(BigRational::from_integer(value.into()))
}

pub fn nearest(exact: &BigRational) -> Real {
    exact.to_f64().unwrap_or(f64::NAN).into()
}

fn constant(value: impl Into<Real>, unit: Unit) -> Constant {
    Constant { value: value.into(), unit, is_per_padding: false }
}

fn join(left: Unit, right: Unit, each: fn(u16, u16) -> u16) -> Unit {
    Unit { boosts: each(left.boosts, right.boosts), rows: each(left.rows, right.rows) }
}

#[derive(Default)]
pub struct Builder {
    /// What new steps and mistakes are put down to.
    pub place: Place,
    steps: Vec<(Step, Place)>,
    positions: BTreeMap<Step, Operand>,
}

impl Builder {
    /// Adds `step`, whose result is otherwise `like` this.
    fn push(&mut self, step: Step, like: Value) -> Result<Value, Mistake> {
        if !self.positions.contains_key(&step) {
            let Ok(position) = Operand::try_from(self.steps.len()) else {
                return mistake(self.place, format!("a program has at most {MAX_STEPS} steps"));
            };
            self.positions.insert(step, position);
            self.steps.push((step, self.place));
        }
        let depth = like.depth + u32::from(step.takes_a_level());
        Ok(Value { step: self.positions[&step], depth, ..like })
    }

    fn push_pair(&mut self, step: Step, [a, b]: [Value; 2], unit: Unit) -> Result<Value, Mistake> {
        let (is_column, is_secret) = (a.is_column || b.is_column, a.is_secret || b.is_secret);
        self.push(step, Value { unit, is_column, is_secret, depth: a.depth.max(b.depth), ..a })
    }

    fn fold(&self, exact: BigRational) -> Result<BigRational, Mistake> {
        if exact.numer().bits().max(exact.denom().bits()) > MAX_CONSTANT_BITS {
            return mistake(self.place, "this constant has too many digits");
        }
        Ok(exact)
    }

    pub fn input(&mut self, position: u8, is_secret: bool) -> Result<Value, Mistake> {
        let like = Value { step: 0, unit: Unit::INPUT, is_column: true, is_secret, depth: 0 };
        self.push(Step::Input(position), like)
    }

    fn in_unit(&mut self, value: Value, unit: Unit) -> Result<Value, Mistake> {
        if value.unit == unit {
            return Ok(value);
        }
        let factor = constant(1.0, join(unit, value.unit, u16::saturating_sub));
        self.push(Step::MultiplyInteger(value.step, factor), Value { unit, ..value })
    }

    pub fn add(&mut self, left: Term, right: Term, is_difference: bool) -> Result<Term, Mistake> {
        let value = match (left, right) {
            (Term::Value(a), Term::Value(b)) => {
                let unit = join(a.unit, b.unit, u16::max);
                let [a, b] = [self.in_unit(a, unit)?, self.in_unit(b, unit)?];
                let step = if is_difference { Step::Subtract } else { Step::Add };
                self.push_pair(step(a.step, b.step), [a, b], unit)?
            }
            (left, right) if is_difference => {
                let negated = self.product(vec![right, integer(-1)])?;
                return self.add(left, negated, false);
            }
            (Term::Constant(a), Term::Constant(b)) => return self.fold(a + b).map(Term::Constant),
            (Term::Value(a), Term::Constant(b)) | (Term::Constant(b), Term::Value(a)) => {
                let step = Step::AddConstant(a.step, constant(nearest(&b), a.unit));
                if b.is_zero() { a } else { self.push(step, a)? }
            }
        };
        Ok(Term::Value(value))
    }

    /// Always multiplies the two shallowest factors.
    pub fn product(&mut self, factors: Vec<Term>) -> Result<Term, Mistake> {
        let (mut scalar, mut values) = (BigRational::one(), Vec::new());
        for factor in factors {
            match factor {
                Term::Constant(exact) => scalar = self.fold(scalar * exact)?,
                Term::Value(value) => values.push(value),
            }
        }
        loop {
            values.sort_by_key(|value| Reverse((value.depth, value.step)));
            let Some(a) = values.pop().filter(|_| !scalar.is_zero()) else {
                return Ok(Term::Constant(scalar));
            };
            let product = if !scalar.is_one() {
                let step = match scalar.is_integer() {
                    true => {
                        Step::MultiplyInteger(a.step, constant(nearest(&scalar), Unit::default()))
                    }
                    false => Step::MultiplyReal(a.step, nearest(&scalar)),
                };
                scalar.set_one();
                self.push(step, a)?
            } else if let Some(b) = values.pop() {
                let unit = join(a.unit, b.unit, u16::saturating_add);
                self.push_pair(Step::Multiply(a.step, b.step), [a, b], unit)?
            } else {
                return Ok(Term::Value(a));
            };
            values.push(product);
        }
    }

    /// The squares of `base` whose product is its power `exponent`.
    pub fn squares(&mut self, mut base: Term, mut exponent: u32) -> Result<Vec<Term>, Mistake> {
        let mut factors = Vec::new();
        while exponent > 0 {
            factors.extend((exponent % 2 == 1).then(|| base.clone()));
            exponent /= 2;
            if exponent > 0 {
                base = self.product(vec![base.clone(), base])?;
            }
        }
        Ok(factors)
    }

    /// The sum of `column` over the rows: that of all its slots, less what the `empty` ones hold.
    pub fn sum(&mut self, column: Value, empty: Term) -> Result<Term, Mistake> {
        let all = self.push(Step::Sum(column.step), Value { is_column: false, ..column })?;
        let per_padding = |value, unit| Constant { value, unit, is_per_padding: true };
        match empty {
            Term::Constant(each) if each.is_zero() => Ok(Term::Value(all)),
            Term::Constant(each) => {
                let step = Step::AddConstant(all.step, per_padding(nearest(&-each), all.unit));
                self.push(step, all).map(Term::Value)
            }
            Term::Value(each) => {
                let count = per_padding(1.0.into(), Unit::default());
                let excess = self.push(Step::MultiplyInteger(each.step, count), each)?;
                self.add(Term::Value(all), Term::Value(excess), true)
            }
        }
    }

    /// `term` in every row of a column, made of the `input` times zero.
    pub fn spread(&mut self, term: Term, input: Value) -> Result<Term, Mistake> {
        let zeros = Step::MultiplyInteger(input.step, constant(0.0, Unit::default()));
        let zeros = self.push(zeros, input)?;
        self.add(Term::Value(zeros), term, false)
    }

    /// The steps that `outputs` need, with their places. It renumbers `outputs` to match. Every input
    /// keeps its step, by which its range is checked against the parameters.
    pub fn finish(self, outputs: &mut [Output]) -> (Vec<Step>, Vec<Place>) {
        let is_input = |(step, _): &(Step, Place)| matches!(step, Step::Input(_));
        let mut is_needed = Vec::from_iter(self.steps.iter().map(is_input));
        outputs.iter().for_each(|output| is_needed[usize::from(output.step)] = true);
        for (at, (step, _)) in self.steps.iter().enumerate().rev() {
            step.operands().for_each(|operand| is_needed[operand] |= is_needed[at]);
        }
        let renumber = |at: &mut Operand| {
            *at = is_needed[..usize::from(*at)].iter().filter(|&&is| is).count() as Operand;
        };
        outputs.iter_mut().for_each(|output| renumber(&mut output.step));
        let needed = self.steps.into_iter().zip(&is_needed).filter(|&(_, &is)| is);
        let renumbered = needed.map(|((mut step, place), _)| {
            step.operands_mut().into_iter().flatten().for_each(renumber);
            (step, place)
        });
        renumbered.unzip()
    }
}
