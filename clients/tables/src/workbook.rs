//! From an xlsx workbook to sheets of cells.

use crate::{
    Error, MAX_BYTES, archive,
    format::Format,
    formulas::{self, UNCALCULATED},
    sheet::Sheet,
};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::{borrow::Cow, collections::HashSet, io::Cursor};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// That of xls, and of xlsx with a password.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

const MAX_SHEETS: usize = 256;
const MAX_CELLS: usize = 20_000_000;
/// Spreadsheets keep dates as days since 1900, up to the end of the year 9999.
const DAYS: std::ops::Range<f64> = 0.0..2_958_466.0;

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
    let (mut size, is_pending) = (Size::default(), formulas::awaits_calculation(bytes)?);
    for sheet in sheets.iter_mut().filter(|sheet| !sheet.is_hidden) {
        let uncalculated = formulas::uncalculated(&mut workbook, &sheet.name, is_pending);
        fill(sheet, &mut workbook, &uncalculated.map_err(damaged)?, &mut size)?;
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

fn fill(
    sheet: &mut Sheet,
    workbook: &mut Workbook,
    uncalculated: &HashSet<(u32, u32)>,
    size: &mut Size,
) -> Result<(), Error> {
    let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
    let codes = cells.styles().iter().map(|style| style.number_format.as_ref());
    let formats = Vec::from_iter(codes.map(|code| code.map(Format::of).unwrap_or_default()));
    let general = Format::default();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let (place, format) = (cell.get_position(), formats.get(style).unwrap_or(&general));
        let (text, shown) = match cell.get_value() {
            _ if uncalculated.contains(&place) => (UNCALCULATED.into(), None),
            value => (text(value, format), number(value).map(|number| format.shown(number))),
        };
        let added = if text.is_empty() { 1 } else { sheet.push(place, &text, shown.as_deref())? };
        size.grow(added, text.len() + shown.map_or(0, |shown| shown.len()))?;
    }
    Ok(())
}

fn number(value: &DataRef) -> Option<f64> {
    match *value {
        DataRef::Int(number) => Some(number as f64),
        DataRef::Float(number) => Some(number),
        _ => None,
    }
}

fn text<'a>(value: &'a DataRef, format: &Format) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.into()
        }
        DataRef::Int(number) => format.text(number).into(),
        DataRef::Float(number) => format.text(number).into(),
        DataRef::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
        DataRef::DateTime(date) if DAYS.contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}").into()
        }
        DataRef::DateTime(_) => "#VALUE!".into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}
