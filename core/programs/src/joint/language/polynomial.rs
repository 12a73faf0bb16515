//! An encrypted value, as a sum of products of what the parties encrypt.
//!
//! Multiplying everything out lets each constant, and all of one party's factors, be multiplied before
//! encryption. That is exact, and takes no depth.

use super::refusal::Refusal;
use crate::joint::formula::{Binary, Exact, Formula, Formulas, RoleId};
use num_traits::{One, Zero};

const MAX_TERMS: usize = 64;
const MAX_FACTORS: usize = 16;

/// What a party computes a factor on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Its whole table. No other party has its role.
    Own,
    /// A row that is being matched with other roles' rows.
    Row,
    /// Its whole table, and the values of all parties with the role are added up.
    Pooled,
    /// Its row for an item, likewise.
    Item,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Factor {
    /// What the parties with a role encrypt.
    Input { role: RoleId, scope: Scope, formula: Formula },
    /// The sum over the catalogue of a product of several roles' rows, for each group or for all.
    Total { is_grouped: bool, rows: Vec<Factor> },
}

#[derive(Clone, PartialEq)]
pub struct Term {
    pub coefficient: Exact,
    /// In order, with at most one of each role in the scopes `Own` and `Row`.
    pub factors: Vec<Factor>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Polynomial(pub Vec<Term>);

impl Term {
    pub fn constant(coefficient: Exact) -> Self {
        Self { coefficient, factors: Vec::new() }
    }

    pub fn of(factor: Factor) -> Self {
        Self { coefficient: Exact::one(), factors: vec![factor] }
    }

    pub fn multiply(&mut self, new: Factor, formulas: &mut Formulas) -> Result<(), Refusal> {
        let merges = |factor: &Factor| match *factor {
            Factor::Input { role, scope: Scope::Own | Scope::Row, .. } => Some(role),
            _ => None,
        };
        let twin = self
            .factors
            .iter_mut()
            .find(|old| merges(old).is_some() && merges(old) == merges(&new));
        match (twin, new) {
            (
                Some(Factor::Input { scope, formula, .. }),
                Factor::Input { scope: other_scope, formula: other, .. },
            ) => {
                (*scope, *formula) =
                    (other_scope.max(*scope), formulas.binary(Binary::Multiply, *formula, other)?);
            }
            (_, new) => self.factors.push(new),
        }
        self.factors.sort();
        (self.factors.len() <= MAX_FACTORS)
            .then_some(())
            .ok_or_else(|| "too many values are multiplied together".into())
    }
}

impl Polynomial {
    pub fn push(&mut self, new: Term) -> Result<(), Refusal> {
        match self.0.iter_mut().find(|old| old.factors == new.factors) {
            Some(old) => {
                old.coefficient = Binary::Add.apply(old.coefficient.clone(), new.coefficient)?
            }
            None => self.0.push(new),
        }
        self.0.retain(|term| !term.coefficient.is_zero());
        let too_many = || format!("this multiplies out to more than {MAX_TERMS} terms").into();
        (self.0.len() <= MAX_TERMS).then_some(()).ok_or_else(too_many)
    }

    pub fn plus(mut self, other: Self) -> Result<Self, Refusal> {
        other.0.into_iter().try_for_each(|term| self.push(term)).map(|()| self)
    }

    pub fn negated(mut self) -> Self {
        self.0.iter_mut().for_each(|term| term.coefficient = -term.coefficient.clone());
        self
    }

    pub fn times(&self, other: &Self, formulas: &mut Formulas) -> Result<Self, Refusal> {
        let mut product = Self::default();
        for (left, right) in
            self.0.iter().flat_map(|left| other.0.iter().map(move |right| (left, right)))
        {
            let coefficient =
                Binary::Multiply.apply(left.coefficient.clone(), right.coefficient.clone())?;
            let mut term = Term { coefficient, factors: left.factors.clone() };
            right.factors.iter().try_for_each(|factor| term.multiply(factor.clone(), formulas))?;
            product.push(term)?;
        }
        Ok(product)
    }
}
