//! Reads tables as people save them, as CSV, TSV or xlsx, and writes CSV that is safe to open.
//!
//! `text` turns bytes into text and `delimited` splits that into cells, while `workbook` takes them
//! from a sheet. `header` finds the header, and `table` picks the separator or the sheet that has
//! it. `number` reads one cell, and `columns` gathers the cells and settles their decimal mark.
//! `totals` leaves out the totals that add up. What could be read in two ways is refused.

mod archive;
mod columns;
mod currency;
mod delimited;
mod error;
mod format;
mod formulas;
mod header;
mod labels;
mod number;
mod row;
mod rows;
mod sheet;
mod table;
mod text;
mod totals;
mod workbook;
mod write;

pub use crate::{
    archive::workbook_part,
    currency::is_currency,
    error::{Error, Place},
    labels::{is_totals_label, spelling, split_unit},
    number::{DecimalMark, Written, plain_decimal},
    row::Row,
    rows::Rows,
    table::Table,
    text::decode,
    write::{is_printable, printable, write_csv},
};

use std::{fs::File, io::Read, path::Path};

/// The size of the largest file that is read.
pub const MAX_BYTES: usize = 256 << 20;
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;
const MAX_ROW_BYTES: u64 = 4 << 20;

/// Columns of finite numbers, each the `f64` nearest to the decimal in the file.
#[derive(Clone, PartialEq)]
pub struct Numbers {
    /// In the order asked for, of equal lengths, with at least one row.
    pub columns: Vec<Vec<f64>>,
    /// The line of the file on which each row starts, from 1.
    pub lines: Vec<u32>,
    /// What the user should be told, such as which rows were left out.
    pub notes: Vec<String>,
}

/// The values are confidential, so they stay out of logs.
impl std::fmt::Debug for Numbers {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Numbers").field("rows", &self.lines.len()).finish_non_exhaustive()
    }
}

/// The text of any file of up to `max_bytes`, in whichever encoding and line endings it was saved.
pub fn read_text(path: &Path, max_bytes: usize) -> Result<String, Error> {
    text::decode_lines(&read_bytes(path, max_bytes)?)
}

/// The contents of a file or pipe of up to `max_bytes`.
pub fn read_bytes(path: &Path, max_bytes: usize) -> Result<Vec<u8>, Error> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length, and may have no end.
    let fits = file.metadata()?.len() <= max_bytes as u64
        && file.take(max_bytes as u64 + 1).read_to_end(&mut bytes)? <= max_bytes;
    fits.then_some(bytes).ok_or(Error::TooLarge(max_bytes))
}

/// The `columns` of the file with these `bytes`, which may have up to `max_rows` rows of data.
pub fn parse_numbers(bytes: &[u8], columns: &[&str], max_rows: usize) -> Result<Numbers, Error> {
    parse_columns(bytes, &[], columns, max_rows).map(|(_, numbers)| numbers)
}

/// The same, after some columns of `texts`, none of whose cells may be empty.
pub fn parse_columns(
    bytes: &[u8],
    texts: &[&str],
    numbers: &[&str],
    max_rows: usize,
) -> Result<(Vec<Vec<String>>, Numbers), Error> {
    let names = |cell: &str, column: &str| {
        [cell, split_unit(cell).0].iter().any(|name| spelling(name).eq(spelling(column)))
    };
    columns::read(
        &Table::find(bytes, &[texts, numbers].concat(), &names)?,
        texts,
        numbers,
        max_rows,
    )
}
