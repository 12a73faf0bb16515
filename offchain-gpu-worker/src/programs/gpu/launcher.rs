//! Giving each dispatch its buffers and its arguments.

use super::{
    kernels::{Arguments, Kernel, Kernels},
    memory::{Layout, Polys, Pool, Ring},
    tables,
};
use crate::device::{BackendError, Download, Handle, STORAGE, Stream, Upload};
use std::{collections::HashMap, sync::Arc};
use tacit_ckks::compute::Context;
use wgpu::Buffer;

/// The device gets its work this many dispatches at a time, since each submission has a cost.
const DISPATCHES: usize = 32;
/// The words of one submission. A dispatch has at most 32 for each lane.
const MAX_WORDS: usize = 1 << 17;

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
    pub stream: Stream,
    pub pool: Pool,
    kernels: Kernels,
    rings: HashMap<(usize, Vec<u64>), Arc<Ring>>,
    /// How many dispatches are yet to be submitted, and their words.
    dispatches: usize,
    words: Vec<u64>,
    words_buffer: Buffer,
    out_of_range: Buffer,
}

impl Launcher {
    pub fn new(handle: Handle) -> Self {
        Self {
            pool: Pool::default(),
            kernels: Kernels::new(&handle),
            rings: HashMap::new(),
            dispatches: 0,
            words: Vec::new(),
            words_buffer: handle.buffer(MAX_WORDS * size_of::<u64>(), STORAGE),
            out_of_range: handle.buffer(size_of::<u32>(), STORAGE),
            stream: Stream::new(handle),
        }
    }

    /// The stream, for a call that submits.
    fn submitting(&mut self) -> &mut Stream {
        if !self.words.is_empty() {
            self.stream.write(&self.words_buffer, bytemuck::cast_slice(&self.words));
        }
        self.words.clear();
        self.dispatches = 0;
        &mut self.stream
    }

    /// Records a dispatch, and returns what it will write.
    pub fn launch(&mut self, launch: Launch<'_>) -> Polys {
        let Launch { kernel, operands, option, words, output, grid } = launch;
        if self.dispatches == DISPATCHES || self.words.len() + words.len() > MAX_WORDS {
            self.submitting().submit();
        }
        let Polys { ring, layout: Layout { parts, rows, is_extended, .. }, .. } = operands[0];
        let arguments: Arguments =
            [*parts, *rows, usize::from(*is_extended), option, self.words.len()]
                .map(|it| it as u32);
        self.words.extend(words);
        self.dispatches += 1;

        let handle = self.stream.handle.clone();
        let [rows, polys] = grid.unwrap_or([output.rows, output.polys()]);
        let output = self.pool.take(&handle, ring, output);
        let [first, second, keys] =
            [0, 1, 2].map(|at| &operands.get(at).unwrap_or(&operands[0]).buffer);
        let (words, flag) = (&self.words_buffer, &self.out_of_range);
        let buffers = [&ring.tables, words, first, second, keys, &output.buffer, flag];
        let bind_group =
            self.pool.bind(&handle, &self.kernels.bindings, buffers.map(Buffer::clone).into());
        let pipeline = self.kernels.pipeline(&handle, ring.context.degree(), kernel);
        let grid = [kernel.pieces, rows, polys];
        self.stream.dispatch(kernel.name, &pipeline, bind_group, &arguments, grid);
        output
    }

    fn ring(&mut self, context: &Context) -> Arc<Ring> {
        let send_tables = || {
            let tables = tables::of(context);
            let buffer = self.stream.handle.buffer(size_of_val(&tables[..]), STORAGE);
            self.stream.write(&buffer, bytemuck::cast_slice(&tables));
            Ring { context: context.clone(), tables: buffer }.into()
        };
        let name = (context.degree(), context.primes().collect());
        self.rings.entry(name).or_insert_with(send_tables).clone()
    }

    /// Sends the bodies of blobs, which are smaller than their polynomials in this `layout`.
    pub fn upload(&mut self, upload: Upload, context: &Context, layout: Layout) -> Polys {
        let ring = self.ring(context);
        let bodies = self.pool.take(&self.stream.handle, &ring, layout);
        self.submitting().finish_upload(upload, &bodies.buffer);
        bodies
    }

    /// Asks for the first `length` bytes of `polys`.
    pub fn download(&mut self, polys: &Polys, length: usize) -> Download {
        self.submitting().start_download(&polys.buffer, length)
    }

    /// Waits for all the work, and tells whether a residue was out of range since the last call.
    pub fn finish(&mut self) -> Result<bool, BackendError> {
        let flag = self.out_of_range.clone();
        let download = self.submitting().start_download(&flag, size_of::<u32>());
        let is_set = self.stream.finish_download(download, |bytes| bytes != [0; 4])?;
        if is_set {
            self.stream.write(&flag, &[0; 4]);
        }
        Ok(is_set)
    }

    /// The first `parts` of each of `sources`, as the lanes of one buffer.
    pub fn join(&mut self, sources: &[&Polys], parts: usize) -> Polys {
        let layout = Layout { lanes: sources.len(), parts, ..sources[0].layout };
        let joined = self.pool.take(&self.stream.handle, &sources[0].ring, layout);
        let bytes = (joined.lane_words() * size_of::<u64>()) as u64;
        self.stream.copy("join_keys", |encoder| {
            for (source, at) in sources.iter().zip(0..) {
                encoder.copy_buffer_to_buffer(&source.buffer, 0, &joined.buffer, at * bytes, bytes);
            }
        });
        joined
    }
}
