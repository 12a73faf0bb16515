//! What has become of a swap's offer.

use serde::Serialize;
use std::fmt;

/// What has become of an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SwapStatus {
    /// It can be accepted.
    Open,
    /// Both legs are paid.
    Swapped,
    /// Its time has passed.
    Expired,
    /// The proposer has made another call in its asset, or used its ID.
    Void,
}

impl fmt::Display for SwapStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
