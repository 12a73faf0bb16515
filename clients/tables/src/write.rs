//! Writing what others wrote, so that it stays text in a terminal and in a spreadsheet.

use csv::{QuoteStyle, WriterBuilder};

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Whether `c` can neither move a terminal's cursor, nor break a line, nor reorder text.
pub fn is_printable(c: char) -> bool {
    !c.is_control()
        && !matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes whatever could move a terminal's cursor, break a line or reorder text.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_printable(c) {
            escaped.push(c);
        } else {
            escaped.extend(c.escape_default());
        }
    }
    escaped
}

/// RFC 4180 with every cell made printable, in lines that LF parts and does not end. An apostrophe
/// keeps a spreadsheet from running a cell, and a negative number needs none.
pub fn write_csv(header: &[&str], rows: &[Vec<String>]) -> String {
    const INFALLIBLE: &str = "memory takes any write";
    // Quotes keep a cell whole in a spreadsheet that expects semicolons.
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::NonNumeric)
        .flexible(true)
        .from_writer(Vec::new());
    writer.write_record(header.iter().map(|cell| inert(cell))).expect(INFALLIBLE);
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell))).expect(INFALLIBLE);
    }
    String::from_utf8_lossy(&writer.into_inner().expect(INFALLIBLE)).trim_end().into()
}

fn inert(cell: &str) -> String {
    let could_run = cell.trim_start().starts_with(FORMULA_STARTS) && !is_negative_number(cell);
    format!("{}{}", if could_run { "'" } else { "" }, printable(cell))
}

fn is_negative_number(cell: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    cell.strip_prefix('-').is_some_and(|size| size.splitn(2, '.').all(is_digits))
}
