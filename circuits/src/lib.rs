//! Tacit's Groth16 statements on BN254: their circuits, prover, verifier and keys.
//!
//! Without `std`, the crate holds what a runtime needs: each statement's public inputs, and the
//! verifier. `docs/contributor/protocol.md` explains how the circuits check ring equations at one point.

#![cfg_attr(not(feature = "std"), no_std)]
#![warn(missing_docs)]

extern crate alloc;

mod combined_key;
mod field;
pub mod keys;
mod row_allowances;
mod small_msm;
#[doc(hidden)]
pub mod specimens;
mod statements;
pub mod verifier;

pub use combined_key::combined_key;
pub use row_allowances::row_allowance;
pub use statements::{
    Bound, Shape, Statement, Transcript, bundle, disclose, refresh, register, transfer, wide_hash,
    withdraw,
};

#[cfg(feature = "std")]
pub mod bench;
#[cfg(feature = "std")]
mod blinder;
#[cfg(feature = "std")]
mod commitment;
#[cfg(feature = "std")]
pub mod constraints;
#[cfg(feature = "std")]
mod gadgets;
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod party;
#[cfg(feature = "std")]
mod prover;
#[cfg(feature = "std")]
mod qap;
#[cfg(feature = "std")]
pub mod samples;
#[cfg(test)]
mod tests;

#[cfg(feature = "std")]
pub use {
    blinder::Blinder,
    commitment::{Opening, key_id},
    prover::{ProveError, prove},
    statements::Provable,
};
