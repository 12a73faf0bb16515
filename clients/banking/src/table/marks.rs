//! From an amount's cell to its digits, which takes knowing the decimal mark.

use super::{
    DIGITS_KEPT, check_formula,
    columns::{Column, Columns},
    units::split_symbol,
};
use crate::{MAX_PAYMENTS, Remark, Setting, amount::without_spare_zeros, quote::quoted};
use tacit_tables::{DecimalMark, Row, Table, Written};

/// The digits after a mark that may stand for thousands.
const GROUP: u8 = 3;
/// From here on, the digits that a spreadsheet keeps end too close to the cents.
const LARGE: f64 = 1e12;
/// Nobody types this many digits, while the binary error of a formula fills them.
const COMPUTED_DIGITS: usize = 13;
/// What follows an asset's last decimal in such an error.
const NOISE: [&str; 2] = ["000000", "999999"];

/// An amount's cell, taken apart.
pub struct Number<'a> {
    cell: &'a str,
    /// Whether a workbook stores it as a number.
    pub is_stored: bool,
    pub symbol: Option<&'a str>,
    pub written: Written<'a>,
}

impl<'a> Number<'a> {
    pub fn parse(row: &'a Row, index: usize, setting: &Setting) -> Result<Self, String> {
        let cell = row.shown(index);
        if cell.is_empty() {
            return Err("the row has no amount".into());
        }
        check_formula(row, index, Column::Amount)?;
        let (number, symbol) = split_symbol(cell, setting);
        let written = Written::parse(number).ok_or_else(|| not_a_number(cell))?;
        if written.is_scaled() {
            let cell = quoted(cell);
            return Err(format!("the amount {cell} has an exponent or a %: write it out in full"));
        }
        Ok(Self { cell, is_stored: row.is_number(index), symbol, written })
    }

    /// Its digits if the decimal mark is a point, and if it is a comma.
    pub fn readings(&self) -> [Option<String>; 2] {
        let with_comma = self.written.digits(DecimalMark::Comma).filter(|_| !self.is_stored);
        [self.written.digits(DecimalMark::Point), with_comma]
    }
}

fn not_a_number(cell: &str) -> String {
    format!("the amount {} is not a number", quoted(cell))
}

/// What a table's amounts show of its decimal mark.
pub struct Marks {
    /// The first lines that make sense only with a decimal point, and only with a decimal comma.
    point: Option<u32>,
    comma: Option<u32>,
    /// Whether the table is comma-separated, and the amounts in doubt are as a program prints them.
    is_plain: bool,
}

impl Marks {
    /// As the first pass over the `table`, this also refuses one that is too long.
    pub fn of(table: &Table, columns: &Columns, setting: &Setting) -> Result<Self, Remark> {
        let mut marks = Self { point: None, comma: None, is_plain: table.point_is_customary() };
        let (mut rows, mut count) = (table.rows(), 0);
        // A row that cannot be read is reported by the second pass.
        while let Ok(Some(row)) = rows.next_after(table.header().line) {
            count += 1;
            if count > MAX_PAYMENTS {
                return Err(Remark::too_many_payments());
            }
            let number = Number::parse(row, columns.amount, setting);
            let Some(number) = number.ok().filter(|number| !number.is_stored) else { continue };
            match number.readings() {
                [Some(_), None] => marks.point = marks.point.or(Some(row.line)),
                [None, Some(_)] => marks.comma = marks.comma.or(Some(row.line)),
                [one, other] if one != other => {
                    marks.is_plain &= number.written.is_plain() && number.symbol.is_none();
                }
                _ => {}
            }
        }
        Ok(marks)
    }

    /// The size of `number` in an asset with these `decimals`, if the asset is known.
    pub fn digits(&self, number: &Number, decimals: Option<u8>) -> Result<String, String> {
        let cell = || quoted(number.cell);
        let digits = match (number.readings(), self.point, self.comma) {
            ([None, None], ..) => return Err(not_a_number(number.cell)),
            ([Some(digits), None], ..) if number.is_stored => return as_shown(digits, decimals),
            ([Some(one), Some(other)], ..) if one != other => {
                return self.settle(one, other, decimals).map_err(|readings| {
                    format!(
                        "the amount {} is ambiguous, as it may be {readings}: \
                         remove the thousands mark, or write another number of decimals",
                        cell()
                    )
                });
            }
            ([Some(_), None], Some(own), Some(first))
            | ([None, Some(_)], Some(first), Some(own))
                if first < own =>
            {
                return Err(format!("the decimal mark of {} is not that of line {first}", cell()));
            }
            ([Some(digits), _] | [_, Some(digits)], ..) => digits,
        };
        Ok(without_spare_zeros(&digits, decimals.unwrap_or(u8::MAX)).into())
    }

    /// Chooses between the two readings of `1,234` or `1.234`, or else lists them. That an asset has
    /// two decimals decides nothing: `1.005` is as likely a slip as it is a thousand and five.
    fn settle(
        &self,
        with_point: String,
        with_comma: String,
        decimals: Option<u8>,
    ) -> Result<String, String> {
        match (self.point, self.comma, decimals) {
            (Some(_), None, _) => Ok(with_point),
            (None, Some(_), _) => Ok(with_comma),
            (None, None, Some(0)) => Ok(with_point.replace('.', "")),
            (None, None, Some(GROUP..)) if self.is_plain => Ok(with_point),
            _ => Err(format!("{with_point} or {with_comma}")),
        }
    }
}

/// A workbook's number without its binary error, and with every digit that could be meant.
fn as_shown(digits: String, decimals: Option<u8>) -> Result<String, String> {
    let value: f64 = digits.parse().map_err(|_| not_a_number(&digits))?;
    let significant =
        digits.trim_start_matches(['0', '.']).bytes().filter(u8::is_ascii_digit).count();
    if significant > DIGITS_KEPT && value >= LARGE {
        let digits = quoted(&digits);
        return Err(format!("{digits} has more digits than a spreadsheet keeps: enter it as text"));
    }
    let (_, fraction) = digits.split_once('.').unwrap_or_default();
    let is_noise = |decimals: &usize| {
        let excess = fraction.get(*decimals..).unwrap_or_default();
        significant >= COMPUTED_DIGITS && NOISE.iter().any(|noise| excess.starts_with(noise))
    };
    let shown = fraction.len().saturating_sub(significant.saturating_sub(DIGITS_KEPT));
    let kept = decimals.map(usize::from).filter(is_noise).map_or(shown, |kept| kept.min(shown));
    Ok(without_spare_zeros(&format!("{value:.kept$}"), 0).into())
}

/// Whether two cells could be the halves of `12,50` or `1,234.56`, which a missing quote parted.
pub fn may_be_split(whole: &str, next: &str) -> bool {
    let joined = format!("{whole},{next}");
    let is_number = |written: Written| {
        [DecimalMark::Point, DecimalMark::Comma].iter().any(|&mark| written.digits(mark).is_some())
    };
    let group = next.bytes().take_while(u8::is_ascii_digit).count();
    !whole.is_empty()
        && (1..=GROUP.into()).contains(&group)
        && Written::parse(&joined).is_some_and(is_number)
}
