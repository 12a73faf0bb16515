//! Choosing among the payments that an auditor has read.
//!
//! A filter applies only after a payment is read, so the node never learns what the auditor looks for.

use crate::{Address, AssetInfo, Decimal, Error, Kind, error::Result};
use std::{ops::RangeInclusive, str::FromStr};
use tacit_protocol::Amount;

/// A kind of payment that an auditor can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AuditedKind {
    /// Every payment that moved money in this way, whatever else marks it.
    Moved(Kind),
    /// A leg of a swap.
    Swap,
    /// A forced transfer, or the forced deposit before one.
    Forced,
    /// A line of a cycle.
    Cleared,
}

const KINDS: [(&str, AuditedKind); 8] = [
    ("transfer", AuditedKind::Moved(Kind::Transfer)),
    ("issue", AuditedKind::Moved(Kind::Issue)),
    ("deposit", AuditedKind::Moved(Kind::Deposit)),
    ("withdrawal", AuditedKind::Moved(Kind::Withdrawal)),
    ("burn", AuditedKind::Moved(Kind::Burn)),
    ("swap", AuditedKind::Swap),
    ("forced", AuditedKind::Forced),
    ("cleared", AuditedKind::Cleared),
];

impl FromStr for AuditedKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = KINDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(_, kind)| *kind).ok_or_else(|| {
            Error::Invalid(format!("a kind is one of {}", KINDS.map(|(name, _)| name).join(", ")))
        })
    }
}

/// Which payments an auditor wants. The default is all of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaymentFilter {
    /// Only those from or to this account.
    pub account: Option<Address>,
    /// Only those of so many minor units.
    pub amounts: RangeInclusive<Amount>,
    /// Only those of this kind.
    pub kind: Option<AuditedKind>,
}

impl Default for PaymentFilter {
    fn default() -> Self {
        Self { account: None, amounts: 0..=Amount::MAX, kind: None }
    }
}

impl PaymentFilter {
    /// Reads the least and the greatest amount, and the kind, as a user wrote them.
    pub fn parse(
        asset: &AssetInfo,
        account: Option<Address>,
        [min, max]: [Option<&str>; 2],
        kind: Option<&str>,
    ) -> Result<Self> {
        let amount = |text: &str| text.parse::<Decimal>()?.in_minor_units(&asset.terms);
        let (min, max) = (min.map_or(Ok(0), amount)?, max.map_or(Ok(Amount::MAX), amount)?);
        if min > max {
            let [min, max] = [min, max].map(|it| asset.describe(it));
            return Err(Error::Invalid(format!(
                "the least amount, {min}, is above the greatest, {max}"
            )));
        }
        Ok(Self { account, amounts: min..=max, kind: kind.map(str::parse).transpose()? })
    }
}
