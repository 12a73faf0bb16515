//! From the rows under the header to columns of numbers and of texts.

use crate::{
    Error, Numbers, Place, Row, Table, currency,
    labels::{TotalsLabel, spelling, split_unit, totals_label},
    number::{DecimalMark, Reading, Written},
    totals::{self, Candidate},
};

/// Any further rows that are left out are only counted.
const ROWS_NOTED: usize = 10;
/// Totals are kept until the end, so their number is bounded too.
const TOTALS_PER_ROW: usize = 4;

pub fn read(
    table: &Table,
    text_names: &[&str],
    names: &[&str],
    max_rows: usize,
) -> Result<(Vec<Vec<String>>, Numbers), Error> {
    let header = table.header();
    let positions = |names: &[&str]| {
        names.iter().map(|name| position(header, name)).collect::<Result<Vec<_>, _>>()
    };
    let (text_indices, indices) = (positions(text_names)?, positions(names)?);
    let mut texts = vec![Vec::new(); text_names.len()];
    let mut columns: Vec<_> = names.iter().map(|&name| Column { name, ..<_>::default() }).collect();
    let (mut lines, mut candidates, mut headers) = (Vec::new(), Vec::new(), Vec::new());
    let mut rows = table.rows();
    let (mut next_line, mut first_gap) = (header.line + 1, None);
    while let Some(row) = rows.next_after(header.line)? {
        first_gap = first_gap.or((row.line > next_line).then_some(next_line));
        next_line = row.line + 1;
        if row.repeats(header) {
            headers.push(row.line);
            continue;
        }
        check_calculated(row, names, &indices)?;
        check_calculated(row, text_names, &text_indices)?;
        let candidate = Candidate::of(row, &indices, lines.len());
        let is_data = candidate.as_ref().is_none_or(Candidate::may_be_data);
        candidates.extend(candidate);
        if is_data {
            if row.width > header.width {
                return Err(Error::SurplusCells(row.line));
            }
            for (column, &index) in columns.iter_mut().zip(&indices) {
                column.push(row, index)?;
            }
            texts
                .iter_mut()
                .zip(&text_indices)
                .for_each(|(column, &index)| column.push(row.cell(index).into()));
            lines.push(row.line);
        }
        if lines.len().max(candidates.len() / TOTALS_PER_ROW) > max_rows {
            return Err(Error::TooManyRows(max_rows));
        }
    }
    if lines.is_empty() {
        return Err(Error::NoRows);
    }
    let in_doubt = columns.iter().any(|c| c.mark.is_none() && !c.with_comma.is_empty());
    let marks = if in_doubt { marks_in_file(table, &text_indices)? } else { Vec::new() };
    let columns = columns.into_iter().map(|column| column.settle(&marks, table));
    let mut columns: Vec<_> = columns.collect::<Result<_, _>>()?;

    let totals = totals::check(&candidates, &columns, lines.len())?;
    columns.iter_mut().for_each(|column| leave_out(&totals, &lines, column));
    texts.iter_mut().for_each(|column| leave_out(&totals, &lines, column));
    lines.retain(|line| totals.binary_search(line).is_err());
    for (column, &name) in texts.iter().zip(text_names) {
        if let Some(row) = column.iter().position(String::is_empty) {
            return Err(Error::EmptyCell(Place { line: lines[row], column: name.into() }));
        }
    }

    let mut notes = table.notes().to_vec();
    notes.extend(left_out_notes(&totals, &headers));
    // With one column, an empty row cannot be told from a missing value.
    if let (Some(line), 1) = (first_gap, header.width) {
        notes.push(format!("empty lines were left out, the first being line {line}"));
    }
    notes.extend(percent_notes(header, names, &indices));
    Ok((texts, Numbers { columns, lines, notes }))
}

/// Removes the cells of a `column` whose `lines` are among the `totals`.
fn leave_out<T>(totals: &[u32], lines: &[u32], column: &mut Vec<T>) {
    let mut lines = lines.iter();
    column.retain(|_| lines.next().is_some_and(|line| totals.binary_search(line).is_err()));
}

fn check_calculated(row: &Row, names: &[&str], indices: &[usize]) -> Result<(), Error> {
    let mut cells = names.iter().zip(indices);
    match cells.find_map(|(&name, &index)| Some((name, row.uncalculated(index)?))) {
        Some((name, cell)) => {
            Err(Error::Uncalculated(Place { line: row.line, column: name.into() }, cell))
        }
        None => Ok(()),
    }
}

