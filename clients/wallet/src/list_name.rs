//! How users name a list.

use codec::{Decode, Encode};
use std::{fmt, str::FromStr};
use tacit_protocol::ListId;

/// A list's number, as users see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct ListName(pub ListId);

impl fmt::Display for ListName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "list-{}", self.0)
    }
}

impl FromStr for ListName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        let number = text.strip_prefix("list-").unwrap_or(&text).parse();
        number.map(Self).map_err(|_| "a list has a name such as list-7")
    }
}
