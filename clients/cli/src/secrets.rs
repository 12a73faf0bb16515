//! Reading passphrases and phrases. None ever comes from an argument.

use crate::{failure::Failure, output::tell};
use std::{
    env::{self, VarError},
    fs::File,
    io::{self, IsTerminal, Read},
    path::Path,
};
use tacit_wallet::files::decode_text;
use zeroize::Zeroizing;

type Secret = Zeroizing<String>;

const MAX_BYTES: usize = 4096;
const MAX_SHARE_BYTES: usize = 16 * MAX_BYTES;
const SHORTEST_PHRASE: usize = 12;

/// Where a passphrase may come from, before a prompt.
pub struct Source<'a> {
    pub file: Option<&'a Path>,
    pub variable: &'static str,
    /// The option that names the file.
    pub option: Option<&'static str>,
    /// What the passphrase is for.
    pub owner: &'a str,
}

impl Source<'_> {
    /// The passphrase in the file or the variable, if there is one.
    pub fn given(&self) -> Result<Option<Secret>, Failure> {
        if let Some(path) = self.file {
            let text = File::open(path).and_then(read_text).and_then(one_line);
            return text
                .map(Some)
                .map_err(|why| Failure::input(format!("cannot read {path:?}: {why}")));
        }
        match env::var(self.variable) {
            Err(VarError::NotUnicode(_)) => {
                Err(Failure::input(format!("{} is not UTF-8", self.variable)))
            }
            value => Ok(value.ok().map(Zeroizing::new)),
        }
    }

    /// The passphrase that a wallet has.
    pub fn existing(&self) -> Result<Secret, Failure> {
        match self.given()? {
            Some(passphrase) => Ok(passphrase),
            None if io::stdin().is_terminal() => prompt(&format!("Passphrase of {}: ", self.owner)),
            None => Err(Failure::input(format!(
                "{} needs its passphrase: {}",
                self.owner,
                self.advice()
            ))),
        }
    }

    fn advice(&self) -> String {
        let option = self.option.map(|option| format!(", or pass {option}"));
        format!("set {}{}", self.variable, option.unwrap_or_default())
    }

    /// A passphrase to set, which must be given.
    pub fn required(&self) -> Result<Secret, Failure> {
        self.chosen()?
            .ok_or_else(|| Failure::input(format!("give the new passphrase: {}", self.advice())))
    }

    /// A passphrase to set. `None` if none was given and there is no terminal to ask at.
    pub fn chosen(&self) -> Result<Option<Secret>, Failure> {
        let given = self.given()?;
        if given.is_some() || !io::stdin().is_terminal() {
            return Ok(given);
        }
        let passphrase = prompt(&format!("New passphrase of {}: ", self.owner))?;
        if prompt("The same again: ")? != passphrase {
            return Err(Failure::input("the two passphrases differ"));
        }
        Ok(Some(passphrase))
    }
}

pub fn warn_if_empty(passphrase: &str) {
    if passphrase.is_empty() {
        tell("warning: no passphrase was given; `tacit wallet passphrase` sets one");
    }
}

/// A recovery phrase, from standard input.
pub fn phrase() -> Result<Secret, Failure> {
    if io::stdin().is_terminal() {
        return typed_phrase(prompt);
    }
    read_text(io::stdin()).map_err(|why| Failure::input(format!("cannot read the phrase: {why}")))
}

/// A phrase on one line, or else on all lines up to an empty one. Lines that were pasted and not read
/// would go to the shell.
fn typed_phrase(mut ask: impl FnMut(&str) -> Result<Secret, Failure>) -> Result<Secret, Failure> {
    let mut line = ask("Recovery phrase: ")?;
    let words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    if words.count() >= SHORTEST_PHRASE {
        return Ok(line);
    }
    let mut phrase = Secret::new(String::with_capacity(MAX_BYTES));
    while !line.trim().is_empty() {
        phrase.extend([&line, "\n"]);
        line = ask("Its next line (or nothing, to finish): ")?;
    }
    Ok(phrase)
}

/// Shares of a phrase, from standard input.
pub fn shares() -> Result<Secret, Failure> {
    if !io::stdin().is_terminal() {
        return read_up_to(io::stdin(), MAX_SHARE_BYTES)
            .map_err(|why| Failure::input(format!("cannot read the shares: {why}")));
    }
    let mut shares = Secret::new(String::with_capacity(MAX_SHARE_BYTES));
    loop {
        match prompt("A share or its next line (or nothing, to finish): ")? {
            share if share.trim().is_empty() => return Ok(shares),
            share => shares.extend([&share, "\n"]),
        }
    }
}

fn prompt(question: &str) -> Result<Secret, Failure> {
    let answer = rpassword::prompt_password(question);
    answer
        .map(Zeroizing::new)
        .map_err(|why| Failure::input(format!("cannot read from the terminal: {why}")))
}

fn read_text(source: impl Read) -> io::Result<Secret> {
    read_up_to(source, MAX_BYTES)
}

fn read_up_to(source: impl Read, most: usize) -> io::Result<Secret> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(2 * most));
    if source.take(most as u64 + 1).read_to_end(&mut bytes)? > most {
        return Err(io::Error::other(format!("it is over {most} bytes")));
    }
    decode_text(&bytes).ok_or_else(|| io::Error::other("it is not UTF-8 or UTF-16 text"))
}

/// Editors add line ends and blank lines, which are no part of a passphrase. Its own spaces are.
fn one_line(text: Secret) -> io::Result<Secret> {
    let mut lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
    match (lines.next(), lines.next()) {
        (line, None) => Ok(Zeroizing::new(line.unwrap_or_default().into())),
        _ => Err(io::Error::other("it has more than one line")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passphrase(bytes: &[u8]) -> Result<String, String> {
        read_text(bytes)
            .and_then(one_line)
            .map(|text| (*text).clone())
            .map_err(|why| why.to_string())
    }

    #[test]
    fn a_passphrase_file_reads_as_editors_save_it() {
        let utf16 =
            |unit: fn(u16) -> [u8; 2]| "\u{feff} pâss \r\n".encode_utf16().flat_map(unit).collect();
        let files: [Vec<u8>; 5] = [
            " pâss ".into(),
            "\n pâss \n \n".into(),
            "\u{feff} pâss \r\n".into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(passphrase(&file).as_deref(), Ok(" pâss "));
        }
    }

    #[test]
    fn a_typed_phrase_is_one_line_or_ends_at_an_empty_one() {
        let typed = |lines: &[&str]| {
            let mut lines = lines.iter().map(|&line| Secret::new(line.into()));
            typed_phrase(|_| Ok(lines.next().unwrap())).ok().map(|phrase| (*phrase).clone())
        };
        let whole = "zoo ".repeat(12);
        assert_eq!(typed(&[&whole]), Some(whole));
        assert_eq!(typed(&["1. a 3. c", "2. b 4. d", ""]).unwrap(), "1. a 3. c\n2. b 4. d\n");
    }

    #[test]
    fn an_unclear_file_is_refused() {
        for (file, cause) in [
            (&b"one\ntwo"[..], "more than one line"),
            (b"p\xe2ss", "not UTF-8"),
            (b"p\0a\0", "not UTF-8"),
            (b"\xff\xfep\0a", "not UTF-8"),
            (b"\xff\xfep\0\0\xd8", "not UTF-8"),
            (&[b'x'; 5000], "over 4096 bytes"),
        ] {
            assert!(passphrase(file).unwrap_err().contains(cause));
        }
    }
}
