//! What payments and programs both need of a GPU, under `wgpu` on Vulkan, Metal or DirectX 12.
//!
//! `adapters` finds the GPUs. A `supervisor` keeps each on `threads` of its own, where a `stream` sends
//! it work through a `handle` and `staging` buffers, and keeps a `profile`. `picks` says which batches
//! are worth sending.

mod adapters;
mod handle;
mod picks;
mod profile;
mod staging;
mod stream;
mod supervisor;
mod threads;

pub use adapters::{Adapter, Choice};
pub use handle::{Handle, STORAGE};
pub use picks::Picks;
pub use profile::{Meter, Profile};
pub use staging::{Download, Upload};
pub use stream::Stream;
pub use supervisor::{GpuHealth, Heartbeat, Reply, Supervisor};
pub use threads::DeviceThreads;

/// Why a backend could not start, or could not compute.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BackendError {
    /// No adapter can run the kernels, for this reason.
    #[error("no GPU adapter can be used: {0}")]
    NoAdapter(String),
    /// The device failed, hung or was lost.
    #[error("the GPU failed: {0}")]
    Device(String),
    /// The device had too little memory free.
    #[error("the GPU ran out of memory")]
    OutOfMemory,
    /// The work is over a batch's limits, or names a payment that it does not hold.
    #[error("the batch is malformed")]
    Malformed,
}

pub fn failure(why: impl std::fmt::Display) -> BackendError {
    BackendError::Device(why.to_string())
}

/// Fails unless a device has `found` what the CPU has.
pub fn compare<T: PartialEq>(found: T, expected: T) -> Result<(), BackendError> {
    (found == expected).then_some(()).ok_or_else(|| failure("its answers differ from the CPU's"))
}
