//! Seeded mutation fuzzing of the decoders that read bytes or text from outside.

mod ceremony;
mod chain;
mod files;
mod joint;
mod parsers;
mod programs;
mod proofs;
