//! The strings that have a fixed form.

use schemars::JsonSchema;
use serde::Serialize;
use std::{
    fmt,
    time::{Duration, SystemTime, UNIX_EPOCH},
};
use tacit_wallet::{AssetInfo, timestamp};
use ts_rs::TS;

/// SS58.
#[derive(Clone, Copy, Serialize, TS, JsonSchema)]
pub struct Address(
    #[ts(type = "string")]
    #[schemars(with = "String")]
    tacit_wallet::Address,
);

/// In the asset's units, with all of its decimals and a point, such as "12.50".
#[derive(Clone, Serialize, TS, JsonSchema)]
pub struct Amount(pub(crate) String);

/// RFC 3339, in UTC.
#[derive(Clone, Debug, PartialEq, Serialize, TS, JsonSchema)]
#[schemars(extend("format" = "date-time"))]
pub struct Time(pub(crate) String);

/// The age, by this computer's clock, of a block whose time is `millis`. Block zero has no time, and so no age.
pub fn age_of(millis: u64) -> Option<Duration> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    (millis > 0).then(|| now.saturating_sub(Duration::from_millis(millis)))
}

impl From<tacit_wallet::Address> for Address {
    fn from(address: tacit_wallet::Address) -> Self {
        Self(address)
    }
}

impl Amount {
    pub fn new(asset: &AssetInfo, minor_units: tacit_protocol::Amount) -> Self {
        Self(asset.format(minor_units))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Time {
    /// The time `millis` milliseconds after the start of 1970.
    pub fn new(millis: u64) -> Self {
        Self(timestamp(millis))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}
