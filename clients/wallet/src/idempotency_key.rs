//! The ID by which a sender makes sure that a payment is made at most once.

use crate::{Error, error::Result};
use codec::{Decode, Encode};
use rand::{Rng, rngs::OsRng};
use std::str::FromStr;

const MAX_CHARACTERS: usize = 128;

/// The ID that a sender gives a payment. The chain sees only a keyed hash of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub struct IdempotencyKey(String);

impl IdempotencyKey {
    /// An ID that no other payment has.
    pub fn random() -> Self {
        Self(hex::encode(OsRng.r#gen::<[u8; 10]>()))
    }

    /// The ID that is the same wherever `content` is, and says what `kind` of payment it names.
    pub(crate) fn derived(kind: &str, content: &impl Encode) -> Self {
        let digest = tacit_protocol::hash("tacit/label/v1", &(kind, content));
        Self(format!("{kind}-{}", hex::encode(&digest[..12])))
    }

    pub(crate) fn followed_by(self, suffix: &str) -> Self {
        Self(self.0 + suffix)
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What tells it from others. A number's leading zeros do not, since a spreadsheet drops them.
    pub(crate) fn significant(&self) -> &str {
        let rest = self.0.trim_start_matches('0');
        let is_number = rest.bytes().all(|it| it.is_ascii_digit());
        match rest {
            "" => "0",
            _ if is_number => rest,
            _ => &self.0,
        }
    }
}

impl FromStr for IdempotencyKey {
    type Err = Error;

    /// Trims `text`, since a stray space must not make a second payment.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.is_empty()
            || text.chars().count() > MAX_CHARACTERS
            || text.contains(char::is_control)
        {
            return Err(Error::Invalid(format!(
                "an ID is 1 to {MAX_CHARACTERS} characters, with no control characters"
            )));
        }
        Ok(Self(text.into()))
    }
}
