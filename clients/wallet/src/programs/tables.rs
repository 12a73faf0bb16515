//! Reading a user's file as the columns that a program takes.

use crate::{Error, error::Result};
use std::collections::BTreeMap;
use tacit_programs::joint::Rows;
use tacit_tables::{Numbers, parse_columns};

/// For some of a program's columns, the heading that they have in a user's file.
pub type Headings = BTreeMap<String, String>;

fn refused(why: tacit_tables::Error) -> Error {
    let is_missing = matches!(why, tacit_tables::Error::MissingColumn { .. });
    Error::Table(format!(
        "{why}{}",
        if is_missing { "; if it has another heading, say which (--column)" } else { "" }
    ))
}

/// The columns `texts` and `numbers` of the file with these `bytes`, and what its user should be told of it.
pub fn read(
    bytes: &[u8],
    [texts, numbers]: [&[&str]; 2],
    max_rows: u32,
    headings: &Headings,
) -> Result<(Rows, Vec<String>)> {
    let (all, headings) = ([texts, numbers].concat(), headings.iter());
    let headings = Headings::from_iter(
        headings.map(|(name, heading)| (name.trim().to_lowercase(), heading.trim().into())),
    );
    if let Some(name) = headings.keys().find(|name| !all.contains(&name.as_str())) {
        return Err(Error::Invalid(format!(
            "the program takes no column {name:?} from you; it takes {}",
            all.join(", ")
        )));
    }
    let all =
        Vec::from_iter(all.iter().map(|&name| headings.get(name).map_or(name, String::as_str)));
    let (texts, numbers) = all.split_at(texts.len());
    let (texts, Numbers { columns: numbers, lines, notes }) =
        parse_columns(bytes, texts, numbers, max_rows as usize).map_err(refused)?;
    Ok((Rows { lines, texts, numbers }, notes))
}
