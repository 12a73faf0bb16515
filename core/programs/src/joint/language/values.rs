//! What an expression is, and at which stage it is computed: before encryption, encrypted, or after opening.

use super::{
    polynomial::{Factor, Polynomial, Scope, Term},
    refusal::Refusal,
};
use crate::joint::{
    Role,
    formula::{Binary, Exact, Formula, Formulas, Operation, RoleId, hull},
    plan::AfterOpening,
};
use std::collections::BTreeSet;

/// Keeps compiling, and computing on each row, quick.
const MAX_FORMULAS: usize = 1024;
const MAX_STEPS_AFTER_OPENING: usize = 256;
/// Anyone can make a wallet compile a text, so all its arithmetic together is bounded: see `size`.
const MAX_WORK: u64 = 50_000;

/// What a value has one number for.
#[derive(Clone, PartialEq)]
pub enum Extent {
    /// The whole run.
    One,
    /// Each row of these roles. Several roles' rows are matched by their keys.
    Rows(BTreeSet<RoleId>),
    /// Each of these groups.
    Groups(Vec<String>),
    /// Each item of the catalogue.
    Items,
}

#[derive(Clone)]
pub enum Stage {
    /// One party computes it alone. A constant has no role.
    Own(Option<RoleId>, Formula),
    Encrypted(Polynomial),
    /// Readers compute it, by this step.
    AfterOpening(usize),
}

#[derive(Clone)]
pub struct Value {
    pub stage: Stage,
    pub extent: Extent,
    /// How the program writes it.
    pub text: String,
    /// Whether it is one where something holds, and zero elsewhere.
    pub is_condition: bool,
    /// Whether it holds a quotient of sums that is computed before encryption.
    pub has_hidden_ratio: bool,
}

impl Value {
    pub fn new(stage: Stage, extent: Extent) -> Self {
        Self { stage, extent, text: String::new(), is_condition: false, has_hidden_ratio: false }
    }
}

/// What a program's values refer to.
#[derive(Default)]
pub struct Algebra {
    pub roles: Vec<Role>,
    pub formulas: Formulas,
    pub after_opening: Vec<AfterOpening>,
    /// What those steps open.
    pub opened: Vec<(Polynomial, Extent, String)>,
    work: u64,
}

/// The one role that `values` are all of, if each is computed before encryption.
fn common_role<const N: usize>(values: [&Value; N]) -> Option<(Option<RoleId>, [Formula; N])> {
    let (mut roles, mut formulas) = (BTreeSet::new(), [0; N]);
    for (value, own) in values.into_iter().zip(&mut formulas) {
        let Stage::Own(role, formula) = value.stage else { return None };
        roles.extend(role);
        *own = formula;
    }
    (roles.len() <= 1).then(|| (roles.pop_first(), formulas))
}

impl Algebra {
    pub fn role(&self, role: RoleId) -> &Role {
        &self.roles[usize::from(role)]
    }

    pub fn constant(&mut self, exact: Exact) -> Value {
        Value::new(Stage::Own(None, self.formulas.constant(exact)), Extent::One)
    }

    pub fn integer(&mut self, integer: i32) -> Value {
        self.constant(Exact::from_integer(integer.into()))
    }

    pub fn as_constant(&self, value: &Value) -> Option<Exact> {
        let Stage::Own(None, formula) = value.stage else { return None };
        self.formulas.as_constant(formula).cloned()
    }

    /// Its terms, with each long constant counting for several.
    pub fn size(&self, value: &Value) -> u64 {
        let of = |exact: &Exact| 1 + (exact.numer().bits() + exact.denom().bits()) / 128;
        match &value.stage {
            Stage::Encrypted(Polynomial(terms)) => {
                terms.iter().map(|term| of(&term.coefficient)).sum::<u64>().max(1)
            }
            _ => self.as_constant(value).as_ref().map_or(1, of),
        }
    }

