//! Compiling the kernels, and recording their dispatches.

use super::{
    memory::{Layout, Polys, Pool, Ring},
    tables,
};
use crate::{backend::BackendError, device::Handle};
use rayon::prelude::*;
use std::{collections::HashMap, sync::Arc};
use tacit_ckks::compute::{Context, Packed};
use wgpu::{CommandEncoder, ComputePipeline, PipelineLayout, ShaderModule};

const SOURCES: [&str; 5] = [
    include_str!("arithmetic.wgsl"),
    include_str!("transform.wgsl"),
    include_str!("buffers.wgsl"),
    include_str!("pointwise.wgsl"),
    include_str!("switching.wgsl"),
];
/// The tables, the arguments, three operands and the output.
const BINDINGS: u32 = 6;

/// An entry point, and how many workgroups it needs for one row.
#[derive(Clone, Copy)]
pub struct Kernel(&'static str, usize);

impl Kernel {
    /// One whose threads take four values each.
    pub const fn pointwise(name: &'static str) -> Self {
        Self(name, 16)
    }

    /// One whose threads take eight.
    pub const fn transforming(name: &'static str) -> Self {
        Self(name, 8)
    }
}

/// One dispatch.
pub struct Launch<'a> {
    pub kernel: Kernel,
    /// From one to three. The kernel is told the first one's layout.
    pub operands: &'a [&'a Polys],
    pub option: usize,
    pub words: &'a [u64],
    pub output: Layout,
    /// The grid's rows and polynomials, if they are not the output's.
    pub grid: Option<[usize; 2]>,
}

impl<'a> Launch<'a> {
    /// With no arguments, and an output like the first operand.
    pub fn new(kernel: Kernel, operands: &'a [&'a Polys]) -> Self {
        Self { kernel, operands, option: 0, words: &[], output: operands[0].layout, grid: None }
    }
}

pub struct Launcher {
    pub handle: Handle,
    pub pool: Arc<Pool>,
    layout: PipelineLayout,
    /// By ring degree, which the kernels take as a constant.
    modules: HashMap<usize, ShaderModule>,
    pipelines: HashMap<(usize, &'static str), ComputePipeline>,
    rings: HashMap<(usize, Vec<u64>), Arc<Ring>>,
    encoder: CommandEncoder,
}

fn pipeline_layout(device: &wgpu::Device) -> PipelineLayout {
    let entries = Vec::from_iter((0..BINDINGS).map(|binding| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: binding + 1 < BINDINGS },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    }));
    let group = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&device.create_bind_group_layout(&group))],
        ..Default::default()
    })
}

impl Launcher {
    /// It keeps up to `idle_bytes` of buffers for later.
    pub fn new(handle: Handle, idle_bytes: usize) -> Self {
        Self {
            pool: Pool::new(idle_bytes),
            layout: pipeline_layout(&handle.device),
            modules: HashMap::new(),
            pipelines: HashMap::new(),
            rings: HashMap::new(),
            encoder: handle.device.create_command_encoder(&Default::default()),
            handle,
        }
    }

    fn pipeline(&mut self, degree: usize, name: &'static str) -> ComputePipeline {
        let device = &self.handle.device;
        let module = self.modules.entry(degree).or_insert_with(|| {
            let text = format!("const DEGREE = {degree}u;\n{}", SOURCES.concat());
            let source = wgpu::ShaderSource::Wgsl(text.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        });
        let compile = || {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&self.layout),
                module,
                entry_point: Some(name),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        };
        self.pipelines.entry((degree, name)).or_insert_with(compile).clone()
    }

    /// Records a dispatch, and returns what it will write.
    pub fn launch(&mut self, launch: Launch<'_>) -> Polys {
        let Launch { kernel: Kernel(name, pieces), operands, option, words, output, grid } = launch;
        let Polys { ring, layout: Layout { parts, rows, is_extended, .. }, .. } = operands[0];
        let header = [*parts, *rows, usize::from(*is_extended), option].map(|word| word as u32);
        let arguments = self.handle.upload(&[&header[..], bytemuck::cast_slice(words)].concat());
        let [rows, polys] = grid.unwrap_or([output.rows, output.polys()]);
        let output = self.pool.take(&self.handle, ring, output);

        let operand = |at: usize| &operands.get(at).unwrap_or(&operands[0]).buffer;
        let buffers =
            [&ring.tables, &arguments, operand(0), operand(1), operand(2), &output.buffer];
        let pipeline = self.pipeline(ring.context.degree(), name);
        self.handle.dispatch(&mut self.encoder, &pipeline, &buffers, [pieces, rows, polys]);
        output
    }

    fn take_encoder(&mut self) -> CommandEncoder {
        let fresh = self.handle.device.create_command_encoder(&Default::default());
        std::mem::replace(&mut self.encoder, fresh)
    }

    /// Sets the device to work on what has been recorded.
    pub fn submit(&mut self) {
        let commands = self.take_encoder().finish();
        self.handle.queue.submit([commands]);
    }

    /// Sends the coefficients of each lane. It waits for earlier work first, which frees that work's memory.
    pub fn upload(
        &mut self,
        context: &Context,
        layout: Layout,
        lanes: &[Packed],
    ) -> Result<Polys, BackendError> {
        self.submit();
        self.handle.wait()?;
        let ring =
            self.rings.entry((context.degree(), context.primes().collect())).or_insert_with(|| {
                Ring { context: context.clone(), tables: self.handle.upload(&tables::of(context)) }
                    .into()
            });
        let polys = self.pool.take(&self.handle, ring, layout);
        let queue = &self.handle.queue;
        lanes.par_iter().enumerate().for_each(|(at, lane)| {
            let offset = (at * polys.lane_words() * size_of::<u64>()) as u64;
            queue.write_buffer(&polys.buffer, offset, bytemuck::cast_slice(&lane.words()));
        });
        Ok(polys)
    }

    pub fn download(&mut self, polys: &Polys) -> Result<Vec<u64>, BackendError> {
        let encoder = self.take_encoder();
        self.handle.download(encoder, &polys.buffer, polys.layout.lanes * polys.lane_words())
    }

    /// The first `parts` of each of `sources`, as the lanes of one buffer.
    pub fn join(&mut self, sources: &[&Polys], parts: usize) -> Polys {
        let layout = Layout { lanes: sources.len(), parts, ..sources[0].layout };
        let joined = self.pool.take(&self.handle, &sources[0].ring, layout);
        let bytes = (joined.lane_words() * size_of::<u64>()) as u64;
        for (source, at) in sources.iter().zip(0..) {
            self.encoder.copy_buffer_to_buffer(
                &source.buffer,
                0,
                &joined.buffer,
                at * bytes,
                bytes,
            );
        }
        joined
    }
}
