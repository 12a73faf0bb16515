//! Reading statements, one to a line.

use super::{
    Mistake, Place,
    builder::{Builder, Term, integer, nearest},
    line::Line,
    mistake,
    tokens::Token,
};
use crate::*;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use std::{
    collections::BTreeMap,
    mem::{replace, take},
    ops::RangeInclusive,
};
use tacit_protocol::{BoundedVec, Version};

pub const DEFAULT_ROWS: u32 = 100_000;
pub const DEFAULT_TOLERANCE: f64 = 0.01;
pub const MAX_EXPONENT: u32 = 1024;

/// A program without its parameters, and where its parts were written.
pub struct Draft {
    pub program: Program,
    pub rows: Place,
    pub steps: Vec<Place>,
    /// Each with its tolerance.
    pub outputs: Vec<(Place, f64)>,
}

/// What an expression is in a row, then in an empty slot, where every input is zero.
type Expression = [Term; 2];

/// The inputs that an expression's text names, though a factor of zero may fold them away. Each is
/// the bit at its position.
#[derive(Clone, Copy, Default)]
struct Mentions {
    all: u32,
    /// Those outside every sum and mean, which give it a value for each row.
    per_row: u32,
}

#[derive(Default)]
struct Parser {
    line: Line,
    builder: Builder,
    names: BTreeMap<String, (Expression, Mentions)>,
    /// Those of the statement so far.
    mentions: Mentions,
    /// The inputs that any output mentions.
    used: u32,
    rows: Option<(Place, u32)>,
    inputs: Vec<(Place, Input)>,
    outputs: Vec<(Output, (Place, f64))>,
}

pub fn parse(source: &str) -> Result<Draft, Mistake> {
    let (mut parser, mut end) = (Parser::default(), (1, 1));
    for line in Line::all(source) {
        parser.line = line?;
        end = parser.line.place();
        parser.statement()?;
    }
    let Parser { builder, rows, inputs, outputs, used, .. } = parser;
    let (mut outputs, tolerances): (Vec<_>, _) = outputs.into_iter().unzip();
    if outputs.is_empty() {
        return mistake(end, "a program needs an output, such as: output total = sum(amount)");
    }
    let (steps, places) = builder.finish(&mut outputs);
    for ((place, input), at) in inputs.iter().zip(0..) {
        if used >> at & 1 == 0 {
            return mistake(
                *place,
                format!("no output uses the input {}", input.name.escape_ascii()),
            );
        }
    }
    let (rows, max_rows) = rows.unwrap_or((end, DEFAULT_ROWS));
    let program = Program {
        version: Version::V1,
        parameters: Parameters { degree: 0, chain: 0, boost: 0 },
        max_rows,
        inputs: BoundedVec::truncate_from(inputs.into_iter().map(|(_, input)| input).collect()),
        steps: BoundedVec::truncate_from(steps),
        outputs: BoundedVec::truncate_from(outputs),
    };
    Ok(Draft { program, rows, steps: places, outputs: tolerances })
}

/// The fewest decimal places that show a number within `tolerance`.
pub fn decimals_within(place: Place, tolerance: f64) -> Result<i8, Mistake> {
    let is_fine_enough =
        |decimals: &i8| format!("1e{}", -decimals).parse().is_ok_and(|step: f64| step <= tolerance);
    (-18..=18)
        .find(is_fine_enough)
        .map_or_else(|| mistake(place, "a tolerance must be above zero"), Ok)
}

/// `exact`, which stands for `what`, if it is a whole number in `range`.
pub fn whole(
    place: Place,
    exact: &BigRational,
    range: RangeInclusive<u32>,
    what: &str,
) -> Result<u32, Mistake> {
    match exact.to_u32().filter(|n| exact.is_integer() && range.contains(n)) {
        Some(number) => Ok(number),
        None => {
            let (least, most) = range.into_inner();
            mistake(place, format!("{what} must be a whole number from {least} to {most}"))
        }
    }
}

impl Parser {
    fn define(
        &mut self,
        (place, name): (Place, String),
        value: Expression,
    ) -> Result<Name, Mistake> {
        match self.names.insert(name.clone(), (value, self.mentions)) {
            None => Ok(Name::truncate_from(name.into())),
            Some(_) => mistake(place, format!("{name} is defined already")),
        }
    }

