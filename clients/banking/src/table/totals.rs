//! Totals rows, which are never paid, and must add up.

use super::{
    check_formula,
    columns::{Column, Columns},
    marks::Number,
    units::{is_unit, symbol},
};
use crate::{PaymentFile, Remark, Setting, amount::Sum, quote::quoted};
use std::collections::HashMap;
use tacit_tables::{Row, is_totals_label, split_unit};

/// A spreadsheet adds in binary, so a total that it stores may be off by one part in this many.
const STORED_PRECISION: u128 = 10u128.pow(13);

#[derive(Default)]
pub struct Totals {
    all: Sums,
    /// Since the last totals row that payments follow.
    section: Sums,
    section_has_ended: bool,
    /// Those above every payment, which are checked last.
    leading: Vec<Total>,
}

#[derive(Default)]
struct Sums {
    rows: usize,
    overall: Sum,
    by_asset: HashMap<String, Sum>,
}

struct Total {
    line: u32,
    written: String,
    /// With either decimal mark.
    readings: Vec<Sum>,
    is_stored: bool,
    asset: Option<String>,
}

impl Totals {
    /// Counts a payment.
    pub fn add(&mut self, asset: Option<&str>, amount: Sum) {
        if std::mem::take(&mut self.section_has_ended) {
            self.section = Sums::default();
        }
        for sums in [&mut self.all, &mut self.section] {
            sums.rows += 1;
            sums.overall.add(amount);
            if let Some(asset) = asset {
                sums.by_asset.entry(asset.into()).or_default().add(amount);
            }
        }
    }

    /// Whether `row` is a total. If so it is checked, and what there is to say goes to `file`.
    pub fn take(
        &mut self,
        row: &Row,
        columns: &Columns,
        setting: &Setting,
        file: &mut PaymentFile,
    ) -> bool {
        let cell = |column| columns.cell(row, column);
        let (payee, iban) = (cell(Column::Payee), cell(Column::Iban));
        let label = label(row, columns);
        // `Total payroll` may be a total and `Total Energy` a payee: only the amount can tell.
        let may_be_total = match payee.split_whitespace().next() {
            Some(first_word) => is_totals_label(first_word),
            None => {
                [Column::Reference, Column::Memo, Column::Id].iter().all(|&c| cell(c).is_empty())
            }
        };
        if label.is_none() && !(may_be_total && iban.is_empty() && self.all.rows > 1) {
            return false;
        }
        let total = Total::of(row, columns, label.unwrap_or(payee), setting);
        let adds_up =
            total.as_ref().is_some_and(|t| t.equals(&self.all) || t.equals(&self.section));
        match total {
            _ if adds_up => {}
            _ if label.is_none() => return false,
            Some(total) if self.all.rows == 0 => self.leading.push(total),
            Some(total) => file.problems.extend(total.mismatch(&self.all)),
            None => match check_formula(row, columns.amount, Column::Amount) {
                Ok(()) => {
                    file.warnings.push(Remark::at(row.line, "the total has no number to check"))
                }
                Err(cause) => file.problems.push(Remark::at(row.line, cause)),
            },
        }
        self.section_has_ended = true;
        file.warnings.push(Remark::at(row.line, "the row is a total, and was left out"));
        true
    }

    pub fn finish(&self, file: &mut PaymentFile) {
        let wrong = self.leading.iter().filter(|total| !total.equals(&self.all));
        file.problems.extend(wrong.filter_map(|total| total.mismatch(&self.all)));
    }
}

/// The cell that calls `row` a total. A payment's memo may say `Total`, and so may its payee's name
/// if an IBAN stands beside it.
fn label<'a>(row: &'a Row, columns: &Columns) -> Option<&'a str> {
    let cell = |column| columns.cell(row, column);
    let (payee, iban) = (cell(Column::Payee), cell(Column::Iban));
    let mut filled = row.cells().filter(|cell| !cell.is_empty());
    if !iban.is_empty() {
        return Some(iban).filter(|iban| is_totals_label(iban));
    }
    if payee.is_empty() {
        return filled.find(|cell| is_totals_label(cell));
    }
    let is_free_text = |text: &&str| [cell(Column::Memo), cell(Column::Reference)].contains(text);
    let first = filled.next().filter(|first| !is_free_text(first));
    [payee].into_iter().chain(first).find(|cell| is_totals_label(cell))
}

impl Total {
    /// `None` if its amount is not a number.
    fn of(row: &Row, columns: &Columns, label: &str, setting: &Setting) -> Option<Self> {
        let number = Number::parse(row, columns.amount, setting).ok()?;
        let readings = Vec::from_iter(number.readings().iter().flatten().map(|d| Sum::of(d)));
        let (_, in_label) = split_unit(label.trim_end_matches(':'));
        let units = [columns.cell(row, Column::Asset), in_label].into_iter();
        let units = units.chain(number.symbol).chain(number.written.unit);
        let asset = units.filter(|unit| is_unit(unit, setting)).find_map(symbol);
        let (line, written) = (row.line, quoted(row.cell(columns.amount)));
        Some(Self { line, written, readings, is_stored: number.is_stored, asset })
    }

    fn part_of(&self, sums: &Sums) -> Sum {
        let own = self.asset.as_ref().and_then(|asset| sums.by_asset.get(asset));
        own.copied().unwrap_or(sums.overall)
    }

    fn equals(&self, sums: &Sums) -> bool {
        self.readings.iter().any(|&stated| match (stated, self.part_of(sums)) {
            (Sum::Known(stated), Sum::Known(sum)) if self.is_stored => {
                stated.abs_diff(sum) <= sum / STORED_PRECISION
            }
            (stated, sum) => stated.equals(sum),
        })
    }

    /// `None` if an amount could not be read, since that is the problem to mend first.
    fn mismatch(&self, sums: &Sums) -> Option<Remark> {
        let (written, sum) = (&self.written, self.part_of(sums));
        let message = format!("the total is {written}, but the payments add up to {sum}");
        (sums.overall != Sum::Unknown).then(|| Remark::at(self.line, message))
    }
}
