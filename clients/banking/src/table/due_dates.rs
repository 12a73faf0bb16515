//! Due dates. Unlike an execution date, one may lie on either side of today, so only its column can
//! settle whether the day or the month comes first.

use super::dates::readings;
use crate::quote::quoted;
use chrono::NaiveDate;

/// The orders that a column's dates are certain to have.
#[derive(Default)]
pub struct DateOrder {
    has_day_first: bool,
    has_month_first: bool,
}

impl DateOrder {
    pub fn note(&mut self, cell: &str) {
        let mut parts = cell.split(['-', '/', ' ']).map(|part| part.parse::<u8>().ok());
        match (parts.next().flatten(), parts.next().flatten()) {
            (Some(13..=31), Some(1..=12)) => self.has_day_first = true,
            (Some(1..=12), Some(13..=31)) => self.has_month_first = true,
            _ => {}
        }
    }

    pub fn day(&self, cell: &str) -> Result<NaiveDate, String> {
        // The readings with the day first come first.
        let readings = readings(cell);
        let (Some(&first), Some(&last)) = (readings.first(), readings.last()) else {
            return Err(format!("the due date {} is not a date such as 2030-01-31", quoted(cell)));
        };
        match (self.has_day_first, self.has_month_first) {
            _ if first == last => Ok(first),
            (true, false) => Ok(first),
            (false, true) => Ok(last),
            _ => Err(format!(
                "the due date {} is ambiguous, as it may be {first} or {last}: write the year first",
                quoted(cell)
            )),
        }
    }
}
