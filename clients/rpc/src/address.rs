//! Reading an SS58 address from outside. The decoder behind `Address`'s own `FromStr` and `Deserialize`
//! panics on some long texts, so use these instead.

use crate::Address;
use serde::{Deserialize, Deserializer, de::Error};

/// No address is longer.
const MAX_BYTES: usize = 50;

/// The address that `text` is, if its checksum holds.
pub fn parse(text: &str) -> Option<Address> {
    (text.len() <= MAX_BYTES).then(|| text.parse().ok())?
}

/// For serde's `deserialize_with`.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Address, D::Error> {
    parse(&String::deserialize(deserializer)?)
        .ok_or(D::Error::custom("an address fails its SS58 checksum"))
}

#[cfg(test)]
#[test]
fn a_long_text_is_no_address() {
    assert_eq!(parse(&"1".repeat(133)), None);
    assert_eq!(parse(&Address::from([7; 32]).to_string()), Some([7; 32].into()));
}
