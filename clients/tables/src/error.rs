//! Why a file is refused.

use crate::{MAX_COLUMNS, MAX_ROW_BYTES};
use std::fmt;

fn size(bytes: usize) -> String {
    if bytes < 1 << 20 { format!("{} KiB", bytes >> 10) } else { format!("{} MiB", bytes >> 20) }
}

/// Why a file is refused, in one line. Values are confidential, so none is ever quoted.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file is larger than {}", size(*.0))]
    TooLarge(usize),
    #[error(
        "the file is a workbook, an archive or otherwise not text: save it as CSV or plain text"
    )]
    NotText,
    #[error(
        "the file has NUL characters, as UTF-16 without a byte order mark and binary files do: \
         save it as CSV or plain text, in UTF-8"
    )]
    HoldsNul,
    #[error("the encoding {0:?} is unknown: save the file as UTF-8")]
    UnknownEncoding(String),
    #[error(
        "the file is in the old xls format or has a password: save it as xlsx or CSV, with none"
    )]
    OldOrEncryptedWorkbook,
    #[error("the file is not an xlsx workbook, or is damaged: save it as CSV or xlsx")]
    DamagedWorkbook,
    #[error("the workbook has more than {limit} {what}")]
    WorkbookTooLarge { limit: usize, what: &'static str },
    #[error("the sheets {0:?} and {1:?} both have the columns: hide or delete the one not meant")]
    SeveralSheets(String, String),
    #[error("the file has no rows of data")]
    NoRows,
    #[error("the file has more than {0} rows of data")]
    TooManyRows(usize),
    #[error("line {0} has more than {MAX_COLUMNS} columns")]
    TooManyColumns(u32),
    #[error("line {} has an unclosed quote or is longer than {} MiB", .0, MAX_ROW_BYTES >> 20)]
    RowTooLong(u32),
    #[error("line {0} has an unclosed quote")]
    UnclosedQuote(u32),
    #[error("line {0} has more cells than the header: quote any cell that holds the separator")]
    SurplusCells(u32),
    #[error("no header names the column {0:?}: add a line of column names above the data")]
    NoHeader(String),
    #[error("there is no column {column:?}: line {line} names {found}")]
    MissingColumn { column: String, line: u32, found: String },
    #[error("{0}: the column appears twice")]
    RepeatedColumn(Place),
    #[error("{0}: the cell is empty")]
    EmptyCell(Place),
    #[error("{0}: the cell is not a number")]
    NotANumber(Place),
    #[error(
        "{0}: the cell is not calculated, as the formula in {1} was saved without its result: \
         recalculate the workbook in a spreadsheet, and save it from there"
    )]
    Uncalculated(Place, String),
    #[error(
        "line {0} is labelled as a total, but is not the sum of the rows in every column: \
         delete it if it is a total, or change the label if it is data"
    )]
    WrongTotal(u32),
    #[error("{0}: the currency differs from that of line {1}")]
    MixedCurrencies(Place, u32),
    #[error("{0}: the decimal mark conflicts with that of line {1}")]
    ConflictingMarks(Place, u32),
    #[error(
        "{0}: the number is ambiguous, as its mark may stand for thousands or decimals: \
         remove the thousands marks, or add a fourth decimal"
    )]
    AmbiguousMark(Place),
}

/// Where a cell is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// From 1.
    pub line: u32,
    /// The name by which the column was asked for.
    pub column: String,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {:?}", self.line, self.column)
    }
}
