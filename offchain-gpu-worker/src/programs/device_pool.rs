//! All the devices that evaluate programs, with the CPU to fall back on.

use super::gpu::Gpu;
use crate::{
    backend::{BackendError, Choice, Device},
    device,
};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use tacit_programs::{
    Plan, ResultList,
    execution::{Capacity, Cpu, Fault, Job, Machine, Processor},
};

/// A GPU that fails with less memory than this has some other fault.
const LEAST_BYTES: usize = 128 << 20;

/// The devices that evaluate programs.
pub struct DevicePool {
    gpus: Vec<Processor<Gpu>>,
    cpu: Processor<Cpu>,
    pub(super) threads: ThreadPool,
}

impl DevicePool {
    /// Opens every GPU that `choice` allows.
    pub fn start(choice: Choice) -> Result<Self, BackendError> {
        let (adapters, mut gpus) = (device::adapters(choice)?, Vec::new());
        for adapter in &adapters {
            match Gpu::open(adapter, Gpu::usual_capacity(adapter, adapters.len())) {
                Ok(gpu) => gpus.push(gpu),
                Err(error) if choice == Choice::Auto => tracing::warn!("{error}; leaving it out"),
                Err(error) => return Err(error),
            }
        }
        // One core is left to payments.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self::of(gpus, cores - 1))
    }

    pub(super) fn of(gpus: Vec<Gpu>, threads: usize) -> Self {
        let threads = ThreadPoolBuilder::new().num_threads(threads.max(gpus.len()).max(1)).build();
        let gpus = gpus.into_iter().map(Processor::new).collect();
        Self { gpus, cpu: Processor::new(Cpu), threads: threads.expect("threads can start") }
    }

    /// What it runs on now.
    pub fn devices(&self) -> Vec<Device> {
        if self.gpus.is_empty() {
            return vec![
                self.threads.install(|| crate::backend::Backend::device(&crate::backend::Cpu)),
            ];
        }
        self.gpus.iter().map(|gpu| gpu.machine().handle().describe()).collect()
    }

    /// Evaluates `jobs`, in equal shares on the GPUs.
    pub fn evaluate(&mut self, plan: &Plan, jobs: &[Job]) -> Result<Vec<ResultList>, Fault> {
        while !self.gpus.is_empty() {
            let shares = jobs.par_chunks(jobs.len().div_ceil(self.gpus.len()).max(1));
            let evaluate = |(gpu, share): (&mut Processor<Gpu>, _)| {
                device::guarded(|| {
                    let results = gpu.evaluate(plan, share);
                    gpu.machine().release_memory().map_err(Fault::from).and(results)
                })?
            };
            let outcomes: Vec<_> = self
                .threads
                .install(|| self.gpus.par_iter_mut().zip(shares).map(evaluate).collect());
            let failure = outcomes.iter().enumerate().find_map(|(at, outcome)| match outcome {
                Err(fault @ Fault::Device(_)) => Some((at, fault)),
                _ => None,
            });
            match failure {
                Some((at, fault)) => self.reopen(at, fault),
                None => return Ok(outcomes.into_iter().collect::<Result<Vec<_>, _>>()?.concat()),
            }
        }
        self.threads.install(|| self.cpu.evaluate(plan, jobs))
    }

    /// No API tells how much memory a GPU has free, so one that fails is tried with half as much.
    fn reopen(&mut self, at: usize, fault: &Fault) {
        let failed = self.gpus.remove(at);
        let (adapter, capacity) =
            (failed.machine().handle().adapter.clone(), failed.machine().capacity());
        let bytes = capacity.bytes / 2;
        let _ = device::guarded(|| drop(failed));
        match (bytes >= LEAST_BYTES).then(|| Gpu::open(&adapter, Capacity { bytes, ..capacity })) {
            Some(Ok(gpu)) => {
                tracing::warn!("{fault}; trying it with {} MiB", bytes >> 20);
                self.gpus.push(Processor::new(gpu));
            }
            _ if self.gpus.is_empty() => tracing::warn!("{fault}; falling back to the CPU"),
            _ => tracing::warn!("{fault}; leaving it out"),
        }
    }
}

impl From<BackendError> for Fault {
    fn from(error: BackendError) -> Self {
        match error {
            BackendError::Device(why) => Self::Device(why),
            other => Self::Device(other.to_string()),
        }
    }
}
