//! Evaluating runs, on any [`Machine`]. Every machine gives the same bytes.

mod batch;
mod cpu;
mod hashing;
mod job;
mod outputs;
mod passes;
mod processor;

pub use cpu::Cpu;
pub use hashing::{HASHED_TOGETHER, blob_hashes};
pub use job::{Job, MemoryStore, Store};
pub use processor::Processor;

use tacit_ckks::compute::{Context, Header};
use tacit_protocol::Hash;

/// Why a run was not evaluated.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The store lacks one of its blobs.
    #[error("some of its bytes are missing")]
    Missing,
    /// Its blobs are not what its program takes. Every executor finds the same.
    #[error("its bytes are not what its program takes")]
    Malformed,
    /// The machine failed. Another may do better.
    #[error("the device failed: {0}")]
    Device(String),
    /// The store failed.
    #[error("the store failed: {0}")]
    Store(#[from] std::io::Error),
}

impl From<tacit_ckks::compute::Error> for Fault {
    fn from(_: tacit_ckks::compute::Error) -> Self {
        Self::Malformed
    }
}

/// How much a machine holds at once.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// Bytes for values. Cached keys may take as many again.
    pub bytes: usize,
    /// Bytes in any one allocation.
    pub allocation: usize,
    /// The most lanes that go through together.
    pub lanes: usize,
}

/// Applies the operations of [`tacit_ckks::compute`] to many ciphertexts at once.
///
/// Each ciphertext is a *lane* of some `Values`. Lanes have one level and as many parts, but may be
/// of different runs, so a constant or a key is given for each. Two operands have one level.
///
/// A machine may work in the background. It then need not report a coefficient that is out of range
/// until it is told to [`finish`](Self::finish).
#[allow(missing_docs, reason = "the scheme documents each operation")]
pub trait Machine {
    type Values;
    type Keys;
    /// Results on their way out of the machine.
    type Pending;

    fn capacity(&self) -> Capacity;

    fn load_keys(
        &mut self,
        context: &Context,
        blobs: impl Iterator<Item = Result<Vec<u8>, Fault>>,
    ) -> Result<Self::Keys, Fault>;

    /// Loads the `blob` of each of `lanes`. All have this `header`, but a ciphertext may be seeded.
    fn load(
        &mut self,
        context: &Context,
        header: Header,
        lanes: usize,
        blob: impl Fn(usize) -> Result<Vec<u8>, Fault> + Sync,
    ) -> Computed<Self>;

    fn start_store(&mut self, values: &Self::Values) -> Result<Self::Pending, Fault>;

    /// Hands the lanes' blobs to `put`, [`HASHED_TOGETHER`] at a time after the first one's number,
    /// and lists what that returns.
    fn finish_store(
        &mut self,
        pending: Self::Pending,
        put: impl Fn(usize, Vec<Vec<u8>>) -> Result<Vec<Hash>, Fault> + Sync,
    ) -> Result<Vec<Hash>, Fault>;

    /// Waits for all its work, and reports what it has not yet reported.
    fn finish(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// Makes each new lane the sum of these old ones, which may be none.
    fn gather(&mut self, values: &Self::Values, lanes: &[std::ops::Range<usize>])
    -> Computed<Self>;

    fn add(&mut self, left: &Self::Values, right: &Self::Values) -> Computed<Self>;

    fn sub(&mut self, left: &Self::Values, right: &Self::Values) -> Computed<Self>;

    fn add_constant(&mut self, values: &Self::Values, constants: &[f64]) -> Computed<Self>;

    fn multiply_integer(&mut self, values: &Self::Values, factors: &[f64]) -> Computed<Self>;

    fn multiply_to_level(
        &mut self,
        values: &Self::Values,
        real: f64,
        level: usize,
    ) -> Computed<Self>;

    fn multiply(
        &mut self,
        left: &Self::Values,
        right: &Self::Values,
        keys: &[&Self::Keys],
    ) -> Computed<Self>;

    fn rotate(
        &mut self,
        values: &Self::Values,
        steps: usize,
        keys: &[&Self::Keys],
    ) -> Computed<Self>;
}

/// What one of a machine's operations gives.
pub type Computed<M> = Result<<M as Machine>::Values, Fault>;
