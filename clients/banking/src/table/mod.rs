//! Payments from a table: CSV, TSV or xlsx.

mod columns;
mod currencies;
mod date_order;
mod dates;
mod hidden;
mod invoices;
mod marks;
mod totals;
mod units;

pub use invoices::read_invoices;

use crate::{
    Iban, Line, PaymentFile, Remark, Setting,
    amount::{Sum, check_positive},
    quote::quoted,
};
use columns::{Column, Columns, HEADINGS};
use currencies::OtherColumns;
use date_order::DateOrder;
use marks::{Marks, Number};
use tacit_tables::{Row, Table, Written};
use totals::Totals;

/// A spreadsheet keeps this many digits of a number.
const DIGITS_KEPT: usize = 15;

pub fn read(bytes: &[u8], setting: &Setting) -> Result<PaymentFile, Remark> {
    let names = |cell: &str, required: &str| columns::names(cell, required, HEADINGS, setting);
    let table = Table::find(bytes, &columns::REQUIRED, &names)?;
    let mut file = PaymentFile::default();
    file.warnings.extend(table.notes().iter().map(Remark::on_file));
    let Some(columns) = Columns::of(table.header(), HEADINGS, setting, &mut file) else {
        return Ok(file);
    };
    let (mut order, mut rows) = (DateOrder::default(), table.rows());
    // A file that is all due needs no order, and is safer without.
    if setting.may_schedule && columns.index(Column::Date).is_some() {
        while let Ok(Some(row)) = rows.next_after(table.header().line) {
            order.note(columns.cell(row, Column::Date));
        }
    }
    Reader::new(&table, columns, setting, file)?.read(bytes, |it, row| it.visit(row, &order))
}

struct Reader<'a> {
    setting: &'a Setting<'a>,
    table: &'a Table,
    columns: Columns,
    others: OtherColumns<'a>,
    marks: Marks,
    totals: Totals,
    short_rows: usize,
    file: PaymentFile,
}

impl<'a> Reader<'a> {
    fn new(
        table: &'a Table,
        columns: Columns,
        setting: &'a Setting<'a>,
        file: PaymentFile,
    ) -> Result<Self, Remark> {
        let marks = Marks::of(table, &columns, setting)?;
        let others = OtherColumns::of(table.header(), &columns, setting);
        let totals = Totals::default();
        Ok(Self { setting, table, columns, others, marks, totals, short_rows: 0, file })
    }

    /// Has `visit` take each row of the table, which was found in `bytes`.
    fn read(
        mut self,
        bytes: &[u8],
        visit: impl Fn(&mut Self, &Row),
    ) -> Result<PaymentFile, Remark> {
        let mut rows = self.table.rows();
        loop {
            match rows.next_after(0) {
                Ok(Some(row)) => visit(&mut self, row),
                Ok(None) => break self.totals.finish(&mut self.file),
                Err(error) => break self.file.problems.push(error.into()),
            }
        }
        if let Some(sheet) = self.table.sheet() {
            hidden::check(bytes, sheet, self.columns.amount, &mut self.file)?;
        }
        Ok(self.file)
    }

    fn visit(&mut self, row: &Row, order: &DateOrder) {
        let header = self.table.header();
        let has = |column| !self.columns.cell(row, column).is_empty();
        let has_payee = has(Column::Payee) || has(Column::Iban);
        if row.line <= header.line {
            if has_payee && Written::parse(self.columns.cell(row, Column::Amount)).is_some() {
                self.warn(row, "the row is above the header, and was left out");
            }
        } else if row.repeats(header) {
            self.warn(row, "the row is the header again, and was left out");
        } else if let Err(cause) = self.check_shape(row) {
            self.file.problems.push(Remark::at(row.line, cause));
            self.totals.add(None, Sum::Unknown);
        } else if !has_payee && !has(Column::Amount) {
            self.warn(row, "the row has neither a payee nor an amount, and was left out");
        } else if !self.totals.take(row, &self.columns, self.setting, &mut self.file) {
            self.payment(row, order);
        }
    }

    fn warn(&mut self, row: &Row, message: &str) {
        self.file.warnings.push(Remark::at(row.line, message));
    }

    /// Refuses a row whose cells may not be under their headings.
    fn check_shape(&self, row: &Row) -> Result<(), String> {
        if row.width > self.table.header().width {
            return Err("the row has more cells than the header: \
                        quote any cell that holds the separator"
                .into());
        }
        if row.width == 1 && row.cell(0).contains([';', '\t', '|', ',']) && self.is_short(row) {
            return Err("the row is one cell: its separator is not that of the header".into());
        }
        let index = self.columns.amount;
        let (whole, next) = (row.cell(index), row.cell(index + 1));
        // A reference may well be a short number, but not in a row that is too long, and no memo is.
        let is_suspect = row.cells().count() > self.table.header().cells().count()
            || self.columns.index(Column::Memo) == Some(index + 1);
        if self.table.point_is_customary() && is_suspect && marks::may_be_split(whole, next) {
            let amount = quoted(&format!("{whole},{next}"));
            return Err(format!(
                "the amount may be {amount}, split at its comma: \
                 write it with a decimal point and no thousands marks"
            ));
        }
        Ok(())
    }

