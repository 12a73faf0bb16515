//! One party's table: checking it, and the catalogue that it may make.

use super::{
    formula::{Exact, power_of_ten},
    plan::{GroupColumn, NumberColumn, Role},
};
use codec::{Decode, Encode};
use std::collections::HashMap;
use zeroize::Zeroizing;

/// The most characters in an item's name.
const MAX_KEY: usize = 128;

/// A party's table. Its encoding is part of the journal's format.
#[derive(Clone, Default, PartialEq, Encode, Decode)]
pub struct Rows {
    /// The line of its file that each row stands on.
    pub lines: Vec<u32>,
    /// The [text columns](Role::text_columns).
    pub texts: Vec<Vec<String>>,
    /// The [number columns](Role::number_columns).
    pub numbers: Vec<Vec<f64>>,
}

/// Why a party's table is refused. No message holds a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{why}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct RowsError {
    /// The line at fault, if one is.
    pub line: Option<u32>,
    /// The cause.
    pub why: String,
}

/// The items that rows are matched by, in order. It is public.
#[derive(Clone, Debug, PartialEq, Eq, Encode)]
pub struct Catalogue(Vec<String>);

fn is_key(text: &str) -> bool {
    (1..=MAX_KEY).contains(&text.chars().count()) && !text.contains(char::is_control)
}

impl Catalogue {
    /// Its items.
    pub fn items(&self) -> &[String] {
        &self.0
    }

    /// The most bytes in one for `role`.
    pub(super) fn most_bytes(role: &Role) -> usize {
        8 + role.max_rows as usize * (2 + MAX_KEY * char::MAX.len_utf8())
    }

    /// Takes `items` if there are any, and each is a sound name that follows the last.
    pub(super) fn new(items: Vec<String>) -> Option<Self> {
        let is_sound = items.is_sorted_by(|a, b| a < b) && items.iter().all(|item| is_key(item));
        (is_sound && !items.is_empty()).then_some(Self(items))
    }
}

/// Rows that fit their role.
pub(crate) struct Checked<'a> {
    rows: &'a Rows,
    /// For each column of groups, each row's.
    labels: Vec<Vec<usize>>,
    /// The row of each item.
    pub keys: HashMap<&'a str, usize>,
}

impl Checked<'_> {
    pub fn count(&self) -> usize {
        self.rows.lines.len()
    }

    /// The shortest decimal that gives the cell's double, which is the one in the file.
    pub fn number(&self, column: usize, row: usize) -> Exact {
        let text = Zeroizing::new(self.rows.numbers[column][row].to_string());
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let digits = Zeroizing::new([whole, fraction].concat())
            .parse()
            .expect("a finite double prints as digits");
        Exact::new(digits, power_of_ten(fraction.len() as i32).to_integer())
    }

    pub fn label(&self, column: usize, row: usize) -> usize {
        self.labels[column][row]
    }
}

impl Rows {
    pub(super) fn error(&self, row: Option<usize>, why: String) -> RowsError {
        let only_row = (self.lines.len() == 1).then_some(0);
        RowsError { line: row.or(only_row).map(|row| self.lines[row]), why }
    }

    fn check_size(&self, role: &Role) -> Result<(), RowsError> {
        let (count, name) = (self.lines.len(), &role.name);
        let is_whole = (self.texts.len(), self.numbers.len())
            == (role.text_columns().len(), role.numbers.len())
            && self
                .texts
                .iter()
                .map(Vec::len)
                .chain(self.numbers.iter().map(Vec::len))
                .all(|it| it == count);
        if !is_whole || (count == 0) != role.columns().is_empty() {
            return Err(RowsError {
                line: None,
                why: format!("the role {name} {}", role.brings()),
            });
        }
        match role.max_rows as usize {
            most if count <= most => Ok(()),
            1 => Err(self.error(Some(1), format!("the role {name} brings only one row"))),
            most => {
                Err(self.error(Some(most), format!("the role {name} brings at most {most} rows")))
            }
        }
    }

    /// Checks all that needs no catalogue and no formula.
    pub(crate) fn checked(&self, role: &Role) -> Result<Checked<'_>, RowsError> {
        self.check_size(role)?;
        let (key_texts, group_texts) = self.texts.split_at(role.key.iter().count());
        let position_by_label = |column: &GroupColumn| {
            HashMap::<_, _>::from_iter(column.labels.iter().map(|it| it.to_lowercase()).zip(0..))
        };
        let positions = Vec::from_iter(role.groups.iter().map(position_by_label));
        let (mut labels, mut keys) = (vec![Vec::new(); role.groups.len()], HashMap::new());
        for row in 0..self.lines.len() {
            let refusal = |why| self.error(Some(row), why);
            for (name, texts) in role.key.iter().zip(key_texts) {
                if !is_key(&texts[row]) {
                    return Err(refusal(format!(
                        "{name} must have 1 to {MAX_KEY} characters, on one line"
                    )));
                } else if let Some(first) = keys.insert(texts[row].as_str(), row) {
                    let first = self.lines[first];
                    return Err(refusal(format!(
                        "this {name} is on line {first} too: give each one a single line"
                    )));
                }
            }
            for (at, column) in role.groups.iter().enumerate() {
                let label = positions[at].get(&group_texts[at][row].to_lowercase());
                let unknown = || refusal(format!("{} is none of {}", column.name, column.listed()));
                labels[at].push(*label.ok_or_else(unknown)?);
            }
            for (NumberColumn { name, least, most }, values) in
                role.numbers.iter().zip(&self.numbers)
            {
                if !(least..=most).contains(&&values[row]) {
                    return Err(refusal(format!(
                        "{name} is outside its declared range of {least} to {most}"
                    )));
                }
            }
        }
        Ok(Checked { rows: self, labels, keys })
    }

    /// The catalogue that these rows of `role` make. It is sorted, so that it does not show their order.
    pub fn catalogue(&self, role: &Role) -> Result<Catalogue, RowsError> {
        let mut items = Vec::from_iter(self.checked(role)?.keys.into_keys().map(String::from));
        items.sort_unstable();
        Ok(Catalogue(items))
    }
}
