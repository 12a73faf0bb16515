//! A Tacit validator or full node.

#![allow(clippy::result_large_err, reason = "the SDK's error types are not ours to shrink")]

mod authoring;
mod chain_spec;
mod cli;
mod client;
mod concluded_rounds;
mod consensus;
mod equivocations;
mod finality_rpc;
mod host_functions;
mod keys;
mod logging;
mod metrics;
mod network_backend;
mod peers;
mod pool;
mod recovery;
mod rpc;
mod service;
mod vote_gossip;

use std::process::ExitCode;

fn main() -> ExitCode {
    let Err(error) = cli::run() else { return ExitCode::SUCCESS };
    match error {
        sc_cli::Error::Input(why) => eprintln!("Error: {why}"),
        error => eprintln!("Error: {error}"),
    }
    ExitCode::FAILURE
}
