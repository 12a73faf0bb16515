//! What reading a payment file takes and gives.

use crate::{Iban, MAX_PAYMENTS, quote::quoted};
use chrono::NaiveDate;
use serde::Serialize;
use tacit_tables::printable;

/// What a file does not say itself.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// The asset of the lines that name none.
    pub asset: Option<&'a str>,
    pub today: NaiveDate,
    /// Whether payments may be for later days.
    pub may_schedule: bool,
    /// The decimals of a known asset, by its symbol in upper case.
    pub decimals: &'a dyn Fn(&str) -> Option<u8>,
}

impl Setting<'_> {
    /// Its asset is copied into every line, so it must be short.
    pub(crate) fn check(&self) -> Result<(), Remark> {
        const MAX_BYTES: usize = 64;
        match self.asset.filter(|name| name.len() > MAX_BYTES) {
            Some(name) => {
                Err(Remark::on_file(format!("there is no asset named {}", crate::quoted(name))))
            }
            None => Ok(()),
        }
    }
}

/// A payment file, read and checked. Nothing of it may be paid while it has problems.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PaymentFile {
    /// Every payment that could be read, in the file's order.
    pub lines: Vec<Line>,
    pub problems: Vec<Remark>,
    /// What the user should know before paying, such as which rows were left out.
    pub warnings: Vec<Remark>,
}

/// One payment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// Where it starts, as an editor or a spreadsheet counts.
    pub line: u32,
    /// `None` for a row of a table.
    pub transfer: Option<TransferPlace>,
    /// A name or an address; or the account's number, where the file gives nothing else.
    pub payee: String,
    pub iban: Option<Iban>,
    /// Above zero, in digits with at most a decimal point.
    pub amount: String,
    /// In upper case.
    pub asset: String,
    pub reference: String,
    pub memo: String,
    pub id: Option<String>,
    /// What else tells a pain.001 transfer from others: an `EndToEndId` that is not the reference,
    /// and its texts in full if the reference or the memo had to be cut. It is never sent.
    pub end_to_end_id: String,
    /// The execution date; the earliest, if it can be read in two ways.
    pub due: Option<NaiveDate>,
}

/// Which transfer of a pain.001 file a payment is. Both counts start at 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransferPlace {
    /// Among all transfers of the file.
    pub number: usize,
    /// Among those that start on its line, if several do.
    pub on_line: Option<usize>,
}

impl Line {
    /// `7` if it has line 7 to itself, and `1.3` if it is the third of several that start on line 1.
    pub fn place(&self) -> String {
        match self.transfer.and_then(|transfer| transfer.on_line) {
            Some(position) => format!("{}.{position}", self.line),
            None => self.line.to_string(),
        }
    }

    /// A remark on this payment. In pain.001 it names the transfer and its payee.
    pub fn remark(&self, message: impl AsRef<str>) -> Remark {
        let remark = Remark::at(self.line, message);
        match self.transfer {
            Some(transfer) => remark.about(&transfer.name(&self.payee)),
            None => remark,
        }
    }
}

impl TransferPlace {
    pub(crate) fn name(self, payee: &str) -> String {
        match payee {
            "" => format!("transfer {}", self.number),
            _ => format!("transfer {} to {}", self.number, quoted(payee)),
        }
    }
}

/// A problem or a warning.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remark {
    /// `None` if it concerns the whole file.
    pub line: Option<u32>,
    /// One line that is safe to print.
    pub message: String,
}

impl Remark {
    pub(crate) fn at(line: u32, message: impl AsRef<str>) -> Self {
        Self { line: Some(line), ..Self::on_file(message) }
    }

    pub(crate) fn on_file(message: impl AsRef<str>) -> Self {
        Self { line: None, message: printable(message.as_ref()) }
    }

    pub(crate) fn about(self, subject: &str) -> Self {
        Self { message: format!("{}: {}", printable(subject), self.message), ..self }
    }

    pub(crate) fn too_many_payments() -> Self {
        Self::on_file(format!("the file has more than {MAX_PAYMENTS} payments: split it"))
    }
}

impl From<tacit_tables::Error> for Remark {
    fn from(error: tacit_tables::Error) -> Self {
        use tacit_tables::Error::*;
        match error {
            UnclosedQuote(line) => Self::at(line, "a quote is never closed"),
            RowTooLong(line) => Self::at(line, "a quote is never closed, or the row is too long"),
            TooManyColumns(line) => Self::at(line, "the row has too many columns"),
            MissingColumn { column, line, found } => {
                Self::at(line, format!("there is no column {column:?}: the header names {found}"))
            }
            _ => Self::on_file(error.to_string()),
        }
    }
}

impl PaymentFile {
    /// The value of `outcome`, or else `None`, with its cause kept as a problem of `line`.
    pub(crate) fn check<T>(&mut self, line: u32, outcome: Result<T, String>) -> Option<T> {
        outcome.map_err(|cause| self.problems.push(Remark::at(line, cause))).ok()
    }
}

impl Setting<'_> {
    /// Unless payments may be scheduled they are sent at once, so one that is meant for a later day is refused.
    pub(crate) fn check_due(&self, date: NaiveDate) -> Result<(), String> {
        if date > self.today && !self.may_schedule {
            return Err(format!(
                "the execution date {date} is still in the future: to pay on that day, schedule the file (--schedule)"
            ));
        }
        Ok(())
    }
}
