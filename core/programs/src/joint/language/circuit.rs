//! Turning what is opened into the steps that executors evaluate, and the inputs that parties encrypt.
//!
//! A final sum is left to the opening, and so needs no rotation. Every term has an input as a factor, and
//! every input is zero outside its layout, so an opened column holds nothing but its output.

use super::{
    polynomial::{Factor, Polynomial, Scope, Term},
    values::{Algebra, Extent},
};
use crate::{
    Input, MAX_COLUMNS, Name, Output, Parameters, Program,
    joint::{
        formula::{Binary, Exact, Formula, RoleId, hull},
        plan::{JointInput, Layout, OpenedValue, SPREAD, Slots},
    },
    language::{
        Mistake, Place,
        builder::{self, Builder, integer},
        mistake,
    },
};
use num_traits::One;
use std::collections::{BTreeMap, BTreeSet};
use tacit_ckks::compute::multiparty::Opening;
use tacit_protocol::{BoundedVec, Version};

#[derive(Default)]
pub struct Circuit {
    builder: Builder,
    pub inputs: Vec<JointInput>,
    ranges: Vec<[f64; 2]>,
    pub opened: Vec<OpenedValue>,
    outputs: Vec<Output>,
    /// Those of the value that is being opened.
    sources: BTreeMap<RoleId, BTreeSet<String>>,
}

fn numbered(at: usize) -> Name {
    Name::truncate_from(format!("v{at}").into_bytes())
}

fn is_total(factor: &Factor) -> bool {
    matches!(factor, Factor::Total { .. })
}

impl Circuit {
    fn refuse<T>(&self, why: impl ToString) -> Result<T, Mistake> {
        mistake(self.builder.place, why)
    }

    fn input(&mut self, algebra: &Algebra, input: JointInput) -> Result<builder::Term, Mistake> {
        if !algebra.formulas.is_bounded(input.formula) {
            return self.refuse("this has no bound, because a divisor can be near zero: limit the quotient with min and max, or narrow the divisor's range");
        }
        if let Some(id) = input.role {
            let (role, [numbers, groups]) =
                (algebra.role(id), algebra.formulas.columns(input.formula));
            let headings = numbers
                .into_iter()
                .map(|at| &role.numbers[at].name)
                .chain(groups.into_iter().map(|at| &role.groups[at].name));
            self.sources
                .entry(id)
                .or_default()
                .extend(headings.chain(role.key.iter().filter(|_| input.is_per_row)).cloned());
        }
        let position = self.inputs.iter().position(|known| *known == input).unwrap_or_else(|| {
            let senders = input.role.map_or(1, |role| algebra.role(role).parties[1]);
            let range = hull(algebra.formulas.range(input.formula), [0.0; 2]);
            self.ranges.push(Binary::Multiply.range(range, [senders.into(); 2]));
            self.inputs.push(input);
            self.inputs.len() - 1
        });
        if position >= MAX_COLUMNS as usize {
            return self.refuse(format!("the parties together would encrypt more than {MAX_COLUMNS} values; match rows by a key in place of many columns"));
        }
        self.builder.input(position as u8, true).map(builder::Term::Value)
    }

    /// The column that has `term` in each slot of `layout`.
    fn product(
        &mut self,
        algebra: &mut Algebra,
        term: Term,
        layout: Layout,
    ) -> Result<builder::Term, Mistake> {
        let (mut columns, mut inputs) = (Vec::new(), Vec::<(Option<RoleId>, Formula, bool)>::new());
        for factor in term.factors {
            match factor {
                Factor::Input { role, scope, formula } => {
                    inputs.push((Some(role), formula, matches!(scope, Scope::Row | Scope::Item)))
                }
                Factor::Total { is_grouped: true, .. } => {
                    return self.refuse("two sums of matched rows by group cannot be multiplied");
                }
                Factor::Total { rows, .. } => {
                    let rows = Term { coefficient: Exact::one(), factors: rows };
                    if let builder::Term::Value(column) =
                        self.product(algebra, rows, Layout { slots: Slots::Items, layers: 1 })?
                    {
                        columns.push(self.builder.sum(column, integer(0))?);
                    }
                }
            }
        }
        let coefficient = algebra.formulas.constant(term.coefficient);
        match inputs.first_mut() {
            None => inputs.push((None, coefficient, false)),
            Some((_, formula, _)) => {
                *formula = algebra
                    .formulas
                    .binary(Binary::Multiply, coefficient, *formula)
                    .or_else(|why| self.refuse(why))?;
            }
        }
        for (role, formula, is_per_row) in inputs {
            columns.push(self.input(algebra, JointInput { role, formula, is_per_row, layout })?);
        }
        self.builder.product(columns)
    }

