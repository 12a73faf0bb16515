//! What is left of a name however it is spelt or transliterated.

use deunicode::deunicode;
use unicode_normalization::UnicodeNormalization;

/// Words that join the parts of a name, and that a bank's character set or a clerk replaces.
const CONNECTIVES: [&str; 7] = ["and", "und", "u", "et", "en", "e", "y"];
const LEGAL_FORMS: [&str; 24] = [
    "ab", "ag", "as", "bv", "co", "corp", "gbr", "gmbh", "inc", "kg", "limited", "llc", "llp",
    "ltd", "mbh", "nv", "ohg", "oy", "plc", "sa", "sarl", "sas", "spa", "srl",
];

/// A name without its case or spacing.
pub fn folded(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase().nfkc().collect()
}

/// Two keys that the spellings of one name share: the first keeps its legal form, and the second does not.
pub fn keys(name: &str) -> [String; 2] {
    let plain = deunicode(&name.replace(['.', '\''], "")).to_lowercase();
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric());
    let words =
        Vec::from_iter(words.filter(|word| !word.is_empty() && !CONNECTIVES.contains(word)));
    [&[][..], &LEGAL_FORMS].map(|left_out| {
        let mut kept = Vec::from_iter(
            words.iter().filter(|word| !left_out.contains(word)).map(|word| without_digraphs(word)),
        );
        kept.sort();
        kept.join(" ")
    })
}

/// `text` as a search compares it: in plain lower-case letters, however its accents were typed.
pub fn searchable(text: &str) -> String {
    without_digraphs(&deunicode(text).to_lowercase())
}

/// `ü` is written as `ue` or as `u`, and so on.
fn without_digraphs(text: &str) -> String {
    let pairs = [("ae", "a"), ("oe", "o"), ("ue", "u"), ("aa", "a"), ("ss", "s")];
    pairs.iter().fold(text.into(), |text: String, (pair, letter)| text.replace(pair, letter))
}

#[cfg(test)]
#[test]
fn spellings_of_one_name_share_a_key() {
    for (one, other) in [
        ("Müller Büro GmbH", "MUELLER BUERO G.m.b.H."),
        ("Müller Büro GmbH", "Muller-Buro GmbH"),
        ("Nord & Süd GmbH", "Nord und Sued GmbH"),
        ("Иван Петров", "Petrov, Ivan"),
        ("Åberg Straße", "Aaberg Strasse"),
    ] {
        assert_eq!(keys(one), keys(other), "{one}");
    }
    let [company, other] = ["Müller GmbH", "Müller AG"].map(keys);
    assert!(company[0] != other[0] && company[1] == other[1]);
}
