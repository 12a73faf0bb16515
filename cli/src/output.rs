//! Printing. Results go to standard output, and all else to standard error.

use crate::arguments::Format;
use serde_json::Value;
use std::{
    fmt::Display,
    io::{self, Write},
};

/// A command's result, for people and for scripts.
pub struct Output {
    text: String,
    json: Value,
    /// The check that failed, if the result shows one.
    pub alarm: Option<String>,
}

impl Output {
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self { text: text.into(), json, alarm: None }
    }

    /// A table with the row `header`, in any format.
    pub fn listing<const N: usize>(
        format: Format,
        header: [String; N],
        rows: impl Iterator<Item = [String; N]>,
        json: Value,
    ) -> Self {
        let rows = [header].into_iter().chain(rows);
        let text = match format {
            Format::Table => table(rows),
            Format::Csv => csv(rows),
            Format::Json => json.to_string(),
        };
        Self::new(text, json)
    }

    pub fn print(&self, as_json: bool) -> io::Result<()> {
        let text = if as_json { &self.json.to_string() } else { &self.text };
        match if text.is_empty() { Ok(()) } else { writeln!(io::stdout(), "{text}") } {
            // A reader that has closed the pipe wants no more.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }
}

/// RFC 4180, with every cell made printable. An apostrophe keeps a spreadsheet from running one.
fn csv<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    let inert = |cell: String| {
        let could_run = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{}", if could_run { "'" } else { "" }, printable(&cell))
    };
    // Quotes keep a cell whole in a spreadsheet that expects semicolons.
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row.map(inert)).expect("rows are equally long"));
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).trim_end().into()
}

/// Writes one line of progress or explanation.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// Escapes whatever could move a terminal's cursor, break a line or reorder text.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Lines up `rows` in columns, with every cell made printable.
pub fn table(rows: impl IntoIterator<Item = impl AsRef<[String]>>) -> String {
    let clean = |row: &[String]| Vec::from_iter(row.iter().map(|cell| printable(cell)));
    let rows = Vec::from_iter(rows.into_iter().map(|row| clean(row.as_ref())));
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths = Vec::from_iter((0..).map_while(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// A row of a [`table`], from anything that displays.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { [$($cell.to_string()),*] };
}
pub(crate) use row;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheet_runs_nothing_of_it() {
        let rows = [row!["12.50", " =1+1"], row!["a;=b,\"", "\t@x\r\n"]];
        assert_eq!(csv(rows.into_iter()), "12.50,\"' =1+1\"\n\"a;=b,\"\"\",\"'\\t@x\\r\\n\"");
    }

    #[test]
    fn a_senders_text_stays_text() {
        let rows = [row!["a", "\u{1b}[2J\nforged"], row!["Zoë", "\u{202e}01 \u{9b}"]];
        assert_eq!(table(rows), "a    \\u{1b}[2J\\nforged\nZoë  \\u{202e}01 \\u{9b}");
    }
}
