//! One number, as people write it.

use crate::currency;
use std::fmt::Write;

/// The hyphen, the minus sign and the en dash.
const MINUSES: [char; 3] = ['-', '−', '–'];
const SIGNS: [char; 6] = ['-', '−', '–', '+', '(', ')'];
/// Marks that can only stand for thousands: apostrophes, and plain, no-break and narrow spaces.
const THOUSANDS_MARKS: [char; 6] = ['\'', '’', ' ', '\u{A0}', '\u{2009}', '\u{202F}'];

/// What parts a number's decimals from its whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// What a number is worth, which may depend on the file's decimal mark.
#[derive(Clone, Copy)]
pub enum Reading {
    /// Such as `1 234`, or a number that a workbook stores as one.
    Settled(f64),
    /// Such as `12,5` or `1.234.567`, which make sense with only one decimal mark.
    Only(DecimalMark, f64),
    /// Such as `1,234`.
    Either { with_point: f64, with_comma: f64 },
}

/// A cell taken apart.
pub struct Written<'a> {
    /// The currency's sign or code, as it is written.
    pub unit: Option<&'a str>,
    pub negative: bool,
    percent: bool,
    /// With their marks.
    digits: &'a str,
    exponent: Option<i16>,
}

impl<'a> Written<'a> {
    /// `None` unless it has digits, with no more than signs and a currency around them.
    pub fn parse(cell: &'a str) -> Option<Self> {
        let first = cell.bytes().position(|byte| byte.is_ascii_digit())?;
        let last = cell.bytes().rposition(|byte| byte.is_ascii_digit())?;
        // The point belongs to the number in `$.50`, but not in `Rs.50`.
        let before = match cell[..first].strip_suffix(['.', ',']) {
            Some(before) if !before.ends_with(char::is_alphabetic) => before,
            _ => &cell[..first],
        };
        // The dash in `12.-` stands for no cents, and is not a minus.
        let after = &cell[last + 1..];
        let after = after.strip_prefix(['.', ',']).map_or(after, |s| s.trim_start_matches(MINUSES));
        let number = &cell[before.len()..=last];
        let (digits, exponent) = match number.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, Some(exponent.replace('−', "-").parse().ok()?)),
            None => (number, None),
        };
        let ((opening, prefix), (closing, suffix)) = (sign_and_unit(before), sign_and_unit(after));
        let negative = match (opening, closing) {
            (None | Some('+'), None) | (None, Some('+')) => false,
            (Some('('), Some(')')) => true,
            (Some(sign), None) | (None, Some(sign)) if MINUSES.contains(&sign) => true,
            _ => return None,
        };
        let unit = match (prefix, suffix) {
            ("", "" | "%") => None,
            (unit, "") | ("", unit) if currency::is_currency(unit) => Some(unit),
            _ if currency::of(prefix)? == currency::of(suffix)? => Some(suffix),
            _ => return None,
        };
        Some(Self { unit, negative, percent: suffix == "%", digits, exponent })
    }

    /// Its size exactly, as [`plain_decimal`] writes it, if it makes sense with this decimal `mark`.
    /// That leaves out any percent sign or exponent: see [`Self::is_scaled`].
    pub fn digits(&self, mark: DecimalMark) -> Option<String> {
        self.parts(mark).map(|(whole, fraction)| plain_decimal(whole, fraction))
    }

    /// Whether it has a percent sign or an exponent.
    pub fn is_scaled(&self) -> bool {
        self.percent || self.exponent.is_some()
    }

    /// `None` if the digits and marks make no finite number.
    pub(crate) fn reading(&self) -> Option<Reading> {
        if !self.digits.contains(['.', ',']) {
            return self.value(DecimalMark::Point).map(Reading::Settled);
        }
        match (self.value(DecimalMark::Point), self.value(DecimalMark::Comma)) {
            (Some(with_point), Some(with_comma)) => {
                Some(Reading::Either { with_point, with_comma })
            }
            (Some(value), None) => Some(Reading::Only(DecimalMark::Point, value)),
            (None, value) => Some(Reading::Only(DecimalMark::Comma, value?)),
        }
    }

    /// Whether it looks as a program prints it, with neither a comma nor a currency.
    pub fn is_plain(&self) -> bool {
        self.unit.is_none() && !self.digits.contains(',')
    }

    /// The whole part with its thousands marks, and the fraction.
    fn parts(&self, mark: DecimalMark) -> Option<(&str, &str)> {
        let (decimal, thousands) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        let (whole, fraction) = self.digits.split_once(decimal).unwrap_or((self.digits, ""));
        let whole_is_valid =
            is_digits(whole) || (self.exponent.is_none() && is_grouped(whole, thousands));
        (whole_is_valid && is_digits(fraction)).then_some((whole, fraction))
    }

    pub(crate) fn value(&self, mark: DecimalMark) -> Option<f64> {
        let (whole, fraction) = self.parts(mark)?;
        let mut text = String::with_capacity(self.digits.len() + 8);
        text.extend(whole.chars().filter(char::is_ascii_digit));
        text.extend([".", fraction]);
        // A percentage shifts the exponent, since dividing would round a second time.
        let exponent = i32::from(self.exponent.unwrap_or(0)) - if self.percent { 2 } else { 0 };
        if exponent != 0 {
            write!(text, "e{exponent}").ok()?;
        }
        let size = text.parse::<f64>().ok().filter(|size| size.is_finite())?;
        Some(if self.negative { -size } else { size })
    }
}

/// The digits of `whole` without leading zeros, then a point and the `fraction` if there is one.
pub fn plain_decimal(whole: &str, fraction: &str) -> String {
    let digits = whole.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0');
    let mut text = String::from_iter(digits);
    if text.is_empty() {
        text.push('0');
    }
    if !fraction.is_empty() {
        text.extend([".", fraction]);
    }
    text
}

/// Splits what stands on one side of the digits, in either order: `-$` or `$-`.
fn sign_and_unit(affix: &str) -> (Option<char>, &str) {
    let affix = affix.trim();
    match (affix.strip_prefix(SIGNS), affix.strip_suffix(SIGNS)) {
        (Some(unit), _) => (affix.chars().next(), unit.trim()),
        (_, Some(unit)) => (affix.chars().next_back(), unit.trim()),
        _ => (None, affix),
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `whole` is grouped by one mark, as `1,234,567` or the Indian `12,34,567`.
fn is_grouped(whole: &str, thousands: char) -> bool {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let mut groups = whole.split(mark);
    let (Some(first), Some(last)) = (groups.next(), groups.next_back()) else { return false };
    let middle_has = |size: usize| {
        (1..=size).contains(&first.len())
            && groups.clone().all(|group| group.len() == size && is_digits(group))
    };
    (mark == thousands || THOUSANDS_MARKS.contains(&mark))
        && !first.starts_with('0')
        && (last.len() == 3 && is_digits(last))
        && (middle_has(3) || middle_has(2))
}
