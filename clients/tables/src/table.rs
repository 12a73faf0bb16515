//! A file's table: of all its separators or sheets, the one that shows the columns asked for.

use crate::{
    Error, MAX_BYTES, Row, Rows,
    delimited::{self, NO_SEPARATOR},
    header::Search,
    sheet::Sheet,
    text, workbook,
};

/// A header and the rows around it.
pub struct Table {
    source: Source,
    header: Row,
    notes: Vec<String>,
}

enum Source {
    Text { text: String, separator: u8 },
    Sheet(Sheet),
}

impl Table {
    /// The table whose header has all `columns`. `names(cell, column)` says whether a cell is one.
    pub fn find(
        bytes: &[u8],
        columns: &[&str],
        names: &dyn Fn(&str, &str) -> bool,
    ) -> Result<Self, Error> {
        if bytes.len() > MAX_BYTES {
            Err(Error::TooLarge(MAX_BYTES))
        } else if workbook::is_workbook(bytes) {
            Self::in_sheets(workbook::read(bytes)?, Search::new(columns, names))
        } else {
            Self::in_text(text::decode_lines(bytes)?, Search::new(columns, names))
        }
    }

    fn in_text(text: String, mut search: Search<u8>) -> Result<Self, Error> {
        for separator in delimited::separators(&text) {
            search.consider(separator, Rows::of_text(&text, separator));
        }
        let (separator, header) = search.finish()?;
        Ok(Self { source: Source::Text { text, separator }, header, notes: Vec::new() })
    }

    fn in_sheets(mut sheets: Vec<Sheet>, mut search: Search<usize>) -> Result<Self, Error> {
        let mut found: Option<&Sheet> = None;
        for (index, sheet) in sheets.iter().enumerate() {
            if search.consider(index, Rows::of_sheet(sheet))
                && let Some(first) = found.replace(sheet)
            {
                return Err(Error::SeveralSheets(first.name.clone(), sheet.name.clone()));
            }
        }
        let (index, header) = search.finish()?;
        let sheet = sheets.remove(index);
        let left_out = sheets.iter().filter(|other| other.is_hidden || !other.is_empty());
        let notes = left_out.map(|Sheet { name, is_hidden, .. }| {
            let reason = if *is_hidden { "is hidden" } else { "lacks the columns" };
            format!("the sheet {name:?} {reason}, and was left out")
        });
        Ok(Self { source: Source::Sheet(sheet), header, notes: notes.collect() })
    }

    pub fn header(&self) -> &Row {
        &self.header
    }

    /// From the top of the file, so with any title and the header.
    pub fn rows(&self) -> Rows<'_> {
        match &self.source {
            Source::Text { text, separator } => Rows::of_text(text, *separator),
            Source::Sheet(sheet) => Rows::of_sheet(sheet),
        }
    }

    /// The name of its sheet, if it is a workbook's.
    pub fn sheet(&self) -> Option<&str> {
        match &self.source {
            Source::Text { .. } => None,
            Source::Sheet(sheet) => Some(&sheet.name),
        }
    }

    /// Whether it is laid out as files with decimal points are: with commas, or in one column.
    pub fn point_is_customary(&self) -> bool {
        matches!(self.source, Source::Text { separator: b',' | NO_SEPARATOR, .. })
    }

    /// Which sheets were left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
