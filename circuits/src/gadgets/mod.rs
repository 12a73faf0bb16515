//! The parts that circuits are built from.
//!
//! A circuit is a function over a [`Builder`]. Run on the [`Evaluator`], it yields the values of
//! its own rows, which is all that a prover needs. Run on the [`Recorder`], it yields arkworks'
//! constraint system, for the setup and as the reference that the evaluator is tested against.

mod bits;
mod builder;
mod decryption;
mod encryption;
mod evaluator;
pub mod poseidon;
mod recorder;
mod ring;
mod slot;

pub use bits::Bits;
pub use builder::{Builder, Clause, Wire};
pub use decryption::{Decryption, allocate_secret};
pub use encryption::{Encryption, masking_slack};
pub use evaluator::Evaluator;
pub use poseidon::Domain;
pub use recorder::Recorder;
pub use ring::{Challenge, Multiplier};
pub use slot::{SlotEncryption, SlotWitness};
