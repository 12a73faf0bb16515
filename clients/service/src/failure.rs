//! Why a call failed. The first four codes are the command line's exit statuses.

use jsonrpsee::types::{ErrorObject, ErrorObjectOwned};
use serde::Serialize;
use std::fmt::Display;
use tacit_wallet::{Cause, Document, Error, Proposal};

const LOCKED: i32 = 5;
const FORBIDDEN: i32 = 6;
const CANNOT_TELL: i32 = 7;
const NEVER_SENT: i32 = 8;

/// Each error's name, code and meaning.
pub fn codes() -> Vec<(&'static str, i32, &'static str)> {
    let status = |cause: Cause| i32::from(cause.exit_status());
    vec![
        ("fault", status(Cause::Fault), "A fault in Tacit, or a check that failed."),
        ("input", status(Cause::Input), "Bad input. Nothing was sent."),
        ("refused", status(Cause::Refused), "The ledger's rules refuse it. Nothing moved."),
        ("unknown", status(Cause::Unknown), "A payment may still be paid."),
        ("locked", LOCKED, "The wallet that the call needs is not unlocked."),
        ("forbidden", FORBIDDEN, "The token does not allow it."),
        ("unseen", CANNOT_TELL, "The wallet cannot see far enough back to know."),
        ("neverSent", NEVER_SENT, "This wallet never sent the payment to be cancelled."),
    ]
}

#[derive(Debug)]
pub enum Failure {
    Wallet(Error),
    Locked,
    Forbidden(String),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Wallet(Error::Invalid(message.to_string()))
    }

    pub fn into_error(self) -> Error {
        match self {
            Self::Wallet(error) => error,
            Self::Locked => Error::Invalid("the wallet is locked".into()),
            Self::Forbidden(why) => Error::Invalid(why),
        }
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Wallet(error.into())
    }
}

/// An error's `data`. It tells a case apart from others whose code programs rely on.
#[derive(Serialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
enum Detail {
    UnknownPayment,
    /// A joint account's owners must approve this proposal.
    NeedsApproval {
        file_name: String,
        text: String,
    },
    /// The payment is in this list, which waits for its owners or its senders.
    Listed {
        list: String,
    },
}

fn detail(failure: &Failure) -> Option<Detail> {
    let Failure::Wallet(error) = failure else { return None };
    Some(match error {
        Error::UnknownPayment(_) => Detail::UnknownPayment,
        Error::NeedsApproval(path) => Detail::NeedsApproval {
            file_name: path.file_name()?.to_string_lossy().into_owned(),
            text: Proposal::read(path).ok()?.to_text(),
        },
        Error::AwaitsApproval(list, _) | Error::LeftToSenders(list) => {
            Detail::Listed { list: list.to_string() }
        }
        _ => return None,
    })
}

impl From<Failure> for ErrorObjectOwned {
    fn from(failure: Failure) -> Self {
        let code = match &failure {
            Failure::Wallet(Error::CannotTell(_)) => CANNOT_TELL,
            Failure::Wallet(Error::NeverSent(_)) => NEVER_SENT,
            Failure::Wallet(error) => error.cause().exit_status().into(),
            Failure::Locked => LOCKED,
            Failure::Forbidden(_) => FORBIDDEN,
        };
        let data = detail(&failure);
        ErrorObject::owned(code, failure.into_error().to_string(), data)
    }
}