    fn is_short(&self, row: &Row) -> bool {
        self.table.sheet().is_none() && row.cells().count() < self.table.header().width
    }

    fn payment(&mut self, row: &Row, order: &DateOrder) {
        if self.is_short(row) {
            self.short_rows += 1;
            if self.short_rows == 1 {
                self.warn(row, "this is the first row with fewer cells than the header");
            }
        }
        let line = row.line;
        let payee = self.file.check(line, self.payee(row));
        let amount = self.amount(row);
        match &amount {
            Some((digits, asset)) => self.totals.add(Some(asset), Sum::of(digits)),
            None => self.totals.add(None, Sum::Unknown),
        }
        let [reference, memo, id, date] =
            [Column::Reference, Column::Memo, Column::Id, Column::Date]
                .map(|column| self.file.check(line, self.text(row, column)));
        let due = date.filter(|date| !date.is_empty()).and_then(|date| {
            self.file.check(line, dates::earliest(date, &order.readings(date), self.setting))
        });
        if let (Some((payee, iban)), Some((amount, asset)), Some(reference), Some(memo), Some(id)) =
            (payee, amount, reference, memo, id)
        {
            let (reference, memo) = (reference.into(), memo.into());
            let id = (!id.is_empty()).then(|| id.into());
            self.file.lines.push(Line {
                line,
                payee,
                iban,
                amount,
                asset,
                reference,
                memo,
                id,
                due,
                ..Line::default()
            });
        }
    }

    fn payee(&self, row: &Row) -> Result<(String, Option<Iban>), String> {
        let parse = |text: &str| text.parse::<Iban>().map_err(|error| error.to_string());
        let (payee, iban) = (self.text(row, Column::Payee)?, self.text(row, Column::Iban)?);
        let in_payee = Iban::is_meant_by(payee).then(|| parse(payee)).transpose()?;
        let in_column = (!iban.is_empty()).then(|| parse(iban)).transpose()?;
        match (in_payee, in_column) {
            (Some(one), Some(other)) if one != other => {
                Err(format!("the row has two IBANs, {one} and {other}"))
            }
            (None, iban) if !payee.is_empty() => Ok((payee.into(), iban)),
            (Some(iban), _) | (_, Some(iban)) => Ok((iban.to_string(), Some(iban))),
            (None, None) => Err("the row has no payee".into()),
        }
    }

    /// The digits and the asset.
    fn amount(&mut self, row: &Row) -> Option<(String, String)> {
        let (line, cell) = (row.line, self.columns.cell(row, Column::Amount));
        let named = self.file.check(line, self.text(row, Column::Asset));
        let number =
            self.file.check(line, Number::parse(row, self.columns.amount, self.setting))?;
        let units = [self.columns.unit.as_deref(), number.symbol, number.written.unit];
        let asset =
            units::asset(named?, &Vec::from_iter(units.into_iter().flatten()), self.setting);
        let asset = self.file.check(line, asset)?;
        let digits = self.marks.digits(&number, (self.setting.decimals)(&asset));
        let digits = self.file.check(line, digits)?;
        self.file.check(line, check_positive(&digits, number.written.negative, cell))?;
        self.file.check(line, self.others.check(row, &asset, self.setting))?;
        Some((digits, asset))
    }

    /// The cell, unless a spreadsheet has spoilt it.
    fn text<'r>(&self, row: &'r Row, column: Column) -> Result<&'r str, String> {
        let Some(index) = self.columns.index(column) else { return Ok("") };
        check_formula(row, index, column)?;
        let cell = row.cell(index);
        let is_too_long = row.is_number(index) && cell.trim_start_matches('0').len() > DIGITS_KEPT;
        let is_shortened = cell.contains("E+") && Written::parse(cell).is_some();
        if is_too_long || is_shortened {
            return Err(format!(
                "the {column} {} may have lost digits in a spreadsheet: enter it as text",
                quoted(cell)
            ));
        }
        Ok(cell)
    }
}

/// Refuses what a failed formula leaves, in a workbook or in its export: `#N/A`, `#REF!`, `#WERT!`.
fn check_formula(row: &Row, index: usize, column: Column) -> Result<(), String> {
    if let Some(name) = row.uncalculated(index) {
        return Err(format!(
            "the {column} in {name} is a formula that was saved without its result: \
             recalculate the workbook in a spreadsheet, and save it from there"
        ));
    }
    let cell = row.cell(index);
    let is_error = matches!(cell, "#N/A" | "#NV" | "#N/D" | "#N/B")
        || cell.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?'])).is_some_and(
            |name| {
                name.starts_with(char::is_uppercase)
                    && name.chars().all(|c| c.is_uppercase() || matches!(c, '/' | '0'))
            },
        );
    if is_error {
        return Err(format!(
            "the {column} is a formula without a result, {}: \
             correct it in a spreadsheet, and save the file from there",
            quoted(cell)
        ));
    }
    Ok(())
}
