//! One row of cells, from text or from a workbook.

use crate::formulas::UNCALCULATED;
use csv::StringRecord;

/// One row of a table.
#[derive(Clone, Default)]
pub struct Row {
    /// Where it starts, from 1.
    pub line: u32,
    /// The number of cells up to the last filled one.
    pub width: usize,
    pub(crate) record: StringRecord,
    /// Empty unless the row is a workbook's.
    pub(crate) numbers: Vec<bool>,
    /// Likewise. It is filled for the numbers whose format shows a unit.
    pub(crate) shown: StringRecord,
}

impl Row {
    /// Every cell that the file has for it, even empty ones at its end.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(trim)
    }

    /// The cell at `index`, which is empty if the row ends before it.
    pub fn cell(&self, index: usize) -> &str {
        self.record.get(index).map_or("", trim)
    }

    /// Whether a workbook stores the cell as a number. If so, its text is the shortest decimal
    /// that gives that `f64`, with a decimal point, and then any currency that its format shows.
    pub fn is_number(&self, index: usize) -> bool {
        self.numbers.get(index) == Some(&true)
    }

    /// The cell as a CSV file would have it: a workbook's number comes with any unit that its format
    /// shows, as `5 USDC` or `5%` do.
    pub fn shown(&self, index: usize) -> &str {
        self.shown.get(index).filter(|shown| !shown.is_empty()).unwrap_or_else(|| self.cell(index))
    }

    /// The cell's name, such as `C4`, if it is a workbook's formula that was saved without its result.
    pub fn uncalculated(&self, index: usize) -> Option<String> {
        let is_uncalculated = !self.numbers.is_empty() && self.cell(index) == UNCALCULATED;
        is_uncalculated.then(|| format!("{}{}", column_letters(index), self.line))
    }

    /// Whether it is the `header` again, as where two exports are joined.
    pub fn repeats(&self, header: &Row) -> bool {
        self.width == header.width && self.cells().zip(header.cells()).all(|(a, b)| a == b)
    }

    pub(crate) fn measure(&mut self) {
        let empty_at_end = self.record.iter().rev().take_while(|cell| trim(cell).is_empty());
        self.width = self.record.len() - empty_at_end.count();
    }
}

/// `A` for 0, and `AA` for 26.
fn column_letters(index: usize) -> String {
    let before = (index / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}

/// Strips spaces and invisible marks, and quotes that are not part of the text: those that a space
/// after the separator leaves in place, and those of `="007"`, by which exports keep zeros.
fn trim(cell: &str) -> &str {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{FEFF}');
    let text = cell.trim_matches(is_blank);
    let opening = if cell.starts_with(is_blank) { "\"" } else { "=\"" };
    let quoted = text.strip_prefix(opening).and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|inner| !inner.contains('"')).map_or(text, |inner| inner.trim_matches(is_blank))
}