    /// Counts an operation of this much `work`, before it is done.
    pub fn spend(&mut self, work: u64) -> Result<(), Refusal> {
        self.work += work;
        let fits = self.work <= MAX_WORK
            && self.formulas.count() <= MAX_FORMULAS
            && self.after_opening.len() <= MAX_STEPS_AFTER_OPENING;
        fits.then_some(()).ok_or_else(|| "the program has too many operations".into())
    }

    /// A cell of each of the rows of `role`. A lone party's only row is a single number.
    pub fn cell(&mut self, role: RoleId, operation: Operation, range: [f64; 2]) -> Value {
        let of = self.formulas.push(operation, range);
        if self.role(role).is_single() && self.role(role).max_rows == 1 {
            let only = self.formulas.push(Operation::Sum { role, of, by: None }, range);
            return Value::new(Stage::Own(Some(role), only), Extent::One);
        }
        Value::new(Stage::Own(Some(role), of), Extent::Rows([role].into()))
    }

    /// The extent of what is computed from values with these two.
    pub fn joined(&self, left: &Extent, right: &Extent) -> Result<Extent, Refusal> {
        match (left, right) {
            (Extent::One, other) | (other, Extent::One) => Ok(other.clone()),
            (Extent::Rows(left), Extent::Rows(right)) => {
                let all = left | right;
                match all.iter().map(|&role| self.role(role)).find(|role| role.key.is_none()) {
                    Some(Role { name, .. }) if all.len() > 1 => {
                        Err(format!("the rows of {name} have no `key`, so they cannot be matched with another role's").into())
                    }
                    _ => Ok(Extent::Rows(all)),
                }
            }
            _ if left == right => Ok(left.clone()),
            (Extent::Rows(_), _) | (_, Extent::Rows(_)) => {
                Err("this mixes a value for each row with one for each group".into())
            }
            _ => Err("this mixes values by different groups".into()),
        }
    }

    pub fn polynomial(&self, value: &Value) -> Result<Polynomial, Refusal> {
        let scope = if matches!(value.extent, Extent::Rows(_)) { Scope::Row } else { Scope::Own };
        let term = match value.stage {
            Stage::Encrypted(ref polynomial) => return Ok(polynomial.clone()),
            Stage::Own(Some(role), formula) => Term::of(Factor::Input { role, scope, formula }),
            Stage::Own(None, _) => Term::constant(self.as_constant(value).unwrap_or_default()),
            Stage::AfterOpening(_) => {
                return Err("a ratio of encrypted values is known only to its readers, so rows cannot use it".into());
            }
        };
        Polynomial::default().plus(Polynomial(vec![term]))
    }

    /// The step that gives readers `value`, which opens it unless they can compute it.
    pub fn open(&mut self, value: &Value) -> Result<usize, Refusal> {
        let step = match (&value.stage, self.as_constant(value)) {
            (&Stage::AfterOpening(step), _) => return Ok(step),
            (_, Some(exact)) => AfterOpening::Constant(exact),
            _ => {
                let new = (self.polynomial(value)?, value.extent.clone(), value.text.clone());
                let known = self.opened.iter().position(|old| (&old.0, &old.1) == (&new.0, &new.1));
                AfterOpening::Opened(known.unwrap_or_else(|| {
                    self.opened.push(new);
                    self.opened.len() - 1
                }))
            }
        };
        Ok(self.after(step))
    }

    fn after(&mut self, step: AfterOpening) -> usize {
        self.after_opening.push(step);
        self.after_opening.len() - 1
    }

    /// One over `divisor`, if its owner can compute and encrypt that.
    fn reciprocal(&mut self, divisor: &Value) -> Result<Option<Value>, Refusal> {
        let Stage::Own(role, formula) = divisor.stage else { return Ok(None) };
        let one = self.formulas.constant(Exact::from_integer(1.into()));
        let reciprocal = self.formulas.binary(Binary::Divide, one, formula)?;
        let is_bounded = self.formulas.is_bounded(reciprocal);
        Ok(is_bounded.then(|| Value::new(Stage::Own(role, reciprocal), divisor.extent.clone())))
    }

