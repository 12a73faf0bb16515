//! What a workbook's number format adds to a number's meaning. The decimals that it hides are kept.

use crate::currency::is_currency;
use calamine::NumberFormat;

/// Formats below this one are built in, and a bare `$` in them is the reader's own currency.
const FIRST_CUSTOM_ID: u32 = 164;
const MAX_WIDTH: usize = 64;
/// What formats put around and among digits, with no meaning of its own.
const PUNCTUATION: &str = ".,:/'’()+-–—−";

#[derive(Default)]
pub struct Format {
    /// As in `00000`, which keeps the leading zeros of an invoice's number.
    width: usize,
    currency: Option<String>,
    /// Every word and sign that it shows, such as `USDC`.
    unit: String,
    is_percentage: bool,
}

impl Format {
    pub fn of(format: &NumberFormat) -> Self {
        let code = format.format_code.split(';').next().unwrap_or_default();
        let is_custom = format.format_id.is_none_or(|id| id >= FIRST_CUSTOM_ID);
        let currency = match code.split_once("[$") {
            Some((_, tagged)) => Some(symbol(tagged)).filter(|unit| is_currency(unit)),
            None if is_custom || code.contains('"') => {
                code.split(|c: char| "\"\\ #0?,._*()-".contains(c)).find(|part| is_currency(part))
            }
            None => None,
        };
        let width = if code.bytes().all(|byte| byte == b'0') { code.len() } else { 0 };
        let (literals, is_percentage) = literals(&format.format_code);
        let is_local_sign = |word: &str| word == "$" && !is_custom && currency.is_none();
        let words = literals.split_whitespace().map(bare);
        let words = Vec::from_iter(words.filter(|word| !word.is_empty() && !is_local_sign(word)));
        let currency = currency.map(String::from);
        Self { width: width.min(MAX_WIDTH), currency, unit: words.join(" "), is_percentage }
    }

    /// The cell's text. A payment's ID may derive from it, so it never changes.
    pub fn text(&self, number: impl std::fmt::Display) -> String {
        match &self.currency {
            Some(currency) => format!("{number} {currency}"),
            None => format!("{number:0width$}", width = self.width),
        }
    }

    /// The number with its unit, or nothing if the format shows none.
    pub fn shown(&self, number: f64) -> String {
        if self.is_percentage {
            // Multiplying would show 0.07 as 7.000000000000001%.
            format!("{}%", format!("{number}e2").parse().unwrap_or(number))
        } else if self.unit.is_empty() {
            String::new()
        } else {
            format!("{number} {}", self.unit)
        }
    }
}

/// What follows `[$` in `[$€-407]`, where the dash starts a locale.
fn symbol(tagged: &str) -> &str {
    tagged.split(['-', ']']).next().unwrap_or_default()
}

/// The text that `code` shows beside a positive number, and whether that is a percentage.
fn literals(code: &str) -> (String, bool) {
    let code = code.replace("General", "0").replace("GENERAL", "0");
    let (mut rest, mut text, mut is_percentage) = (code.chars().peekable(), String::new(), false);
    while let Some(next) = rest.next_if(|&c| c != ';') {
        match next {
            '"' => text.extend(rest.by_ref().take_while(|&c| c != '"')),
            '\\' => text.extend(rest.next()),
            '[' => {
                let tag = String::from_iter(rest.by_ref().take_while(|&c| c != ']'));
                text.extend(tag.strip_prefix('$').map(symbol));
            }
            // The character after these only sets the width of a gap, or fills it.
            '_' | '*' => text.extend(rest.next().map(|_| ' ')),
            'E' | 'e' if matches!(rest.peek(), Some('+' | '-')) => {}
            '0' | '#' | '?' | '@' => text.push(' '),
            '%' => is_percentage = true,
            _ => text.push(next),
        }
    }
    (text, is_percentage)
}

/// `word` without the punctuation around it, unless that is part of a currency's sign, as in `Fr.`.
fn bare(word: &str) -> &str {
    let is_filler = |c: char| PUNCTUATION.contains(c) || matches!(c, '\u{200B}'..='\u{200F}');
    match word.trim_matches(is_filler) {
        _ if is_currency(word) => word,
        digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => "",
        bare => bare,
    }
}
