//! The formulas that a script wrote, and no spreadsheet has calculated since.

use crate::{Error, archive};
use calamine::{DataRef, Xlsx, XlsxError};
use quick_xml::{Reader, events::Event};
use std::{collections::HashSet, io::Cursor};

/// Stands for such a formula, in the manner of a spreadsheet's errors.
pub const UNCALCULATED: &str = "#UNCALCULATED!";

/// Whether the workbook asks to be calculated on opening. A spreadsheet drops that request on saving.
pub fn awaits_calculation(bytes: &[u8]) -> Result<bool, Error> {
    let Some(part) = archive::find_part(bytes, |name| name.ends_with("workbook.xml"))? else {
        return Ok(false);
    };
    let mut reader = Reader::from_reader(&part[..]);
    loop {
        match reader.read_event().map_err(|_| Error::DamagedWorkbook)? {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "calcPr" => {
                let request = tag.try_get_attribute("fullCalcOnLoad");
                let request = request.map_err(|_| Error::DamagedWorkbook)?;
                return Ok(request.is_some_and(|it| matches!(it.value.trim(), "1" | "true")));
            }
            Event::Eof => return Ok(false),
            _ => {}
        }
    }
}

/// The places in `sheet` of the formulas with no result. While a workbook `awaits_calculation`, a
/// result of zero is what its writer put in place of one.
pub fn uncalculated(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    awaits_calculation: bool,
) -> Result<HashSet<(u32, u32)>, XlsxError> {
    let (mut cells, mut places) = (workbook.worksheet_cells_reader(sheet)?, HashSet::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        let has_none = cell.value == DataRef::Empty || awaits_calculation && is_zero(&cell.value);
        if cell.formula.is_some() && has_none {
            places.insert(cell.pos);
        }
    }
    Ok(places)
}

fn is_zero(value: &DataRef) -> bool {
    match value {
        DataRef::Int(number) => *number == 0,
        DataRef::Float(number) => *number == 0.0,
        DataRef::DateTime(date) => date.as_f64() == 0.0,
        DataRef::String(text) => matches!(text.as_str(), "" | "0"),
        _ => false,
    }
}
