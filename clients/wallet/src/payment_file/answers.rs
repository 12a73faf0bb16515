//! The payer's answers about single lines of a file.

use super::{FileOptions, FilePayment, whole_file};
use crate::{Error, error::Result};
use std::collections::{BTreeSet, HashSet};
use tacit_banking::{Line, MAX_PAYMENTS, Remark, quoted};

/// A file's options, with their places in sets, since there may be an answer for every line.
pub struct Answers<'a> {
    pub options: FileOptions<'a>,
    pay: BTreeSet<&'a str>,
    skip: BTreeSet<&'a str>,
}

impl<'a> Answers<'a> {
    pub fn new(options: FileOptions<'a>) -> Result<Self> {
        if options.pay.len() + options.skip.len() > MAX_PAYMENTS {
            return Err(Error::Invalid(format!("at most {MAX_PAYMENTS} lines can be decided on")));
        }
        let [pay, skip] =
            [options.pay, options.skip].map(|places| places.iter().map(String::as_str).collect());
        Ok(Self { options, pay, skip })
    }

    pub fn pays(&self, line: &Line) -> bool {
        self.pay.contains(line.place().as_str())
    }

    pub fn skips(&self, line: &Line) -> bool {
        self.skip.contains(line.place().as_str())
    }

    /// An answer for a line that is not there may have been meant for another.
    pub fn misplaced(&self, payments: &[FilePayment]) -> Vec<Remark> {
        if self.pay.is_empty() && self.skip.is_empty() {
            return Vec::new();
        }
        let places = HashSet::<String>::from_iter(payments.iter().map(|it| it.line.place()));
        let absent = self.pay.union(&self.skip).filter(|place| !places.contains(**place));
        let absent =
            absent.map(|it| format!("there is no payment at line {} to decide on", quoted(it)));
        let both = self.pay.intersection(&self.skip);
        let both =
            both.map(|it| format!("line {} is both to be paid and to be left out", quoted(it)));
        absent.chain(both).map(whole_file).collect()
    }
}
