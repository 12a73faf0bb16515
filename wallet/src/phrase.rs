//! The recovery phrase.

use crate::{Error, error::Result};
use bip39::Mnemonic;
use rand::{RngCore, rngs::OsRng};
use zeroize::Zeroizing;

/// The words of `lowered`, without the numbers and marks that people write between them.
pub fn words_of(lowered: &str) -> Vec<&str> {
    lowered.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

/// A BIP-39 phrase in English. It is wiped when dropped, and has no `Debug`.
pub struct Phrase(pub(crate) Mnemonic);

impl Phrase {
    /// Twenty-four new words.
    pub fn generate() -> Self {
        let mut entropy = Zeroizing::new([0; 32]);
        OsRng.fill_bytes(&mut *entropy);
        Self::from_entropy(&*entropy).expect("256 bits make a phrase")
    }

    /// Reads a phrase in any letter case and spacing, with or without numbers before its words.
    pub fn parse(text: &str) -> Result<Self> {
        let lowered = Zeroizing::new(text.to_lowercase());
        let words = words_of(&lowered);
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

    #[test]
    fn a_bad_phrase_is_refused_without_repeating_its_words() {
        for (text, cause) in [
            (PHRASE.replace(" walk", ""), "11 words"),
            (PHRASE.replace("obey", "obay"), "word 3"),
            (PHRASE.replace("bottom drive", "drive bottom"), "checksum"),
        ] {
            let message = Phrase::parse(&text).err().unwrap().to_string();
            assert!(
                message.contains(cause) && text.split(' ').all(|w| !message.contains(w)),
                "{message}"
            );
        }
    }
}
