//! Invoices from a table. Its amounts, currencies and totals follow the rules of a payment table.

use super::{
    Reader,
    columns::{self, Column, Columns, Headings},
    date_order::DateOrder,
};
use crate::{
    InvoiceFile, InvoiceLine, Line, MAX_INVOICES, PaymentFile, Remark, Setting, amount::Sum,
};
use tacit_tables::{Row, Table, Written, is_totals_label};

const REQUIRED: [&str; 2] = ["reference", "amount"];

const HEADINGS: &Headings = &[
    (
        Column::Reference,
        "ref reference paymentreference referencenumber referenz référence referencia invoice \
         invoiceno invoicenumber invoiceid rechnung rechnungsnr rechnungsnummer facture factura",
        "number no num documentno documentnumber belegnummer",
    ),
    (
        Column::Amount,
        "amount amt invoiceamount total totalamount invoicetotal gross grossamount betrag \
         rechnungsbetrag bruttobetrag montant importe importo bedrag",
        "amountdue value sum summe",
    ),
    (Column::Asset, "asset currency currencycode ccy curr währung waehrung devise moneda", "token"),
    (
        Column::Customer,
        "customer customername client clientname debtor payer billto kunde debitor cliente",
        "name contact contactname company partner",
    ),
    (Column::Memo, "memo message verwendungszweck", "description purpose libellé concepto"),
    (
        Column::Due,
        "due duedate dueon payby fällig fälligam fälligkeit fälligkeitsdatum échéance vencimiento",
        "",
    ),
];

pub fn read_invoices(bytes: &[u8], setting: &Setting) -> Result<InvoiceFile, Remark> {
    let names = |cell: &str, required: &str| columns::names(cell, required, HEADINGS, setting);
    let table = Table::find(bytes, &REQUIRED, &names)?;
    let mut file = PaymentFile::default();
    file.warnings.extend(table.notes().iter().map(Remark::on_file));
    let Some(columns) = Columns::of(table.header(), HEADINGS, setting, &mut file) else {
        return Ok(into_invoices(file));
    };
    let order = date_order(&table, &columns)?;
    let reader = Reader::new(&table, columns, setting, file)?;
    reader.read(bytes, |it, row| it.visit_invoice(row, &order)).map(into_invoices)
}

/// As the first pass over the `table`, this also refuses one that is too long.
fn date_order(table: &Table, columns: &Columns) -> Result<DateOrder, Remark> {
    let (mut order, mut rows, mut count) = (DateOrder::default(), table.rows(), 0);
    while let Ok(Some(row)) = rows.next_after(table.header().line) {
        count += 1;
        if count > MAX_INVOICES {
            let message = format!("the file has more than {MAX_INVOICES} invoices: split it");
            return Err(Remark::on_file(message));
        }
        order.note(columns.cell(row, Column::Due));
    }
    Ok(order)
}

fn into_invoices(PaymentFile { lines, problems, warnings }: PaymentFile) -> InvoiceFile {
    let invoice = |Line { line, payee, amount, asset, reference, memo, due, .. }: Line| {
        InvoiceLine { line, reference, amount, asset, customer: payee, memo, due }
    };
    InvoiceFile { lines: lines.into_iter().map(invoice).collect(), problems, warnings }
}

impl Reader<'_> {
    fn visit_invoice(&mut self, row: &Row, order: &DateOrder) {
        let header = self.table.header();
        let [reference, amount] =
            [Column::Reference, Column::Amount].map(|column| self.columns.cell(row, column));
        // A customer may well be called Total.
        let may_be_total = reference.is_empty() || is_totals_label(reference);
        if row.line <= header.line {
            if !reference.is_empty() && Written::parse(amount).is_some() {
                self.warn(row, "the row is above the header, and was left out");
            }
        } else if row.repeats(header) {
            self.warn(row, "the row is the header again, and was left out");
        } else if let Err(cause) = self.check_shape(row) {
            self.file.problems.push(Remark::at(row.line, cause));
            self.totals.add(None, Sum::Unknown);
        } else if reference.is_empty() && amount.is_empty() {
            self.warn(row, "the row has neither a reference nor an amount, and was left out");
        } else if !may_be_total
            || !self.totals.take(row, &self.columns, self.setting, &mut self.file)
        {
            self.invoice(row, order);
        }
    }

    fn invoice(&mut self, row: &Row, order: &DateOrder) {
        let (line, amount) = (row.line, self.amount(row));
        match &amount {
            Some((digits, asset)) => self.totals.add(Some(asset), Sum::of(digits)),
            None => self.totals.add(None, Sum::Unknown),
        }
        let [reference, customer, memo, due] =
            [Column::Reference, Column::Customer, Column::Memo, Column::Due]
                .map(|column| self.file.check(line, self.text(row, column)));
        let due = due
            .filter(|due| !due.is_empty())
            .and_then(|due| self.file.check(line, order.due_date(due)));
        if let (Some((amount, asset)), Some(reference), Some(customer), Some(memo)) =
            (amount, reference, customer, memo)
        {
            let (payee, reference, memo) = (customer.into(), reference.into(), memo.into());
            let read = Line { line, payee, amount, asset, reference, memo, due, ..Line::default() };
            self.file.lines.push(read);
        }
    }
}
