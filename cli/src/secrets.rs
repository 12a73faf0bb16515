//! Reading passphrases and phrases. None ever comes from an argument.

use crate::failure::Failure;
use std::{
    env::{self, VarError},
    fs::File,
    io::{self, IsTerminal, Read},
    path::Path,
};
use zeroize::Zeroizing;

type Secret = Zeroizing<String>;

const MAX_BYTES: usize = 4096;

/// Where a passphrase may come from, before a prompt.
pub struct Source<'a> {
    pub file: Option<&'a Path>,
    pub variable: &'static str,
}

impl Source<'_> {
    fn given(&self) -> Result<Option<Secret>, Failure> {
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
            None if io::stdin().is_terminal() => prompt("Passphrase: "),
            None => Err(Failure::input(format!(
                "this wallet needs its passphrase: set {}, or pass --passphrase-file",
                self.variable
            ))),
        }
    }

    /// A passphrase to set. `None` if none was given and there is no terminal to ask at.
    pub fn chosen(&self) -> Result<Option<Secret>, Failure> {
        let given = self.given()?;
        if given.is_some() || !io::stdin().is_terminal() {
            return Ok(given);
        }
        let passphrase = prompt("New passphrase (empty for none): ")?;
        if prompt("The same again: ")? != passphrase {
            return Err(Failure::input("the two passphrases differ"));
        }
        Ok(Some(passphrase))
    }
}

/// A recovery phrase, from standard input.
pub fn phrase() -> Result<Secret, Failure> {
    if io::stdin().is_terminal() {
        return prompt("Recovery phrase: ");
    }
    read_text(io::stdin()).map_err(|why| Failure::input(format!("cannot read the phrase: {why}")))
}

fn prompt(question: &str) -> Result<Secret, Failure> {
    let answer = rpassword::prompt_password(question);
    answer
        .map(Zeroizing::new)
        .map_err(|why| Failure::input(format!("cannot read from the terminal: {why}")))
}

/// Reads UTF-8 or, after its byte-order mark, UTF-16, as Windows tools write it.
fn read_text(source: impl Read) -> io::Result<Secret> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(2 * MAX_BYTES));
    if source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_BYTES {
        return Err(io::Error::other(format!("it is over {MAX_BYTES} bytes")));
    }
    let utf16 = |body: &[u8], unit: fn([u8; 2]) -> u16| match body.as_chunks() {
        (pairs, []) => {
            char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok()
        }
        _ => None,
    };
    let text = match &bytes[..] {
        [0xff, 0xfe, body @ ..] => utf16(body, u16::from_le_bytes),
        [0xfe, 0xff, body @ ..] => utf16(body, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, body @ ..] | body => str::from_utf8(body).ok().map(String::from),
    };
    let text = text.map(Zeroizing::new).filter(|text| !text.contains('\0'));
    text.ok_or_else(|| io::Error::other("it is not UTF-8 or UTF-16 text"))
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
    fn an_unclear_file_is_refused() {
        for (file, cause) in [
            (&b"one\ntwo"[..], "more than one line"),
            (b"p\xe2ss", "not UTF-8"),
            (b"p\0a\0", "not UTF-8"),
            (&[b'x'; 5000], "over 4096 bytes"),
        ] {
            assert!(passphrase(file).unwrap_err().contains(cause));
        }
    }
}
