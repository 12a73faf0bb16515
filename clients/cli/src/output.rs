//! Printing. Results go to standard output, and all else to standard error.

use crate::failure::Failure;
use clap::ValueEnum;
use serde::Serialize;
use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};
pub use tacit_tables::printable;
use tacit_wallet::Cause;

pub type Outcome = Result<Output, Failure>;

/// How to print rows
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

/// A command's result, for people and for scripts.
pub struct Output {
    text: String,
    json: Option<String>,
    /// The failure that the result shows, if any.
    pub failure: Option<Failure>,
    /// What it means if it cannot be printed.
    unprinted: Cause,
}

impl Output {
    pub fn new(text: impl Into<String>, json: impl Serialize) -> Self {
        Self { json: Some(json_line(json)), ..Self::text_only(text) }
    }

    /// For a result that was not asked for as JSON.
    pub fn text_only(text: impl Into<String>) -> Self {
        Self { text: text.into(), json: None, failure: None, unprinted: Cause::Fault }
    }

    /// Notes whether money may have moved, which a failure to print must then not deny.
    pub fn after_paying(self, may_have_paid: bool) -> Self {
        Self { unprinted: if may_have_paid { Cause::Unknown } else { Cause::Fault }, ..self }
    }

    /// Prints it, and gives the failure that it shows, if any.
    pub fn finish(self, as_json: bool) -> Result<Option<Failure>, Failure> {
        match self.print(as_json) {
            Ok(()) => Ok(self.failure),
            Err(why) => Err(self.failure.unwrap_or_else(|| {
                Failure::new(
                    self.unprinted,
                    format!("it was done, but its result cannot be printed: {why}"),
                )
            })),
        }
    }

    /// For a command that has printed its result already.
    pub fn none() -> Self {
        Self::text_only("")
    }

    /// A table with the row `header`, in any format.
    pub fn listing<const N: usize>(
        format: Format,
        header: [String; N],
        rows: impl Iterator<Item = [String; N]>,
        json: impl Serialize,
    ) -> Self {
        let text = match format {
            Format::Table => table([header].into_iter().chain(rows)),
            Format::Csv => {
                let rows = Vec::from_iter(rows.map(Vec::from));
                tacit_tables::write_csv(&header.each_ref().map(String::as_str), &rows)
                    .trim_end()
                    .into()
            }
            Format::Json => json_line(&json),
        };
        Self::new(text, json)
    }

    pub fn print(&self, as_json: bool) -> io::Result<()> {
        let text = self.json.as_ref().filter(|_| as_json).unwrap_or(&self.text);
        match if text.is_empty() { Ok(()) } else { writeln!(io::stdout(), "{text}") } {
            // A reader that has closed the pipe wants no more.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }
}

/// `value` as JSON, with each object's keys in alphabetical order. `{:#}` indents it.
pub fn to_json(value: impl Serialize) -> impl Display {
    serde_json::to_value(value).expect("a result is plain data")
}

/// The same on one line, with an escape for each character that a terminal would not show as text.
pub fn json_line(value: impl Serialize) -> String {
    printable_json(&to_json(value).to_string())
}

/// Adds those escapes to `json`, which has no line breaks between its values.
pub fn printable_json(json: &str) -> String {
    let mut line = String::new();
    for c in json.chars() {
        if tacit_tables::is_printable(c) {
            line.push(c)
        } else {
            line += &format!("\\u{:04x}", u32::from(c))
        }
    }
    line
}

/// Prints `failure`, and gives its exit status.
pub fn report(failure: &Failure, as_json: bool) -> ExitCode {
    tell(format_args!("error: {}", failure.message));
    let _ = Output::new("", failure.json()).print(as_json);
    ExitCode::from(failure.cause.exit_status())
}

/// Writes one line of progress or explanation.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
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
        assert_eq!(json_line("ë\n\u{202e}\u{9b}"), r#""ë\n\u202e\u009b""#);
    }
}
