//! Evaluating runs, on any [`Machine`]. Every machine gives the same bytes.

mod cpu;
mod job;
mod processor;

pub use cpu::Cpu;
pub use job::{Job, MemoryStore, Store};
pub use processor::Processor;

use tacit_ckks::compute::{Context, Packed};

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
}

/// Applies the operations of [`tacit_ckks::compute`] to many ciphertexts at once.
///
/// Each ciphertext is a *lane* of some `Values`. Lanes have one level and as many parts, but may be
/// of different runs, so a constant or a key is given for each. Two operands have one level.
#[allow(missing_docs, reason = "the scheme documents each operation")]
pub trait Machine {
    type Values;
    type Keys;

    fn capacity(&self) -> Capacity;

    fn load_keys(
        &mut self,
        context: &Context,
        keys: impl Iterator<Item = Result<Packed, Fault>>,
    ) -> Result<Self::Keys, Fault>;

    fn load(&mut self, context: &Context, lanes: &[Packed]) -> Result<Self::Values, Fault>;

    fn store(&mut self, values: &Self::Values) -> Result<Vec<Packed>, Fault>;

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