    fn statement(&mut self) -> Result<(), Mistake> {
        let place = self.line.place();
        (self.builder.place, self.mentions) = (place, Mentions::default());
        if self.line.takes("rows") {
            self.line.expect("up").and_then(|()| self.line.expect("to"))?;
            let rows = self.whole(Self::sum, 1, MAX_ROWS, "the count of rows")?;
            if self.rows.replace((place, rows)).is_some() {
                return mistake(place, "the most rows are stated already");
            }
        } else if self.line.takes("confidential") {
            self.input(true)?;
        } else if self.line.takes("public") {
            self.input(false)?;
        } else if self.line.takes("let") {
            let (name, value) = self.assignment()?;
            self.define(name, value)?;
        } else if self.line.takes("output") {
            self.output()?;
        } else {
            return self.line.expected("`confidential`, `public`, `let`, `output` or `rows`");
        }
        if self.inputs.len().max(self.outputs.len()) > MAX_COLUMNS as usize {
            return mistake(
                place,
                format!("a program has at most {MAX_COLUMNS} inputs, and as many outputs"),
            );
        }
        self.line.end()
    }

    fn input(&mut self, is_confidential: bool) -> Result<(), Mistake> {
        let name @ (place, _) = &self.line.name()?;
        let least = self.line.expect("from").and_then(|()| self.constant(Self::sum))?;
        let most = self.line.expect("to").and_then(|()| self.constant(Self::sum))?;
        if least > most {
            return mistake(*place, "a range goes from its least value to its greatest");
        }
        self.builder.place = *place;
        let position = self.inputs.len() as u8;
        let value = self.builder.input(position, is_confidential)?;
        self.mentions = Mentions { all: 1 << position, per_row: 1 << position };
        let name = self.define(name.clone(), [Term::Value(value), integer(0)])?;
        let (least, most) = (nearest(&least), nearest(&most));
        self.inputs.push((*place, Input { name, is_confidential, least, most }));
        Ok(())
    }

    fn assignment(&mut self) -> Result<((Place, String), Expression), Mistake> {
        Ok((self.line.name()?, self.line.expect("=").and_then(|()| self.sum())?))
    }

    fn output(&mut self) -> Result<(), Mistake> {
        let (name @ (place, _), expression) = &self.assignment()?;
        let value = match expression[0] {
            Term::Value(value) if value.is_secret => value,
            _ => return mistake(*place, "an output must depend on a confidential input"),
        };
        let tolerance = match self.line.takes("within") {
            true => nearest(&self.constant(Self::sum)?).get(),
            false => DEFAULT_TOLERANCE,
        };
        let decimals = decimals_within(*place, tolerance)?;
        let name = self.define(name.clone(), expression.clone())?;
        let output = Output { name, step: value.step, unit: value.unit, decimals };
        self.used |= self.mentions.all;
        self.outputs.push((output, (*place, tolerance)));
        Ok(())
    }

    fn constant(&mut self, part: Rule) -> Result<BigRational, Mistake> {
        let place = self.line.place();
        match part(self)? {
            [Term::Constant(exact), _] => Ok(exact),
            _ => mistake(place, "this must be a constant, not something computed from an input"),
        }
    }

    fn whole(&mut self, part: Rule, least: u32, most: u32, what: &str) -> Result<u32, Mistake> {
        whole(self.line.place(), &self.constant(part)?, least..=most, what)
    }

    fn sum(&mut self) -> Result<Expression, Mistake> {
        let mut sum = self.product()?;
        loop {
            let (place, is_difference) = (self.line.place(), self.line.takes("-"));
            if !is_difference && !self.line.takes("+") {
                return Ok(sum);
            }
            let ([a, b], [c, d]) = (sum, self.product()?);
            self.builder.place = place;
            sum = [self.builder.add(a, c, is_difference)?, self.builder.add(b, d, is_difference)?];
        }
    }

