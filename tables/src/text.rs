//! From a file's bytes to its text.

use crate::Error;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;

/// Zip (and so xlsx and ods), xls, gzip and PDF.
const BINARY_SIGNATURES: [&[u8]; 4] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0", b"\x1F\x8B", b"%PDF-"];
const CTRL_Z: char = '\x1A';

/// The text of a file. It holds no NUL, and every line of it, even the last, ends in a bare LF.
pub fn decode_lines(bytes: &[u8]) -> Result<String, Error> {
    let text = decode(bytes, None)?;
    let text = text.trim_end_matches([CTRL_Z, '\r', '\n']);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n") + "\n")
}

/// The text of a file, which may have `declared` its encoding. It holds no NUL.
pub fn decode<'a>(bytes: &'a [u8], declared: Option<&str>) -> Result<Cow<'a, str>, Error> {
    let known = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Error::UnknownEncoding(label.into()))
    };
    // Editors keep a declaration of Unicode whatever they save, so there the bytes decide.
    let legacy =
        declared.map(known).transpose()?.filter(|e| ![UTF_8, UTF_16LE, UTF_16BE].contains(e));
    // A byte order mark overrides either.
    let (text, ..) = legacy.unwrap_or_else(|| guess_encoding(bytes)).decode(bytes);
    if text.contains('\0') || BINARY_SIGNATURES.iter().any(|start| bytes.starts_with(start)) {
        return Err(Error::NotText);
    }
    Ok(text)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16, one byte of every digit and separator is zero.
    let (units, _) = bytes[..bytes.len().min(4096)].as_chunks::<2>();
    let often_zero = |i: usize| units.iter().filter(|unit| unit[i] == 0).count() > units.len() / 4;
    match (often_zero(0), often_zero(1)) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
