//! International bank account numbers.

use crate::quote::quoted;
use iban::{IbanLike, ParseBaseIbanError, ParseIbanError};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// An IBAN with the right check digits, and the form that its country prescribes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Iban(iban::Iban);

/// Why a text is no IBAN.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text} is not a valid IBAN: {cause}")]
pub struct InvalidIban {
    text: String,
    cause: &'static str,
}

impl Iban {
    /// Whether `text` was meant as an IBAN, valid or not, rather than as a name or an address.
    pub(crate) fn is_meant_by(text: &str) -> bool {
        match electronic(text).as_bytes() {
            [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', account @ ..] => {
                let digits = account.iter().filter(|byte| byte.is_ascii_digit()).count();
                (11..=30).contains(&account.len())
                    && account.iter().all(u8::is_ascii_alphanumeric)
                    && digits > account.len() / 2
            }
            _ => false,
        }
    }
}

fn electronic(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase()).collect()
}

impl FromStr for Iban {
    type Err = InvalidIban;

    fn from_str(text: &str) -> Result<Self, InvalidIban> {
        electronic(text).parse().map(Self).map_err(|error| {
            let cause = match error {
                ParseIbanError::InvalidBaseIban { source: ParseBaseIbanError::InvalidChecksum } => {
                    "its check digits do not match, so look for a typing error"
                }
                ParseIbanError::InvalidBaseIban { .. } => {
                    "that is a country code, two check digits and up to 30 letters and digits"
                }
                ParseIbanError::InvalidBban(_) => "its length or form is not that of its country",
                ParseIbanError::UnknownCountry(_) => "its country has no IBANs",
            };
            InvalidIban { text: quoted(text), cause }
        })
    }
}

/// The electronic form: in upper case, without spaces.
impl fmt::Display for Iban {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.0.electronic_str())
    }
}

impl TryFrom<String> for Iban {
    type Error = InvalidIban;

    fn try_from(text: String) -> Result<Self, InvalidIban> {
        text.parse()
    }
}

impl From<Iban> for String {
    fn from(iban: Iban) -> Self {
        iban.to_string()
    }
}
