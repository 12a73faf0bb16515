//! The GPU backend: one dispatch of `batch.wgsl` for a whole batch.

use super::{
    Backend, BackendError, Device,
    rows::{self, CELL_WIDTH},
};
use crate::device::{Handle, failure, guarded};
use std::time::Duration;
use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::{Operation, Work};

// As in the kernel.
const WORKGROUP_SIZE: usize = 256;
const DEBIT: u64 = 1;
const PUBLIC: u64 = 2;
const SLOT: u64 = 4;

/// A batch takes milliseconds, so a device this slow has hung.
const TIMEOUT: Duration = Duration::from_secs(20);

/// The GPU backend.
pub struct Gpu {
    pub(super) handle: Handle,
    pipeline: wgpu::ComputePipeline,
}

impl Gpu {
    pub(super) fn open(adapter: &wgpu::Adapter) -> Result<Self, BackendError> {
        let handle = Handle::open(adapter, TIMEOUT)?;
        let pipeline = handle.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("batch"),
            layout: None,
            module: &handle.device.create_shader_module(wgpu::include_wgsl!("batch.wgsl")),
            entry_point: Some("apply"),
            compilation_options: Default::default(),
            cache: None,
        });
        handle.check().map(|()| Self { handle, pipeline })
    }

    fn apply(&self, work: &Work) -> Result<Vec<u64>, BackendError> {
        let (handle, mut operations, mut starts) = (&self.handle, Vec::new(), vec![0]);
        let mut payments = rows::flatten(&work.payments);
        for job in &work.jobs {
            operations.extend(job.operations.iter().map(|it| encode(it, &mut payments)));
            starts.push(operations.len() as u32);
        }
        let cells = handle.upload(&rows::flatten(work.jobs.iter().map(|job| &job.start)));
        let payments = handle.upload(&payments);
        let buffers = [&cells, &payments, &handle.upload(&operations), &handle.upload(&starts)];
        let grid = [CELL_WIDTH.div_ceil(WORKGROUP_SIZE), work.jobs.len(), 1];
        let mut encoder = handle.device.create_command_encoder(&Default::default());
        handle.dispatch(&mut encoder, &self.pipeline, &buffers, grid);
        handle.download(encoder, &cells, work.jobs.len() * CELL_WIDTH)
    }
}

/// A slot's two parts go at the end of `payments`.
fn encode(operation: &Operation, payments: &mut Vec<u64>) -> [u64; 2] {
    match *operation {
        Operation::Credit(row) => [0, row.into()],
        Operation::Debit(row) => [DEBIT, row.into()],
        Operation::CreditSlot(row, window, ref slot) => {
            let parts = payments.len() as u64;
            slot.0.iter().for_each(|c0| payments.extend_from_slice(c0.coefficients()));
            [SLOT, u64::from(row) | u64::from(window) << 16 | parts << 32]
        }
        Operation::CreditPublic(amount) => [PUBLIC, amount],
        Operation::DebitPublic(amount) => [PUBLIC | DEBIT, amount],
    }
}

impl Backend for Gpu {
    fn device(&self) -> Device {
        self.handle.describe()
    }

    fn compute(&self, work: &Work) -> Result<Vec<CellCiphertext>, BackendError> {
        if !work.is_well_formed() {
            return Err(BackendError::Malformed);
        }
        let words = guarded(|| self.apply(work))??;
        let cells: Option<_> = words.chunks_exact(CELL_WIDTH).map(rows::cell).collect();
        cells.ok_or_else(|| failure("a result is out of range"))
    }
}
