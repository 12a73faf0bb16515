//! The days on which payments are due, and the moments at which those days begin.

use crate::{
    Error, Home,
    error::Result,
    time::{DAY_MILLIS, day_of},
};
use chrono::{Datelike, Days, Local, Months, NaiveDate, NaiveTime, Utc};
use chrono_tz::Tz;
use codec::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use tacit_banking::start_of_day;

/// No time zone is further ahead of UTC.
const MOST_AHEAD_MILLIS: u64 = 14 * DAY_MILLIS / 24;

/// A day, in a form that can be stored and signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Day(pub NaiveDate);

impl Encode for Day {
    fn encode_to<T: codec::Output + ?Sized>(&self, output: &mut T) {
        self.0.num_days_from_ce().encode_to(output);
    }
}

impl Decode for Day {
    fn decode<I: codec::Input>(input: &mut I) -> std::result::Result<Self, codec::Error> {
        let day = NaiveDate::from_num_days_from_ce_opt(i32::decode(input)?);
        day.map(Self).ok_or("no such day".into())
    }
}

/// A day, and when it begins where it was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Due {
    pub day: Day,
    /// In milliseconds since 1970.
    pub start: u64,
}

impl Due {
    /// Whether its day begins at that moment somewhere. The owners read the day, and the chain holds to the moment.
    pub fn is_sound(&self) -> bool {
        let midnight = self.day.0.and_time(NaiveTime::MIN).and_utc().timestamp_millis();
        u64::try_from(midnight).is_ok_and(|it| {
            (it.saturating_sub(MOST_AHEAD_MILLIS)..it + DAY_MILLIS).contains(&self.start)
        })
    }
}

/// The company's time zone or, where none is set, this machine's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Zone(Option<Tz>);

impl Encode for Zone {
    fn encode_to<T: codec::Output + ?Sized>(&self, output: &mut T) {
        self.0.map(|it| it.name()).encode_to(output);
    }
}

impl Decode for Zone {
    fn decode<I: codec::Input>(input: &mut I) -> std::result::Result<Self, codec::Error> {
        let zone = Option::<String>::decode(input)?.map(|name| name.parse()).transpose();
        zone.map(Self).map_err(|_| "no such time zone".into())
    }
}

impl Zone {
    pub fn of(home: &Home) -> Result<Self> {
        home.chosen_time_zone().map(Self)
    }

    pub fn chosen(self) -> Option<Tz> {
        self.0
    }

    /// The day that it is at a `time`.
    pub fn day(self, time: u64) -> NaiveDate {
        match self.0 {
            Some(zone) => day_of(time, zone),
            None => day_of(time, Local),
        }
    }

    pub fn due(self, day: NaiveDate) -> Result<Due> {
        let start = match self.0 {
            Some(zone) => start_of_day(day, zone),
            // Statements then count in UTC, and must not show a payment before its day.
            None => start_of_day(day, Local).max(start_of_day(day, Utc)),
        };
        let start = start.timestamp_millis().try_into();
        let start = start.map_err(|_| Error::Invalid(format!("nothing can be due on {day}")))?;
        Ok(Due { day: Day(day), start })
    }
}

/// How often a standing order pays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Frequency {
    /// On its first day's weekday.
    Weekly,
    /// On its first day's number, or on the last day of a month that lacks that.
    Monthly,
    /// On the last day of each month.
    MonthEnd,
}

impl Frequency {
    /// The word by which users name it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Weekly => "week",
            Self::Monthly => "month",
            Self::MonthEnd => "month-end",
        }
    }

    /// Its days from the `first` on. Each counts from that one, so a short month moves no later day.
    pub(crate) fn days(self, first: NaiveDate) -> impl Iterator<Item = NaiveDate> {
        (0..).map_while(move |count| match self {
            Self::Weekly => first.checked_add_days(Days::new(7 * u64::from(count))),
            Self::Monthly => first.checked_add_months(Months::new(count)),
            Self::MonthEnd => {
                first.with_day(1)?.checked_add_months(Months::new(count + 1))?.pred_opt()
            }
        })
    }
}

impl FromStr for Frequency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = [Self::Weekly, Self::Monthly, Self::MonthEnd];
        let found = all.into_iter().find(|it| it.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| {
            Error::Invalid("a standing order pays every week, month or month-end".into())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timestamp;

    #[test]
    fn a_short_month_moves_only_its_own_day() {
        let days = |every: Frequency, first: &str| {
            Vec::from_iter(every.days(first.parse().unwrap()).take(4).map(|it| it.to_string()))
                .join(" ")
        };
        assert_eq!(
            days(Frequency::Monthly, "2027-12-31"),
            "2027-12-31 2028-01-31 2028-02-29 2028-03-31"
        );
        assert_eq!(
            days(Frequency::Monthly, "2027-01-30"),
            "2027-01-30 2027-02-28 2027-03-30 2027-04-30"
        );
        assert_eq!(
            days(Frequency::MonthEnd, "2027-02-10"),
            "2027-02-28 2027-03-31 2027-04-30 2027-05-31"
        );
        assert_eq!(
            days(Frequency::Weekly, "2027-12-24"),
            "2027-12-24 2027-12-31 2028-01-07 2028-01-14"
        );
    }

    #[test]
    fn a_day_begins_at_its_own_midnight_whatever_the_clocks_do() {
        for (zone, day, start) in [
            (Tz::Europe__Berlin, "2027-03-28", "2027-03-27T23:00:00Z"),
            (Tz::Europe__Berlin, "2027-03-29", "2027-03-28T22:00:00Z"),
            (Tz::Pacific__Kiritimati, "2027-01-01", "2026-12-31T10:00:00Z"),
            // This day has no midnight.
            (Tz::America__Sao_Paulo, "2018-11-04", "2018-11-04T03:00:00Z"),
        ] {
            let (zone, day) = (Zone(Some(zone)), day.parse().unwrap());
            let due = zone.due(day).unwrap();
            assert_eq!(timestamp(due.start), start);
            assert!(due.is_sound() && zone.day(due.start) == day && zone.day(due.start - 1) < day);
            assert!(!Due { start: due.start - DAY_MILLIS, ..due }.is_sound());
            assert!(!Due { start: due.start + 2 * DAY_MILLIS, ..due }.is_sound());
        }
    }
}
