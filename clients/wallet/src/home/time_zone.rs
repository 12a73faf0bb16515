//! The company's time zone, which decides on which day a moment falls.

use crate::{Error, Home, error::Result, files};
use chrono_tz::{TZ_VARIANTS, Tz};
use serde::{Deserialize, Serialize};

const FILE: &str = "time-zone.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct TimeZoneFile {
    version: u32,
    time_zone: Tz,
}

/// The zone with this IANA name, in any letter case. An abbreviation is refused: `EST` has no summer time, which
/// few who type it expect.
pub fn parse_time_zone(name: &str) -> Result<Tz> {
    let found = TZ_VARIANTS.iter().find(|zone| zone.name().eq_ignore_ascii_case(name.trim()));
    found.copied().filter(|zone| *zone == Tz::UTC || zone.name().contains('/')).ok_or_else(|| {
        Error::Invalid(
            "a time zone is UTC, or a region and a city, such as Europe/Berlin or America/New_York"
                .into(),
        )
    })
}

impl Home {
    /// The company's time zone. It is UTC until it is set.
    pub fn time_zone(&self) -> Result<Tz> {
        Ok(self.chosen_time_zone()?.unwrap_or(Tz::UTC))
    }

    pub(crate) fn chosen_time_zone(&self) -> Result<Option<Tz>> {
        let file = files::read_json::<TimeZoneFile>(&self.path().join(FILE), VERSION)?;
        Ok(file.map(|file| file.time_zone))
    }

    /// Sets it, for all of the home's wallets.
    pub fn set_time_zone(&self, time_zone: Tz) -> Result<()> {
        files::write_json(&self.path().join(FILE), &TimeZoneFile { version: VERSION, time_zone })
    }
}

#[cfg(test)]
#[test]
fn a_home_is_in_utc_until_it_is_given_a_zone_by_its_full_name() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    assert_eq!(home.time_zone().unwrap(), Tz::UTC);
    home.set_time_zone(parse_time_zone(" europe/berlin").unwrap()).unwrap();
    assert_eq!(home.time_zone().unwrap(), Tz::Europe__Berlin);
    assert_eq!(parse_time_zone("utc").unwrap(), Tz::UTC);
    for name in ["", "EST", "Berlin", "+01:00", "Europe/Nowhere"] {
        assert!(parse_time_zone(name).is_err(), "{name}");
    }
}
