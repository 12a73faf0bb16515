//! Reading an expression.

use super::{
    refusal::Refusal,
    sums::By,
    values::{Algebra, Extent, Value},
};
use crate::{
    joint::formula::{Binary, Exact, Operation, RoleId},
    language::{
        Mistake, Place,
        line::Line,
        mistake,
        parser::{MAX_EXPONENT, whole},
        tokens::Token,
    },
};
use std::{collections::BTreeMap, ops::RangeInclusive};

/// What a name stands for.
#[derive(Clone)]
pub enum Named {
    Value(Value),
    Role(RoleId),
    /// A role's column of groups.
    Group(RoleId, usize),
    /// A column of items, which several roles may have.
    Key,
}

#[derive(Default)]
pub struct Expressions {
    pub line: Line,
    pub algebra: Algebra,
    pub names: BTreeMap<String, Named>,
}

type Parsed = Result<Value, Mistake>;

fn at<T>(place: Place, result: Result<T, Refusal>) -> Result<T, Mistake> {
    result.or_else(|why| mistake(place, why.0))
}

impl Expressions {
    fn written(&self, start: Place, value: Value) -> Value {
        Value { text: self.line.since(start), ..value }
    }

    pub fn constant(&mut self, part: fn(&mut Self) -> Parsed) -> Result<Exact, Mistake> {
        let (place, value) = (self.line.place(), part(self)?);
        let not_constant =
            || mistake(place, "this must be a constant, not something computed from a column");
        self.algebra.as_constant(&value).map_or_else(not_constant, Ok)
    }

    pub fn whole(
        &mut self,
        part: fn(&mut Self) -> Parsed,
        range: RangeInclusive<u32>,
        what: &str,
    ) -> Result<u32, Mistake> {
        whole(self.line.place(), &self.constant(part)?, range, what)
    }

    pub fn named(&mut self) -> Result<(Place, String, Named), Mistake> {
        let (place, name) = self.line.name()?;
        self.look_up(place, &name).map(|named| (place, name, named))
    }

    fn look_up(&self, place: Place, name: &str) -> Result<Named, Mistake> {
        self.names
            .get(name)
            .cloned()
            .map_or_else(|| mistake(place, format!("{name} is not defined above")), Ok)
    }

    pub fn expression(&mut self) -> Parsed {
        let start = self.line.place();
        if !self.line.takes("if") {
            return self.any();
        }
        self.line.descend()?;
        let condition = self.condition(Self::any)?;
        let then = self.line.expect("then").and_then(|()| self.expression())?;
        let otherwise = self.line.expect("else").and_then(|()| self.expression())?;
        self.line.ascend();
        let chosen = at(start, self.algebra.choose(&condition, &then, &otherwise))?;
        Ok(self.written(start, chosen))
    }

    fn condition(&mut self, part: fn(&mut Self) -> Parsed) -> Parsed {
        let place = self.line.place();
        checked_condition(place, part(self)?)
    }

    /// Conditions with `word` between them. `join` makes one of two.
    fn joined(
        &mut self,
        word: &str,
        part: fn(&mut Self) -> Parsed,
        join: fn(&mut Algebra, &Value, &Value) -> Result<Value, Refusal>,
    ) -> Parsed {
        let (start, mut all) = (self.line.place(), part(self)?);
        loop {
            let place = self.line.place();
            if !self.line.takes(word) {
                return Ok(all);
            }
            let (left, right) = (checked_condition(start, all)?, self.condition(part)?);
            let joined = at(place, join(&mut self.algebra, &left, &right))?;
            all = self.written(start, Value { is_condition: true, ..joined });
        }
    }

    fn any(&mut self) -> Parsed {
        self.joined("or", Self::all, |algebra, left, right| {
            let one = algebra.integer(1);
            algebra.choose(left, &one, right)
        })
    }

    fn all(&mut self) -> Parsed {
        self.joined("and", Self::negation, |algebra, left, right| {
            algebra.binary(Binary::Multiply, left, right)
        })
    }

    fn negation(&mut self) -> Parsed {
        let start = self.line.place();
        if !self.line.takes("not") {
            return self.comparison();
        }
        let condition = self.condition(Self::comparison)?;
        let opposite = at(start, self.algebra.not(&condition))?;
        Ok(self.written(start, opposite))
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.line.place();
        let group =
            if let Token::Word(word) = self.line.peek() { self.names.get(word) } else { None };
        let (value, is_negated) = if let Some(&Named::Group(role, column)) = group {
            self.line.skip();
            let is_negated = self.line.takes("≠") || self.line.expect("=").map(|()| false)?;
            (self.label_test(role, column)?, is_negated)
        } else {
            let (left, place) = (self.sum()?, self.line.place());
            let Some(sign) =
                ["<", ">", "≤", "≥", "=", "≠"].into_iter().find(|sign| self.line.takes(sign))
            else {
                return Ok(left);
            };
            let right = self.sum()?;
            let compared = match sign {
                "<" | "≥" => self.algebra.binary(Binary::Less, &left, &right),
                ">" | "≤" => self.algebra.binary(Binary::Less, &right, &left),
                _ => self.algebra.binary(Binary::Equal, &left, &right),
            };
            (at(place, compared)?, "≤≥≠".contains(sign))
        };
        let value = if is_negated { at(start, self.algebra.not(&value))? } else { value };
        Ok(self.written(start, value))
    }