/// Notes on the lines of `totals`, and of `headers` that are repeated.
fn left_out_notes(totals: &[u32], headers: &[u32]) -> Vec<String> {
    let kinds = [(totals, "a totals row"), (headers, "the header again")];
    let mut first = Vec::from_iter(
        kinds
            .into_iter()
            .flat_map(|(lines, what)| lines.iter().take(ROWS_NOTED).map(move |line| (line, what))),
    );
    first.sort_unstable();
    let note = |(line, what)| format!("line {line} is {what}, and was left out");
    let count = totals.len() + headers.len();
    let summary = (count > ROWS_NOTED)
        .then(|| format!("{count} totals rows and repeated headers were left out in all"));
    first.into_iter().take(ROWS_NOTED).map(note).chain(summary).collect()
}

/// The one cell of `header` that names `column`: in full, or else with a unit.
fn position(header: &Row, column: &str) -> Result<usize, Error> {
    let matching = |name: fn(&str) -> &str| -> Vec<_> {
        let is_column = |index: &usize| spelling(name(header.cell(*index))).eq(spelling(column));
        (0..header.width).filter(is_column).collect()
    };
    let in_full = matching(|cell| cell);
    match (if in_full.is_empty() { matching(|cell| split_unit(cell).0) } else { in_full })[..] {
        [index] => Ok(index),
        _ => Err(Error::RepeatedColumn(Place { line: header.line, column: column.into() })),
    }
}

/// Under `Rate (%)`, both 5 and 0.05 are written for the same rate, so neither is scaled.
fn percent_notes(header: &Row, names: &[&str], indices: &[usize]) -> impl Iterator<Item = String> {
    let columns = names.iter().zip(indices);
    columns.filter(|&(_, &index)| header.cell(index).contains('%')).map(|(name, _)| {
        format!("column {name:?} is headed %, but only a cell's own % divides by 100")
    })
}

/// The decimal marks that the file's numeric columns show, each once. Columns with any text have
/// no say, since a reference such as `4.1` among them is not a number. Nor have those that are read as `texts`.
fn marks_in_file(table: &Table, texts: &[usize]) -> Result<Vec<DecimalMark>, Error> {
    let header = table.header();
    let mut columns =
        Vec::from_iter((0..header.width).map(|at| (!texts.contains(&at)).then(Vec::new)));
    let mut rows = table.rows();
    while let Some(row) = rows.next_after(header.line)? {
        let is_total = row.cells().any(|cell| totals_label(cell) == Some(TotalsLabel::Clear));
        if is_total || row.repeats(header) {
            continue;
        }
        for (index, (column, cell)) in columns.iter_mut().zip(row.cells()).enumerate() {
            let is_text = !cell.is_empty() && !row.is_number(index);
            let Some(marks) = column.as_mut().filter(|_| is_text) else { continue };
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
    fn push(&mut self, row: &Row, index: usize) -> Result<(), Error> {
        let (cell, line) = (row.cell(index), row.line);
        let place = || Place { line, column: self.name.into() };
        if cell.is_empty() {
            return Err(Error::EmptyCell(place()));
        }
        let written = Written::parse(cell).ok_or_else(|| Error::NotANumber(place()))?;
        // A format may show any unit, such as `USDC`, and the column must not mix those either.
        let in_format = row.shown(index).split_once(' ').filter(|_| row.is_number(index));
        if let Some(unit) = written.unit.or(in_format.map(|(_, unit)| unit)) {
            let currency = currency::of(unit).unwrap_or(unit);
            let (first, since) = self.currency.get_or_insert_with(|| (currency.into(), line));
            if first != currency {
                return Err(Error::MixedCurrencies(place(), *since));
            }
        }
        let reading = if row.is_number(index) {
            written.value(DecimalMark::Point).map(Reading::Settled)
        } else {
            written.reading()
        };
        let value = match reading.ok_or_else(|| Error::NotANumber(place()))? {
            Reading::Settled(value) => value,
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
    fn settle(mut self, marks_in_file: &[DecimalMark], table: &Table) -> Result<Vec<f64>, Error> {
        let Some(first_ambiguous) = self.first_ambiguous else { return Ok(self.values) };
        let point_is_customary = table.point_is_customary() && self.first_formatted.is_none();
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
