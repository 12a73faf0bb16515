//! What the benchmark finds. Times are medians, in milliseconds.

use crate::backend::Device;
use serde::Serialize;
use std::{collections::BTreeMap, fmt};

/// A GPU and its driver.
#[derive(Serialize)]
pub struct Gpu {
    /// The GPU.
    #[serde(flatten)]
    pub device: Device,
    /// Vulkan, Metal or DirectX 12.
    pub api: &'static str,
    /// The driver's name and version.
    pub driver: String,
}

/// One batch, from its inputs in the host's memory to the hashes of its results.
#[derive(Serialize)]
pub struct Batch {
    /// Its runs, or its terms.
    pub size: usize,
    /// On the GPUs.
    pub gpu_ms: f64,
    /// On all the machine's cores.
    pub all_cores_ms: f64,
    /// On one core, unless that would take long.
    pub one_core_ms: Option<f64>,
    /// The mean CPU time of the executor's own threads, when it is on the GPUs.
    pub host_cpu_ms: f64,
    /// Its inputs as they are stored, without keys.
    pub packed_bytes: u64,
    /// What goes to the GPUs, once they have the keys.
    pub uploaded_bytes: u64,
    /// What comes back.
    pub downloaded_bytes: u64,
    /// Each phase in a round of its own, summed over threads. Phases overlap.
    pub phases_ms: BTreeMap<&'static str, f64>,
    /// Each kernel and kind of copy in that round, if the device has timestamps.
    pub commands_ms: BTreeMap<&'static str, f64>,
}

/// One product of ciphertexts that are already in place, with its relinearisation and rescaling.
#[derive(Serialize)]
pub struct Product {
    /// How many are computed together.
    pub size: usize,
    /// On one GPU.
    pub gpu_ms: f64,
    /// On all the machine's cores.
    pub all_cores_ms: f64,
    /// Its share of each kernel, if the device has timestamps.
    pub commands_ms: BTreeMap<&'static str, f64>,
}

/// All the figures.
#[derive(Serialize)]
pub struct Report {
    /// Of the batch of runs that has the size of `runs_from_depot`.
    #[serde(skip)]
    pub ratios: BTreeMap<String, f64>,
    /// How many threads make all the cores.
    pub threads: usize,
    /// Runs of `interest`, from a store in memory.
    pub runs: Vec<Batch>,
    /// The same from a depot's files, to which the results go too.
    pub runs_from_depot: Batch,
    /// By ring degree.
    pub products: BTreeMap<usize, Vec<Product>>,
    /// Batches of transfers.
    pub payments: Vec<Batch>,
}

fn write_batches(f: &mut fmt::Formatter<'_>, title: &str, batches: &[Batch]) -> fmt::Result {
    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    let headings = ["GPU, ms", "all cores", "host's CPU", "MB up", "MB down"];
    writeln!(f, "\n{title:<22}{}", headings.map(|it| format!("{it:>12}")).concat())?;
    for batch in batches {
        let (up, down) = (megabytes(batch.uploaded_bytes), megabytes(batch.downloaded_bytes));
        let figures = [batch.gpu_ms, batch.all_cores_ms, batch.host_cpu_ms, up, down];
        writeln!(f, "{:<22}{}", batch.size, figures.map(|it| format!("{it:>12.3}")).concat())?;
    }
    let Some(last) = batches.last() else { return Ok(()) };
    let phases = last.phases_ms.iter().map(|(phase, ms)| format!("{phase} {ms:.2}"));
    writeln!(f, "phases of the last, ms: {}", Vec::from_iter(phases).join(", "))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_batches(f, "runs", &self.runs)?;
        write_batches(f, "runs from a depot", std::slice::from_ref(&self.runs_from_depot))?;
        write_batches(f, "terms of payments", &self.payments)?;
        for (degree, products) in &self.products {
            let title = format!("products, N = {degree}");
            writeln!(f, "\n{title:<22}{:>12}{:>12}", "GPU, ms each", "all cores")?;
            for Product { size, gpu_ms, all_cores_ms, .. } in products {
                writeln!(f, "{size:<22}{gpu_ms:>12.4}{all_cores_ms:>12.4}")?;
            }
        }
        self.ratios.iter().try_for_each(|(name, ratio)| write!(f, "\n{name:<42}{ratio:.3}"))
    }
}
