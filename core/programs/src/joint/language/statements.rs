//! Reading a joint program's statements, one to a line.

use super::{
    circuit::Circuit,
    expressions::{Expressions, Named},
    sums::By,
    values::{Extent, Value},
};
use crate::{
    MAX_COLUMNS, MAX_ROWS, Program,
    joint::{
        Debt, GroupColumn, JointOutput, MAX_PARTIES, NumberColumn, Role,
        formula::{Formulas, Operation, RoleId, widened},
        plan::{AfterOpening, JointInput, OpenedValue},
    },
    language::{
        Mistake, Place,
        builder::nearest,
        line::Line,
        mistake,
        parser::{DEFAULT_ROWS, DEFAULT_TOLERANCE, decimals_within},
        tokens::Token,
    },
};
use std::collections::{BTreeMap, BTreeSet};

const MAX_ROLE_COLUMNS: usize = 64;
const MAX_GROUPS: usize = 1024;
const MAX_LABEL: usize = 64;
const RESERVED: &str = "all and by catalogue confidential else for group if key let not or output public role rows then within";

/// A program without its parameters, and where its parts were written.
pub struct Draft {
    pub roles: Vec<Role>,
    pub outputs: Vec<JointOutput>,
    pub debt: Option<Debt>,
    pub formulas: Formulas,
    pub inputs: Vec<JointInput>,
    pub opened: Vec<OpenedValue>,
    pub circuit: Program,
    pub rows: Place,
    pub steps: Vec<Place>,
    /// For each output.
    pub tolerances: Vec<(Place, f64)>,
}

#[derive(Default)]
struct Parser {
    it: Expressions,
    rows: Option<(Place, u32)>,
    /// The first `key`, which needs a catalogue.
    key: Option<Place>,
    circuit: Circuit,
    /// Which of the circuit's outputs each of the algebra's opened values is.
    opened: BTreeMap<usize, usize>,
    outputs: Vec<JointOutput>,
    tolerances: Vec<(Place, f64)>,
    debt: Option<Debt>,
}

pub fn parse(source: &str) -> Result<Draft, Mistake> {
    let (mut parser, mut end) = (Parser::default(), (1, 1));
    for line in Line::all(source) {
        parser.it.line = line?;
        end = parser.it.line.place();
        parser.statement()?;
    }
    let Parser {
        it: Expressions { algebra, .. },
        rows,
        key,
        mut circuit,
        outputs,
        tolerances,
        debt,
        ..
    } = parser;
    let parties = |end: usize| algebra.roles.iter().map(|role| role.parties[end]).sum::<u32>();
    if outputs.is_empty() {
        return mistake(
            end,
            "a program needs an output, such as: output total = sum(amount) for all",
        );
    } else if parties(0) < 2 || parties(0) > MAX_PARTIES {
        return mistake(
            end,
            format!(
                "a joint program has 2 to {MAX_PARTIES} parties, and this one needs {}",
                parties(0)
            ),
        );
    } else if let Some(key) = key.filter(|_| !algebra.roles.iter().any(|role| role.has_catalogue)) {
        return mistake(key, "no role has a `catalogue` for this key to be found in");
    }
    for (at, output) in outputs.iter().enumerate() {
        // A ratio needs every digit of its parts, and money is rounded from the finest value that can be had.
        let is_exact = output.opens_parts() || debt.as_ref().is_some_and(|debt| debt.output == at);
        for value in output.opened() {
            let welcome = &mut circuit.opened[value].welcome_error;
            *welcome = welcome.min(if is_exact { 0.0 } else { output.step() / 8.0 });
        }
    }
    let (program, steps) = circuit.finish();
    Ok(Draft {
        roles: algebra.roles,
        outputs,
        debt,
        formulas: algebra.formulas,
        inputs: circuit.inputs,
        opened: circuit.opened,
        circuit: program,
        rows: rows.map_or(end, |(place, _)| place),
        steps,
        tolerances,
    })
}

impl Parser {
    fn takes(&mut self, text: &str) -> bool {
        self.it.line.takes(text)
    }

    fn expect(&mut self, words: &str) -> Result<(), Mistake> {
        words.split(' ').try_for_each(|word| self.it.line.expect(word))
    }

