//! Quoting a file's values in messages.

/// The most characters of a value that a message quotes.
const CHARACTERS_QUOTED: usize = 40;

/// The start of `value`, for a message.
pub fn quoted(value: &str) -> String {
    match value.char_indices().nth(CHARACTERS_QUOTED) {
        Some((end, _)) => format!("{:?}…", &value[..end]),
        None => format!("{value:?}"),
    }
}
