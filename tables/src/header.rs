//! Finding the header. The separator is whichever makes a row name the columns asked for.

use crate::{
    Error, Place, currency,
    number::Written,
    rows::{self, Row, Rows},
};
use std::cmp::Reverse;

/// The header is among this many rows at the top, not counting empty ones.
const ROWS_SEARCHED: usize = 100;
const NAMES_LISTED: usize = 12;
const CHARACTERS_LISTED: usize = 32;

pub struct Header {
    pub separator: u8,
    pub row: Row,
    /// Where each column asked for is.
    pub indices: Vec<usize>,
}

impl Header {
    pub fn find(text: &str, columns: &[&str]) -> Result<Self, Error> {
        let (mut candidates, mut failure) = (Vec::new(), None);
        for separator in rows::separators(text) {
            // A wrong separator may well fail, so that counts only if no header is found.
            failure = failure.or(search(text, separator, columns, &mut candidates).err());
        }
        // A title may name a column too, but is narrower than the header.
        let best = candidates.into_iter().min_by_key(|Self { row, indices, .. }| {
            (Reverse(indices.len()), Reverse(row.width), row.line, Reverse(row.cells().count()))
        });
        match (best, failure, columns.first()) {
            (Some(header), ..) if !header.indices.is_empty() => header.checked(columns),
            (_, Some(failure), _) => Err(failure),
            (Some(header), ..) => header.checked(columns),
            (.., Some(&column)) if !text.trim().is_empty() => Err(Error::NoHeader(column.into())),
            _ => Err(Error::NoRows),
        }
    }

    fn checked(self, columns: &[&str]) -> Result<Self, Error> {
        let line = self.row.line;
        for &column in columns {
            match positions(&self.row, column).len() {
                1 => {}
                0 => {
                    let found = listed(&self.row);
                    return Err(Error::MissingColumn { column: column.into(), line, found });
                }
                _ => return Err(Error::RepeatedColumn(Place { line, column: column.into() })),
            }
        }
        Ok(self)
    }

    /// Whether `row` is the header again, as where two exports are joined.
    pub fn is_repeated_by(&self, row: &Row) -> bool {
        row.width == self.row.width && row.cells().zip(self.row.cells()).all(|(a, b)| a == b)
    }
}

/// Adds to `candidates` the rows that could be the header if the file had this `separator`.
fn search(
    text: &str,
    separator: u8,
    columns: &[&str],
    candidates: &mut Vec<Header>,
) -> Result<(), Error> {
    let mut rows = Rows::new(text, separator);
    let (mut all_columns_at, mut past_numbers) = (Vec::new(), false);
    for _ in 0..ROWS_SEARCHED {
        let Some(row) = rows.next_after(0)? else { break };
        if all_columns_at.iter().any(|&index| Written::parse(row.cell(index)).is_some()) {
            break;
        }
        let indices: Vec<_> =
            columns.iter().filter_map(|column| positions(row, column).pop()).collect();
        if indices.len() == columns.len() {
            all_columns_at.clone_from(&indices);
        }
        // A row that names no column serves only to be quoted in an error, so it must not be data.
        past_numbers |= row.cells().any(|cell| Written::parse(cell).is_some());
        if !indices.is_empty() || !(past_numbers || row.cells().any(has_figures)) {
            candidates.push(Header { separator, row: row.clone(), indices });
        }
    }
    Ok(())
}

/// Whether `cell` has digits, other than those of a name such as `x1`.
fn has_figures(cell: &str) -> bool {
    cell.split(|c: char| !c.is_alphanumeric() && c != '_').any(|w| w.starts_with(char::is_numeric))
}

/// The cells of `row` that name `column`: those that do so in full, or else those with a unit.
fn positions(row: &Row, column: &str) -> Vec<usize> {
    let matching = |name: fn(&str) -> &str| -> Vec<_> {
        let is_column = |index: &usize| spelling(name(row.cell(*index))).eq(spelling(column));
        (0..row.width).filter(is_column).collect()
    };
    let in_full = matching(|cell| cell);
    if in_full.is_empty() { matching(without_unit) } else { in_full }
}

/// What `face_value`, `Face Value:` and `FACE-VALUE` have in common.
fn spelling(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|&c| !matches!(c, ' ' | '\u{A0}' | '\n' | '_' | '-' | '.' | ':' | '*' | '#'))
        .flat_map(char::to_lowercase)
}

/// The `Price` of `Price (EUR)`, `Price [net]`, `Price, €` or `Price %`.
pub fn without_unit(name: &str) -> &str {
    let split = match name.strip_suffix([')', ']']) {
        Some(open) => open.rsplit_once(['(', '[']),
        None => {
            name.rsplit_once(' ').filter(|&(_, unit)| unit == "%" || currency::of(unit).is_some())
        }
    };
    split.map_or(name, |(name, _)| name.trim_end_matches([' ', ',']))
}

fn listed(row: &Row) -> String {
    let mut names = row.cells().filter(|name| !name.is_empty()).map(|name| {
        match name.char_indices().nth(CHARACTERS_LISTED) {
            Some((end, _)) => format!("{:?}…", &name[..end]),
            None => format!("{name:?}"),
        }
    });
    let list = names.by_ref().take(NAMES_LISTED).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}
