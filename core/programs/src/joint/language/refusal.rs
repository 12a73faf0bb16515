//! Why an expression means nothing. Its reader adds the place.

use crate::joint::formula::Undefined;

pub struct Refusal(pub String);

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self(why)
    }
}

impl From<&str> for Refusal {
    fn from(why: &str) -> Self {
        Self(why.into())
    }
}

impl From<Undefined> for Refusal {
    fn from(why: Undefined) -> Self {
        Self(why.to_string())
    }
}
