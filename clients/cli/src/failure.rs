//! A failure is one line and an exit status.

use serde::Serialize;
use std::{fmt::Display, path::PathBuf};
use tacit_wallet::{Cause, Error, ListName};

pub struct Failure {
    pub cause: Cause,
    pub message: String,
    /// The file that a joint account's owners must approve.
    proposal: Option<PathBuf>,
    /// The list in which the payment waits.
    list: Option<ListName>,
}

/// A failure, for scripts.
#[derive(Serialize)]
pub struct FailureJson {
    error: String,
    exit_status: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    proposal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    list: Option<String>,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Display) -> Self {
        Self { cause, message: message.to_string(), proposal: None, list: None }
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(Cause::Input, message)
    }

    pub fn fault(message: impl Display) -> Self {
        Self::new(Cause::Fault, message)
    }

    pub fn json(&self) -> FailureJson {
        FailureJson {
            error: self.message.clone(),
            exit_status: self.cause.exit_status(),
            proposal: self.proposal.as_ref().map(|file| file.to_string_lossy().into()),
            list: self.list.map(|name| name.to_string()),
        }
    }
}

impl From<clap::Error> for Failure {
    /// Keeps the first paragraph, which names the cause.
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let lines = text
            .trim_start_matches("error: ")
            .lines()
            .map(str::trim)
            .take_while(|line| !line.is_empty());
        Self::input(format!("{} (see --help)", Vec::from_iter(lines).join(" ")))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (cause, message) = (error.cause(), error.to_string());
        let (proposal, list) = match error {
            Error::NeedsApproval(file) => (Some(file), None),
            Error::AwaitsApproval(list, file) => (Some(file), Some(list)),
            Error::LeftToSenders(list) => (None, Some(list)),
            _ => (None, None),
        };
        Self { cause, message, proposal, list }
    }
}

impl From<tacit_client::Error> for Failure {
    fn from(error: tacit_client::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<tacit_devnet::Error> for Failure {
    fn from(error: tacit_devnet::Error) -> Self {
        match error {
            tacit_devnet::Error::Wallet(error) => error.into(),
            tacit_devnet::Error::Shape(..)
            | tacit_devnet::Error::Collators
            | tacit_devnet::Error::NoOmniNode => Self::input(error),
            error => Self::fault(error),
        }
    }
}
