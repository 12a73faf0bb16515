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
    if BINARY_SIGNATURES.iter().any(|start| bytes.starts_with(start)) {
        return Err(Error::NotText);
    }
    let known = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Error::UnknownEncoding(label.into()))
    };
    // Editors keep a declaration of Unicode whatever they save, so there the bytes decide.
    let legacy =
        declared.map(known).transpose()?.filter(|e| ![UTF_8, UTF_16LE, UTF_16BE].contains(e));
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    // The library lets a byte order mark override either.
    let (text, ..) = legacy.unwrap_or(unmarked).decode(bytes);
    if text.contains('\0') { Err(Error::HoldsNul) } else { Ok(text) }
}
