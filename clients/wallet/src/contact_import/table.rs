//! Finding the contacts' columns in a table, and reading its rows as text.

use tacit_tables::{Error, Place, Row, Table, spelling, split_unit};

const MAX_ROWS: usize = 100_000;

/// Each column's name, and the other headings that mean it.
const COLUMNS: [(&str, &[&str]); 4] = [
    ("name", &["contact", "contact name", "payee", "payee name"]),
    ("address", &["tacit address"]),
    ("iban", &[]),
    ("key hash", &[]),
];

/// One row's cells, in the order of [`COLUMNS`]. Those of a column that the table lacks are empty.
pub struct Cells {
    pub line: u32,
    pub cells: [String; 4],
}

fn is_heading(cell: &str, column: &str) -> bool {
    let is = |name: &str| spelling(split_unit(cell).0).eq(spelling(name));
    COLUMNS
        .iter()
        .any(|(name, others)| *name == column && (is(name) || others.iter().any(|other| is(other))))
}

fn position(header: &Row, column: &str) -> Result<Option<usize>, Error> {
    let mut found = (0..header.width).filter(|&at| is_heading(header.cell(at), column));
    match (found.next(), found.next()) {
        (first, None) => Ok(first),
        _ => Err(Error::RepeatedColumn(Place { line: header.line, column: column.into() })),
    }
}

/// The rows, and notes on what was left out.
pub fn read(bytes: &[u8]) -> Result<(Vec<Cells>, Vec<String>), Error> {
    let table = Table::find(bytes, &["name", "address"], &is_heading)?;
    let (header, mut positions) = (table.header(), [None; 4]);
    for (at, (column, _)) in positions.iter_mut().zip(COLUMNS) {
        *at = position(header, column)?;
    }
    let (mut rows, mut read) = (table.rows(), Vec::new());
    while let Some(row) = rows.next_after(header.line)? {
        if row.repeats(header) {
            continue;
        }
        if row.width > header.width {
            return Err(Error::SurplusCells(row.line));
        }
        if read.len() == MAX_ROWS {
            return Err(Error::TooManyRows(MAX_ROWS));
        }
        for (at, (column, _)) in positions.into_iter().zip(COLUMNS) {
            if let Some(cell) = at.and_then(|at| row.uncalculated(at)) {
                let place = Place { line: row.line, column: column.into() };
                return Err(Error::Uncalculated(place, cell));
            }
        }
        let cells = positions.map(|at| at.map_or("", |at| row.cell(at)).to_owned());
        read.push(Cells { line: row.line, cells });
    }
    if read.is_empty() {
        return Err(Error::NoRows);
    }
    // A misspelt heading would otherwise drop the IBANs or the key hashes in silence.
    let unread = (0..header.width).filter(|at| !positions.contains(&Some(*at)));
    let unread = unread.map(|at| header.cell(at)).filter(|heading| !heading.is_empty());
    let mut notes = table.notes().to_vec();
    notes.extend(unread.map(|heading| format!("the column {heading:?} was left out")));
    Ok((read, notes))
}
