//! The GPU backend: `batch.wgsl` under `wgpu`, on Vulkan, Metal or DirectX 12.

use super::{
    Backend, BackendError, Device,
    rows::{self, CELL_WIDTH},
};
use std::{
    fmt::Display,
    sync::{Arc, OnceLock, mpsc},
    time::Duration,
};
use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::{Operation, Work};
use wgpu::{BufferUsages, DeviceType, Features};

// As in the kernel.
const WORKGROUP_SIZE: usize = 256;
const DEBIT: u64 = 1;
const PUBLIC: u64 = 2;

/// A batch takes milliseconds, so a device this slow has hung.
const TIMEOUT: Duration = Duration::from_secs(20);

/// The GPU backend.
pub struct Gpu {
    adapter: wgpu::AdapterInfo,
    pub(super) device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
    /// The device's first error. Without a handler, `wgpu` would panic on it.
    fault: Arc<OnceLock<String>>,
}

fn failure(why: impl Display) -> BackendError {
    BackendError::Device(why.to_string())
}

impl Gpu {
    /// The best hardware GPU.
    pub fn hardware() -> Result<Self, BackendError> {
        Self::first_of(&[
            DeviceType::DiscreteGpu,
            DeviceType::IntegratedGpu,
            DeviceType::VirtualGpu,
        ])
    }

    /// The best hardware GPU, or else a software driver.
    pub fn any() -> Result<Self, BackendError> {
        match Self::hardware() {
            Err(BackendError::NoAdapter) => Self::first_of(&[DeviceType::Other, DeviceType::Cpu]),
            found => found,
        }
    }

    fn first_of(kinds: &[DeviceType]) -> Result<Self, BackendError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        adapters.retain(|adapter| adapter.features().contains(Features::SHADER_INT64));
        let of_kind =
            |&kind| adapters.iter().find(|adapter| adapter.get_info().device_type == kind);
        Self::open(kinds.iter().find_map(of_kind).ok_or(BackendError::NoAdapter)?)
    }

    fn open(adapter: &wgpu::Adapter) -> Result<Self, BackendError> {
        let needs = wgpu::DeviceDescriptor {
            required_features: Features::SHADER_INT64,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&needs)).map_err(failure)?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |why, _| {
            _ = on_loss.set(format!("device lost ({why:?})"))
        });

        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("batch"),
            layout: None,
            module: &device.create_shader_module(wgpu::include_wgsl!("batch.wgsl")),
            entry_point: Some("apply"),
            compilation_options: Default::default(),
            cache: None,
        });
        let gpu = Self { adapter: adapter.get_info(), device, queue, pipeline, fault };
        gpu.check().map(|()| gpu)
    }

    fn check(&self) -> Result<(), BackendError> {
        self.fault.get().map_or(Ok(()), |why| Err(failure(why)))
    }

    fn buffer(&self, size: usize, usage: BufferUsages) -> wgpu::Buffer {
        // A binding cannot be empty, and must hold one of the kernel's largest elements.
        let size = size.max(size_of::<[u64; 2]>()) as u64;
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn upload<T: bytemuck::Pod>(&self, values: &[T]) -> wgpu::Buffer {
        let buffer =
            self.buffer(size_of_val(values), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    /// Runs the kernel, and returns a buffer that the cells will be copied to.
    fn dispatch(&self, work: &Work) -> wgpu::Buffer {
        let (mut operations, mut starts) = (Vec::new(), vec![0]);
        for job in &work.jobs {
            operations.extend(job.operations.iter().map(encode));
            starts.push(operations.len() as u32);
        }
        let cells = self.upload(&rows::flatten(work.jobs.iter().map(|job| &job.start)));
        let payments = self.upload(&rows::flatten(&work.payments));
        let buffers = [&cells, &payments, &self.upload(&operations), &self.upload(&starts)];
        let entry = |binding: u32| wgpu::BindGroupEntry {
            binding,
            resource: buffers[binding as usize].as_entire_binding(),
        };
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[0, 1, 2, 3].map(entry),
        });

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(
            CELL_WIDTH.div_ceil(WORKGROUP_SIZE) as u32,
            work.jobs.len() as u32,
            1,
        );
        drop(pass);
        let results = self.buffer(cells.size() as usize, BufferUsages::MAP_READ);
        encoder.copy_buffer_to_buffer(&cells, 0, &results, 0, cells.size());
        self.queue.submit([encoder.finish()]);
        results
    }

    fn download(&self, buffer: &wgpu::Buffer) -> Result<Vec<u64>, BackendError> {
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(TIMEOUT) };
        self.device.poll(wait).map_err(failure)?;
        self.check()?;
        mapped.recv_timeout(TIMEOUT).map_err(failure)?.map_err(failure)?;
        let bytes = buffer.get_mapped_range(..).map_err(failure)?;
        Ok(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect())
    }
}

fn encode(operation: &Operation) -> [u64; 2] {
    match *operation {
        Operation::Credit(row) => [0, row.into()],
        Operation::Debit(row) => [DEBIT, row.into()],
        Operation::CreditPublic(amount) => [PUBLIC, amount],
        Operation::DebitPublic(amount) => [PUBLIC | DEBIT, amount],
    }
}

impl Backend for Gpu {
    fn device(&self) -> Device {
        let software = self.adapter.device_type == DeviceType::Cpu;
        Device { backend: "gpu".into(), name: self.adapter.name.clone(), software }
    }

    fn compute(&self, work: &Work) -> Result<Vec<CellCiphertext>, BackendError> {
        if !work.is_well_formed() {
            return Err(BackendError::Malformed);
        }
        // On a lost device, some of `wgpu`'s calls panic rather than report.
        let run = std::panic::AssertUnwindSafe(|| self.download(&self.dispatch(work)));
        let words = std::panic::catch_unwind(run).map_err(|_| failure("the driver panicked"))??;
        let cells: Option<_> = words.chunks_exact(CELL_WIDTH).map(rows::cell).collect();
        cells.ok_or_else(|| failure("a result is out of range"))
    }
}
