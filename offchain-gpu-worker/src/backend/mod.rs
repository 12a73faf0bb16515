//! Where payments are computed. Every backend gives [`Work::evaluate`]'s results, bit for bit.

pub(crate) mod cpu;
pub(crate) mod gpu;
mod rows;
pub(crate) mod samples;

pub use crate::device::{BackendError, Choice};
pub use tacit_client::depot::Device;

use crate::device::{Adapter, GpuHealth, Picks, Supervisor};
use gpu::Gpu;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::{MAX_BATCH_TERMS, Work};

/// A batch takes milliseconds, so a device this slow has hung.
const TIMEOUT: Duration = Duration::from_secs(20);
/// The numbers of terms at which `auto` compares the GPU with the CPU.
const MEASURED_SIZES: [usize; 4] = [1, 16, 64, MAX_BATCH_TERMS as usize];

type Computed = Result<Vec<CellCiphertext>, BackendError>;

/// Computes batches of payments on a GPU, or on the CPU if that is faster or the GPU is lost.
pub struct Engine {
    pub(crate) gpu: Option<Supervisor<Gpu>>,
    /// None until the GPU has been measured.
    picks: Option<Picks>,
}

/// How many terms `work` applies.
pub(crate) fn terms(work: &Work) -> usize {
    work.jobs.iter().map(|job| job.operations.len()).sum()
}

pub(crate) fn on_gpu(gpu: &Supervisor<Gpu>, work: &Arc<Work>) -> Computed {
    let work = work.clone();
    gpu.start(move |gpu| gpu.compute(&work)).wait()
}

fn measure(gpu: &Supervisor<Gpu>) -> Result<Picks, BackendError> {
    Picks::measure(&MEASURED_SIZES, samples::transfers, |work, is_gpu| {
        if is_gpu { on_gpu(gpu, work) } else { cpu::compute(work) }.map(drop)
    })
}

impl Engine {
    /// Starts the chosen backend.
    pub fn start(choice: Choice) -> Result<Self, BackendError> {
        let supervise = |adapter: Adapter| {
            let (device, open) = (adapter.describe(), move |beat| Gpu::open(&adapter, beat));
            Supervisor::new(device, "payments", 1, TIMEOUT, open).opened_for(choice)
        };
        let gpu = Adapter::all(choice)?.into_iter().next().map(supervise).transpose()?;
        let mut engine = Self { gpu, picks: (choice == Choice::Gpu).then(Picks::gpu) };
        engine.refresh(Instant::now());
        Ok(engine)
    }

    /// Tries to get a lost GPU back, and measures one that is open for the first time.
    pub(crate) fn refresh(&mut self, now: Instant) {
        let Some(gpu) = &mut self.gpu else { return };
        gpu.refresh(now);
        if gpu.is_ready() && self.picks.is_none() {
            match measure(gpu) {
                Ok(picks) => {
                    tracing::info!("picked for payments: {}", picks.describe("terms"));
                    self.gpu.take_if(|_| !picks.is_ever_gpu());
                    self.picks = Some(picks);
                }
                Err(error) => gpu.fail(&error, now),
            }
        }
    }

    /// The GPU, if it is in use, and otherwise the CPU.
    pub fn device(&self) -> Device {
        let gpu = self.gpu.as_ref().filter(|gpu| gpu.is_ready());
        gpu.map_or_else(cpu::device, |gpu| gpu.device.clone())
    }

    pub(crate) fn health(&self) -> GpuHealth {
        self.gpu.iter().map(Supervisor::health).sum()
    }

    /// The results of `work`.
    pub fn compute(&mut self, work: &Arc<Work>) -> Computed {
        let is_picked = self.picks.as_ref().is_some_and(|picks| picks.is_gpu(terms(work)));
        if let Some(gpu) = self.gpu.as_mut().filter(|gpu| is_picked && gpu.is_ready()) {
            match on_gpu(gpu, work) {
                outcome @ (Ok(_) | Err(BackendError::Malformed)) => return outcome,
                Err(error) => gpu.fail(&error, Instant::now()),
            }
        }
        cpu::compute(work)
    }
}

#[cfg(test)]
mod tests;
