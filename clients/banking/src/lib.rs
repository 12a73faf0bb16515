//! The files that a treasurer exchanges with a bank: payment files in, statements out.
//!
//! [`parse_payments`] tells a table from an ISO 20022 pain.001 message by its content, and checks
//! all that the file alone can show. [`Statement::write`] gives CSV or camt.053. Neither ever
//! loses a digit of an amount, and what could be read in two ways is refused.

mod amount;
mod error;
mod iban;
mod invoices;
mod pain001;
mod pain002;
mod payments;
mod quote;
mod statement;
mod table;
mod xml;

pub use crate::{
    amount::format_amount,
    error::Error,
    iban::{Iban, InvalidIban},
    invoices::{InvoiceFile, InvoiceLine},
    pain002::{Original, Outcome, StatusReport},
    payments::{Line, PaymentFile, Remark, Setting, TransferPlace},
    quote::quoted,
    statement::{Booking, Format, Statement, start_of_day},
};

use std::path::Path;

/// The size of the largest payment file.
pub const MAX_BYTES: usize = tacit_tables::MAX_BYTES;
/// The most payments in one file.
pub const MAX_PAYMENTS: usize = 500_000;
/// The most invoices in one file.
pub const MAX_INVOICES: usize = 100_000;

/// The contents of the file or pipe at `path`, up to [`MAX_BYTES`].
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    Ok(tacit_tables::read_bytes(path, MAX_BYTES)?)
}

/// The payments of a CSV, TSV, xlsx or pain.001 file, and all that is wrong with it.
pub fn parse_payments(bytes: &[u8], setting: &Setting) -> PaymentFile {
    let read = if bytes.len() > MAX_BYTES {
        Err(tacit_tables::Error::TooLarge(MAX_BYTES).into())
    } else if let Err(refusal) = setting.check() {
        Err(refusal)
    } else if xml::is_xml(bytes) {
        pain001::read(bytes, setting)
    } else {
        table::read(bytes, setting)
    };
    let mut file =
        read.unwrap_or_else(|refusal| PaymentFile { problems: vec![refusal], ..<_>::default() });
    if file.lines.is_empty() && file.problems.is_empty() {
        file.problems.push(Remark::on_file("the file holds no payments"));
    }
    file.problems.sort_by_key(|remark| remark.line);
    file.warnings.sort_by_key(|remark| remark.line);
    file
}

/// The invoices of a CSV, TSV or xlsx file, and all that is wrong with it.
pub fn parse_invoices(bytes: &[u8], setting: &Setting) -> InvoiceFile {
    let mut file = setting
        .check()
        .and_then(|()| table::read_invoices(bytes, setting))
        .unwrap_or_else(|refusal| InvoiceFile { problems: vec![refusal], ..<_>::default() });
    if file.lines.is_empty() && file.problems.is_empty() {
        file.problems.push(Remark::on_file("the file holds no invoices"));
    }
    file.problems.sort_by_key(|remark| remark.line);
    file.warnings.sort_by_key(|remark| remark.line);
    file
}
