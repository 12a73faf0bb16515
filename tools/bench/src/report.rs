//! What the benchmark found. It serializes as the command's JSON.

use serde::Serialize;
use std::{collections::BTreeMap, time::Duration};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};
use tacit_executor::backend::Device;

/// What a reader of any figure must know.
pub const SIMULATED: &str = "Ciphertexts are real. Under load, proofs are simulated from the \
    development trapdoor, and nodes verify them as any other; their latencies leave out proving.";

/// The whole benchmark.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The format's version.
    pub version: u32,
    /// [`SIMULATED`].
    pub proofs: &'static str,
    /// By name, for the runs that were made.
    pub ratios: BTreeMap<&'static str, f64>,
    /// The machine that every process shared.
    pub hardware: Hardware,
    /// How many validators.
    pub validators: usize,
    /// What each executor computed on.
    pub executors: Vec<Device>,
    /// Payments with real proofs.
    pub real_proofs: RealProofs,
    /// The runs under load. Each ended with every balance decrypted and found right.
    pub runs: Vec<Run>,
}

/// A machine.
#[derive(Debug, Serialize)]
pub struct Hardware {
    /// Its processor's name.
    pub cpu: String,
    /// The threads that a process may use.
    pub threads: usize,
    /// Its memory.
    pub memory_bytes: u64,
}

impl Hardware {
    /// This machine.
    pub fn detect() -> Self {
        let wanted = RefreshKind::new().with_cpu(CpuRefreshKind::new());
        let system =
            System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::everything()));
        Self {
            cpu: system.cpus().first().map_or("unknown", |cpu| cpu.brand()).into(),
            threads: rayon::current_num_threads(),
            memory_bytes: system.total_memory(),
        }
    }
}

/// A wallet's payments on the idle network, timed from before it loads its key and proves.
#[derive(Debug, Serialize)]
pub struct RealProofs {
    /// How many.
    pub payments: u32,
    /// Until a node has accepted it.
    pub submitted: Latency,
    /// Until it is paid.
    pub paid: Latency,
    /// Until it is settled.
    pub settled: Latency,
}

/// One workload, from its first call until its last is settled.
#[derive(Debug, Serialize)]
pub struct Run {
    /// Its name.
    pub name: &'static str,
    /// Registered clients.
    pub clients: usize,
    /// Payments settled. None may abort.
    pub payments: usize,
    /// Refreshes among them, which are not counted as payments.
    pub refreshes: usize,
    /// Calls that had to be sent again.
    pub resent: usize,
    /// Payments offered a second. Without one, the chain was kept saturated.
    pub offered_per_second: Option<f64>,
    /// Its length, the queue's drain included.
    pub seconds: f64,
    /// Payments over that.
    pub settled_per_second: f64,
    /// From sending until it is paid.
    pub paid: Latency,
    /// From sending until it is settled.
    pub settled: Latency,
    /// Mean seconds in each phase. They add up to the mean time until settled.
    pub phases: Phases,
    /// All the extrinsics of its blocks, over its payments.
    pub block_bytes_per_payment: f64,
    /// Terms that a cell's result took in, on average.
    pub terms_per_result: Option<f64>,
    /// An executor's time in its backend.
    pub compute_ms_per_payment: f64,
    /// What a validator used.
    pub validator: Option<Usage>,
    /// What an executor used.
    pub executor: Option<Usage>,
    /// What the clients used to sign, send and watch.
    pub load: Option<Usage>,
}

/// The phases of a payment, in order.
#[derive(Debug, Default, Serialize)]
pub struct Phases {
    /// Until a node has checked it and verified its proof.
    pub screening: f64,
    /// Until a block has it.
    pub ordering: f64,
    /// Until a block has its last result.
    pub execution: f64,
    /// Until that block is final.
    pub finality: f64,
}

impl Phases {
    /// Each with its name.
    pub fn named(&self) -> [(&'static str, f64); 4] {
        let Self { screening, ordering, execution, finality } = *self;
        [
            ("screening", screening),
            ("ordering", ordering),
            ("execution", execution),
            ("finality", finality),
        ]
    }
}

/// What processes of one kind used.
#[derive(Debug, Serialize)]
pub struct Usage {
    /// The mean for one process.
    pub cpu_ms_per_payment: f64,
    /// The most resident memory of any, without the files that it maps.
    pub peak_bytes: u64,
    /// The same, with them.
    pub peak_bytes_with_files: u64,
    /// How far the first of those rose during the run.
    pub growth_bytes_per_payment: f64,
}

/// A distribution of times, in seconds.
#[derive(Debug, Serialize)]
pub struct Latency {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub median: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// Every percentile from 0 to 100, by nearest rank.
    pub percentiles: Vec<f64>,
}

impl Latency {
    pub(crate) fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let percentile = |percent: usize| {
            let rank = (percent * times.len()).div_ceil(100).saturating_sub(1);
            times.get(rank).map_or(0.0, Duration::as_secs_f64)
        };
        Self {
            mean: times.iter().sum::<Duration>().as_secs_f64() / times.len().max(1) as f64,
            median: percentile(50),
            p99: percentile(99),
            percentiles: (0..=100).map(percentile).collect(),
        }
    }
}

#[cfg(test)]
#[test]
fn percentiles_go_by_nearest_rank() {
    let latency = Latency::of((1..=200).rev().map(Duration::from_secs).collect());
    assert_eq!((latency.mean, latency.median, latency.p99), (100.5, 100.0, 198.0));
    assert_eq!((latency.percentiles[0], latency.percentiles[100]), (1.0, 200.0));
}
