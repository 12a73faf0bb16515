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

fn write_row(f: &mut fmt::Formatter<'_>, first: impl fmt::Display, rest: &[String]) -> fmt::Result {
    write!(f, "{first:<30}")?;
    rest.iter().try_for_each(|cell| write!(f, "{cell:>15}"))?;
    writeln!(f)
}

fn write_batches(f: &mut fmt::Formatter<'_>, title: &str, batches: &[Batch]) -> fmt::Result {
    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    let headings = ["GPU, ms", "all cores, ms", "host CPU, ms", "MB up", "MB down"];
    write_row(f, title, &headings.map(Into::into))?;
    for batch in batches {
        let (up, down) = (megabytes(batch.uploaded_bytes), megabytes(batch.downloaded_bytes));
        let figures = [batch.gpu_ms, batch.all_cores_ms, batch.host_cpu_ms, up, down];
        write_row(f, batch.size, &figures.map(|it| format!("{it:.3}")))?;
    }
    let Some(Batch { size, phases_ms, .. }) = batches.last() else { return Ok(()) };
    let mut phases = Vec::from_iter(phases_ms);
    phases.sort_by(|a, b| b.1.total_cmp(a.1));
    let phases = Vec::from_iter(phases.iter().map(|(phase, ms)| format!("{phase} {ms:.2}")));
    writeln!(f, "The phases of the batch of {size}, in ms (they overlap): {}\n", phases.join(", "))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nThe GPUs gave the same results as the CPU. The time for a whole batch:\n")?;
        write_batches(f, "runs in the batch", &self.runs)?;
        write_batches(f, "runs, from a depot", std::slice::from_ref(&self.runs_from_depot))?;
        write_batches(f, "terms of payments", &self.payments)?;
        writeln!(f, "The time for one product of ciphertexts:\n")?;
        for (degree, products) in &self.products {
            let headings = ["GPU, ms", "all cores, ms"].map(Into::into);
            write_row(f, format!("batch, at ring degree {degree}"), &headings)?;
            for Product { size, gpu_ms, all_cores_ms, .. } in products {
                write_row(f, size, &[gpu_ms, all_cores_ms].map(|it| format!("{it:.4}")))?;
            }
            writeln!(f)?;
        }
        writeln!(f, "The ratios of the batch of {} runs:", self.runs_from_depot.size)?;
        self.ratios
            .iter()
            .try_for_each(|(name, ratio)| write!(f, "\n{name:<42}{ratio:>8.3}  {}", meaning(name)))
    }
}

fn meaning(ratio: &str) -> &'static str {
    match ratio {
        _ if ratio.starts_with("host_share") => {
            "the host's CPU time, over one core's; less is better"
        }
        "uploaded_vs_packed" => "the bytes uploaded, over those stored; less is better",
        _ => "the CPU's time, over the GPUs'; more is better",
    }
}
