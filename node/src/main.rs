//! A Tacit validator or full node.

#![allow(clippy::result_large_err, reason = "the SDK's error types are not ours to shrink")]

mod chain_spec;
mod cli;
mod consensus;
mod service;

fn main() -> sc_cli::Result<()> {
    cli::run()
}
