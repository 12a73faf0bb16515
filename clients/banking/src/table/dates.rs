//! Execution dates, as people write them.

use crate::{Setting, quote::quoted};
use chrono::{Datelike, NaiveDate};

/// Of a date whose parts are parted by spaces. `%Y` also takes two digits, hence [`YEARS`].
const FORMATS: [&str; 9] = [
    "%Y %m %d", "%d %m %Y", "%d %m %y", "%d %B %Y", "%d %B %y", "%B %d %Y", "%Y%m%d", "%m %d %Y",
    "%m %d %y",
];
/// The last formats put the month first, which nobody does with points.
const MONTH_FIRST: usize = 2;
const YEARS: std::ops::RangeInclusive<i32> = 1900..=9999;

/// The earliest of the `readings` of `cell`. Refuses one that may mean two days, unless both have come.
pub fn earliest(
    cell: &str,
    readings: &[NaiveDate],
    setting: &Setting,
) -> Result<NaiveDate, String> {
    let (Some(&earliest), Some(&latest)) = (readings.iter().min(), readings.iter().max()) else {
        return Err(format!(
            "the execution date {} is not a date such as 2030-01-31",
            quoted(cell)
        ));
    };
    setting.check_due(earliest)?;
    (earliest == latest || latest <= setting.today).then_some(earliest).ok_or_else(|| {
        format!(
            "the execution date {} is ambiguous, as it may be {earliest} or {latest}: \
             write the year first",
            quoted(cell)
        )
    })
}

pub fn readings(cell: &str) -> Vec<NaiveDate> {
    let parts = cell.split(['-', '/', '.', ',', ' ']).filter(|part| !part.is_empty());
    let text = Vec::from_iter(parts.take(3)).join(" ");
    let has_points = cell.split(' ').next().is_some_and(|date| date.contains('.'));
    let formats = &FORMATS[..FORMATS.len() - if has_points { MONTH_FIRST } else { 0 }];
    let parse = |format: &&str| {
        let (date, rest) = NaiveDate::parse_and_remainder(&text, format).ok()?;
        (YEARS.contains(&date.year()) && (rest.is_empty() || rest.starts_with('T'))).then_some(date)
    };
    formats.iter().filter_map(parse).collect()
}
