//! Computing formulas on one party's rows, exactly.

use super::{
    formula::{Binary, Exact, Formula, Formulas, Operation, Undefined},
    rows::Checked,
};
use num_traits::Zero;
use std::collections::BTreeMap;

/// Where a formula is computed.
#[derive(Clone, Copy)]
pub struct Cell {
    /// The party's row, if the formula has a value for each.
    pub row: Option<usize>,
    /// The group, likewise.
    pub group: usize,
}

/// Computes formulas on one party's rows.
pub struct Evaluator<'a> {
    formulas: &'a Formulas,
    rows: &'a Checked<'a>,
    /// Each sum so far, by group.
    sums: BTreeMap<Formula, BTreeMap<usize, Exact>>,
}

/// A value, or else why there is none and the row at fault.
type Computed = Result<Exact, (Undefined, Option<usize>)>;

impl<'a> Evaluator<'a> {
    pub fn new(formulas: &'a Formulas, rows: &'a Checked<'a>) -> Self {
        Self { formulas, rows, sums: BTreeMap::new() }
    }

    pub fn value(&mut self, formula: Formula, cell: Cell) -> Computed {
        self.compute(formula, cell, &mut BTreeMap::new())
    }

    /// It skips the branch that is not taken, and whatever is multiplied by zero, since those may divide by zero.
    fn compute(
        &mut self,
        formula: Formula,
        cell: Cell,
        known: &mut BTreeMap<Formula, Exact>,
    ) -> Computed {
        if let Some(value) = known.get(&formula) {
            return Ok(value.clone());
        }
        let row = || cell.row.expect("a column is read only for a row");
        let value = match *self.formulas.operation(formula) {
            Operation::Constant(ref exact) => return Ok(exact.clone()),
            Operation::Number { column, .. } => self.rows.number(column, row()),
            Operation::HasLabel { column, label } => {
                let has_it = self.rows.label(column, row()) == label.unwrap_or(cell.group);
                Exact::from_integer(u8::from(has_it).into())
            }
            Operation::Binary(binary, left, right) => match self.compute(left, cell, known)? {
                left if binary == Binary::Multiply && left.is_zero() => left,
                left => {
                    let right = self.compute(right, cell, known)?;
                    binary.apply(left, right).map_err(|why| (why, cell.row))?
                }
            },
            Operation::If(condition, then, otherwise) => {
                let holds = !self.compute(condition, cell, known)?.is_zero();
                self.compute(if holds { then } else { otherwise }, cell, known)?
            }
            Operation::Sum { of, by, .. } => {
                self.sum_once(formula, of, by)?;
                let sum = self.sums[&formula].get(&by.map_or(0, |_| cell.group));
                sum.cloned().unwrap_or_default()
            }
        };
        known.insert(formula, value.clone());
        Ok(value)
    }

    fn sum_once(
        &mut self,
        sum: Formula,
        of: Formula,
        by: Option<usize>,
    ) -> Result<(), (Undefined, Option<usize>)> {
        if self.sums.contains_key(&sum) {
            return Ok(());
        }
        let mut sums = BTreeMap::<_, Exact>::new();
        for row in 0..self.rows.count() {
            let group = by.map_or(0, |column| self.rows.label(column, row));
            let (so_far, value) =
                (sums.entry(group).or_default(), self.value(of, Cell { row: Some(row), group })?);
            *so_far =
                Binary::Add.apply(std::mem::take(so_far), value).map_err(|why| (why, Some(row)))?;
        }
        self.sums.insert(sum, sums);
        Ok(())
    }
}
