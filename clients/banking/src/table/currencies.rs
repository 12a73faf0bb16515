//! Currencies in columns that do not set the asset. An export with a source and a target currency
//! may give its amounts in either, so a row that names two is not paid in the one that was assumed.

use super::{
    columns::{Column, Columns},
    units::{fits, is_unit, split_symbol},
};
use crate::{Setting, quote::quoted};
use tacit_tables::{Row, Written, spelling};

/// No currency is longer, even with an amount beside it.
const MAX_CELL_BYTES: usize = 48;
/// What the heading of a column of currencies holds.
const CURRENCY_HEADINGS: &str = "currency ccy währung waehrung devise moneda valuta";
/// The codes that are also words or names. They count only in capitals, or under such a heading.
const WORDS: &str = "all bam bob cop cup gel mad mop pen ron rub sos top try";

pub struct OtherColumns<'a>(Vec<Other<'a>>);

struct Other<'a> {
    index: usize,
    heading: &'a str,
    /// A memo or a reference may well quote an amount in another currency.
    is_free_text: bool,
    lists_currencies: bool,
    /// Those in the heading, as in `Fee (USD)`.
    units: Vec<&'a str>,
}

impl<'a> OtherColumns<'a> {
    pub fn of(header: &'a Row, columns: &Columns, setting: &Setting) -> Self {
        let other = |(index, heading): (usize, &'a str)| {
            let is_free_text = match columns.at(index) {
                None => false,
                Some(Column::Memo | Column::Reference) => true,
                Some(_) => return None,
            };
            let name = String::from_iter(spelling(heading));
            let lists_currencies = CURRENCY_HEADINGS.split(' ').any(|word| name.contains(word));
            let words = heading.split([' ', '_', '-', '/', ',', ':', '(', ')', '[', ']']);
            let units = words.filter(|word| !is_free_text && names_unit(word, setting)).collect();
            Some(Other { index, heading, is_free_text, lists_currencies, units })
        };
        Self(header.cells().enumerate().filter_map(other).collect())
    }

    /// Refuses a `row` in which one of them names another currency than `asset`.
    pub fn check(&self, row: &Row, asset: &str, setting: &Setting) -> Result<(), String> {
        for column in self.0.iter().take_while(|column| column.index < row.width) {
            let cell = row.shown(column.index);
            let in_heading = column.units.iter().copied().filter(|_| !cell.is_empty());
            let mut units = column.unit_in(cell, setting).into_iter().chain(in_heading);
            if let Some(unit) = units.find(|unit| !fits(unit, asset)) {
                return Err(format!(
                    "the column {} names {}, but the asset is {}: head the amount's currency \
                     \"asset\", and take the other currency out of the file",
                    quoted(column.heading),
                    quoted(unit),
                    quoted(asset),
                ));
            }
        }
        Ok(())
    }
}

impl Other<'_> {
    /// The currency that `cell` is, or that stands beside its number.
    fn unit_in<'c>(&self, cell: &'c str, setting: &Setting) -> Option<&'c str> {
        if cell.is_empty() || cell.len() > MAX_CELL_BYTES {
            return None;
        }
        // A token that this chain does not know is still another currency.
        let is_symbol = || cell.len() > 2 && cell.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_listed = self.lists_currencies && (is_symbol() || is_unit(cell, setting));
        if is_listed || names_unit(cell, setting) {
            return Some(cell);
        }
        if self.is_free_text {
            return None;
        }
        let (number, symbol) = split_symbol(cell, setting);
        let beside = Written::parse(number)?.unit;
        symbol.filter(|symbol| names_unit(symbol, setting)).or(beside)
    }
}

fn names_unit(text: &str, setting: &Setting) -> bool {
    let is_word = || WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(text));
    is_unit(text, setting) && !(text.contains(char::is_lowercase) && is_word())
}
