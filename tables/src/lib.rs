//! Reads columns of numbers from a CSV or TSV file, as people save it.
//!
//! `text` turns bytes into text, `rows` splits it into cells, `header` finds the header and with it
//! the separator, `number` reads one cell, and `columns` gathers the cells and settles their
//! decimal mark. What could be read in two ways is refused.

mod columns;
mod currency;
mod error;
mod header;
mod number;
mod rows;
mod text;

pub use error::{Error, Place};

use std::{fs::File, io::Read, path::Path};

/// The size of the largest file that is read.
pub const MAX_BYTES: usize = 256 << 20;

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

/// The `columns` of the file or pipe at `path`, which may have up to `max_rows` rows of data.
pub fn read_numbers(path: &Path, columns: &[&str], max_rows: usize) -> Result<Numbers, Error> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES as u64 {
        return Err(Error::TooLarge);
    }
    // A pipe has no length, and may have no end.
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    parse_numbers(&bytes, columns, max_rows)
}

/// As [`read_numbers`], from a file's contents.
pub fn parse_numbers(bytes: &[u8], columns: &[&str], max_rows: usize) -> Result<Numbers, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let text = text::decode(bytes)?;
    columns::read(&text, &header::Header::find(&text, columns)?, columns, max_rows)
}
