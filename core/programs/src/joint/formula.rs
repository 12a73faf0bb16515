//! The formulas that a party computes on its own rows before it encrypts anything, and bounds on their values.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use std::collections::{BTreeMap, BTreeSet};

pub type Exact = BigRational;
/// The position of a formula among a program's.
pub type Formula = usize;
/// The position of a role.
pub type RoleId = u8;

/// No numerator may be longer. A denominator that is half as long is rounded to one of an eighth.
const MAX_BITS: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    /// One or zero, as is the next.
    Less,
    Equal,
}

/// Columns are numbered within their role and kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Constant(Exact),
    Number {
        role: RoleId,
        column: usize,
    },
    /// Whether a row has this label, or else that of the group which is being computed.
    HasLabel {
        column: usize,
        label: Option<usize>,
    },
    Binary(Binary, Formula, Formula),
    If(Formula, Formula, Formula),
    /// Over the party's rows, or over those of the group that is being computed.
    Sum {
        role: RoleId,
        of: Formula,
        by: Option<usize>,
    },
}

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    #[error("the program divides by zero")]
    DividesByZero,
    #[error("the program makes a number that is too large")]
    TooLarge,
}

impl Binary {
    pub fn apply(self, left: Exact, right: Exact) -> Result<Exact, Undefined> {
        let truth = |holds: bool| Exact::from_integer(u8::from(holds).into());
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide if right.is_zero() => return Err(Undefined::DividesByZero),
            Self::Divide => left / right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Less => truth(left < right),
            Self::Equal => truth(left == right),
        };
        // The denominator of a sum of quotients grows with every row.
        let result = match result.denom().bits() > MAX_BITS / 2 {
            true => {
                nearest_multiple(&result, &Exact::new(One::one(), BigInt::one() << (MAX_BITS / 8)))
            }
            false => result,
        };
        (result.numer().bits() <= MAX_BITS).then_some(result).ok_or(Undefined::TooLarge)
    }

    /// Bounds on the result, which may be infinite.
    pub fn range(self, left: [f64; 2], right: [f64; 2]) -> [f64; 2] {
        let each = |join: fn(f64, f64) -> f64| [0, 1].map(|end| join(left[end], right[end]));
        match self {
            Self::Add => widened(each(|a, b| a + b)),
            Self::Subtract => Self::Add.range(left, [-right[1], -right[0]]),
            Self::Multiply => {
                let times =
                    |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { nonzero(a * b) };
                let corners = left.map(|a| right.map(|b| times(a, b)));
                widened(
                    corners
                        .as_flattened()
                        .iter()
                        .fold([f64::INFINITY, f64::NEG_INFINITY], |all, &it| hull(all, [it; 2])),
                )
            }
            Self::Divide => {
                let reciprocal = match right {
                    [least, most] if least >= 0.0 => [1.0 / most.abs(), 1.0 / least.abs()],
                    [least, most] if most <= 0.0 => [-1.0 / most.abs(), -1.0 / least.abs()],
                    _ => [f64::NEG_INFINITY, f64::INFINITY],
                };
                Self::Multiply.range(left, widened(reciprocal))
            }
            Self::Min => each(f64::min),
            Self::Max => each(f64::max),
            Self::Less | Self::Equal => [0.0, 1.0],
        }
    }
}

/// The multiple of `step` that is nearest to `value`. A half goes away from zero.
pub fn nearest_multiple(value: &Exact, step: &Exact) -> Exact {
    (value / step).round() * step
}

/// Ten to the power `exponent`.
pub fn power_of_ten(exponent: i32) -> Exact {
    Exact::from_integer(10.into()).pow(exponent)
}

/// A double for something that is not zero, however small it is.
fn nonzero(nearest: f64) -> f64 {
    if nearest == 0.0 { f64::MIN_POSITIVE.copysign(nearest) } else { nearest }
}

pub fn hull(left: [f64; 2], right: [f64; 2]) -> [f64; 2] {
    [left[0].min(right[0]), left[1].max(right[1])]
}

/// Makes up for one rounding of each end. A zero is exact, and a NaN bounds nothing.
pub fn widened([least, most]: [f64; 2]) -> [f64; 2] {
    let end = |end: f64, outward: fn(f64) -> f64, limit| match end {
        0.0 => 0.0,
        _ if end.is_nan() => limit,
        _ => outward(end),
    };
    [end(least, f64::next_down, f64::NEG_INFINITY), end(most, f64::next_up, f64::INFINITY)]
}

/// A program's formulas, each with bounds on its value. None is kept twice.
#[derive(Clone, Debug, Default)]
pub struct Formulas {
    all: Vec<(Operation, [f64; 2])>,
    positions: BTreeMap<Operation, Formula>,
}

impl Formulas {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn range(&self, formula: Formula) -> [f64; 2] {
        self.all[formula].1
    }

    pub fn operation(&self, formula: Formula) -> &Operation {
        &self.all[formula].0
    }

    /// The columns that `formula` reads: its numbers, then its groups.
    pub fn columns(&self, formula: Formula) -> [BTreeSet<usize>; 2] {
        let (mut needed, [mut numbers, mut groups]) =
            (BTreeSet::from([formula]), [BTreeSet::new(), BTreeSet::new()]);
        while let Some(last) = needed.pop_last() {
            match *self.operation(last) {
                Operation::Constant(_) => {}
                Operation::Number { column, .. } => numbers.extend([column]),
                Operation::HasLabel { column, .. } => groups.extend([column]),
                Operation::Binary(_, left, right) => needed.extend([left, right]),
                Operation::If(condition, then, otherwise) => {
                    needed.extend([condition, then, otherwise])
                }
                Operation::Sum { of, by, .. } => {
                    needed.insert(of);
                    groups.extend(by);
                }
            }
        }
        [numbers, groups]
    }

    pub fn is_bounded(&self, formula: Formula) -> bool {
        self.range(formula).iter().all(|end| end.is_finite())
    }

    pub fn as_constant(&self, formula: Formula) -> Option<&Exact> {
        if let Operation::Constant(exact) = &self.all[formula].0 { Some(exact) } else { None }
    }

    pub fn push(&mut self, operation: Operation, range: [f64; 2]) -> Formula {
        *self.positions.entry(operation).or_insert_with_key(|operation| {
            self.all.push((operation.clone(), range));
            self.all.len() - 1
        })
    }

    pub fn constant(&mut self, exact: Exact) -> Formula {
        let nearest = exact.to_f64().unwrap_or(f64::NAN);
        let range = if exact.is_zero() { [0.0; 2] } else { widened([nonzero(nearest); 2]) };
        self.push(Operation::Constant(exact), range)
    }

    pub fn binary(
        &mut self,
        binary: Binary,
        left: Formula,
        right: Formula,
    ) -> Result<Formula, Undefined> {
        match (binary, self.as_constant(left), self.as_constant(right)) {
            (_, Some(left), Some(right)) => {
                Ok(self.constant(binary.apply(left.clone(), right.clone())?))
            }
            (Binary::Divide, _, Some(divisor)) if divisor.is_zero() => {
                Err(Undefined::DividesByZero)
            }
            (Binary::Multiply, Some(factor), _) if factor.is_one() => Ok(right),
            (Binary::Multiply, _, Some(factor)) if factor.is_one() => Ok(left),
            _ => {
                let mut range = binary.range(self.range(left), self.range(right));
                if binary == Binary::Multiply && left == right {
                    range[0] = range[0].max(0.0);
                }
                Ok(self.push(Operation::Binary(binary, left, right), range))
            }
        }
    }
}
