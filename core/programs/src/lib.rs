//! Programs: business logic that adds and multiplies encrypted values.
//!
//! An analyst's text [`compile`]s to a [`Program`], which the chain stores. A [`Plan`] is a program
//! that has been checked, and knows its levels, keys and error bounds. A [`Reader`] encrypts rows
//! for it, an [`execution::Processor`] evaluates it, and the reader decrypts the results.
//!
//! ```
//! use tacit_programs::{Reader, compile, execution::{Cpu, MemoryStore, Processor}};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let plan = compile("confidential net from 0 to 500\noutput gross = net * 1.19 within 0.01")?;
//! let reader = Reader::new(&plan, &[7; 32]);
//! let bundle = reader.bundle(vec![reader.encrypt(&[vec![100.0, 12.0]])?])?;
//!
//! let store = MemoryStore::default();
//! let results = Processor::new(Cpu).evaluate(&plan, &[store.job(&plan, &bundle)?])?;
//! let outputs = reader.decrypt(&bundle.parts, &store.all(&results[0])?)?;
//! assert_eq!(outputs[0].values, [119.0, 14.28]);
//! # Ok(()) }
//! ```
//!
//! A program with roles is [`joint`]: several parties bring its inputs, and none holds its key.
//!
//! Without `std`, the crate has what the runtime needs: the formats and the checks.

#![cfg_attr(not(feature = "std"), no_std)]
#![warn(missing_docs)]

extern crate alloc;

mod accuracy;
mod estimate;
#[cfg(feature = "std")]
pub mod execution;
pub mod joint;
#[cfg(feature = "std")]
mod language;
mod parameters;
mod plan;
mod program;
#[cfg(feature = "std")]
mod reader;
mod run;

pub use accuracy::Accuracy;
#[cfg(feature = "std")]
pub use language::{MAX_SOURCE_BYTES, Mistake, compile, is_joint};
pub use parameters::{Parameters, Shape};
pub use plan::{Flaw, MAX_RUN_BYTES, MAX_WORK, Plan};
pub use program::*;
#[cfg(feature = "std")]
pub use reader::{Bundle, Column, Part, Reader, ReaderError, rounded_up};
pub use run::*;

/// The name and text of each program that a development network starts with.
#[cfg(feature = "std")]
pub const EXAMPLES: [(&str, &str); 5] = [
    ("sum", include_str!("../../../examples/programs/sum.tacit")),
    ("invoice", include_str!("../../../examples/programs/invoice.tacit")),
    ("interest", include_str!("../../../examples/programs/interest.tacit")),
    ("statistics", include_str!("../../../examples/programs/statistics.tacit")),
    ("receivables", include_str!("../../../examples/programs/receivables.tacit")),
];
