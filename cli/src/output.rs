//! Printing. Results go to standard output, and all else to standard error.

use serde_json::Value;
use std::{
    fmt::Display,
    io::{self, Write},
};

/// A command's result, for people and for scripts.
pub struct Output {
    text: String,
    json: Value,
}

impl Output {
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self { text: text.into(), json }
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

/// Writes one line of progress or explanation.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// Escapes whatever could move a terminal's cursor, break a line or reorder text.
fn printable(text: &str) -> String {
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
    fn a_senders_text_stays_text() {
        let rows = [row!["a", "\u{1b}[2J\nforged"], row!["Zoë", "\u{202e}01 \u{9b}"]];
        assert_eq!(table(rows), "a    \\u{1b}[2J\\nforged\nZoë  \\u{202e}01 \\u{9b}");
    }
}