    fn define(&mut self, (place, name): (Place, String), named: Named) -> Result<String, Mistake> {
        if RESERVED.split(' ').any(|word| word == name) {
            return mistake(
                place,
                format!("`{name}` is a word of the language, and cannot be a name"),
            );
        }
        match (self.it.names.insert(name.clone(), named.clone()), named) {
            (None, _) | (Some(Named::Key), Named::Key) => Ok(name),
            _ => mistake(place, format!("{name} is defined already")),
        }
    }

    fn statement(&mut self) -> Result<(), Mistake> {
        let place = self.it.line.place();
        let word =
            if let Token::Word(word) = self.it.line.peek() { word.clone() } else { String::new() };
        if matches!(self.it.names.get(&word), Some(Named::Role(_))) {
            return self.debt(place).and_then(|()| self.it.line.end());
        }
        let statement: fn(&mut Self, Place) -> Result<(), Mistake> = match word.as_str() {
            "rows" => Self::rows,
            "role" => Self::role,
            "confidential" => Self::number,
            "catalogue" => |parser, place| parser.key(place, true),
            "key" => |parser, place| parser.key(place, false),
            "group" => Self::group,
            "let" => |parser, _| parser.assignment().map(drop),
            "output" => Self::output,
            "public" => return mistake(place, "a joint program has no public column but its catalogue"),
            _ => return self.it.line.expected("`role`, `confidential`, `catalogue`, `key`, `group`, `let`, `output`, `rows`, or a role that owes"),
        };
        self.it.line.skip();
        statement(self, place).and_then(|()| self.it.line.end())
    }

    fn rows(&mut self, place: Place) -> Result<(), Mistake> {
        self.expect("up to")?;
        let rows = self.it.whole(Expressions::sum, 1..=MAX_ROWS, "the count of rows")?;
        if self.rows.replace((place, rows)).is_some() || !self.it.algebra.roles.is_empty() {
            return mistake(place, "the most rows are stated once, before the first role");
        }
        Ok(())
    }

    fn role(&mut self, place: Place) -> Result<(), Mistake> {
        let (name, position) = (self.it.line.name()?, self.it.algebra.roles.len());
        if position == MAX_PARTIES as usize {
            return mistake(place, format!("a program has at most {MAX_PARTIES} roles"));
        } else if !self.outputs.is_empty() {
            return mistake(place, "every role comes before the first output");
        }
        let name = self.define(name, Named::Role(position as RoleId))?;
        let (mut parties, mut max_rows) =
            ([1, 1], self.rows.map_or(DEFAULT_ROWS, |(_, rows)| rows));
        let mut has_more = self.takes("with");
        while has_more {
            if self.takes("one") {
                max_rows = self.expect("row").map(|()| 1)?;
            } else {
                let what = "a count of parties";
                let least = self.it.whole(Expressions::atom, 1..=MAX_PARTIES, what)?;
                let most = self
                    .takes("to")
                    .then(|| self.it.whole(Expressions::atom, least..=MAX_PARTIES, what));
                parties = [least, most.unwrap_or(Ok(least))?];
                self.expect("parties")?;
            }
            has_more = self.takes("and");
        }
        let role = Role {
            name,
            parties,
            max_rows,
            key: None,
            has_catalogue: false,
            groups: Vec::new(),
            numbers: Vec::new(),
        };
        self.it.algebra.roles.push(role);
        Ok(())
    }

    /// The role that a new column belongs to.
    fn owner(&mut self, place: Place) -> Result<(RoleId, &mut Role), Mistake> {
        match self.it.algebra.roles.iter_mut().enumerate().next_back() {
            Some((at, role)) if role.columns().len() < MAX_ROLE_COLUMNS => Ok((at as RoleId, role)),
            Some(_) => mistake(place, format!("a role has at most {MAX_ROLE_COLUMNS} columns")),
            None => mistake(place, "a column comes after the `role` that brings it"),
        }
    }

    fn number(&mut self, place: Place) -> Result<(), Mistake> {
        let name = self.it.line.name()?;
        let least = self.expect("from").and_then(|()| self.it.constant(Expressions::sum))?;
        let most = self.expect("to").and_then(|()| self.it.constant(Expressions::sum))?;
        let [least, most] = [least, most].map(|end| nearest(&end).get());
        if least > most || !(most - least).is_finite() {
            return mistake(name.0, "a range goes from its least value to its greatest");
        }
        let (role, owner) = self.owner(place)?;
        let column = owner.numbers.len();
        owner.numbers.push(NumberColumn { name: name.1.clone(), least, most });
        let value =
            self.it.algebra.cell(role, Operation::Number { role, column }, widened([least, most]));
        self.define(name, Named::Value(value)).map(drop)
    }

