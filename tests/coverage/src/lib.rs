//! What the targets in `bin` check. The seeded fuzz tests check the same.

#[path = "../../tests/fuzz/parsers.rs"]
mod parsers;

pub use parsers::*;
