//! Seeded mutation fuzzing of the decoders that read bytes or text from outside.
//!
//! `TACIT_FUZZ_SCALE` multiplies the rounds, and `TACIT_FUZZ_SEED` picks other mutants.

mod ceremony;
mod chain;
mod files;
mod harness;
mod mutator;
mod programs;
mod proofs;