    /// The column whose slots add up to `term`, in each of some `layers`.
    fn addend(
        &mut self,
        algebra: &mut Algebra,
        mut term: Term,
        layers: usize,
    ) -> Result<builder::Term, Mistake> {
        // A grouped total sorts last, and only one total can be left to the opening.
        let Some(Factor::Total { rows, .. }) = term.factors.pop_if(|last| is_total(last)) else {
            term.coefficient /= Exact::from_integer(SPREAD.into());
            return self.product(algebra, term, Layout { slots: Slots::Spread, layers });
        };
        for factor in rows {
            term.multiply(factor, &mut algebra.formulas).or_else(|why| self.refuse(why.0))?;
        }
        self.product(algebra, term, Layout { slots: Slots::Items, layers })
    }

    /// Adds an output that opens `polynomial`, and returns its position. It has no readers yet.
    pub fn open(
        &mut self,
        algebra: &mut Algebra,
        (Polynomial(terms), extent, text): (Polynomial, Extent, String),
        place: Place,
    ) -> Result<usize, Mistake> {
        self.builder.place = place;
        let has_total = terms.iter().flat_map(|term| &term.factors).any(is_total);
        let (opening, slots, layers) = match (extent, has_total) {
            (Extent::Groups(labels), false) => (Opening::Slots, Slots::Groups(labels.len()), 1),
            (Extent::Groups(labels), true) => (Opening::Sum, Slots::Items, labels.len()),
            (Extent::Items | Extent::Rows(_), _) => (Opening::Slots, Slots::Items, 1),
            (Extent::One, true) => (Opening::Sum, Slots::Items, 1),
            (Extent::One, false) => (Opening::Sum, Slots::Spread, 1),
        };
        if terms.iter().all(|term| term.factors.is_empty()) {
            return self.refuse(format!("{text} does not depend on any party's columns"));
        }
        let (layout, mut sum) = (Layout { slots, layers }, integer(0));
        for term in terms {
            let column = match opening {
                Opening::Sum => self.addend(algebra, term, layers)?,
                Opening::Slots => self.product(algebra, term, layout)?,
            };
            sum = self.builder.add(sum, column, false)?;
        }
        let (builder::Term::Value(value), true) = (sum, self.outputs.len() < MAX_COLUMNS as usize)
        else {
            return self.refuse(format!("a program opens at most {MAX_COLUMNS} values"));
        };
        self.outputs.push(Output {
            name: numbered(self.outputs.len()),
            step: value.step,
            unit: value.unit,
            decimals: 0,
        });
        let (readers, sources) = (Vec::new(), std::mem::take(&mut self.sources));
        self.opened.push(OpenedValue {
            layout,
            opening,
            readers,
            text,
            sources,
            welcome_error: f64::INFINITY,
        });
        Ok(self.opened.len() - 1)
    }

    /// The program without its parameters and rows, and the place of each step.
    pub fn finish(&mut self) -> (Program, Vec<Place>) {
        let (steps, places) = std::mem::take(&mut self.builder).finish(&mut self.outputs);
        let input = |(at, [least, most]): (usize, &[f64; 2])| Input {
            name: numbered(at),
            is_confidential: true,
            least: (*least).into(),
            most: (*most).into(),
        };
        let program = Program {
            version: Version::V1,
            parameters: Parameters { degree: 0, chain: 0, boost: 0 },
            max_rows: 0,
            inputs: BoundedVec::truncate_from(self.ranges.iter().enumerate().map(input).collect()),
            steps: BoundedVec::truncate_from(steps),
            outputs: BoundedVec::truncate_from(self.outputs.clone()),
        };
        (program, places)
    }
}
