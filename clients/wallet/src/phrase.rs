//! The recovery phrase.

pub(crate) mod numbering;

use crate::{Error, error::Result};
use bip39::Mnemonic;
use rand::{RngCore, rngs::OsRng};
use zeroize::Zeroizing;

/// A BIP-39 phrase in English. It is wiped when dropped, and has no `Debug`.
pub struct Phrase(pub(crate) Mnemonic);

impl Phrase {
    /// Twenty-four new words.
    pub fn generate() -> Self {
        let mut entropy = Zeroizing::new([0; 32]);
        OsRng.fill_bytes(&mut *entropy);
        Self::from_entropy(&*entropy).expect("256 bits make a phrase")
    }

    /// Reads a phrase in any letter case and spacing, in the order of its numbers if it has any.
    pub fn parse(text: &str) -> Result<Self> {
        let lowered = Zeroizing::new(text.to_lowercase());
        let words = numbering::in_order(&numbering::tokens(&lowered))
            .map_err(|why| Error::Invalid(format!("the phrase {why}")))?;
        Mnemonic::parse(&*Zeroizing::new(words.join(" "))).map(Self).map_err(|error| {
            Error::Invalid(match error {
                bip39::Error::BadWordCount(count) => {
                    format!("the phrase has {count} words; it needs 12, 15, 18, 21 or 24")
                }
                bip39::Error::UnknownWord(at) => {
                    format!("word {} of the phrase is not in the BIP-39 list", at + 1)
                }
                _ => "the phrase fails its checksum: a word is wrong or out of order".into(),
            })
        })
    }

    /// The words.
    pub fn words(&self) -> Zeroizing<String> {
        Zeroizing::new(self.0.to_string())
    }

    pub(crate) fn from_entropy(entropy: &[u8]) -> Option<Self> {
        Mnemonic::from_entropy(entropy).ok().map(Self)
    }

    pub(crate) fn entropy(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.0.to_entropy())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PHRASE: &str = "bottom drive obey lake curtain smoke basket hold race lonely fit walk";

    #[test]
    fn a_phrase_reads_as_people_write_it_down() {
        let numbered: String =
            PHRASE.split(' ').zip(1..).map(|(word, n)| format!("{n}. {word}\r\n")).collect();
        for text in [
            PHRASE.to_uppercase(),
            format!("\u{feff} {PHRASE}\n"),
            PHRASE.replace(' ', ",\u{a0}"),
            numbered,
        ] {
            assert_eq!(*Phrase::parse(&text).unwrap().words(), PHRASE);
        }
    }

    /// The phrase numbered down `columns`, as it reads across.
    fn card(columns: usize, cell: fn(usize, &str) -> String) -> String {
        let words = Vec::from_iter(PHRASE.split(' '));
        let rows = words.len() / columns;
        let row = |row| (row..words.len()).step_by(rows).map(|at| cell(at + 1, words[at]));
        String::from_iter((0..rows).map(|at| Vec::from_iter(row(at)).join("\t") + "\n"))
    }

    #[test]
    fn a_numbered_phrase_is_read_by_its_numbers() {
        let cells: [fn(usize, &str) -> String; 6] = [
            |n, word| format!("{n}. {word}"),
            |n, word| format!("#{n:02}{word}"),
            |n, word| format!("{}\n{word}", n - 1),
            |n, word| format!("{word} ({n})"),
            |n, word| format!("{} {word}", char::from_u32(0x245f + n as u32).unwrap()),
            |n, word| format!("{n}. {word} {}.", n + 12),
        ];
        let cards = [1, 2, 3, 4].into_iter().flat_map(|columns| cells.map(|it| card(columns, it)));
        let by_rows = [
            "1. bottom drive obey lake curtain smoke\n7. basket hold race lonely fit walk",
            "7-12: basket hold race lonely fit walk\n1-6: bottom drive obey lake curtain smoke",
            "1 3 5 7 9 11\nbottom obey curtain basket race fit\n\
             2 4 6 8 10 12\ndrive lake smoke hold lonely walk",
        ];
        for text in cards.chain(by_rows.map(String::from)) {
            assert_eq!(*Phrase::parse(&text).unwrap().words(), PHRASE, "{text}");
        }
    }

    #[test]
    fn a_bad_phrase_is_refused_without_repeating_its_words() {
        let card = card(2, |n, word| format!("{n}. {word}"));
        for (text, cause) in [
            (PHRASE.replace(" walk", ""), "11 words"),
            (PHRASE.replace("obey", "obay"), "word 3"),
            (PHRASE.replace("bottom drive", "drive bottom"), "checksum"),
            (card.replace("9.", "8."), "two words for the number 8"),
            (card.replace("9. ", ""), "two words for the number 4"),
            (card.replace("race", ""), "no word for the number 9"),
            (card.replace("12.", "21."), "no word for the number 12"),
            (card.replace("12.", "1974."), "no word's place"),
            (card.replace("race", "raze"), "word 9"),
        ] {
            let message = Phrase::parse(&text).err().unwrap().to_string();
            let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty());
            assert!(message.contains(cause) && words.all(|w| !message.contains(w)), "{message}");
        }
    }
}
