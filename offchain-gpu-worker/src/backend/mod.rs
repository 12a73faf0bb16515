//! Where payments are computed. Every backend gives [`Work::evaluate`]'s results, bit for bit.

mod cpu;
mod gpu;
mod rows;

pub use crate::device::{BackendError, Choice};
pub use cpu::Cpu;
pub use gpu::Gpu;
pub use tacit_client::depot::Device;

use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::Work;

/// Computes batches.
pub trait Backend: Send {
    /// What it runs on.
    fn device(&self) -> Device;

    /// The results of `work`.
    fn compute(&self, work: &Work) -> Result<Vec<CellCiphertext>, BackendError>;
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