    fn product(&mut self) -> Result<Expression, Mistake> {
        let (place, mut factors) = (self.line.place(), self.factors()?);
        loop {
            let more = if self.line.takes("*") {
                self.factors()?
            } else if self.line.takes("/") {
                let (place, divisor) = (self.line.place(), self.constant(Self::power)?);
                if divisor.is_zero() {
                    return mistake(place, "this divides by zero");
                }
                [(); 2].map(|()| vec![Term::Constant(divisor.recip())])
            } else {
                return self.multiplied(place, factors);
            };
            factors.iter_mut().zip(more).for_each(|(factors, more)| factors.extend(more));
        }
    }

    fn multiplied(
        &mut self,
        place: Place,
        [row, empty]: [Vec<Term>; 2],
    ) -> Result<Expression, Mistake> {
        self.builder.place = place;
        Ok([self.builder.product(row)?, self.builder.product(empty)?])
    }

    fn power(&mut self) -> Result<Expression, Mistake> {
        let (place, factors) = (self.line.place(), self.factors()?);
        self.multiplied(place, factors)
    }

    /// A signed power, as the factors of a product.
    fn factors(&mut self) -> Result<[Vec<Term>; 2], Mistake> {
        let mut sign = 1;
        while self.line.takes("-") {
            sign = -sign;
        }
        let ([row, empty], place) = (self.atom()?, self.line.place());
        let exponent = match self.line.takes("^") {
            true => self.whole(Self::atom, 0, MAX_EXPONENT, "an exponent")?,
            false => 1,
        };
        self.builder.place = place;
        let mut factors =
            [self.builder.squares(row, exponent)?, self.builder.squares(empty, exponent)?];
        factors.iter_mut().for_each(|factors| factors.push(integer(sign)));
        Ok(factors)
    }

    fn atom(&mut self) -> Result<Expression, Mistake> {
        match self.line.peek().clone() {
            Token::Number(exact) => {
                self.line.skip();
                Ok([Term::Constant(exact.clone()), Term::Constant(exact)])
            }
            Token::Sign('(') => self.bracketed(),
            Token::Word(_) => match (self.line.name()?, self.line.peek()) {
                ((place, function), Token::Sign('(')) => self.call(place, &function),
                ((place, name), _) => match self.names.get(&name) {
                    Some((known, mentions)) => {
                        self.mentions.all |= mentions.all;
                        self.mentions.per_row |= mentions.per_row;
                        Ok(known.clone())
                    }
                    None => mistake(place, format!("{name} is not defined above")),
                },
            },
            _ => self.line.expected("a number, a name or `(`"),
        }
    }

    fn bracketed(&mut self) -> Result<Expression, Mistake> {
        let inner = self.line.open().and_then(|()| self.sum())?;
        self.line.close().map(|()| inner)
    }

    fn call(&mut self, place: Place, function: &str) -> Result<Expression, Mistake> {
        if !["sum", "mean"].contains(&function) {
            return mistake(
                place,
                format!(
                    "there is no function {function}; a program without roles has sum and mean"
                ),
            );
        }
        let outside = take(&mut self.mentions.per_row);
        let [mut row, empty] = self.bracketed()?;
        let per_row = replace(&mut self.mentions.per_row, outside);
        self.builder.place = place;
        if per_row != 0 && !matches!(row, Term::Value(value) if value.is_column) {
            // Its inputs have folded away, so every row has the same value.
            if function == "mean" || matches!(&row, Term::Constant(each) if each.is_zero()) {
                return Ok([row, empty]);
            }
            let position = per_row.trailing_zeros() as u8;
            let is_confidential = self.inputs[usize::from(position)].1.is_confidential;
            let input = self.builder.input(position, is_confidential)?;
            row = self.builder.spread(row, input)?;
        }
        let column = match row {
            Term::Value(column) if column.is_column => column,
            _ => {
                return mistake(
                    place,
                    format!("{function} needs a value for each row, not one number"),
                );
            }
        };
        let mut result = self.builder.sum(column, empty)?;
        if let (Term::Value(sum), "mean") = (&mut result, function) {
            sum.unit.rows = sum.unit.rows.saturating_add(1);
        }
        Ok([result.clone(), result])
    }
}

type Rule = fn(&mut Parser) -> Result<Expression, Mistake>;
