//! Where payments are computed. Every backend gives [`Work::evaluate`]'s results, bit for bit.

mod cpu;
mod gpu;
mod rows;

pub use cpu::Cpu;
pub use gpu::Gpu;
pub use tacit_client::depot::Device;

use serde::{Deserialize, Serialize};
use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::Work;

/// Computes batches.
pub trait Backend: Send {
    /// What it runs on.
    fn device(&self) -> Device;

    /// The results of `work`.
    fn compute(&self, work: &Work) -> Result<Vec<CellCiphertext>, BackendError>;
}

/// Why a backend could not start, or could not compute.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BackendError {
    /// No adapter can run the kernel.
    #[error(
        "no GPU adapter with 64-bit integers was found: install a Vulkan driver \
         (mesa-vulkan-drivers runs on any CPU), or choose the cpu backend"
    )]
    NoAdapter,
    /// The device failed or was lost.
    #[error("the GPU failed: {0}")]
    Device(String),
    /// The work is over a batch's limits, or names a payment that it does not hold.
    #[error("the batch is malformed")]
    Malformed,
}

/// Which backend an operator wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// A hardware GPU, or else the CPU.
    Auto,
    /// The CPU.
    Cpu,
    /// A hardware GPU, or else software Vulkan.
    Gpu,
}

impl Choice {
    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        }
    }
}

impl std::str::FromStr for Choice {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Auto, Self::Cpu, Self::Gpu].into_iter();
        all.find(|choice| choice.name() == name).ok_or("the backends are auto, cpu and gpu")
    }
}

/// A backend, with the CPU to fall back on.
pub struct Engine(Box<dyn Backend>);

impl Engine {
    /// Starts the chosen backend.
    pub fn start(choice: Choice) -> Result<Self, BackendError> {
        Ok(Self(match crate::device::adapters(choice)?.first().map(Gpu::open) {
            None => Box::new(Cpu),
            Some(Ok(gpu)) => Box::new(gpu),
            Some(Err(error)) if choice == Choice::Auto => fall_back(&error),
            Some(Err(error)) => return Err(error),
        }))
    }

    /// What it runs on now.
    pub fn device(&self) -> Device {
        self.0.device()
    }

    /// The results of `work`. A failed device is given up for good.
    pub fn compute(&mut self, work: &Work) -> Result<Vec<CellCiphertext>, BackendError> {
        match self.0.compute(work) {
            Err(error @ BackendError::Device(_)) => {
                self.0 = fall_back(&error);
                self.0.compute(work)
            }
            outcome => outcome,
        }
    }
}

fn fall_back(error: &BackendError) -> Box<dyn Backend> {
    tracing::warn!("{error}; falling back to the CPU");
    Box::new(Cpu)
}

#[cfg(test)]
mod tests;
