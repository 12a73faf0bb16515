//! Adding up rows. Rows of several roles are matched as in a database's inner join: an item counts only if
//! each of the roles has it.

use super::{
    polynomial::{Factor, Polynomial, Scope, Term},
    refusal::Refusal,
    values::{Algebra, Extent, Stage, Value},
};
use crate::joint::formula::{Binary, Exact, Formula, Operation, RoleId, hull};
use num_traits::One;
use std::collections::BTreeSet;

/// What a sum has one number for.
#[derive(Clone, Copy, PartialEq)]
pub enum By {
    Nothing,
    /// The groups in this column of this role.
    Group(RoleId, usize),
    /// The catalogue's items.
    Item,
}

impl Algebra {
    /// The roles whose rows a sum of `value` goes over.
    fn summed_roles(&self, value: &Value, by: By) -> Result<BTreeSet<RoleId>, Refusal> {
        let extent = match by {
            By::Group(owner, _) => self.joined(&value.extent, &Extent::Rows([owner].into()))?,
            _ => value.extent.clone(),
        };
        let Extent::Rows(roles) = extent else {
            return Err("this needs a value for each row".into());
        };
        match roles.iter().map(|&role| self.role(role)).find(|role| role.key.is_none()) {
            Some(role) if by == By::Item => {
                Err(format!("the rows of {} have no `key`, so they have no items", role.name)
                    .into())
            }
            _ => Ok(roles),
        }
    }

    /// What each party with `role` makes of its own rows.
    fn own_sum(&mut self, role: RoleId, of: Formula, by: By) -> Formula {
        let by = if let By::Group(_, column) = by { Some(column) } else { None };
        let rows = [if by.is_some() { 0.0 } else { 1.0 }, self.role(role).max_rows.into()];
        let range = Binary::Multiply.range(self.formulas.range(of), rows);
        self.formulas.push(Operation::Sum { role, of, by }, range)
    }

    /// The sum of one `term` over the matched rows of `roles`.
    fn sum_term(
        &mut self,
        mut term: Term,
        roles: &BTreeSet<RoleId>,
        by: By,
    ) -> Result<Term, Refusal> {
        let one = self.formulas.constant(Exact::one());
        for &role in roles {
            // A row's value is zero where the role lacks the item, and the catalogue's role lacks none.
            let is_needed = !self.role(role).has_catalogue
                || roles.len() == 1
                || matches!(by, By::Group(owner, _) if owner == role);
            if is_needed {
                term.multiply(
                    Factor::Input { role, scope: Scope::Row, formula: one },
                    &mut self.formulas,
                )?;
            }
        }
        let is_row = |factor: &Factor| matches!(factor, Factor::Input { scope: Scope::Row, .. });
        let (mut rows, factors): (Vec<_>, _) = term.factors.into_iter().partition(is_row);
        let mut sum = Term { coefficient: term.coefficient, factors };
        for factor in &mut rows {
            if let (Factor::Input { scope, .. }, By::Item) = (factor, by) {
                *scope = Scope::Item;
            }
        }
        let factors = match (&rows[..], by) {
            (_, By::Item) => rows,
            (&[Factor::Input { role, formula, .. }], _) => {
                let scope = if self.role(role).is_single() { Scope::Own } else { Scope::Pooled };
                vec![Factor::Input { role, scope, formula: self.own_sum(role, formula, by) }]
            }
            (_, By::Nothing) => vec![Factor::Total { is_grouped: false, rows }],
            (_, By::Group(role, column)) => {
                let formula =
                    self.formulas.push(Operation::HasLabel { column, label: None }, [0.0, 1.0]);
                let mut masked = Term::of(Factor::Input { role, scope: Scope::Row, formula });
                rows.into_iter()
                    .try_for_each(|factor| masked.multiply(factor, &mut self.formulas))?;
                vec![Factor::Total { is_grouped: true, rows: masked.factors }]
            }
        };
        factors.into_iter().try_for_each(|factor| sum.multiply(factor, &mut self.formulas))?;
        Ok(sum)
    }

    pub fn sum(&mut self, value: &Value, by: By) -> Result<Value, Refusal> {
        self.spend(self.size(value).pow(2))?;
        let roles = self.summed_roles(value, by)?;
        let extent = match by {
            By::Nothing => Extent::One,
            By::Group(role, column) => {
                Extent::Groups(self.role(role).groups[column].labels.clone())
            }
            By::Item => Extent::Items,
        };
        let stage = match (&value.stage, Vec::from_iter(roles.iter().copied()).as_slice()) {
            (&Stage::Own(owner, formula), &[role])
                if owner.is_none_or(|it| it == role)
                    && self.role(role).is_single()
                    && by != By::Item =>
            {
                Stage::Own(Some(role), self.own_sum(role, formula, by))
            }
            _ => {
                let mut sum = Polynomial::default();
                for term in self.polynomial(value)?.0 {
                    sum.push(self.sum_term(term, &roles, by)?)?;
                }
                Stage::Encrypted(sum)
            }
        };
        Ok(Value { has_hidden_ratio: value.has_hidden_ratio, ..Value::new(stage, extent) })
    }

    /// One for each of the matched rows of `roles`.
    pub fn ones(&mut self, roles: BTreeSet<RoleId>) -> Value {
        let one = self.formulas.constant(Exact::one());
        let stage = match roles.len() {
            1 => Stage::Own(roles.first().copied(), one),
            _ => Stage::Encrypted(Polynomial(vec![Term::constant(Exact::one())])),
        };
        Value::new(stage, Extent::Rows(roles))
    }

    /// `by_text` is how the program writes what it is by.
    pub fn mean(&mut self, value: &Value, by: By, by_text: &str) -> Result<Value, Refusal> {
        let ones = self.ones(self.summed_roles(value, by)?);
        let sum = Value { text: format!("sum({}{by_text})", value.text), ..self.sum(value, by)? };
        let count = Value { text: format!("the number of rows{by_text}"), ..self.sum(&ones, by)? };
        let (&Stage::Own(_, each), &Stage::Own(role, total), &Stage::Own(_, rows)) =
            (&value.stage, &sum.stage, &count.stage)
        else {
            return self.binary(Binary::Divide, &sum, &count);
        };
        // One party's own mean is within the range of its rows. That of an empty group is zero.
        let zero = self.formulas.constant(Exact::default());
        let quotient = self.formulas.binary(Binary::Divide, total, rows)?;
        let range = if by == By::Nothing {
            self.formulas.range(each)
        } else {
            hull(self.formulas.range(each), [0.0; 2])
        };
        let mean = self.formulas.push(Operation::If(rows, quotient, zero), range);
        Ok(Value { has_hidden_ratio: true, ..Value::new(Stage::Own(role, mean), sum.extent) })
    }
}
