//! Times a batch of `interest` runs on the GPUs, beside one CPU core.

use super::DevicePool;
use crate::backend::{Choice, Device};
use rayon::prelude::*;
use std::{
    error::Error,
    time::{Duration, Instant},
};
use tacit_programs::{EXAMPLES, Reader, compile, execution::MemoryStore};

/// The runs have this many owners, each with a key of its own.
const READERS: usize = 4;

/// How long each took, from the runs' bytes to their results' bytes.
pub struct Report {
    /// The GPUs.
    pub devices: Vec<Device>,
    /// Rows in each run: one full ciphertext for each input.
    pub rows: u32,
    /// On the GPUs, with the cores that an executor has to unpack and pack for them.
    pub gpus: Duration,
    /// On one core.
    pub one_core: Duration,
}

/// Times `runs` runs, after a pass that compiles the kernels and caches the keys. It fails unless
/// both give the same bytes.
pub fn run(runs: usize) -> Result<Report, Box<dyn Error + Send + Sync>> {
    let (_, source) =
        EXAMPLES.iter().find(|example| example.0 == "interest").ok_or("no example")?;
    let (plan, store) = (compile(source)?, MemoryStore::default());
    let rows = plan.parameters().slots();
    let job = |run: usize| {
        let reader = Reader::new(&plan, &[(run % READERS) as u8; 32]);
        let column =
            |most: f64| (0..rows).map(|row| most * f64::from(row) / f64::from(rows)).collect();
        let bundle = reader.bundle(vec![reader.encrypt(&[column(1e6), column(0.05)])?])?;
        Ok::<_, Box<dyn Error + Send + Sync>>(store.job(&plan, &bundle)?)
    };
    let jobs = (0..runs).into_par_iter().map(job).collect::<Result<Vec<_>, _>>()?;

    let time = |device_pool: &mut DevicePool| {
        device_pool.evaluate(&plan, &jobs)?;
        let start = Instant::now();
        device_pool.evaluate(&plan, &jobs).map(|results| (results, start.elapsed()))
    };
    let mut device_pool = DevicePool::start(Choice::Gpu)?;
    let ((found, gpus), (expected, one_core)) =
        (time(&mut device_pool)?, time(&mut DevicePool::of(Vec::new(), 1))?);
    let devices = device_pool.devices();
    match devices.iter().all(|device| device.backend == "gpu") {
        true if found == expected => Ok(Report { devices, rows, gpus, one_core }),
        true => Err("the GPU's results differ from the CPU's".into()),
        false => Err("the GPU failed".into()),
    }
}
