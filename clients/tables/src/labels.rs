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

/// What follows `Total` in a label, and not in a company's name.
const TOTALS_QUALIFIERS: &str = "amount brutto cost costs due excl for gross ht incl invoice net netto of order payable price \
     to ttc value";
/// A cell with more words is a remark, not a label.
const MAX_LABEL_WORDS: usize = 5;

/// How clearly a cell calls its row a total.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TotalsLabel {
    /// Such as `Total Payroll`, which reads as `Total Energy` does.
    MayBeName,
    /// Such as `Total`, `Invoice total` or `Total due`.
    Clear,
}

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

/// Whether `cell` has a word for a total, alone or among a few others.
pub fn totals_label(cell: &str) -> Option<TotalsLabel> {
    if !cell.contains(char::is_alphabetic) {
        return None;
    }
    if is_totals_label(cell) {
        return Some(TotalsLabel::Clear);
    }
    let (label, _) = split_unit(cell.trim_end_matches([':', ' ', '\u{A0}']));
    let words = || label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    if words().nth(MAX_LABEL_WORDS).is_some() {
        return None;
    }
    let mut from_total = words().skip_while(|word| !is_totals_word(word));
    from_total.next()?;
    let is_name = |word: &str| {
        word.starts_with(char::is_uppercase)
            && !TOTALS_QUALIFIERS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
    };
    Some(if from_total.next().is_some_and(is_name) {
        TotalsLabel::MayBeName
    } else {
        TotalsLabel::Clear
    })
}

/// German joins the word to what it totals, as in `Rechnungssumme`.
fn is_totals_word(word: &str) -> bool {
    let ending = word.len().checked_sub("summe".len()).and_then(|start| word.get(start..));
    is_totals_label(word) || ending == Some("summe")
}
