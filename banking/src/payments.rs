//! What reading a payment file takes and gives.

use crate::{Iban, MAX_PAYMENTS};
use chrono::NaiveDate;
use serde::Serialize;
use tacit_tables::printable;

/// The most characters of a value that a message quotes.
const CHARACTERS_QUOTED: usize = 40;

/// What a file does not say itself.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// The asset of the lines that name none.
    pub asset: Option<&'a str>,
    pub today: NaiveDate,
    /// The decimals of a known asset, by its symbol in upper case.
    pub decimals: &'a dyn Fn(&str) -> Option<u8>,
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
    /// A pain.001 `EndToEndId` that is not the reference, or else empty.
    pub end_to_end_id: String,
    /// The execution date; the earliest, if it can be read in two ways.
    pub due: Option<NaiveDate>,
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
    /// Payments are sent at once, so one that is meant for a later day must wait for it.
    pub(crate) fn check_due(&self, date: NaiveDate) -> Result<(), String> {
        if date > self.today {
            return Err(format!("the execution date {date} is still in the future"));
        }
        Ok(())
    }
}

/// The start of `value`, for a message.
pub(crate) fn quoted(value: &str) -> String {
    match value.char_indices().nth(CHARACTERS_QUOTED) {
        Some((end, _)) => format!("{:?}…", &value[..end]),
        None => format!("{value:?}"),
    }
}
