//! Finding the header: the row that names the columns asked for.

use crate::{Error, Row, Rows, number::Written};
use std::cmp::Reverse;

/// The header is among this many rows at the top, not counting empty ones.
const ROWS_SEARCHED: usize = 100;
const NAMES_LISTED: usize = 12;
const CHARACTERS_LISTED: usize = 32;

/// A search through the ways to read one file, each known by a `T`.
pub struct Search<'a, T> {
    columns: &'a [&'a str],
    /// Whether a cell names a column.
    names: &'a dyn Fn(&str, &str) -> bool,
    best: Option<Candidate<T>>,
    /// A wrong separator may well fail, so this counts only if no header is found.
    failure: Option<Error>,
    has_rows: bool,
}

struct Candidate<T> {
    way: T,
    row: Row,
    columns_named: usize,
}

impl<'a, T: Copy> Search<'a, T> {
    pub fn new(columns: &'a [&'a str], names: &'a dyn Fn(&str, &str) -> bool) -> Self {
        Self { columns, names, best: None, failure: None, has_rows: false }
    }

    /// Looks through the `rows` of one `way`, and says whether one of them names every column.
    pub fn consider(&mut self, way: T, mut rows: Rows) -> bool {
        let (mut all_columns_at, mut past_numbers) = (Vec::new(), false);
        for _ in 0..ROWS_SEARCHED {
            let row = match rows.next_after(0) {
                Ok(Some(row)) => row,
                Ok(None) => break,
                Err(error) => {
                    self.failure.get_or_insert(error);
                    break;
                }
            };
            self.has_rows = true;
            if all_columns_at.iter().any(|&index| Written::parse(row.cell(index)).is_some()) {
                break;
            }
            let indices = Vec::from_iter(self.columns.iter().filter_map(|c| self.position(row, c)));
            // A row that names no column serves only to be quoted in an error, so it must not be data.
            past_numbers |= row.cells().any(|cell| Written::parse(cell).is_some());
            if !indices.is_empty() || !(past_numbers || row.cells().any(has_figures)) {
                self.offer(way, row, indices.len());
            }
            if indices.len() == self.columns.len() {
                all_columns_at = indices;
            }
        }
        !all_columns_at.is_empty()
    }

    /// The header, and the way of reading that shows it.
    pub fn finish(mut self) -> Result<(T, Row), Error> {
        let best = match (self.best.take(), self.failure.take(), self.columns.first()) {
            (Some(best), ..) if best.columns_named > 0 => best,
            (_, Some(failure), _) => return Err(failure),
            (Some(best), ..) => best,
            (.., Some(&column)) if self.has_rows => return Err(Error::NoHeader(column.into())),
            _ => return Err(Error::NoRows),
        };
        let Candidate { way, row, .. } = best;
        match self.columns.iter().find(|column| self.position(&row, column).is_none()) {
            Some(&column) => Err(Error::MissingColumn {
                column: column.into(),
                line: row.line,
                found: listed(&row),
            }),
            None => Ok((way, row)),
        }
    }

    fn position(&self, row: &Row, column: &str) -> Option<usize> {
        row.cells().position(|cell| !cell.is_empty() && (self.names)(cell, column))
    }

    fn offer(&mut self, way: T, row: &Row, columns_named: usize) {
        // A title may name a column too, but is narrower than the header.
        let merit = |row: &Row, named| (named, row.width, Reverse(row.line), row.cells().count());
        let is_better =
            |best: &Candidate<T>| merit(row, columns_named) > merit(&best.row, best.columns_named);
        if self.best.as_ref().is_none_or(is_better) {
            self.best = Some(Candidate { way, row: row.clone(), columns_named });
        }
    }
}

/// Whether `cell` has digits, other than those of a name such as `x1`.
fn has_figures(cell: &str) -> bool {
    cell.split(|c: char| !c.is_alphanumeric() && c != '_').any(|w| w.starts_with(char::is_numeric))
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
