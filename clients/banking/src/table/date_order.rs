//! Whether a column of dates has the day or the month first.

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

    /// The days that `cell` may mean in this column. More than one only if the column leaves that open.
    pub fn readings(&self, cell: &str) -> Vec<NaiveDate> {
        // The readings with the day first come first.
        let readings = readings(cell);
        match (self.has_day_first, self.has_month_first) {
            (true, false) => Vec::from_iter(readings.first().copied()),
            (false, true) => Vec::from_iter(readings.last().copied()),
            _ => readings,
        }
    }

    pub fn due_date(&self, cell: &str) -> Result<NaiveDate, String> {
        let readings = self.readings(cell);
        let (Some(&first), Some(&last)) = (readings.first(), readings.last()) else {
            return Err(format!("the due date {} is not a date such as 2030-01-31", quoted(cell)));
        };
        (first == last).then_some(first).ok_or_else(|| {
            let cell = quoted(cell);
            format!("the due date {cell} is ambiguous, as it may be {first} or {last}: write the year first")
        })
    }
}
