//! The kernels, which are compiled for each ring degree as they are first needed.

use crate::device::Handle;
use std::collections::HashMap;
use wgpu::{BindGroupLayout, ComputePipeline, PipelineLayout, ShaderModule};

const SOURCES: [&str; 6] = [
    include_str!("arithmetic.wgsl"),
    include_str!("transform.wgsl"),
    include_str!("buffers.wgsl"),
    include_str!("packing.wgsl"),
    include_str!("pointwise.wgsl"),
    include_str!("switching.wgsl"),
];
/// The tables, the words and three operands are read. The output and the flag are written.
const IS_READ_ONLY: [bool; 7] = [true, true, true, true, true, false, false];

/// As in `buffers.wgsl`.
pub type Arguments = [u32; 5];

/// An entry point.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub name: &'static str,
    /// How many workgroups it needs for one row.
    pub pieces: usize,
}

const fn four_to_a_thread(name: &'static str) -> Kernel {
    Kernel { name, pieces: 16 }
}

const fn eight_to_a_thread(name: &'static str) -> Kernel {
    Kernel { name, pieces: 8 }
}

pub const EXPAND: Kernel = Kernel { name: "expand", pieces: 1 };
pub const UNPACK: Kernel = four_to_a_thread("unpack");
pub const PACK: Kernel = four_to_a_thread("pack");
pub const ADD: Kernel = four_to_a_thread("add");
pub const SCALE: Kernel = four_to_a_thread("scale");
pub const GATHER: Kernel = four_to_a_thread("gather");
pub const TENSOR: Kernel = four_to_a_thread("tensor");
pub const PERMUTE: Kernel = four_to_a_thread("permute");
pub const START_FORWARD: Kernel = eight_to_a_thread("start_forward");
pub const FINISH_FORWARD: Kernel = eight_to_a_thread("finish_forward");
pub const START_BACKWARD: Kernel = eight_to_a_thread("start_backward");
pub const FINISH_BACKWARD: Kernel = eight_to_a_thread("finish_backward");
pub const SPREAD_DIGITS: Kernel = eight_to_a_thread("spread_digits");
pub const APPLY_KEY: Kernel = eight_to_a_thread("apply_key");
pub const SPREAD_REMAINDER: Kernel = eight_to_a_thread("spread_remainder");
pub const DIVIDE: Kernel = eight_to_a_thread("divide");

pub struct Kernels {
    pub bindings: BindGroupLayout,
    layout: PipelineLayout,
    /// By ring degree, which the kernels take as a constant.
    modules: HashMap<usize, ShaderModule>,
    pipelines: HashMap<(usize, &'static str), ComputePipeline>,
}

impl Kernels {
    pub fn new(handle: &Handle) -> Self {
        let (bindings, layout) = handle.layouts(&IS_READ_ONLY, size_of::<Arguments>());
        Self { bindings, layout, modules: HashMap::new(), pipelines: HashMap::new() }
    }

    pub fn pipeline(&mut self, handle: &Handle, degree: usize, kernel: Kernel) -> ComputePipeline {
        let module = self.modules.entry(degree).or_insert_with(|| {
            handle.module(&format!("const DEGREE = {degree}u;\n{}", SOURCES.concat()))
        });
        let compile = || handle.pipeline(&self.layout, module, kernel.name);
        self.pipelines.entry((degree, kernel.name)).or_insert_with(compile).clone()
    }
}
