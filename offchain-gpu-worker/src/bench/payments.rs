//! Timing batches of payments, up to the largest that a chain makes.

use super::{
    Batch, Failure,
    timing::{self, Baseline, OnGpus},
};
use crate::{
    backend::{self, Choice, Engine, cpu, gpu::Gpu, samples},
    device::{Stream, Supervisor},
};
use codec::Encode;
use rayon::ThreadPoolBuilder;
use std::sync::Arc;
use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::{MAX_BATCH_TERMS, Work};

struct Payments<'a> {
    gpu: &'a Supervisor<Gpu>,
    work: Arc<Work>,
}

impl OnGpus for Payments<'_> {
    type Device = Gpu;
    type Results = Vec<CellCiphertext>;

    fn compute(&mut self) -> Result<Self::Results, Failure> {
        Ok(backend::on_gpu(self.gpu, &self.work)?)
    }

    fn supervisors(&self) -> Vec<&Supervisor<Gpu>> {
        vec![self.gpu]
    }

    fn stream(gpu: &mut Gpu) -> &mut Stream {
        &mut gpu.stream
    }
}

pub fn time(sizes: &[usize]) -> Result<Vec<Batch>, Failure> {
    let gpu = &Engine::start(Choice::Gpu)?.gpu.ok_or("no GPU")?;
    let one_core = ThreadPoolBuilder::new().num_threads(1).build()?;
    let time = |&size: &usize| {
        let work = samples::transfers(size);
        let (results, all_cores_ms) = timing::median_ms(|| cpu::compute(&work))?;
        let (_, alone) = one_core.install(|| timing::median_ms(|| cpu::compute(&work)))?;
        let (packed_bytes, one_core_ms) = (work.encoded_size() as u64, Some(alone));
        let baseline = Baseline { size, packed_bytes, results, all_cores_ms, one_core_ms };
        timing::batch(&mut Payments { gpu, work }, baseline)
    };
    sizes.iter().filter(|&&size| size <= MAX_BATCH_TERMS as usize).map(time).collect()
}
