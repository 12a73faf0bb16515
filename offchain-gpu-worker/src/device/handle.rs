//! An open device, and the first fault that it reported.

use super::{Adapter, BackendError, Heartbeat, adapters::NEEDS, failure};
use std::sync::{Arc, OnceLock};
use wgpu::{
    BindGroup, BindGroupLayout, Buffer, BufferUsages, ComputePipeline, Features, PipelineLayout,
    ShaderModule, SubmissionIndex,
};

/// A buffer that kernels read and write.
pub const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

pub(super) const TIMESTAMPS: Features =
    Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);

/// Work to wait for. With none, a wait is for all that was submitted.
pub type Submission = Option<SubmissionIndex>;

pub struct Handle {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub heartbeat: Heartbeat,
    /// Without a handler, `wgpu` would panic on it.
    fault: Arc<OnceLock<BackendError>>,
}

impl Handle {
    pub fn open(adapter: &Adapter, heartbeat: Heartbeat) -> Result<Self, BackendError> {
        let adapter = adapter.find()?;
        let optional = adapter.features() & TIMESTAMPS;
        let needs = wgpu::DeviceDescriptor {
            required_features: NEEDS.iter().fold(optional, |all, need| all | need.0),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&needs)).map_err(failure)?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => BackendError::OutOfMemory,
                other => failure(other),
            });
        }));
        device.set_device_lost_callback(move |reason, message| {
            // In most calls, `wgpu` takes a lack of memory for a loss, and only its words differ.
            on_loss.get_or_init(|| match message.to_lowercase().contains("out of memory") {
                true => BackendError::OutOfMemory,
                false => failure(format!("device lost ({reason:?}) {message}").trim()),
            });
        });
        Ok(Self { device, queue, heartbeat, fault })
    }

    /// Fails with the device's first fault, which is the cause of any that follow.
    pub fn check(&self) -> Result<(), BackendError> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    pub fn buffer(&self, size: usize, usage: BufferUsages) -> Buffer {
        // A binding cannot be empty, and must hold one of a kernel's largest elements.
        let size = size.max(size_of::<[u64; 4]>()) as u64;
        let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation };
        self.device.create_buffer(&descriptor)
    }

    /// For kernels that take storage buffers in this order, and this many `bytes` of arguments.
    pub fn layouts(
        &self,
        is_read_only: &[bool],
        bytes: usize,
    ) -> (BindGroupLayout, PipelineLayout) {
        let entry = |(&read_only, binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries = &Vec::from_iter(is_read_only.iter().zip(0..).map(entry));
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries };
        let bindings = self.device.create_bind_group_layout(&descriptor);
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: bytes as u32,
        });
        (bindings, layout)
    }

    pub fn module(&self, wgsl: &str) -> ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// Compiles the entry point `name`, which must write its workgroup's memory before reading it.
    pub fn pipeline(
        &self,
        layout: &PipelineLayout,
        module: &ShaderModule,
        name: &str,
    ) -> ComputePipeline {
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(layout),
            module,
            entry_point: Some(name),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        self.heartbeat.beat();
        pipeline
    }

    /// Binds `buffers` in order.
    pub fn bind(&self, layout: &BindGroupLayout, buffers: &[Buffer]) -> BindGroup {
        let entries = Vec::from_iter(buffers.iter().zip(0..).map(|(buffer, binding)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        }));
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Submission {
        let submission = self.queue.submit([encoder.finish()]);
        if submission.is_none() {
            self.fault.get_or_init(|| failure("it refused its work"));
        }
        submission
    }

    /// Waits for `submission`. It is the supervisor that gives up.
    pub fn wait(&self, submission: Submission) -> Result<(), BackendError> {
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: None };
        let polled = self.device.poll(wait);
        self.heartbeat.beat();
        self.check().and(polled.map(drop).map_err(failure))
    }
}
