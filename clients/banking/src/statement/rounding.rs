//! A statement's amounts, with no more digits than ISO 20022 allows.
//!
//! Balances are rounded down, and an entry is the change of the rounded balance. So the entries add
//! up from the opening balance to the closing one, and each statement opens where the last closed.

use super::Statement;
use crate::{Error, format_amount};

const MAX_DIGITS: u8 = 18;
const MAX_DECIMALS: u8 = 5;
const LARGEST: u64 = 10u64.pow(MAX_DIGITS as u32) - 1;

#[derive(Clone, Copy)]
pub struct Amount {
    /// In units of the last decimal that is written.
    pub units: u64,
    pub is_exact: bool,
}

pub struct Rounded {
    pub decimals: u8,
    pub opening: Amount,
    pub closing: Amount,
    /// One for each booking.
    pub entries: Vec<Amount>,
}

impl Rounded {
    /// The amounts of a `statement` whose currency may have a `minor_unit`.
    pub fn of(statement: &Statement, minor_unit: Option<u8>) -> Result<Self, Error> {
        let (mut closing, mut balances) = (statement.opening, vec![statement.opening]);
        for booking in &statement.bookings {
            closing = booking.applied_to(closing)?;
            balances.push(closing);
        }
        let peak_digits = balances.iter().max().and_then(|peak| peak.checked_ilog10());
        let whole_digits =
            peak_digits.map_or(0, |log| log as u8 + 1).saturating_sub(statement.decimals);
        let room = MAX_DIGITS.saturating_sub(whole_digits);
        let decimals = statement.decimals.min(minor_unit.unwrap_or(MAX_DECIMALS)).min(room);

        // A step too large for a `u64` is above every amount, as the largest `u128` is.
        let step = 10u128.saturating_pow((statement.decimals - decimals).into());
        let round = |exact: u64| (u128::from(exact) / step).min(LARGEST.into()) as u64;
        let amount = |units: u64, exact: u64| Amount {
            units,
            is_exact: u128::from(units).checked_mul(step) == Some(exact.into()),
        };
        let entries = statement.bookings.iter().zip(balances.windows(2));
        let entries = entries
            .map(|(booking, pair)| amount(round(pair[0]).abs_diff(round(pair[1])), booking.amount));
        let [opening, closing] = [statement.opening, closing].map(|it| amount(round(it), it));
        Ok(Self { decimals, opening, closing, entries: entries.collect() })
    }

    pub fn is_exact(&self) -> bool {
        [self.opening, self.closing].iter().chain(&self.entries).all(|amount| amount.is_exact)
    }

    /// The sum of `entries`, unless it has too many digits.
    pub fn sum(&self, mut entries: impl Iterator<Item = Amount>) -> Option<String> {
        let sum = entries.try_fold(0u64, |sum, entry| sum.checked_add(entry.units));
        sum.filter(|&sum| sum <= LARGEST).map(|sum| format_amount(sum, self.decimals))
    }
}
