//! The IDs of a file's lines. One that has none is known by what it pays, and not by its place or its
//! spelling, so a file that is sorted, mended or saved anew still names the same payments.
//!
//! Paid lines are recognised by these IDs for good, so their derivation never changes.

use crate::{Address, Error, Label, error::Result};
use std::collections::HashMap;
use tacit_banking::Line;
use tacit_protocol::{Amount, Hash, hash};
use unicode_normalization::UnicodeNormalization;

pub struct Identities<'a> {
    run: Option<&'a str>,
    /// The line of each ID that the file gives.
    given: HashMap<Label, u32>,
    /// For each content, its first line, and how many without an ID have had it.
    seen: HashMap<Hash, (u32, u32)>,
}

/// What is left of a text after a spreadsheet has had it: no case, spacing, marks or leading zeros.
pub fn essence(text: &str) -> String {
    let letters =
        String::from_iter(text.nfkc().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()));
    letters.trim_start_matches('0').into()
}

/// Whether saving a file could have made one text of the other: by rewriting a date, or by putting `?` for
/// letters that its encoding lacks.
pub fn may_be_resaved(one: &str, other: &str) -> bool {
    let in_ascii = |text| essence(text).replace(|c: char| !c.is_ascii(), "");
    let form = |text: &str| {
        let kind = |c: char| {
            if c.is_numeric() {
                '9'
            } else if c.is_alphabetic() {
                'a'
            } else {
                c
            }
        };
        let mut form = Vec::from_iter(text.chars().map(kind));
        form.dedup();
        String::from_iter(form)
    };
    let is_date = |form: &str| {
        let parts = form.replace(['-', '/', '.', ' '], "");
        form.len() > parts.len() && ["99", "999", "a9", "9a", "9a9"].contains(&&*parts)
    };
    let forms = [one, other].map(form);
    let is_numeric = |form: &String| !form.contains('a');
    essence(one) == essence(other)
        || (one.contains('?') != other.contains('?') && in_ascii(one) == in_ascii(other))
        || (forms[0] != forms[1]
            && forms.iter().all(|it| is_date(it))
            && forms.iter().any(is_numeric))
}

impl<'a> Identities<'a> {
    pub fn new(run: Option<&'a str>) -> Self {
        Self { run, given: HashMap::new(), seen: HashMap::new() }
    }

    /// The ID that a line gives, unless an earlier line has it. A spreadsheet drops a number's leading zeros.
    pub fn claim(&mut self, id: &str, line: u32) -> Result<Label> {
        let is_padded = id.bytes().all(|it| it.is_ascii_digit()) && id.bytes().any(|it| it != b'0');
        let id: Label = if is_padded { id.trim_start_matches('0') } else { id }.parse()?;
        match *self.given.entry(id.clone()).or_insert(line) {
            first if first == line => Ok(id),
            first => Err(Error::Invalid(format!("line {first} has the ID {:?} too", id.as_str()))),
        }
    }

    /// The ID for `line` if it has none, and the first line that is the same, if another is.
    pub fn derive(&mut self, line: &Line, money: (Address, &str, Amount)) -> (Label, Option<u32>) {
        let texts = [&line.reference, &line.memo, &line.end_to_end_id].map(|text| essence(text));
        let content = hash("tacit/file-line/v1", &(money, texts));
        let is_repeat = self.seen.contains_key(&content);
        let (first, count) = self.seen.entry(content).or_insert((line.line, 0));
        let run = self.run.map(|name| name.trim().to_lowercase());
        let id = Label::derived("line", &(content, *count, run));
        *count += u32::from(line.id.is_none());
        (id, is_repeat.then_some(*first))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(run: Option<&str>, lines: &[(Amount, &str, &str)]) -> Vec<(String, Option<u32>)> {
        let mut identities = Identities::new(run);
        let derive = |(&(amount, reference, memo), line): (&(Amount, &str, &str), u32)| {
            let (reference, memo) = (reference.into(), memo.into());
            let line = Line { line, reference, memo, ..Line::default() };
            let (id, twin) = identities.derive(&line, ([1; 32].into(), "EUR", amount));
            (id.as_str().into(), twin)
        };
        lines.iter().zip(1..).map(derive).collect()
    }

    #[test]
    fn an_id_is_pinned_and_outlives_sorting_and_saving_anew() {
        let clean = ids(None, &[(100, "00417", "Café \u{2013} May"), (200, "", "")]);
        let saved = ids(None, &[(200, "", ""), (100, "417", " CAFE\u{301} - may")]);
        assert_eq!([&clean[0], &clean[1]], [&saved[1], &saved[0]]);
        assert_eq!(clean[0].0, "line-05d14ab5015776577f6b036d");
    }

    #[test]
    fn a_twin_another_text_and_another_run_are_other_payments() {
        let lines = [
            (100, "a", "一月"),
            (100, "a", "一月"),
            (100, "a", "二月"),
            (100, "b", "一月"),
            (101, "a", "一月"),
        ];
        let all = [None, Some("2027-01"), Some("2027-02")].map(|run| ids(run, &lines)).concat();
        assert_eq!(
            std::collections::BTreeSet::from_iter(all.iter().map(|it| &it.0)).len(),
            all.len()
        );
        assert!(all[..5].iter().map(|it| it.1).eq([None, Some(1), None, None, None]));
    }

    #[test]
    fn a_numeric_id_is_the_same_without_its_leading_zeros() {
        let mut identities = Identities::new(None);
        let ids = ["00417", "0A", "00"].map(|id| identities.claim(id, 1).unwrap());
        assert_eq!(ids.each_ref().map(Label::as_str), ["417", "0A", "00"]);
        assert!(identities.claim("417", 2).is_err());
    }

    #[test]
    fn a_rewritten_date_or_a_lost_letter_is_told_from_another_text() {
        for (one, other) in
            [("2027-01", "Jan-27"), ("2027-01-31", "31.01.2027"), ("Łukasz", "?ukasz")]
        {
            assert!(may_be_resaved(one, other) && may_be_resaved(other, one), "{one}");
        }
        for (one, other) in
            [("2027-01", "2027-02"), ("INV-7", "INV/8"), ("一月", "二月"), ("7", "1-2")]
        {
            assert!(!may_be_resaved(one, other), "{one}");
        }
    }
}