    fn label_test(&mut self, role: RoleId, column: usize) -> Parsed {
        let (place, text) = (self.line.place(), self.text()?.to_lowercase());
        let group = &self.algebra.role(role).groups[column];
        let label @ Some(_) = group.labels.iter().position(|label| label.to_lowercase() == text)
        else {
            return mistake(place, format!("this is no group of {}", group.name));
        };
        Ok(Value {
            is_condition: true,
            ..self.algebra.cell(role, Operation::HasLabel { column, label }, [0.0, 1.0])
        })
    }

    pub fn text(&mut self) -> Result<String, Mistake> {
        let Token::Text(text) = self.line.peek().clone() else {
            return self.line.expected("a text in quotes");
        };
        self.line.skip();
        Ok(text.trim().into())
    }

    /// Parts with any of some `signs` between them.
    fn chain(&mut self, signs: [(&str, Binary); 2], part: fn(&mut Self) -> Parsed) -> Parsed {
        let (start, mut left) = (self.line.place(), part(self)?);
        loop {
            let place = self.line.place();
            let Some((_, binary)) = signs.into_iter().find(|(sign, _)| self.line.takes(sign))
            else {
                return Ok(left);
            };
            let right = part(self)?;
            let result = at(place, self.algebra.binary(binary, &left, &right))?;
            left = self.written(start, result);
        }
    }

    pub fn sum(&mut self) -> Parsed {
        self.chain([("+", Binary::Add), ("-", Binary::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain([("*", Binary::Multiply), ("/", Binary::Divide)], Self::power)
    }

    fn power(&mut self) -> Parsed {
        let (start, mut sign) = (self.line.place(), 1);
        while self.line.takes("-") {
            sign = -sign;
        }
        let (mut square, place) = (self.atom()?, self.line.place());
        let mut exponent = match self.line.takes("^") {
            true => self.whole(Self::atom, 1..=MAX_EXPONENT, "an exponent")?,
            false if sign == 1 => return Ok(square),
            false => 1,
        };
        let mut power = self.algebra.integer(sign);
        while exponent > 0 {
            if exponent % 2 == 1 {
                power = at(place, self.algebra.binary(Binary::Multiply, &power, &square))?;
            }
            exponent /= 2;
            if exponent > 0 {
                square = at(place, self.algebra.binary(Binary::Multiply, &square, &square))?;
            }
        }
        Ok(self.written(start, power))
    }

    pub fn atom(&mut self) -> Parsed {
        let start = self.line.place();
        let value = match self.line.peek().clone() {
            Token::Number(exact) => {
                self.line.skip();
                self.algebra.constant(exact)
            }
            Token::Sign('(') => {
                let inner = self.line.open().and_then(|()| self.expression())?;
                self.line.close().map(|()| inner)?
            }
            Token::Word(word) if word == "if" => {
                return mistake(start, "put this `if` in brackets");
            }
            Token::Word(_) => match (self.line.name()?.1, self.line.peek()) {
                (function, Token::Sign('(')) => {
                    let result = self.line.open().and_then(|()| self.call(start, &function))?;
                    self.line.close().map(|()| result)?
                }
                (name, _) => match self.look_up(start, &name)? {
                    Named::Value(value) => value,
                    _ => return mistake(start, format!("{name} is not a number")),
                },
            },
            _ => return self.line.expected("a number, a name or `(`"),
        };
        Ok(self.written(start, value))
    }

    fn call(&mut self, place: Place, function: &str) -> Parsed {
        let argument = match function {
            "min" | "max" => {
                return self.extreme(if function == "min" { Binary::Min } else { Binary::Max });
            }
            "sum" | "mean" => self.expression()?,
            "count" => self.counted()?,
            _ => {
                return mistake(
                    place,
                    format!(
                        "there is no function {function}; there are sum, mean, count, min and max"
                    ),
                );
            }
        };
        let (by, by_text) = match self.line.takes("by").then(|| self.named()).transpose()? {
            None => (By::Nothing, String::new()),
            Some((_, name, Named::Group(role, column))) => {
                (By::Group(role, column), format!(" by {name}"))
            }
            Some((_, name, Named::Key)) => (By::Item, format!(" by {name}")),
            Some((place, name, _)) => {
                return mistake(place, format!("{name} is neither a group nor a key"));
            }
        };
        if matches!(
            (&argument.extent, by),
            (Extent::Groups(_) | Extent::Items, _) | (Extent::One, By::Nothing | By::Item)
        ) {
            return mistake(place, format!("{function} needs a value for each row"));
        }
        at(
            place,
            if function == "mean" {
                self.algebra.mean(&argument, by, &by_text)
            } else {
                self.algebra.sum(&argument, by)
            },
        )
    }

    /// A condition, or a role for all its rows.
    fn counted(&mut self) -> Parsed {
        let named =
            if let Token::Word(word) = self.line.peek() { self.names.get(word) } else { None };
        let Some(&Named::Role(role)) = named else { return self.condition(Self::any) };
        if self.algebra.role(role).columns().is_empty() {
            return mistake(self.line.place(), "this role has no columns above, and so no rows");
        }
        self.line.skip();
        Ok(self.algebra.ones([role].into()))
    }

    fn extreme(&mut self, binary: Binary) -> Parsed {
        let mut extreme = self.expression()?;
        self.line.expect(",")?;
        loop {
            let (place, next) = (self.line.place(), self.expression()?);
            extreme = at(place, self.algebra.binary(binary, &extreme, &next))?;
            if !self.line.takes(",") {
                return Ok(extreme);
            }
        }
    }
}

fn checked_condition(place: Place, value: Value) -> Parsed {
    if value.is_condition {
        Ok(value)
    } else {
        mistake(place, "this must be a condition, such as: amount > 0")
    }
}
