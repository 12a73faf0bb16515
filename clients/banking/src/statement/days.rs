//! Where a day starts and ends in a time zone.

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;

/// Clocks have skipped a whole day, but no more.
const MOST_MINUTES_SKIPPED: i64 = 24 * 60;

/// The first moment of `day` in `zone`. Where the clocks skip midnight, that is the moment that they skip to.
pub fn start_of_day(day: NaiveDate, zone: impl TimeZone) -> DateTime<Utc> {
    let midnight = day.and_time(NaiveTime::MIN);
    let first = (0..=MOST_MINUTES_SKIPPED).find_map(|minutes| {
        let time = midnight.checked_add_signed(TimeDelta::minutes(minutes))?;
        zone.from_local_datetime(&time).earliest()
    });
    first.map_or(midnight.and_utc(), |first| first.to_utc())
}

/// The start of its last second.
pub fn end_of_day(day: NaiveDate, zone: Tz) -> DateTime<Utc> {
    let end = |next| start_of_day(next, zone) - TimeDelta::seconds(1);
    day.succ_opt().map_or(DateTime::<Utc>::MAX_UTC, end)
}

#[cfg(test)]
#[test]
fn a_day_is_as_long_as_the_clocks_make_it() {
    for (zone, day, start, hours) in [
        (Tz::UTC, "2027-03-28", "2027-03-28T00:00:00Z", 24),
        (Tz::Asia__Kathmandu, "2027-03-28", "2027-03-27T18:15:00Z", 24),
        (Tz::Europe__Berlin, "2027-03-28", "2027-03-27T23:00:00Z", 23),
        (Tz::Europe__Berlin, "2027-10-31", "2027-10-30T22:00:00Z", 25),
        // No midnight, two midnights, and no day.
        (Tz::America__Sao_Paulo, "2018-11-04", "2018-11-04T03:00:00Z", 23),
        (Tz::America__Havana, "2023-11-05", "2023-11-05T04:00:00Z", 25),
        (Tz::Pacific__Apia, "2011-12-30", "2011-12-30T10:00:00Z", 0),
    ] {
        let (day, start) = (day.parse().unwrap(), start.parse::<DateTime<Utc>>().unwrap());
        assert_eq!(start_of_day(day, zone), start, "{zone}");
        assert_eq!((end_of_day(day, zone) - start).num_seconds(), hours * 3600 - 1, "{zone}");
    }
}
