//! Payments as a wallet's user sees them.

use crate::{Address, AssetInfo, Error, Memo, Swap, error::Result};
use chrono::{DateTime, SecondsFormat, Utc};
use codec::{Decode, Encode};
use rand::{Rng, rngs::OsRng};
use serde::Serialize;
use std::{fmt, str::FromStr};
use tacit_protocol::{Amount, AssetId, BlockNumber, Movement, PaymentKey};

const MAX_LABEL: usize = 128;

/// The ID that a sender gives a payment. The chain sees only a keyed hash of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Label(String);

impl Label {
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

impl FromStr for Label {
    type Err = Error;

    /// Trims `text`, since a stray space must not make a second payment.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.is_empty() || text.chars().count() > MAX_LABEL || text.contains(char::is_control) {
            return Err(Error::Invalid(format!(
                "an ID is 1 to {MAX_LABEL} characters, with no control characters"
            )));
        }
        Ok(Self(text.into()))
    }
}

/// What an order does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Pays confidentially.
    Pay {
        /// Who is paid.
        payee: Address,
        /// What it is told.
        memo: Memo,
    },
    /// Creates money, as the asset's issuer. The amount is public.
    Issue {
        /// Who receives it.
        payee: Address,
    },
    /// Moves public money into the confidential balance.
    Deposit,
    /// Moves confidential money into the public balance.
    Withdraw,
    /// Destroys money from the confidential balance, as the asset's issuer. The amount is public.
    Burn,
    /// Pays the second leg of a swap. [`Swap::order`] makes it.
    Accept(Box<Swap>),
}

/// An instruction to move money, at most once.
#[derive(Clone, Debug)]
pub struct Order {
    /// Its ID.
    pub id: Label,
    /// The asset.
    pub asset: AssetInfo,
    /// Minor units of it.
    pub amount: Amount,
    /// What to do with them.
    pub action: Action,
}

/// How a payment moved money.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Kind {
    Transfer,
    Issue,
    Deposit,
    Withdrawal,
    Burn,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Kind {
    /// The kind of `movement`, and its amount if that is public.
    pub(crate) fn of(movement: Movement) -> (Self, Option<Amount>) {
        match movement {
            Movement::Transfer(_) => (Self::Transfer, None),
            Movement::Issue(amount) => (Self::Issue, Some(amount)),
            Movement::Deposit(amount) => (Self::Deposit, Some(amount)),
            Movement::Withdrawal(amount) => (Self::Withdrawal, Some(amount)),
            Movement::Burn(amount) => (Self::Burn, Some(amount)),
        }
    }
}

/// Which way, for this wallet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Direction {
    In,
    Out,
}

/// How far a payment has come. Later is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It was not paid, and no longer can be. Its ID is free again.
    Failed,
    /// It is in the journal, and no node is known to have it.
    Unsent,
    /// A node has it.
    Submitted,
    /// A final block admitted it. It is irrevocable.
    Paid,
    /// Final blocks have updated both balances.
    Settled,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One payment in a wallet's journal. Its encoding is the journal's format.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Entry {
    /// Its sender, and its ID on chain.
    pub key: PaymentKey<Address>,
    /// The sender's own ID for it, if this journal has seen that.
    pub label: Option<Label>,
    /// Who was paid. For a deposit, a withdrawal or a burn, the sender.
    pub recipient: Address,
    /// The asset.
    pub asset: AssetId,
    /// Minor units of it. A received amount comes from the ciphertext, never from the memo.
    pub amount: Amount,
    /// How it moved.
    pub kind: Kind,
    /// Its memo; `None` if the sender's was unreadable or misstated the amount.
    pub memo: Option<Memo>,
    /// How far it has come.
    pub status: Status,
    /// When it was admitted or, until then, first sent, in milliseconds since 1970.
    pub time: u64,
    /// The block that admitted it, and its position there.
    pub place: Option<(BlockNumber, u32)>,
}

impl Entry {
    /// The sender's own ID if it is known, and else the ID on chain.
    pub fn id(&self) -> String {
        self.label.as_ref().map_or_else(|| self.chain_id(), |label| label.0.clone())
    }

    /// The ID on chain, in hex.
    pub fn chain_id(&self) -> String {
        format!("0x{}", hex::encode(self.key.id.0))
    }

    /// Which way it moved for the account `own`, and who is at the other end.
    pub fn seen_by(&self, own: &Address) -> (Direction, Address) {
        if self.recipient == *own && !matches!(self.kind, Kind::Withdrawal | Kind::Burn) {
            (Direction::In, self.key.sender)
        } else {
            (Direction::Out, self.recipient)
        }
    }

    /// Whether `other` moves the same money to the same place.
    pub(crate) fn moves_like(&self, other: &Self) -> bool {
        let terms = |entry: &Self| (entry.kind, entry.recipient, entry.asset, entry.amount);
        terms(self) == terms(other)
    }
}

/// The local clock, in milliseconds since 1970.
pub(crate) fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
}

pub(crate) fn moment(millis: u64) -> DateTime<Utc> {
    i64::try_from(millis).ok().and_then(DateTime::from_timestamp_millis).unwrap_or_default()
}

/// Milliseconds since 1970, in RFC 3339.
pub fn timestamp(millis: u64) -> String {
    moment(millis).to_rfc3339_opts(SecondsFormat::Secs, true)
}