    fn stage_of(
        &mut self,
        binary: Binary,
        [left, right]: [&Value; 2],
        extent: &Extent,
    ) -> Result<Stage, Refusal> {
        if let Some((role, [left, right])) = common_role([left, right]) {
            return Ok(Stage::Own(role, self.formulas.binary(binary, left, right)?));
        } else if !matches!(
            binary,
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide
        ) {
            return Err("comparisons, min and max work only on one party's own columns".into());
        }
        let is_per_row = matches!(extent, Extent::Rows(_));
        if is_per_row || ![left, right].iter().any(|it| matches!(it.stage, Stage::AfterOpening(_)))
        {
            let (a, b) = (self.polynomial(left)?, self.polynomial(right)?);
            match (binary, if binary == Binary::Divide { self.reciprocal(right)? } else { None }) {
                (Binary::Add, _) => return a.plus(b).map(Stage::Encrypted),
                (Binary::Subtract, _) => return a.plus(b.negated()).map(Stage::Encrypted),
                (Binary::Multiply, _) => {
                    return a.times(&b, &mut self.formulas).map(Stage::Encrypted);
                }
                (_, Some(reciprocal)) => {
                    return self.stage_of(Binary::Multiply, [left, &reciprocal], extent);
                }
                _ if is_per_row => {
                    return Err("rows can be divided only by one party's own value, whose range leaves out zero".into());
                }
                _ => {}
            }
        }
        let step = AfterOpening::Binary(binary, self.open(left)?, self.open(right)?);
        Ok(Stage::AfterOpening(self.after(step)))
    }

    pub fn binary(
        &mut self,
        binary: Binary,
        left: &Value,
        right: &Value,
    ) -> Result<Value, Refusal> {
        self.spend(self.size(left) * self.size(right))?;
        let extent = self.joined(&left.extent, &right.extent)?;
        let stage = self.stage_of(binary, [left, right], &extent)?;
        let is_ratio = binary == Binary::Divide
            && matches!(
                (&right.stage, &stage),
                (Stage::Own(Some(_), _), Stage::Own(..) | Stage::Encrypted(_))
            )
            && !matches!(extent, Extent::Rows(_));
        Ok(Value {
            is_condition: matches!(binary, Binary::Less | Binary::Equal),
            has_hidden_ratio: is_ratio || left.has_hidden_ratio || right.has_hidden_ratio,
            ..Value::new(stage, extent)
        })
    }

    pub fn not(&mut self, condition: &Value) -> Result<Value, Refusal> {
        let one = self.integer(1);
        Ok(Value { is_condition: true, ..self.binary(Binary::Subtract, &one, condition)? })
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn choose(
        &mut self,
        condition: &Value,
        then: &Value,
        otherwise: &Value,
    ) -> Result<Value, Refusal> {
        self.spend(self.size(then) + self.size(otherwise))?;
        let extent =
            self.joined(&condition.extent, &self.joined(&then.extent, &otherwise.extent)?)?;
        let has_hidden_ratio = then.has_hidden_ratio || otherwise.has_hidden_ratio;
        let is_condition = then.is_condition && otherwise.is_condition;
        let stage = match (self.as_constant(condition), common_role([condition, then, otherwise])) {
            (Some(holds), _) => {
                return Ok(if holds == Exact::default() { otherwise } else { then }.clone());
            }
            (None, Some((role, [holds, a, b]))) => {
                let range = hull(self.formulas.range(a), self.formulas.range(b));
                Stage::Own(role, self.formulas.push(Operation::If(holds, a, b), range))
            }
            (None, None) => {
                // Multiplying would open the condition, and both branches.
                for branch in [then, otherwise] {
                    self.polynomial(branch)
                        .map_err(|_| "a condition cannot choose a ratio of encrypted values")?;
                }
                let opposite = self.not(condition)?;
                let [a, b] = [(condition, then), (&opposite, otherwise)]
                    .map(|(holds, it)| self.binary(Binary::Multiply, holds, it));
                self.binary(Binary::Add, &a?, &b?)?.stage
            }
        };
        Ok(Value { is_condition, has_hidden_ratio, ..Value::new(stage, extent) })
    }
}