    fn key(&mut self, place: Place, has_catalogue: bool) -> Result<(), Mistake> {
        let name = self.it.line.name().and_then(|name| self.define(name, Named::Key))?;
        let is_second =
            has_catalogue && self.it.algebra.roles.iter().any(|role| role.has_catalogue);
        self.key.get_or_insert(place);
        match self.owner(place)?.1 {
            role if role.key.is_some() => mistake(place, "a role has one key"),
            role if role.max_rows == 1 => mistake(place, "a role with one row has no key"),
            role if is_second || (has_catalogue && !role.is_single()) => {
                mistake(place, "a program has one catalogue, which a role of one party brings")
            }
            role => {
                (role.key, role.has_catalogue) = (Some(name), has_catalogue);
                Ok(())
            }
        }
    }

    /// One label, or a range of letters or of whole numbers.
    fn labels(&mut self) -> Result<Vec<String>, Mistake> {
        let (place, first) = (self.it.line.place(), self.it.text()?);
        let Some(last) = self.takes("to").then(|| self.it.text()).transpose()? else {
            return Ok(vec![first]);
        };
        let labels = match (
            [&first, &last].map(|it| it.parse::<u16>()),
            [&first, &last].map(|it| it.parse::<char>()),
        ) {
            ([Ok(first), Ok(last)], _) => Vec::from_iter((first..=last).map(|it| it.to_string())),
            (_, [Ok(first), Ok(last)]) if (first..=last).all(|it| it.is_ascii_alphabetic()) => {
                (first..=last).map(String::from).collect()
            }
            _ => Vec::new(),
        };
        if labels.is_empty() {
            mistake(
                place,
                "a range of groups goes up from letter to letter, or from number to number",
            )
        } else {
            Ok(labels)
        }
    }

    fn group(&mut self, place: Place) -> Result<(), Mistake> {
        let name = self.it.line.name()?;
        let mut labels = self.expect("of").and_then(|()| self.labels())?;
        while labels.len() <= MAX_GROUPS && self.takes(",") {
            labels.extend(self.labels()?);
        }
        let is_sound = |label: &&String| {
            (1..=MAX_LABEL).contains(&label.chars().count()) && !label.contains(char::is_control)
        };
        let distinct =
            BTreeSet::from_iter(labels.iter().filter(is_sound).map(|label| label.to_lowercase()));
        if distinct.len() < labels.len() || labels.len() > MAX_GROUPS {
            return mistake(
                name.0,
                format!(
                    "a column has at most {MAX_GROUPS} groups, all different, of 1 to {MAX_LABEL} characters"
                ),
            );
        }
        let (role, owner) = self.owner(place)?;
        let named = Named::Group(role, owner.groups.len());
        owner.groups.push(GroupColumn { name: name.1.clone(), labels });
        self.define(name, named).map(drop)
    }

    fn assignment(&mut self) -> Result<(Place, String, Value), Mistake> {
        let name @ (place, _) = &self.it.line.name()?;
        let value = self.expect("=").and_then(|()| self.it.expression())?;
        Ok((*place, self.define(name.clone(), Named::Value(value.clone()))?, value))
    }

    fn role_name(&mut self) -> Result<RoleId, Mistake> {
        match self.it.named()? {
            (.., Named::Role(role)) => Ok(role),
            (place, name, _) => mistake(place, format!("{name} is not a role")),
        }
    }

    fn readers(&mut self) -> Result<Vec<RoleId>, Mistake> {
        if !self.takes("for") {
            return self
                .it
                .line
                .expected("`for` and the roles that read this output, or `for all`");
        } else if self.takes("all") {
            return Ok((0..self.it.algebra.roles.len() as RoleId).collect());
        }
        let mut readers = BTreeSet::from([self.role_name()?]);
        while self.takes(",") || self.takes("and") {
            readers.insert(self.role_name()?);
        }
        Ok(readers.into_iter().collect())
    }

