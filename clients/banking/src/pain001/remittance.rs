//! From what a transfer tells its payee to the one reference and the one memo that a payment has.

use crate::quote::quoted;

const MAX_REFERENCE: usize = 35;
const MAX_MEMO: usize = 140;
const DETAILS_LISTED: usize = 6;

/// The texts of a `RmtInf`.
#[derive(Default)]
pub struct Remittance {
    unstructured: String,
    creditor_references: Vec<String>,
    /// All else in `Strd`, such as the numbers of invoices.
    details: Vec<String>,
}

/// The fields of a [`crate::Line`]. Payments' IDs derive from them, so what a file gives for them
/// never changes.
pub struct Texts {
    pub reference: String,
    pub memo: String,
    pub end_to_end_id: String,
    /// What the payee will not see.
    pub warnings: Vec<String>,
}

impl Remittance {
    /// Takes the `text` at a `path` within `RmtInf`.
    pub fn visit(&mut self, path: &str, text: &str) {
        match path {
            "Strd/CdtrRefInf/Ref" => self.creditor_references.push(text.into()),
            _ if text.is_empty() => {}
            "Ustrd" => {
                let space = if self.unstructured.is_empty() { "" } else { " " };
                self.unstructured.extend([space, text]);
            }
            // A `Tp` only says what kind of thing its neighbour is.
            _ if path.starts_with("Strd/") && !path.contains("/Tp/") => {
                self.details.push(text.into());
            }
            _ => {}
        }
    }

    /// The creditor's own reference is what the payee books by, unless there are several or it does
    /// not fit. Then the transfer's `end_to_end_id` is the reference.
    pub fn into_texts(self, end_to_end_id: &str) -> Texts {
        let id = if end_to_end_id.eq_ignore_ascii_case("NOTPROVIDED") { "" } else { end_to_end_id };
        let (reference, other_id, unused) = match &self.creditor_references[..] {
            [own] if (1..=MAX_REFERENCE).contains(&own.chars().count()) => (&**own, id, &[][..]),
            all => (id, "", all),
        };
        let (reference, reference_rest) = split(reference, MAX_REFERENCE);
        let (memo, memo_rest) = split(&self.unstructured, MAX_MEMO);
        let left_out = unused.iter().chain(&self.details).map(String::as_str);
        let left_out = Vec::from_iter(left_out.filter(|text| !text.is_empty()));

        let warnings = [
            shortened("reference", MAX_REFERENCE, reference_rest),
            shortened("memo", MAX_MEMO, memo_rest),
            not_sent(&left_out, reference),
        ];
        let end_to_end_id = if reference_rest.is_empty() && memo_rest.is_empty() {
            other_id.into()
        } else {
            // Transfers that differ only in what was cut are different payments.
            format!("{id} memo {} structured {}", self.unstructured, left_out.join(" "))
        };
        let warnings = warnings.into_iter().flatten().collect();
        Texts { reference: reference.into(), memo: memo.into(), end_to_end_id, warnings }
    }
}

/// The first `characters` of `text`, and the rest.
fn split(text: &str, characters: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(characters).map_or(text.len(), |(end, _)| end))
}

fn shortened(what: &str, limit: usize, rest: &str) -> Option<String> {
    (!rest.is_empty()).then(|| {
        format!("the {what} was shortened to {limit} characters, leaving out {}", quoted(rest))
    })
}

fn not_sent(left_out: &[&str], reference: &str) -> Option<String> {
    if left_out.is_empty() {
        return None;
    }
    let listed = Vec::from_iter(left_out.iter().take(DETAILS_LISTED).map(|text| quoted(text)));
    let more = match left_out.len() - listed.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let sent = if reference.is_empty() { "none".into() } else { quoted(reference) };
    Some(format!(
        "the remittance information (Strd) was shortened, leaving out {}{more}: a payment has \
         room for one reference of up to {MAX_REFERENCE} characters, and this one has {sent}",
        listed.join(", "),
    ))
}
