//! Reading a table's rows, whether it is text or a sheet.

use crate::{
    Error, Row, delimited,
    sheet::{self, Sheet},
};

/// The rows of a table that are not empty.
pub struct Rows<'a> {
    reader: Reader<'a>,
    row: Row,
}

enum Reader<'a> {
    Text(Box<delimited::Rows<'a>>),
    Sheet(sheet::Rows<'a>),
}

impl<'a> Rows<'a> {
    pub(crate) fn of_text(text: &'a str, separator: u8) -> Self {
        let reader = Reader::Text(delimited::Rows::new(text, separator).into());
        Self { reader, row: Row::default() }
    }

    pub(crate) fn of_sheet(sheet: &'a Sheet) -> Self {
        Self { reader: Reader::Sheet(sheet.rows()), row: Row::default() }
    }

    /// The next row that starts after `line`.
    pub fn next_after(&mut self, line: u32) -> Result<Option<&Row>, Error> {
        while match &mut self.reader {
            Reader::Text(rows) => rows.read(&mut self.row)?,
            Reader::Sheet(rows) => rows.read(&mut self.row),
        } {
            if self.row.width > 0 && self.row.line > line {
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }
}