    /// `value` as readers get it. Rows belong to a party, so an output has their items in their place.
    fn readable(&mut self, place: Place, value: Value) -> Result<Value, Mistake> {
        let Extent::Rows(roles) = &value.extent else { return Ok(value) };
        if !roles
            .iter()
            .map(|&role| self.it.algebra.role(role))
            .all(|role| role.is_single() && role.key.is_some())
        {
            return mistake(
                place,
                "an output cannot have a value for each of these rows: add them up with sum, in all or `by` a group or key",
            );
        }
        let by_item = self.it.algebra.sum(&value, By::Item).or_else(|why| mistake(place, why.0))?;
        Ok(Value { text: value.text, ..by_item })
    }

    /// The steps that lead to the algebra's step `last`, with what they open added to the circuit.
    fn steps(
        &mut self,
        last: usize,
        readers: &[RoleId],
        place: Place,
    ) -> Result<Vec<AfterOpening>, Mistake> {
        let mut needed = BTreeSet::from([last]);
        for at in (0..=last).rev() {
            if let (AfterOpening::Binary(_, left, right), true) =
                (&self.it.algebra.after_opening[at], needed.contains(&at))
            {
                needed.extend([left, right]);
            }
        }
        let renumbered = |at: usize| needed.range(..at).count();
        let step = |&at: &usize| match self.it.algebra.after_opening[at].clone() {
            AfterOpening::Binary(binary, left, right) => {
                Ok(AfterOpening::Binary(binary, renumbered(left), renumbered(right)))
            }
            AfterOpening::Opened(value) => {
                if !self.opened.contains_key(&value) {
                    let opened = self.it.algebra.opened[value].clone();
                    self.opened
                        .insert(value, self.circuit.open(&mut self.it.algebra, opened, place)?);
                }
                self.circuit.opened[self.opened[&value]].readers.extend(readers);
                Ok(AfterOpening::Opened(self.opened[&value]))
            }
            constant => Ok(constant),
        };
        needed.iter().map(step).collect()
    }

    fn output(&mut self, _: Place) -> Result<(), Mistake> {
        let (place, name, value) = self.assignment()?;
        let tolerance = match self.takes("within") {
            true => nearest(&self.it.constant(Expressions::sum)?).get(),
            false => DEFAULT_TOLERANCE,
        };
        let (readers, value) = (self.readers()?, self.readable(place, value)?);
        if self.it.algebra.as_constant(&value).is_some() {
            return mistake(place, "an output must depend on a party's columns");
        } else if self.outputs.len() == MAX_COLUMNS as usize {
            return mistake(place, format!("a program has at most {MAX_COLUMNS} outputs"));
        }
        let last = self.it.algebra.open(&value).or_else(|why| mistake(place, why.0))?;
        let output = JointOutput {
            name,
            steps: self.steps(last, &readers, place)?,
            readers,
            is_per_item: value.extent == Extent::Items,
            labels: if let Extent::Groups(labels) = value.extent { Some(labels) } else { None },
            text: value.text,
            decimals: decimals_within(place, tolerance)?,
            error_bound: None,
            has_hidden_ratio: value.has_hidden_ratio,
        };
        self.outputs.push(output);
        self.tolerances.push((place, tolerance));
        Ok(())
    }

    fn debt(&mut self, place: Place) -> Result<(), Mistake> {
        let payer = self.role_name()?;
        let (output_place, name) = self.expect("owes").and_then(|()| self.it.line.name())?;
        let payee = self.expect("to").and_then(|()| self.role_name())?;
        let asset = match self.expect("in").map(|()| self.it.line.peek())? {
            Token::Text(_) => self.it.text()?,
            _ => self.it.line.name()?.1.to_ascii_uppercase(),
        };
        let Some(output) = self.outputs.iter().position(|output| output.name == name) else {
            return mistake(output_place, format!("{name} is no output above"));
        };
        let owed = &self.outputs[output];
        for (holds, why) in [
            (self.debt.is_none(), "a program has one output that is owed"),
            (
                payer != payee
                    && [payer, payee].iter().all(|&it| self.it.algebra.role(it).is_single()),
                "an output is owed between two roles of one party each",
            ),
            (
                owed.readers.contains(&payer) && owed.readers.contains(&payee),
                "both of these roles must read the output",
            ),
            (
                owed.labels.is_none() && !owed.is_per_item && !owed.opens_parts(),
                "what is owed must be one number, and no ratio that opens its parts",
            ),
            (asset.chars().all(|it| it.is_ascii_graphic()), "that is no asset's name"),
        ] {
            holds.then_some(()).map_or_else(|| mistake(place, why), Ok)?;
        }
        self.debt = Some(Debt { output, payer, payee, asset });
        Ok(())
    }
}
