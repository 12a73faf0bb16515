//! `tacit pay-file --status-report`.

use crate::{failure::Failure, output::tell};
use std::{
    fs,
    path::{Path, PathBuf},
};
use tacit_banking::Original;
use tacit_wallet::{Cause, CheckedFile, files};

/// The pain.002 file that answers a payment file.
pub struct StatusReport {
    path: PathBuf,
    original: Original,
}

impl StatusReport {
    /// The report at `path`, on the payment file that was read from `source` as `bytes`.
    pub fn new(path: PathBuf, source: &Path, bytes: &[u8]) -> Result<Self, Failure> {
        if fs::canonicalize(&path).is_ok_and(|it| fs::canonicalize(source).ok() == Some(it)) {
            return Err(Failure::input("the status report would replace the payment file"));
        }
        if fs::metadata(&path).is_ok_and(|it| !it.is_file()) {
            return Err(Failure::input(format!("{} is no regular file", path.display())));
        }
        Ok(Self { path, original: Original::read(bytes) })
    }

    pub fn write(&self, file: &CheckedFile, stop: Option<&str>) -> Result<(), Failure> {
        let text = file.status_report(&self.original, stop)?;
        Ok(files::write_secret(&self.path, text.as_bytes())?)
    }

    /// Writes the outcome of a command that has ended in `failure`, if any. Returns the failure to report.
    pub fn finish(
        self,
        file: &CheckedFile,
        failure: Option<Failure>,
        may_have_paid: bool,
    ) -> Option<Failure> {
        let written = self.write(file, failure.as_ref().map(|it| it.message.as_str()));
        let Err(why) = written else { return failure };
        let message = format!("the status report cannot be written: {}", why.message);
        if failure.is_some() {
            tell(format_args!("warning: {message}"));
            return failure;
        }
        // The other statuses promise that nothing moved.
        Some(Failure::new(if may_have_paid { Cause::Unknown } else { why.cause }, message))
    }
}
