//! Exact amounts: as digits with at most a decimal point, and as sums of those.

use crate::quote::quoted;
use std::fmt;

/// The most decimals that an asset has.
const SUM_DECIMALS: usize = 18;

/// `amount` minor units, with all of the asset's `decimals`.
pub fn format_amount(amount: u64, decimals: u8) -> String {
    with_point(amount.into(), decimals.into())
}

fn with_point(units: u128, decimals: usize) -> String {
    let mut text = format!("{units:0width$}", width = decimals + 1);
    if decimals > 0 {
        text.insert(text.len() - decimals, '.');
    }
    text
}

/// The same number, without those zeros at its end that come after `decimals` decimals.
pub fn without_spare_zeros(digits: &str, decimals: u8) -> &str {
    let Some((whole, fraction)) = digits.split_once('.') else { return digits };
    let needed = fraction.trim_end_matches('0').len();
    match needed.max(decimals.into()).min(fraction.len()) {
        0 => whole,
        kept => &digits[..whole.len() + 1 + kept],
    }
}

/// Refuses what cannot be paid. `written` is the amount as the file has it.
pub fn check_positive(digits: &str, is_negative: bool, written: &str) -> Result<(), String> {
    if !digits.contains(|c| matches!(c, '1'..='9')) {
        return Err("the amount is zero".into());
    }
    if is_negative {
        return Err(format!("the amount {} is negative", quoted(written)));
    }
    Ok(())
}

/// An exact sum of amounts of any assets, as control sums and totals rows are.
#[derive(Clone, Copy, PartialEq)]
pub enum Sum {
    /// In units of the last of [`SUM_DECIMALS`].
    Known(u128),
    /// Some part could not be read, which is a problem of that part's line.
    Unknown,
    /// It has more digits than any asset's amounts.
    OutOfRange,
}

impl Default for Sum {
    fn default() -> Self {
        Self::Known(0)
    }
}

impl Sum {
    pub fn of(digits: &str) -> Self {
        let digits = without_spare_zeros(digits, 0);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        match format!("{whole}{fraction:0<SUM_DECIMALS$}").parse() {
            Ok(units) if fraction.len() <= SUM_DECIMALS => Self::Known(units),
            _ => Self::OutOfRange,
        }
    }

    pub fn add(&mut self, other: Self) {
        *self = match (*self, other) {
            (Self::Known(a), Self::Known(b)) => {
                a.checked_add(b).map_or(Self::OutOfRange, Self::Known)
            }
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            _ => Self::OutOfRange,
        }
    }

    /// Whether it is known to be `other`.
    pub fn equals(self, other: Self) -> bool {
        matches!(self, Self::Known(_)) && self == other
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Known(units) => {
                f.write_str(without_spare_zeros(&with_point(units, SUM_DECIMALS), 2))
            }
            Self::Unknown => f.write_str("an unknown sum"),
            Self::OutOfRange => f.write_str("a sum with too many digits"),
        }
    }
}
