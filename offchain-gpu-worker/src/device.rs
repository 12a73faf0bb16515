//! Opening GPUs under `wgpu`, on Vulkan, Metal or DirectX 12, and moving words to and from them.

use serde::{Deserialize, Serialize};
use std::{
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock, mpsc},
    time::Duration,
};
use tacit_client::depot::Device;
use wgpu::{Adapter, Buffer, BufferUsages, DeviceType, Features};

/// A buffer that kernels read and write.
pub const STORAGE: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_SRC);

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

pub fn failure(why: impl Display) -> BackendError {
    BackendError::Device(why.to_string())
}

/// The adapters that `choice` allows, all of the best kind that there is. None means the CPU.
pub fn adapters(choice: Choice) -> Result<Vec<Adapter>, BackendError> {
    use DeviceType::*;
    let kinds = match choice {
        Choice::Cpu => return Ok(Vec::new()),
        Choice::Auto => &[DiscreteGpu, IntegratedGpu, VirtualGpu][..],
        Choice::Gpu => &[DiscreteGpu, IntegratedGpu, VirtualGpu, Other, Cpu],
    };
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let mut found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    found.retain(|adapter| adapter.features().contains(Features::SHADER_INT64));
    // One card can appear under two APIs.
    let class = |adapter: &Adapter| (adapter.get_info().device_type, adapter.get_info().backend);
    let best = kinds.iter().find_map(|&kind| found.iter().map(class).find(|own| own.0 == kind));
    found.retain(|adapter| Some(class(adapter)) == best);
    if found.is_empty() && choice == Choice::Gpu { Err(BackendError::NoAdapter) } else { Ok(found) }
}

/// Runs `work` on a device. Once that is lost, some of `wgpu`'s calls panic rather than report.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, BackendError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| failure("the driver panicked"))
}

/// An open device.
pub struct Handle {
    pub adapter: Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Work that takes longer than this has hung.
    timeout: Duration,
    /// The device's first error. Without a handler, `wgpu` would panic on it.
    fault: Arc<OnceLock<String>>,
}

impl Handle {
    pub fn open(adapter: &Adapter, timeout: Duration) -> Result<Self, BackendError> {
        let needs = wgpu::DeviceDescriptor {
            required_features: Features::SHADER_INT64,
            required_limits: adapter.limits(),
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
        Ok(Self { adapter: adapter.clone(), device, queue, timeout, fault })
    }

    pub fn describe(&self) -> Device {
        let wgpu::AdapterInfo { name, device_type, .. } = self.adapter.get_info();
        Device { backend: "gpu".into(), name, software: device_type == DeviceType::Cpu }
    }

    pub fn check(&self) -> Result<(), BackendError> {
        self.fault.get().map_or(Ok(()), |why| Err(failure(why)))
    }

    pub fn buffer(&self, size: usize, usage: BufferUsages) -> Buffer {
        // A binding cannot be empty, and must hold one of a kernel's largest elements.
        let size = size.max(size_of::<[u64; 4]>()) as u64;
        let usage = usage | BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    pub fn upload<T: bytemuck::Pod>(&self, values: &[T]) -> Buffer {
        let buffer = self.buffer(size_of_val(values), STORAGE);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    /// Records one dispatch, with `buffers` bound in order.
    pub fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        buffers: &[&Buffer],
        [x, y, z]: [usize; 3],
    ) {
        let entries = Vec::from_iter(buffers.iter().zip(0..).map(|(buffer, binding)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        }));
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.device.create_bind_group(&bindings), &[]);
        pass.dispatch_workgroups(x as u32, y as u32, z as u32);
    }

    /// Waits for all that was submitted.
    pub fn wait(&self) -> Result<(), BackendError> {
        let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(self.timeout) };
        self.device.poll(wait).map_err(failure)?;
        self.check()
    }

    /// Submits `encoder`, and returns the first `count` words that it leaves in `source`.
    pub fn download(
        &self,
        mut encoder: wgpu::CommandEncoder,
        source: &Buffer,
        count: usize,
    ) -> Result<Vec<u64>, BackendError> {
        let size = count * size_of::<u64>();
        let (buffer, (sender, mapped)) =
            (self.buffer(size, BufferUsages::MAP_READ), mpsc::channel());
        encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, size as u64);
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.wait()?;
        mapped.recv_timeout(self.timeout).map_err(failure)?.map_err(failure)?;
        let bytes = buffer.get_mapped_range(..).map_err(failure)?;
        Ok(bytes[..size].as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect())
    }
}
