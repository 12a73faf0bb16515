//! `tacit bench`.

mod cryptography;
mod network;

use crate::output::Outcome;
use clap::Subcommand;
use network::PaymentsBench;
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum BenchCommand {
    /// Measure throughput and latency on a network of its own, with simulated proofs
    Payments(PaymentsBench),
    /// Time an audit of 1,000 accounts and of 10,000, on a network of its own
    Audit {
        /// Take 100 and 1,000
        #[arg(long)]
        quick: bool,
    },
    /// Time a payroll, dry runs, opening a long history, a circle's payments and a cycle, on a network of its own
    Treasury {
        /// Take a tenth of each size but the cycle's, and 5 payments each way, not 11
        #[arg(long)]
        quick: bool,
    },
    /// Measure joint runs of 10,000 rows and of 100,000, and of 4 parties and of 16, on a network of its own
    Programs {
        /// Make each run once, not 5 times
        #[arg(long)]
        quick: bool,
    },
    /// Time proving and verifying a payment, beside ark-groth16
    Prover {
        /// Take 3 rounds, not 11
        #[arg(long)]
        quick: bool,
        /// Also write the circuit and its sample witness to this folder, for another prover
        #[arg(long, value_name = "FOLDER")]
        export: Option<PathBuf>,
    },
    /// Time a multiplication of ciphertexts, with its relinearisation and rescaling
    Ckks {
        /// Take 5 rounds, not 21; and with --gpu, batches of at most 4
        #[arg(long)]
        quick: bool,
        /// Also time runs, products and payments on the GPUs, beside all the CPU's cores
        #[arg(long)]
        gpu: bool,
    },
}

pub async fn run(command: BenchCommand) -> Outcome {
    match command {
        BenchCommand::Payments(options) => network::payments(options).await,
        BenchCommand::Audit { quick } => network::audit(quick).await,
        BenchCommand::Treasury { quick } => network::treasury(quick).await,
        BenchCommand::Programs { quick } => network::programs(quick).await,
        BenchCommand::Prover { quick, export } => cryptography::prover(quick, export.as_deref()),
        BenchCommand::Ckks { quick, gpu } => cryptography::ckks(quick, gpu),
    }
}
