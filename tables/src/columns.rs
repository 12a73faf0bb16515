//! From the rows under the header to columns of numbers.

use crate::{
    Error, Numbers, Place,
    header::{Header, without_unit},
    number::{DecimalMark, Reading, Written},
    rows::{NO_SEPARATOR, Rows},
};

const TOTALS_LABELS: [&str; 16] = [
    "total",
    "totals",
    "sum",
    "subtotal",
    "sub-total",
    "sub total",
    "grand total",
    "summe",
    "gesamt",
    "gesamtsumme",
    "zwischensumme",
    "somme",
    "sous-total",
    "suma",
    "totaal",
    "totale",
];
/// Any further rows that are left out are only counted.
const ROWS_NOTED: usize = 10;

pub fn read(
    text: &str,
    header: &Header,
    names: &[&str],
    max_rows: usize,
) -> Result<Numbers, Error> {
    let mut columns: Vec<_> = names.iter().map(|&name| Column { name, ..<_>::default() }).collect();
    let (mut lines, mut notes, mut left_out) = (Vec::new(), Vec::new(), 0);
    let mut rows = Rows::new(text, header.separator);
    let (mut next_line, mut first_gap) = (header.row.line + 1, None);
    while let Some(row) = rows.next_after(header.row.line)? {
        first_gap = first_gap.or((row.line > next_line).then_some(next_line));
        next_line = row.line + 1;
        let repeats_header = header.is_repeated_by(row);
        if repeats_header || row.cells().any(is_totals_label) {
            left_out += 1;
            if left_out <= ROWS_NOTED {
                let what = if repeats_header { "the header again" } else { "a totals row" };
                notes.push(format!("line {} is {what}, and was left out", row.line));
            }
            continue;
        }
        if row.width > header.row.width {
            return Err(Error::SurplusCells(row.line));
        }
        if lines.len() == max_rows {
            return Err(Error::TooManyRows(max_rows));
        }
        for (column, &index) in columns.iter_mut().zip(&header.indices) {
            column.push(row.cell(index), row.line)?;
        }
        lines.push(row.line);
    }
    if lines.is_empty() {
        return Err(Error::NoRows);
    }
    if left_out > ROWS_NOTED {
        notes.push(format!("{left_out} totals rows and repeated headers were left out in all"));
    }
    // With one column, an empty row cannot be told from a missing value.
    if let (Some(line), 1) = (first_gap, header.row.width) {
        notes.push(format!("empty lines were left out, the first being line {line}"));
    }
    notes.extend(percent_notes(header, names));
    let in_doubt = columns.iter().any(|c| c.mark.is_none() && !c.with_comma.is_empty());
    let marks = if in_doubt { marks_in_file(text, header)? } else { Vec::new() };
    let columns = columns.into_iter().map(|column| column.settle(&marks, header.separator));
    Ok(Numbers { columns: columns.collect::<Result<_, _>>()?, lines, notes })
}

/// Under `Rate (%)`, both 5 and 0.05 are written for the same rate, so neither is scaled.
fn percent_notes(header: &Header, names: &[&str]) -> impl Iterator<Item = String> {
    let columns = names.iter().zip(&header.indices);
    columns.filter(|&(_, &index)| header.row.cell(index).contains('%')).map(|(name, _)| {
        format!("column {name:?} is headed %, but only a cell's own % divides by 100")
    })
}

fn is_totals_label(cell: &str) -> bool {
    if !cell.starts_with(char::is_alphabetic) {
        return false;
    }
    let label = without_unit(cell.trim_end_matches([':', ' ', '\u{A0}']));
    TOTALS_LABELS.iter().any(|known| known.eq_ignore_ascii_case(label))
}

/// The decimal marks that the file's numeric columns show, each once. Columns with any text have
/// no say, since a reference such as `4.1` among them is not a number.
fn marks_in_file(text: &str, header: &Header) -> Result<Vec<DecimalMark>, Error> {
    let mut columns = vec![Some(Vec::new()); header.row.width];
    let mut rows = Rows::new(text, header.separator);
    while let Some(row) = rows.next_after(header.row.line)? {
        if header.is_repeated_by(row) || row.cells().any(is_totals_label) {
            continue;
        }
        for (column, cell) in columns.iter_mut().zip(row.cells()) {
            let Some(marks) = column.as_mut().filter(|_| !cell.is_empty()) else { continue };
            match Written::parse(cell).and_then(|written| written.reading()) {
                Some(Reading::Only(mark, _)) if !marks.contains(&mark) => marks.push(mark),
                Some(_) => {}
                None => *column = None,
            }
        }
    }
    let mut marks: Vec<_> = columns.into_iter().flatten().flatten().collect();
    marks.dedup();
    Ok(marks)
}

/// A column being read. What it has learnt is kept with the line that showed it first.
#[derive(Default)]
struct Column<'a> {
    name: &'a str,
    /// Ambiguous numbers are held here as if the decimal mark were a point.
    values: Vec<f64>,
    /// Their places in `values`, and what they are worth if it is a comma.
    with_comma: Vec<(usize, f64)>,
    first_ambiguous: Option<u32>,
    /// The first that is ambiguous and not as a program would print it.
    first_formatted: Option<u32>,
    mark: Option<(DecimalMark, u32)>,
    currency: Option<(String, u32)>,
}

impl Column<'_> {
    fn push(&mut self, cell: &str, line: u32) -> Result<(), Error> {
        let place = || Place { line, column: self.name.into() };
        if cell.is_empty() {
            return Err(Error::EmptyCell(place()));
        }
        let written = Written::parse(cell).ok_or_else(|| Error::NotANumber(place()))?;
        if let Some(currency) = written.currency {
            let (first, since) = self.currency.get_or_insert_with(|| (currency.into(), line));
            if first != currency {
                return Err(Error::MixedCurrencies(place(), *since));
            }
        }
        let value = match written.reading().ok_or_else(|| Error::NotANumber(place()))? {
            Reading::Whole(value) => value,
            Reading::Only(mark, value) => match *self.mark.get_or_insert((mark, line)) {
                (first, _) if first == mark => value,
                (_, since) => return Err(Error::ConflictingMarks(place(), since)),
            },
            Reading::Either { with_point, with_comma } => {
                self.with_comma.push((self.values.len(), with_comma));
                self.first_ambiguous.get_or_insert(line);
                if !written.is_plain() {
                    self.first_formatted.get_or_insert(line);
                }
                with_point
            }
        };
        self.values.push(value);
        Ok(())
    }

    /// The values, by the column's own decimal mark, or else the file's, or else the customary one.
    fn settle(mut self, marks_in_file: &[DecimalMark], separator: u8) -> Result<Vec<f64>, Error> {
        let Some(first_ambiguous) = self.first_ambiguous else { return Ok(self.values) };
        let point_is_customary =
            matches!(separator, b',' | NO_SEPARATOR) && self.first_formatted.is_none();
        let mark = match (self.mark, marks_in_file) {
            (Some((mark, _)), _) | (None, &[mark]) => mark,
            (None, []) if point_is_customary => DecimalMark::Point,
            _ => {
                let line = self.first_formatted.unwrap_or(first_ambiguous);
                return Err(Error::AmbiguousMark(Place { line, column: self.name.into() }));
            }
        };
        if mark == DecimalMark::Comma {
            for (index, value) in self.with_comma {
                self.values[index] = value;
            }
        }
        Ok(self.values)
    }
}
