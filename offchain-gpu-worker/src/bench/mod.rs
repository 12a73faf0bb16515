//! Testing a machine's GPUs against its CPU, and timing them beside all its cores.

mod checks;
mod payments;
mod products;
mod report;
mod runs;
mod timing;

pub use checks::{Check, checks};
pub use report::{Batch, Gpu, Product, Report};

use crate::{backend::Choice, device::Adapter, programs::DevicePool};
use std::collections::BTreeMap;

/// Why there is no report.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The ratios are of the largest batch of runs up to this size.
const HEADLINE_SIZE: usize = 64;

/// The GPUs that the benchmark would use.
pub fn gpus() -> Result<Vec<Gpu>, Failure> {
    let describe = |adapter: Adapter| Gpu {
        device: adapter.describe(),
        api: adapter.0.backend.to_str(),
        driver: format!("{} {}", adapter.0.driver, adapter.0.driver_info).trim().into(),
    };
    Ok(Adapter::all(Choice::Gpu)?.into_iter().map(describe).collect())
}

/// Times every kind of batch at rising sizes. It fails unless the GPUs give the CPU's bytes.
pub fn run(is_quick: bool) -> Result<Report, Failure> {
    let mut device_pool = DevicePool::start(Choice::Gpu)?;
    let is_software = device_pool.devices().iter().any(|device| device.software);
    let sizes = &[1, 4, 16, 64, 256, 1024][..match (is_quick, is_software) {
        (true, _) => 2,
        (false, true) => 3,
        (false, false) => 6,
    }];
    let (runs, runs_from_depot) = runs::time(&mut device_pool, sizes)?;

    let headline = runs.iter().rfind(|batch| batch.size <= HEADLINE_SIZE).ok_or("no batch")?;
    let uploaded = headline.uploaded_bytes as f64 / headline.packed_bytes as f64;
    let mut ratios = BTreeMap::from([("uploaded_vs_packed".into(), uploaded)]);
    let name = if is_software { "software_vulkan" } else { "gpu" };
    for (batch, source) in [(headline, ""), (&runs_from_depot, "_from_depot")] {
        let one_core_ms = batch.one_core_ms.ok_or("no time on one core")?;
        ratios.extend([
            (format!("host_share{source}"), batch.host_cpu_ms / one_core_ms),
            (format!("{name}_vs_all_cores{source}"), batch.all_cores_ms / batch.gpu_ms),
            (format!("{name}_vs_one_core{source}"), one_core_ms / batch.gpu_ms),
        ]);
    }
    let (products, payments) = (products::time(&device_pool, sizes)?, payments::time(sizes)?);
    Ok(Report { ratios, threads: timing::cores(), runs, runs_from_depot, products, payments })
}
