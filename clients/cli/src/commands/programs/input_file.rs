//! The file of rows that a user gives a program.

use crate::{failure::Failure, output::tell};
use clap::Args;
use std::path::PathBuf;
use tacit_programs::joint::Rows;
use tacit_wallet::{Error, Headings};

#[derive(Args)]
pub struct InputFile {
    /// A CSV file or a workbook, with each column that the program takes from you
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Read one of the program's columns from under another heading of the file; may repeat
    #[arg(long = "column", value_name = "COLUMN=HEADING", requires = "input", value_parser = assignment)]
    headings: Vec<(String, String)>,
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let parts = text
        .split_once('=')
        .filter(|(name, value)| !name.trim().is_empty() && !value.trim().is_empty());
    parts
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("it needs a name, an equals sign and a value")
}

impl InputFile {
    /// `error`, with the file's name if the file is at fault.
    pub fn blamed(&self, error: Error) -> Failure {
        match (error, &self.input) {
            (Error::Table(why), Some(file)) => Failure::input(format!("{}: {why}", file.display())),
            (Error::Table(why), None) => Failure::input(format!(
                "the file that you gave earlier: {why}; give a corrected one (--input)"
            )),
            (error, _) => error.into(),
        }
    }

    /// What `parse` makes of the file, if one is given.
    pub fn read(
        &self,
        parse: impl FnOnce(&[u8], &Headings) -> Result<(Rows, Vec<String>), Error>,
    ) -> Result<Option<Rows>, Failure> {
        let (Some(file), headings) = (&self.input, Headings::from_iter(self.headings.clone()))
        else {
            return Ok(None);
        };
        if headings.len() < self.headings.len() {
            return Err(Failure::input("--column gives one column two headings"));
        }
        let bytes = tacit_tables::read_bytes(file, tacit_tables::MAX_BYTES)
            .map_err(|why| Error::Table(why.to_string()));
        let (rows, notes) =
            bytes.and_then(|bytes| parse(&bytes, &headings)).map_err(|error| self.blamed(error))?;
        notes.iter().for_each(|note| tell(format_args!("note: {note}")));
        Ok(Some(rows))
    }
}
