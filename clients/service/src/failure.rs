//! Why a call failed. The first four codes are the command line's exit statuses.

use jsonrpsee::types::{ErrorObject, ErrorObjectOwned};
use std::fmt::Display;
use tacit_wallet::Error;

pub const LOCKED: i32 = 5;
pub const FORBIDDEN: i32 = 6;
pub const CANNOT_TELL: i32 = 7;
pub const NEVER_SENT: i32 = 8;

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

impl From<Failure> for ErrorObjectOwned {
    fn from(failure: Failure) -> Self {
        let code = match &failure {
            Failure::Wallet(Error::CannotTell(_)) => CANNOT_TELL,
            Failure::Wallet(Error::NeverSent(_)) => NEVER_SENT,
            Failure::Wallet(error) => error.cause().exit_status().into(),
            Failure::Locked => LOCKED,
            Failure::Forbidden(_) => FORBIDDEN,
        };
        ErrorObject::owned(code, failure.into_error().to_string(), None::<()>)
    }
}
