//! From text to rows of cells.

use crate::{Error, MAX_COLUMNS, MAX_ROW_BYTES, Row};
use csv::{Reader, ReaderBuilder, StringRecord};
use std::io::{self, Read, Take};

/// The separator of a file with one column: decoded text holds no NUL, so nothing is split.
pub const NO_SEPARATOR: u8 = 0;

/// The comma is last, as the one most likely to be part of a name.
const SEPARATORS: [u8; 5] = [NO_SEPARATOR, b'\t', b';', b'|', b','];

/// The separators that `text` may have, in order of preference. Excel's `sep=;` line leaves one.
pub fn separators(text: &str) -> Vec<u8> {
    match text.trim_start_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', declared, ..] if SEPARATORS.contains(declared) => vec![*declared],
        _ => SEPARATORS.into(),
    }
}

/// The rows of decoded text.
pub struct Rows<'a> {
    text: &'a str,
    reader: Reader<Take<&'a [u8]>>,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes().take(0));
        Self { text, reader }
    }

    /// Reads the next row into `row`, and says whether there was one.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, Error> {
        let Self { text, reader } = self;
        let start = reader.position().clone();
        // Cutting the input short bounds the memory that one row can take.
        reader.get_mut().set_limit(MAX_ROW_BYTES);
        let found = reader.read_record(&mut row.record);
        let rest = &text[start.byte() as usize..];
        let blank_lines = rest.bytes().take_while(|&byte| byte == b'\n').count();
        row.line = start.line() as u32 + blank_lines as u32;
        if reader.get_ref().limit() == 0 {
            return Err(Error::RowTooLong(row.line));
        }
        let found = found.map_err(io::Error::from)?;
        if row.record.len() > MAX_COLUMNS {
            return Err(Error::TooManyColumns(row.line));
        }
        let source = &text[start.byte() as usize..reader.position().byte() as usize];
        if row.record.as_slice().contains('\n') && !quotes_close(&row.record, source) {
            return Err(Error::UnclosedQuote(row.line));
        }
        row.measure();
        Ok(found)
    }
}

/// Whether each cell of several lines is quoted properly in `source`. The `csv` crate lets a stray
/// quote run on to the next one, which would swallow the rows between them.
fn quotes_close(record: &StringRecord, source: &str) -> bool {
    record
        .iter()
        .filter(|cell| cell.contains('\n'))
        .map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))
        .try_fold(source, |rest, quoted| Some(rest.split_once(&quoted)?.1))
        .is_some()
}
