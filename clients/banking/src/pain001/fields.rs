//! The texts of single elements.

use crate::{quote::quoted, xml::Element};
use chrono::NaiveDate;

/// An element's text.
pub struct Field {
    pub text: String,
    pub line: u32,
}

/// Keeps the text of an element that may appear once. An empty one counts as absent.
pub fn set(field: &mut Option<Field>, element: &Element) -> Result<(), String> {
    if let Some(first) = field {
        let name = element.path.rsplit('/').next().unwrap_or_default();
        return Err(format!("{name} is given twice, the first time on line {}", first.line));
    }
    if !element.text.is_empty() {
        *field = Some(Field { text: element.text.into(), line: element.line });
    }
    Ok(())
}

/// An XML Schema decimal that is not negative, as digits with at most a decimal point.
pub fn decimal(text: &str) -> Option<String> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    let is_number = digits.peek().is_some() && digits.all(|byte| byte.is_ascii_digit());
    is_number.then(|| tacit_tables::plain_decimal(whole, fraction))
}

/// The day of an ISO 8601 date, which a time or a zone may follow.
pub fn date(text: &str) -> Result<NaiveDate, String> {
    match NaiveDate::parse_and_remainder(text, "%Y-%m-%d") {
        Ok((date, rest))
            if text.find('-') == Some(4)
                && (rest.is_empty() || rest.starts_with(['T', 'Z', '+', '-'])) =>
        {
            Ok(date)
        }
        _ => Err(format!("the execution date {} is not a date such as 2030-01-31", quoted(text))),
    }
}
