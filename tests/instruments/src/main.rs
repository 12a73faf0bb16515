//! What `make weights` and `make try-runtime` run.

mod upgrade;
mod weights;

use clap::Parser;
use std::path::PathBuf;
use tacit_sandbox::{Consortium, Parachain, Result, Runtime};

#[allow(dead_code, reason = "the builder offers more forms of the Wasm than are used")]
mod instrumented {
    pub mod consortium {
        include!(concat!(env!("OUT_DIR"), "/instrumented_consortium.rs"));
    }
    pub mod parachain {
        include!(concat!(env!("OUT_DIR"), "/instrumented_parachain.rs"));
    }
}

#[derive(Parser)]
enum Command {
    /// Run every benchmark in a runtime, and write its weights
    Weights {
        /// Which. FRAME's benchmarking can run only once in a process.
        #[arg(value_parser = [Consortium::NAME, Parachain::NAME])]
        runtime: String,
        /// The checkout to write them in
        checkout: PathBuf,
    },
    /// Run this version's migrations and checks on a copy of a node's state
    TryUpgrade {
        /// The node
        url: String,
    },
}

fn main() -> Result {
    let built = |code: Option<&'static [u8]>| code.ok_or("the runtimes' Wasm was not built");
    let consortium = built(instrumented::consortium::WASM_BINARY)?;
    let parachain = built(instrumented::parachain::WASM_BINARY)?;
    match Command::parse() {
        Command::Weights { runtime, checkout } if runtime == Parachain::NAME => {
            weights::measure::<Parachain>(parachain, &checkout)
        }
        Command::Weights { checkout, .. } => weights::measure::<Consortium>(consortium, &checkout),
        Command::TryUpgrade { url } => match upgrade::fetch(url)? {
            replica if replica.is_parachain => upgrade::attempt::<Parachain>(parachain, replica),
            replica => upgrade::attempt::<Consortium>(consortium, replica),
        },
    }
}
