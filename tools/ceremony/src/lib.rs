//! The files of a `snarkjs` ceremony: circuits go out as `.r1cs`, and keys come back from `.zkey`.
//!
//! Nothing here handles a secret. `snarkjs` makes the contributions, and verifies them.

#![warn(missing_docs)]

mod container;
mod lagrange;
mod points;
mod ptau;
mod r1cs;
mod zkey;

pub use ptau::prepare;
pub use r1cs::export;
pub use zkey::{Imported, import};

/// Why a ceremony's file was refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It does not start as its kind of file does.
    #[error("it is not a .{0} file of version 1")]
    OtherFormat(&'static str),
    /// It ends early, or a part of it is missing or of the wrong size.
    #[error("it is cut short or damaged")]
    Damaged,
    /// It is for another proof system or curve.
    #[error("it is not for Groth16 on BN254")]
    OtherCurve,
    /// A point is no proper group element.
    #[error("it holds a point that is not in its group")]
    BadPoint,
    /// Its trapdoor is public.
    #[error("nobody has contributed to its phase {0}, so anyone could forge proofs")]
    NoContribution(&'static str),
    /// It does not prove its statement.
    #[error("it is not a key for this version's {0} circuit")]
    OtherCircuit(&'static str),
}

type Result<T> = std::result::Result<T, Error>;
