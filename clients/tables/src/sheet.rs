//! The filled cells of one sheet, kept compactly.

use crate::{Error, Row};

pub struct Sheet {
    pub name: String,
    /// A hidden sheet is not read, so it has no cells.
    pub is_hidden: bool,
    /// The text of all cells, each followed by what its format shows, end to end.
    text: String,
    /// By line, then by column.
    cells: Vec<Cell>,
}

struct Cell {
    line: u32,
    column: u16,
    is_number: bool,
    length: u32,
    shown_length: u32,
}

impl Sheet {
    pub fn new(name: String, is_hidden: bool) -> Self {
        Self { name, is_hidden, text: String::new(), cells: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Adds a cell after all others, at a place counted from 0. Returns by how many cells that
    /// lengthens the rows, the empty ones before it included. Only a number has a `shown`, which is
    /// empty unless its format shows a unit.
    pub fn push(
        &mut self,
        place: (u32, u32),
        text: &str,
        shown: Option<&str>,
    ) -> Result<usize, Error> {
        let (is_number, shown) = (shown.is_some(), shown.unwrap_or_default());
        let (Some(line), Ok(column), [Ok(length), Ok(shown_length)]) = (
            place.0.checked_add(1),
            u16::try_from(place.1),
            [text.len(), shown.len()].map(u32::try_from),
        ) else {
            return Err(Error::DamagedWorkbook);
        };
        let added = match self.cells.last() {
            Some(last) if (last.line, last.column) >= (line, column) => {
                return Err(Error::DamagedWorkbook);
            }
            Some(last) if last.line == line => usize::from(column - last.column),
            _ => usize::from(column) + 1,
        };
        self.text.extend([text, shown]);
        self.cells.push(Cell { line, column, is_number, length, shown_length });
        Ok(added)
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows { text: &self.text, cells: &self.cells }
    }
}

/// What is left to read of a sheet.
pub struct Rows<'a> {
    text: &'a str,
    cells: &'a [Cell],
}

impl Rows<'_> {
    /// Reads the next row into `row`, and says whether there was one.
    pub fn read(&mut self, row: &mut Row) -> bool {
        let Some(first) = self.cells.first() else { return false };
        row.line = first.line;
        row.record.clear();
        row.shown.clear();
        row.numbers.clear();
        while let [cell, rest @ ..] = self.cells
            && cell.line == row.line
        {
            for _ in row.record.len()..cell.column.into() {
                row.record.push_field("");
                row.shown.push_field("");
            }
            row.numbers.resize(cell.column.into(), false);
            let (text, later_text) = self.text.split_at(cell.length as usize);
            let (shown, later_text) = later_text.split_at(cell.shown_length as usize);
            row.record.push_field(text);
            row.shown.push_field(shown);
            row.numbers.push(cell.is_number);
            (self.text, self.cells) = (later_text, rest);
        }
        row.measure();
        true
    }
}
