//! The words that people put above and beside their numbers.

use crate::currency::is_currency;

const TOTALS_LABELS: [&str; 22] = [
    "total",
    "totals",
    "sum",
    "subtotal",
    "sub-total",
    "sub total",
    "grand total",
    "summe",
    "gesamt",
    "gesamtsumme",
    "zwischensumme",
    "somme",
    "sous-total",
    "suma",
    "totaal",
    "totale",
    "total amount",
    "total général",
    "total general",
    "gesamtbetrag",
    "insgesamt",
    "summa",
];

/// What `face_value`, `Face Value:` and `FACE-VALUE` have in common.
pub fn spelling(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|&c| !c.is_whitespace() && !matches!(c, '_' | '-' | '.' | ':' | '*' | '#'))
        .flat_map(char::to_lowercase)
}

/// The name and the unit of `Price (EUR)`, `Price [net]`, `Price, €` or `Price %`.
pub fn split_unit(label: &str) -> (&str, &str) {
    let split = match label.strip_suffix([')', ']']) {
        Some(open) => open.rsplit_once(['(', '[']),
        None => label.rsplit_once(' ').filter(|&(_, unit)| unit == "%" || is_currency(unit)),
    };
    split.map_or((label, ""), |(name, unit)| (name.trim_end_matches([' ', ',']), unit.trim()))
}

/// Whether all of `cell` says that its row is a total, as `Subtotal:` or `TOTAL (EUR)` do.
pub fn is_totals_label(cell: &str) -> bool {
    if !cell.starts_with(char::is_alphabetic) {
        return false;
    }
    let (label, _) = split_unit(cell.trim_end_matches([':', ' ', '\u{A0}']));
    TOTALS_LABELS.iter().any(|known| label.chars().flat_map(char::to_lowercase).eq(known.chars()))
}
