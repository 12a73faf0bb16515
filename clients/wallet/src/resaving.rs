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
pub fn normalized(text: &str) -> String {
    parts(text).into_iter().fold(String::new(), |mut normalized, part| {
        if normalized.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) {
            normalized.push(' ');
        }
        normalized + &part
    })
}

/// Whether two texts say the same, though one may have been saved anew.
pub fn is_same_text(one: &str, other: &str) -> bool {
    normalized(one) == normalized(other)
        || has_lost_letters(one, other)
        || (form(one) != form(other)
            && is_date(one)
            && is_date(other)
            && fields(one) == fields(other))
}

/// An encoding that lacks a letter puts a question mark in its place.
fn has_lost_letters(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|text| Vec::from_iter(text.trim().nfc().flat_map(char::to_lowercase)));
    let is_lost = |letter: char, mark| !letter.is_ascii() && mark == '?';
    one.len() == other.len()
        && one.iter().zip(&other).all(|(&a, &b)| a == b || is_lost(a, b) || is_lost(b, a))
}

/// Whether saving a file could have made one text of the other.
pub fn may_be_resaved(one: &str, other: &str) -> bool {
    let without_marks = |text: &str| normalized(&text.replace(|c: char| !c.is_alphanumeric(), ""));
    is_same_text(one, other)
        || without_marks(one) == without_marks(other)
        || may_be_one_number(one, other)
        || may_be_one_date(one, other)
}

/// A spreadsheet drops the zeros that end a fraction.
fn may_be_one_number(one: &str, other: &str) -> bool {
    let trimmed = |text: &str| match form(text).as_str() {
        "9.9" | "9,9" => Some(normalized(text.trim_end_matches('0'))),
        "9" => Some(normalized(text)),
        _ => None,
    };
    trimmed(one).is_some_and(|number| Some(number) == trimmed(other))
}

fn is_date(text: &str) -> bool {
    let form = form(text);
    let parts = form.replace(['-', '/', '.', ' '], "");
    form.len() > parts.len() && ["99", "999", "a9", "9a", "9a9"].contains(&&*parts)
}

/// A date's day, month and year, in no order.
fn fields(date: &str) -> Vec<String> {
    let without_century = |part: String| match part.parse::<u32>() {
        Ok(year @ 2000..2100) => (year % 100).to_string(),
        _ => part,
    };
    let mut fields = Vec::from_iter(parts(date).into_iter().map(without_century));
    fields.sort();
    fields
}

/// A spreadsheet writes a date in a form of its own, or in the same with the year or the order changed.
fn may_be_one_date(one: &str, other: &str) -> bool {
    let forms = [one, other].map(form);
    let is_rewritten = forms[0] != forms[1] && forms.iter().any(|form| !form.contains('a'));
    is_date(one) && is_date(other) && (is_rewritten || fields(one) == fields(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_essence_keeps_numbers_apart_and_drops_their_leading_zeros() {
        let texts = ["01/05/2027", "1/5/2027", "2027-1-11", "2027-11-1", " INV-007 b", "00", "-"];
        let expected = ["1 5 2027", "1 5 2027", "2027 1 11", "2027 11 1", "inv7b", "0", ""];
        assert_eq!(texts.map(normalized), expected);
    }

    #[test]
    fn only_what_cannot_mean_anything_else_is_the_same_text() {
        for (one, other) in [(" inv 9", "INV-09"), ("Łódź", "?ód?"), ("2027-01-31", "31.01.2027")]
        {
            assert!(is_same_text(one, other), "{one}");
        }
        for (one, other) in [
            ("Salary Jan", "Salary Feb"),
            ("2027-01", "Feb-27"),
            ("01/02/2027", "02/01/2027"),
            ("2027.10", "2027.1"),
            ("一月?", "二月"),
            ("INV-9", ""),
        ] {
            assert!(!is_same_text(one, other), "{one}");
        }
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
