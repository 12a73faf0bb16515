//! From an xlsx workbook to sheets of cells.

use crate::{Error, MAX_BYTES, archive, currency::is_currency, sheet::Sheet};
use calamine::{DataRef, NumberFormat, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::{borrow::Cow, collections::HashSet, io::Cursor};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// That of xls, and of xlsx with a password.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

const MAX_SHEETS: usize = 256;
const MAX_CELLS: usize = 20_000_000;
/// Spreadsheets keep dates as days since 1900, up to the end of the year 9999.
const DAYS: std::ops::Range<f64> = 0.0..2_958_466.0;
/// Stands for a formula that was saved without a result, in the manner of a spreadsheet's errors.
const UNCALCULATED: &str = "#UNCALCULATED!";

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(COMPOUND_FILE_SIGNATURE)
}

/// The worksheets, in their order.
pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
        return Err(Error::OldOrEncryptedWorkbook);
    }
    archive::check(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let listed =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut sheets = Vec::from_iter(
        listed.map(|sheet| Sheet::new(sheet.name.clone(), sheet.visible != SheetVisible::Visible)),
    );
    if sheets.len() > MAX_SHEETS {
        return Err(Error::WorkbookTooLarge { limit: MAX_SHEETS, what: "sheets" });
    }
    let mut size = Size::default();
    for sheet in sheets.iter_mut().filter(|sheet| !sheet.is_hidden) {
        fill(sheet, &mut workbook, &mut size)?;
    }
    Ok(sheets)
}

/// The library's messages may quote values, which are confidential.
fn damaged(_: XlsxError) -> Error {
    Error::DamagedWorkbook
}

/// Cells can share one text and lie far apart, so a small file can stand for a huge table.
#[derive(Default)]
struct Size {
    cells: usize,
    bytes: usize,
}

impl Size {
    fn grow(&mut self, cells: usize, bytes: usize) -> Result<(), Error> {
        self.cells += cells;
        self.bytes += bytes;
        if self.cells > MAX_CELLS {
            return Err(Error::WorkbookTooLarge { limit: MAX_CELLS, what: "cells" });
        }
        if self.bytes > MAX_BYTES {
            return Err(Error::WorkbookTooLarge { limit: MAX_BYTES >> 20, what: "MiB of text" });
        }
        Ok(())
    }
}

fn fill(sheet: &mut Sheet, workbook: &mut Workbook, size: &mut Size) -> Result<(), Error> {
    let uncalculated = uncalculated(workbook, &sheet.name).map_err(damaged)?;
    let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
    let formats = cells.styles().iter().map(|style| style.number_format.as_ref());
    let looks = Vec::from_iter(formats.map(|format| format.map(Look::of).unwrap_or_default()));
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let (place, value) = (cell.get_position(), cell.get_value());
        let text = match value {
            DataRef::Empty if uncalculated.contains(&place) => UNCALCULATED.into(),
            _ => text(value, looks.get(style).unwrap_or(&Look::default())),
        };
        let is_number = matches!(value, DataRef::Float(_) | DataRef::Int(_));
        let added = if text.is_empty() { 1 } else { sheet.push(place, &text, is_number)? };
        size.grow(added, text.len())?;
    }
    Ok(())
}

/// The formulas that a script wrote and no spreadsheet has opened since. They would read as empty.
fn uncalculated(workbook: &mut Workbook, sheet: &str) -> Result<HashSet<(u32, u32)>, XlsxError> {
    let (mut cells, mut places) = (workbook.worksheet_cells_reader(sheet)?, HashSet::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            places.insert(cell.pos);
        }
    }
    Ok(places)
}

fn text<'a>(value: &'a DataRef, look: &Look) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.into()
        }
        DataRef::Int(number) => look.show(number).into(),
        DataRef::Float(number) => look.show(number).into(),
        DataRef::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
        DataRef::DateTime(date) if DAYS.contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}").into()
        }
        DataRef::DateTime(_) => "#VALUE!".into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}

/// What a number format adds to a number's meaning. The decimals that it hides are kept.
#[derive(Default)]
struct Look {
    /// As in `00000`, which keeps the leading zeros of an invoice's number.
    width: usize,
    currency: Option<String>,
}

impl Look {
    /// Formats below this one are built in, and a bare `$` in them is the reader's own currency.
    const FIRST_CUSTOM_ID: u32 = 164;
    const MAX_WIDTH: usize = 64;

    fn of(format: &NumberFormat) -> Self {
        let code = format.format_code.split(';').next().unwrap_or_default();
        let is_custom = format.format_id.is_none_or(|id| id >= Self::FIRST_CUSTOM_ID);
        let currency = match code.split_once("[$") {
            // As in `[$€-407]`, where the dash starts a locale.
            Some((_, tagged)) => tagged.split(['-', ']']).next().filter(|unit| is_currency(unit)),
            None if is_custom || code.contains('"') => {
                code.split(|c: char| "\"\\ #0?,._*()-".contains(c)).find(|part| is_currency(part))
            }
            None => None,
        };
        let width = if code.bytes().all(|byte| byte == b'0') { code.len() } else { 0 };
        Self { width: width.min(Self::MAX_WIDTH), currency: currency.map(String::from) }
    }

    fn show(&self, number: impl std::fmt::Display) -> String {
        match &self.currency {
            Some(currency) => format!("{number} {currency}"),
            None => format!("{number:0width$}", width = self.width),
        }
    }
}
