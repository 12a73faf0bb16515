//! Amounts as people write them. Nothing is ever rounded.

use crate::{Error, asset_name, error::Result, format_amount};
use std::str::FromStr;
use tacit_protocol::{Amount, AssetTerms};

/// A positive decimal number, not yet tied to an asset.
#[derive(Clone, Debug)]
pub struct Decimal {
    whole: String,
    fraction: String,
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let refuse = |why: &str| Err(Error::Invalid(format!("the amount {text:?} {why}")));
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = || whole.chars().chain(fraction.chars());
        if text.starts_with(['-', '−']) {
            return refuse("is negative");
        }
        if text.contains(',') {
            return refuse(
                "is ambiguous: a comma may mark thousands or decimals; \
                 write digits with at most a decimal point",
            );
        }
        if digits().next().is_none() || !digits().all(|c| c.is_ascii_digit()) {
            return refuse("is not a number such as 12.50");
        }
        if digits().all(|c| c == '0') {
            return refuse("is zero");
        }
        Ok(Self { whole: whole.into(), fraction: fraction.into() })
    }
}

impl Decimal {
    /// The number in minor units of `asset`, if it is a whole number of them that fits 64 bits.
    pub fn in_minor_units<A>(&self, asset: &AssetTerms<A>) -> Result<Amount> {
        let (Self { whole, fraction }, name, decimals) =
            (self, asset_name(asset), asset.decimals.into());
        let (kept, excess) = fraction.split_at(fraction.len().min(decimals));
        // Spare zeros lose nothing, unless they could be a thousands group, as in 1.000.
        if excess.contains(|c| c != '0') || (!excess.is_empty() && fraction.len() == 3) {
            let why =
                format!("{whole}.{fraction} has too many decimals: {name} has {decimals} decimals");
            return Err(Error::Invalid(why));
        }
        format!("{whole}{kept:0<decimals$}").parse().map_err(|_| {
            let most = format_amount(Amount::MAX, asset.decimals);
            Error::Invalid(format!("the amount is too large: the most is {most} {name}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    fn read(text: &str, decimals: u8) -> std::result::Result<Amount, String> {
        let name = b"EUR".to_vec().try_into().unwrap();
        let asset = AssetTerms { name, decimals, issuer: (), cap: 1, auditor: None };
        text.parse::<Decimal>()
            .and_then(|number| number.in_minor_units(&asset))
            .map_err(|e| e.to_string())
    }

    #[test]
    fn exact_amounts_are_read() {
        for (text, decimals, amount) in [
            ("12.50", 2, 1250),
            (" 12.5 ", 2, 1250),
            (".5", 2, 50),
            ("007", 2, 700),
            ("1.2500", 2, 125),
            ("100.00", 0, 100),
            ("1.000", 3, 1000),
            ("184467440737095516.15", 2, u64::MAX),
        ] {
            assert_eq!(read(text, decimals), Ok(amount), "{text}");
        }
    }

    #[test]
    fn other_amounts_are_refused_with_the_cause() {
        for (text, decimals, cause) in [
            ("1.005", 2, "EUR has 2 decimals"),
            ("1.000", 2, "EUR has 2 decimals"),
            ("1.000", 0, "EUR has 0 decimals"),
            ("0.5", 0, "EUR has 0 decimals"),
            ("1,000", 2, "ambiguous"),
            ("12,50", 2, "ambiguous"),
            ("-5", 2, "negative"),
            ("0.00", 2, "zero"),
            ("184467440737095516.16", 2, "too large"),
        ] {
            assert!(read(text, decimals).unwrap_err().contains(cause), "{text}");
        }
        for text in ["", ".", "1e3", "1 000", "1.2.3", "NaN", "0x10", "+1", "١٢"] {
            assert!(read(text, 2).unwrap_err().contains("not a number"), "{text}");
        }
    }

    #[test]
    fn formatting_round_trips() {
        assert_eq!(
            [format_amount(5, 2), format_amount(0, 2), format_amount(5, 0)],
            ["0.05", "0.00", "5"]
        );
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let amount = (rng.r#gen::<u64>() >> rng.gen_range(0..64)).max(1);
            let decimals = rng.gen_range(0..=18);
            assert_eq!(read(&format_amount(amount, decimals), decimals), Ok(amount));
        }
    }
}
