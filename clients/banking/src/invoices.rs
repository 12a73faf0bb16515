//! What reading a list of invoices gives.

use crate::Remark;
use chrono::NaiveDate;

/// A list of invoices, read and checked. Nothing of it may be kept while it has problems.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InvoiceFile {
    /// Every invoice that could be read, in the file's order.
    pub lines: Vec<InvoiceLine>,
    pub problems: Vec<Remark>,
    /// What the user should know, such as which rows were left out.
    pub warnings: Vec<Remark>,
}

/// One invoice.
#[derive(Clone, Debug, PartialEq)]
pub struct InvoiceLine {
    /// Where it starts, as an editor or a spreadsheet counts.
    pub line: u32,
    pub reference: String,
    /// Above zero, in digits with at most a decimal point.
    pub amount: String,
    /// In upper case.
    pub asset: String,
    pub customer: String,
    pub memo: String,
    pub due: Option<NaiveDate>,
}

impl InvoiceLine {
    /// A remark on this invoice.
    pub fn remark(&self, message: impl AsRef<str>) -> Remark {
        Remark::at(self.line, message)
    }
}
