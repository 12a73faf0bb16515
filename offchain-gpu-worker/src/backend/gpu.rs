//! The GPU backend: one upload, one dispatch of `batch.wgsl` and one download for a whole batch.

use super::{
    BackendError, Computed,
    rows::{self, CELL_WIDTH, PAYMENT_WIDTH},
    samples,
};
use crate::device::{Adapter, Handle, Heartbeat, STORAGE, Stream, Upload, compare, failure};
use tacit_ckks::ledger::DIGITS;
use tacit_protocol::{MAX_BATCH_CELLS, MAX_BATCH_TERMS, Operation, Work};
use wgpu::{BindGroup, Buffer, ComputePipeline};

// As in the kernel.
const WORKGROUP_SIZE: usize = 256;
const DEBIT: u64 = 1;
const PUBLIC: u64 = 2;
const SLOT: u64 = 4;
type Places = [u32; 4];

const ROW_BYTES: usize = CELL_WIDTH * size_of::<u64>();
/// A cell has a row and a bound. A term has an operation, and at most a payment and a slot.
const MAX_INPUT_BYTES: usize = size_of::<u64>()
    * (1 + MAX_BATCH_CELLS as usize * (CELL_WIDTH + 1)
        + MAX_BATCH_TERMS as usize * (2 + PAYMENT_WIDTH + 2 * DIGITS));

pub struct Gpu {
    pub stream: Stream,
    pipeline: ComputePipeline,
    input: Buffer,
    output: Buffer,
    bind_group: BindGroup,
}

impl Gpu {
    /// Fails unless the device gives the known answers.
    pub fn open(adapter: &Adapter, heartbeat: Heartbeat) -> Result<Self, BackendError> {
        let handle = Handle::open(adapter, heartbeat)?;
        let (bindings, layout) = handle.layouts(&[true, false], size_of::<Places>());
        let pipeline =
            handle.pipeline(&layout, &handle.module(include_str!("batch.wgsl")), "apply");
        let sizes = [MAX_INPUT_BYTES, MAX_BATCH_CELLS as usize * ROW_BYTES];
        let buffers = sizes.map(|bytes| handle.buffer(bytes, STORAGE));
        let (bind_group, [input, output]) = (handle.bind(&bindings, &buffers), buffers);
        let mut gpu = Self { stream: Stream::new(handle), pipeline, input, output, bind_group };
        gpu.test().map(|()| gpu)
    }

    fn test(&mut self) -> Result<(), BackendError> {
        let test = |work: Work| compare(Some(self.compute(&work)?), work.evaluate());
        samples::extremes().into_iter().try_for_each(test)
    }

    pub fn compute(&mut self, work: &Work) -> Computed {
        if !work.is_well_formed() {
            return Err(BackendError::Malformed);
        }
        let Self { stream, pipeline, input, output, bind_group } = self;
        let (upload, meter) = (stream.start_upload(MAX_INPUT_BYTES)?, stream.meter.clone());
        let places = meter.time("staging", || stage(work, &upload))?;
        stream.finish_upload(upload, input);
        let grid = [CELL_WIDTH.div_ceil(WORKGROUP_SIZE), work.jobs.len(), 1];
        stream.dispatch("apply", pipeline, bind_group, &places, grid);

        let download = stream.start_download(output, work.jobs.len() * ROW_BYTES);
        let cell = |row: &[u8]| rows::cell(bytemuck::try_cast_slice(row).ok()?);
        let cells: Option<_> = stream.finish_download(download, |bytes| {
            meter.time("collecting", || bytes.chunks(ROW_BYTES).map(cell).collect())
        })?;
        cells.ok_or_else(|| failure("a result is out of range"))
    }
}

/// Writes out `work`, and tells where each of its parts starts.
fn stage(work: &Work, upload: &Upload) -> Result<Places, BackendError> {
    let append = |pieces: &mut dyn Iterator<Item = &[u64]>| {
        upload.append(&Vec::from_iter(pieces.map(bytemuck::cast_slice)))
    };
    let (mut operations, mut bounds) = (Vec::new(), vec![0]);
    for job in &work.jobs {
        for operation in &job.operations {
            operations.push(match *operation {
                Operation::Credit(row) => [0, row.into()],
                Operation::Debit(row) => [DEBIT, row.into()],
                Operation::CreditSlot(row, window, ref slot) => {
                    let parts = append(&mut slot.0.iter().map(|c0| c0.coefficients()))?;
                    [SLOT, u64::from(row) | u64::from(window) << 16 | parts << 32]
                }
                Operation::CreditPublic(amount) => [PUBLIC, amount],
                Operation::DebitPublic(amount) => [PUBLIC | DEBIT, amount],
            });
        }
        bounds.push(operations.len() as u64);
    }
    let places = [
        append(&mut work.jobs.iter().flat_map(|job| rows::pieces(&job.start)))?,
        append(&mut work.payments.iter().flat_map(rows::pieces))?,
        upload.append(&[bytemuck::cast_slice(&operations)])?,
        upload.append(&[bytemuck::cast_slice(&bounds)])?,
    ];
    Ok(places.map(|place| place as u32))
}
