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
    parse_numbers(&read(path, MAX_BYTES)?, columns, max_rows)
}

/// The text of any file of up to `max_bytes`, in whichever encoding and line endings it was saved.
pub fn read_text(path: &Path, max_bytes: usize) -> Result<String, Error> {
    text::decode(&read(path, max_bytes)?)
}

fn read(path: &Path, max_bytes: usize) -> Result<Vec<u8>, Error> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length, and may have no end.
    let fits = file.metadata()?.len() <= max_bytes as u64
        && file.take(max_bytes as u64 + 1).read_to_end(&mut bytes)? <= max_bytes;
    fits.then_some(bytes).ok_or(Error::TooLarge(max_bytes))
}

/// As [`read_numbers`], from a file's contents.
pub fn parse_numbers(bytes: &[u8], columns: &[&str], max_rows: usize) -> Result<Numbers, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge(MAX_BYTES));
    }
    let text = text::decode(bytes)?;
    columns::read(&text, &header::Header::find(&text, columns)?, columns, max_rows)
}
