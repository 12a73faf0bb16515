//! The chain's times, which are milliseconds since 1970, as dates and as text.

use chrono::{DateTime, NaiveDate, SecondsFormat, TimeZone, Utc};

pub const DAY_MILLIS: u64 = 24 * 60 * 60 * 1000;

pub fn moment(millis: u64) -> DateTime<Utc> {
    i64::try_from(millis).ok().and_then(DateTime::from_timestamp_millis).unwrap_or_default()
}

pub fn day_of(millis: u64, zone: impl TimeZone) -> NaiveDate {
    moment(millis).with_timezone(&zone).date_naive()
}

/// Milliseconds since 1970, in RFC 3339.
pub fn timestamp(millis: u64) -> String {
    moment(millis).to_rfc3339_opts(SecondsFormat::Secs, true)
}
