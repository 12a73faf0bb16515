//! Totals among the rows of numbers. A row is one only if it adds up.

use crate::{
    Error, Row,
    labels::{TotalsLabel, totals_label},
    number::{DecimalMark, Written},
};

/// A spreadsheet writes a sum to 15 digits, which is within this many roundings of an `f64`.
const ROUNDINGS_ON_SAVING: usize = 32;

/// A row that is labelled as a total may be.
pub struct Candidate {
    line: u32,
    /// How many rows of data are above it.
    position: usize,
    label: TotalsLabel,
    /// Two rows may well be equal, so the total of one row must have no text but its label.
    fewest_rows: usize,
    /// What each cell is worth with either decimal mark, or `None` if it states nothing.
    stated: Vec<Option<Vec<f64>>>,
}

impl Candidate {
    /// `None` if `row` has no such label. The numbers are those at `indices`.
    pub fn of(row: &Row, indices: &[usize], position: usize) -> Option<Self> {
        let label = row.cells().filter_map(totals_label).max()?;
        let texts = row.cells().filter(|&cell| !is_blank(cell) && Written::parse(cell).is_none());
        let fewest_rows = if label == TotalsLabel::Clear && texts.count() == 1 { 1 } else { 2 };
        let stated = indices.iter().map(|&index| stated(row, index)).collect();
        Some(Self { line: row.line, position, label, fewest_rows, stated })
    }

    /// Whether it is read as data unless its numbers say otherwise.
    pub fn may_be_data(&self) -> bool {
        self.label == TotalsLabel::MayBeName
    }

    /// For each number that it states, whether that is the sum of the rows from `start` to `end`.
    fn matches<'a>(&'a self, start: &'a Sums, end: &'a Sums) -> impl Iterator<Item = bool> {
        let rows = end.rows - start.rows;
        let columns = self.stated.iter().zip(start.columns.iter().zip(&end.columns));
        columns.filter_map(move |(readings, (start, end))| {
            let error = end.size * f64::EPSILON * (rows + ROUNDINGS_ON_SAVING) as f64;
            let is_sum = |stated: &f64| (end.value - start.value - stated).abs() <= error;
            Some(rows >= self.fewest_rows && readings.as_ref()?.iter().any(is_sum))
        })
    }

    fn adds_up(&self, start: &Sums, end: &Sums) -> bool {
        self.matches(start, end).all(|is_sum| is_sum)
    }
}

fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-" | "–" | "—")
}

fn stated(row: &Row, index: usize) -> Option<Vec<f64>> {
    let cell = row.cell(index);
    if is_blank(cell) || totals_label(cell).is_some() {
        return None;
    }
    let written = Written::parse(cell);
    let with_comma = (!row.is_number(index)).then_some(DecimalMark::Comma);
    let marks = [DecimalMark::Point].into_iter().chain(with_comma);
    Some(marks.filter_map(|mark| written.as_ref()?.value(mark)).collect())
}

/// The sums of the rows of data so far.
#[derive(Clone)]
struct Sums {
    rows: usize,
    columns: Vec<Sum>,
}

#[derive(Clone, Default)]
struct Sum {
    value: f64,
    /// The sum without signs, which bounds the error of rounding.
    size: f64,
}

impl Sums {
    fn add(&mut self, columns: &[Vec<f64>], rows: std::ops::Range<usize>) {
        self.rows += rows.len();
        for (sum, column) in self.columns.iter_mut().zip(columns) {
            for value in &column[rows.clone()] {
                sum.value += value;
                sum.size += value.abs();
            }
        }
    }
}

/// The lines of the `candidates` that are totals of the `rows` in `columns`, which include those
/// that may be data. A total is of all rows above it, of those since an earlier total, or, if it is
/// above them all, of the file.
pub fn check(
    candidates: &[Candidate],
    columns: &[Vec<f64>],
    rows: usize,
) -> Result<Vec<u32>, Error> {
    let mut sums = Sums { rows: 0, columns: vec![Sum::default(); columns.len()] };
    // The starts of the groups that no total has yet closed, from the outermost.
    let mut starts = vec![sums.clone()];
    let (mut totals, mut leading, mut next) = (Vec::new(), Vec::new(), 0);
    for candidate in candidates {
        sums.add(columns, next..candidate.position);
        next = candidate.position;
        if candidate.may_be_data() {
            let mut ends = starts.first().into_iter().chain(starts.last());
            if !ends.any(|start| candidate.matches(start, &sums).any(|is_sum| is_sum)) {
                continue;
            }
            next += 1;
        }
        if sums.rows == 0 {
            leading.push(candidate);
        } else {
            let group = starts.iter().rposition(|start| candidate.adds_up(start, &sums));
            starts.truncate(group.ok_or(Error::WrongTotal(candidate.line))? + 1);
            starts.push(sums.clone());
        }
        totals.push(candidate.line);
    }
    sums.add(columns, next..rows);
    match leading.iter().find(|total| !total.adds_up(&starts[0], &sums)) {
        Some(wrong) => Err(Error::WrongTotal(wrong.line)),
        None => Ok(totals),
    }
}
