//! What saving a file anew may do to a text.

use unicode_normalization::UnicodeNormalization;

/// A text's words and numbers, in lower case and without leading zeros.
fn parts(text: &str) -> Vec<String> {
    let text = Vec::from_iter(text.nfkc().flat_map(char::to_lowercase));
    let runs = text.chunk_by(|one, next| kind(*one) == kind(*next));
    let without_zeros = |run: &[char]| {
        let zeros = run[..run.len() - 1].iter().take_while(|&&c| c == '0').count();
        String::from_iter(&run[zeros..])
    };
    runs.filter(|run| run[0].is_alphanumeric()).map(without_zeros).collect()
}

/// `9` for a digit, `a` for a letter, and else the mark itself.
fn kind(c: char) -> char {
    match c {
        _ if c.is_numeric() => '9',
        _ if c.is_alphabetic() => 'a',
        mark => mark,
    }
}

/// The kinds of a text's runs, such as `9-9` for `2027-01`.
fn form(text: &str) -> String {
    let mut form = Vec::from_iter(text.chars().map(kind));
    form.dedup();
    String::from_iter(form)
}

/// What is left of a text after a spreadsheet has had it: no case, spacing, marks or leading zeros. Only
/// numbers stay apart. IDs derive from it, so it never changes.
pub fn essence(text: &str) -> String {
    parts(text).into_iter().fold(String::new(), |mut essence, part| {
        if essence.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) {
            essence.push(' ');
        }
        essence + &part
    })
}

/// Whether saving a file could have made one text of the other.
pub fn may_be_resaved(one: &str, other: &str) -> bool {
    let agree = |reading: fn(&str) -> String| reading(one) == reading(other);
    let has_lost_letters = one.contains('?') != other.contains('?')
        && agree(|text| essence(text).replace(|c: char| !c.is_ascii(), ""));
    agree(essence)
        || agree(|text| essence(&text.replace(|c: char| !c.is_alphanumeric(), "")))
        || has_lost_letters
        || may_be_one_number(one, other)
        || may_be_one_date(one, other)
}

/// A spreadsheet drops the zeros that end a fraction.
fn may_be_one_number(one: &str, other: &str) -> bool {
    let trimmed = |text: &str| match form(text).as_str() {
        "9.9" | "9,9" => Some(essence(text.trim_end_matches('0'))),
        "9" => Some(essence(text)),
        _ => None,
    };
    trimmed(one).is_some_and(|number| Some(number) == trimmed(other))
}

/// A spreadsheet writes a date in a form of its own, or in the same with the year or the order changed.
fn may_be_one_date(one: &str, other: &str) -> bool {
    let is_date = |form: &String| {
        let parts = form.replace(['-', '/', '.', ' '], "");
        form.len() > parts.len() && ["99", "999", "a9", "9a", "9a9"].contains(&&*parts)
    };
    let fields = |text| {
        let without_century = |part: String| match part.parse::<u32>() {
            Ok(year @ 2000..2100) => (year % 100).to_string(),
            _ => part,
        };
        let mut fields = Vec::from_iter(parts(text).into_iter().map(without_century));
        fields.sort();
        fields
    };
    let forms = [one, other].map(form);
    let is_rewritten = forms[0] != forms[1] && forms.iter().any(|form| !form.contains('a'));
    forms.iter().all(is_date) && (is_rewritten || fields(one) == fields(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_essence_keeps_numbers_apart_and_drops_their_leading_zeros() {
        let texts = ["01/05/2027", "1/5/2027", "2027-1-11", "2027-11-1", " INV-007 b", "00", "-"];
        let essences = ["1 5 2027", "1 5 2027", "2027 1 11", "2027 11 1", "inv7b", "0", ""];
        assert_eq!(texts.map(essence), essences);
    }

    #[test]
    fn what_a_spreadsheet_rewrote_is_told_from_another_text() {
        for (one, other) in [
            ("2027-01", "Jan-27"),
            ("2027-01-31", "31.01.2027"),
            ("05.01.27", "05.01.2027"),
            ("01/05/2027", "5/1/27"),
            ("2027.10", "2027.1"),
            ("12,00", "12"),
            ("1,005", "1005"),
            ("Łukasz", "?ukasz"),
            ("Łódź-1", "??d?-1"),
            ("Łódź-1", "?ód?-1"),
        ] {
            assert!(may_be_resaved(one, other) && may_be_resaved(other, one), "{one}");
        }
        for (one, other) in [
            ("2027-01", "2027-02"),
            ("2027.10", "2027.11"),
            ("120", "12"),
            ("INV-7", "INV/8"),
            ("一月", "二月"),
            ("7", "1-2"),
        ] {
            assert!(!may_be_resaved(one, other), "{one}");
        }
    }
}
