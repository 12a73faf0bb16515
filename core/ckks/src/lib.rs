//! CKKS as Tacit uses it.
//!
//! The crate is `no_std`, so that the runtime, executors and wallets share one definition of a
//! ciphertext. With `std`, ring products use an NTT, and the compute scheme is there too.

#![cfg_attr(not(feature = "std"), no_std)]
#![warn(missing_docs)]

extern crate alloc;

#[cfg(feature = "std")]
pub mod compute;
pub mod ledger;
mod packing;
pub mod security;
mod small;
