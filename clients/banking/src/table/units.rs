//! A row's asset, from all that names one: its column, the heading, the amount's cell, the setting.

use crate::{Setting, quote::quoted};
use tacit_tables::is_currency;

/// The currencies that each sign may stand for.
const SIGNS: [(&[&str], &[&str]); 21] = [
    (&["€"], &["EUR"]),
    (&["£"], &["GBP"]),
    (&["$"], &["USD", "AUD", "CAD", "HKD", "MXN", "NZD", "SGD", "ARS", "CLP", "COP", "TWD"]),
    (&["US$"], &["USD"]),
    (&["A$", "AU$"], &["AUD"]),
    (&["C$", "CA$"], &["CAD"]),
    (&["HK$"], &["HKD"]),
    (&["MX$"], &["MXN"]),
    (&["NZ$"], &["NZD"]),
    (&["S$"], &["SGD"]),
    (&["R$"], &["BRL"]),
    (&["¥", "￥"], &["JPY", "CNY"]),
    (&["₹"], &["INR"]),
    (&["Rs", "Rs."], &["INR", "LKR", "NPR", "PKR"]),
    (&["Fr."], &["CHF"]),
    (&["zł"], &["PLN"]),
    (&["Kč"], &["CZK"]),
    (&["kr", "kr."], &["DKK", "ISK", "NOK", "SEK"]),
    (&["₩"], &["KRW"]),
    (&["₺"], &["TRY"]),
    (&["₪"], &["ILS"]),
];

/// Whether `word` is a currency's sign or code, or a known asset's symbol.
pub fn is_unit(word: &str, setting: &Setting) -> bool {
    let symbol = word.to_uppercase();
    is_currency(word) || is_currency(&symbol) || (setting.decimals)(&symbol).is_some()
}

/// The number and the symbol of `5 USDC`, `5eur` or `GOLD 5`.
pub fn split_symbol<'a>(cell: &'a str, setting: &Setting) -> (&'a str, Option<&'a str>) {
    let before_letters = cell.trim_end_matches(char::is_alphabetic);
    let after_letters = cell.trim_start_matches(char::is_alphabetic);
    let splits = [
        cell.rsplit_once(char::is_whitespace),
        cell.split_once(char::is_whitespace).map(|(symbol, number)| (number, symbol)),
        Some((before_letters, &cell[before_letters.len()..])),
        // The point of `Rs.50` is not a decimal one.
        Some((after_letters, &cell[..cell.len() - after_letters.len()]))
            .filter(|(number, _)| !number.starts_with('.')),
    ];
    let is_symbol = |word: &str| word.starts_with(char::is_alphabetic) && is_unit(word, setting);
    let split = splits.into_iter().flatten().find(|(_, word)| is_symbol(word));
    split.map_or((cell, None), |(number, symbol)| (number.trim(), Some(symbol)))
}

/// The asset of a row whose asset column holds `named`, and whose amount comes with `units`.
pub fn asset(named: &str, units: &[&str], setting: &Setting) -> Result<String, String> {
    let units =
        Vec::from_iter(units.iter().copied().chain([named]).filter(|unit| !unit.is_empty()));
    let asset = symbol(named)
        .or_else(|| setting.asset.map(str::to_uppercase).filter(|_| named.is_empty()))
        .or_else(|| units.iter().find_map(|unit| symbol(unit)))
        .or_else(|| setting.asset.map(str::to_uppercase))
        .ok_or("the row does not say which asset to pay: add a column \"asset\", or name one")?;
    match units.into_iter().find(|unit| !fits(unit, &asset)) {
        Some(unit) => {
            Err(format!("the amount is in {}, but the asset is {}", quoted(unit), quoted(&asset)))
        }
        None => Ok(asset),
    }
}

/// The one asset that `unit` names. `$` names none.
pub fn symbol(unit: &str) -> Option<String> {
    match currencies(unit) {
        Some([code]) => Some((*code).into()),
        None if !unit.is_empty() => Some(unit.to_uppercase()),
        _ => None,
    }
}

/// A sign also fits a token of its currency, as `$` does USDC.
pub fn fits(unit: &str, asset: &str) -> bool {
    unit.to_uppercase() == asset
        || currencies(unit).is_some_and(|codes| codes.iter().any(|code| asset.contains(code)))
}

fn currencies(sign: &str) -> Option<&'static [&'static str]> {
    SIGNS.iter().find(|(signs, _)| signs.contains(&sign)).map(|&(_, codes)| codes)
}
