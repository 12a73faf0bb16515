//! A GPU as a machine for programs. It gives the same bytes as the CPU.
//!
//! Each dispatch covers every lane of a batch. A product of ciphertexts, with its relinearisation
//! and rescaling, takes seven of them, and so does a rotation.

mod blobs;
mod kernels;
mod known_answers;
mod launcher;
mod memory;
mod tables;

use crate::device::{Adapter, BackendError, Handle, Heartbeat, Stream, compare, failure};
use kernels::*;
use launcher::{Launch, Launcher};
use memory::{Layout, Polys};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    ptr,
};
use tacit_ckks::compute::{Context, Header, Kind, modular};
use tacit_programs::execution::{Capacity, Computed, Cpu, Fault, Machine};
use tacit_protocol::Hash;

/// It keeps every index within 32 bits.
const MAX_ALLOCATION: u64 = 1 << 30;
/// Enough to fill a large GPU, and few enough that the host and the device overlap within a batch.
const LANES: usize = 32;

pub struct Gpu {
    launcher: Launcher,
    capacity: Capacity,
    /// The ring degrees whose kernels have given the known answers.
    tested: BTreeSet<usize>,
}

type Keys = BTreeMap<Kind, Polys>;

impl From<BackendError> for Fault {
    fn from(error: BackendError) -> Self {
        match error {
            BackendError::Device(why) => Self::Device(why),
            other => Self::Device(other.to_string()),
        }
    }
}

impl Gpu {
    /// It will use `bytes` for values.
    pub fn open(
        adapter: &Adapter,
        heartbeat: Heartbeat,
        bytes: usize,
    ) -> Result<Self, BackendError> {
        let handle = Handle::open(adapter, heartbeat)?;
        let limits = handle.device.limits();
        let most = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        let capacity =
            Capacity { bytes, allocation: most.min(MAX_ALLOCATION) as usize, lanes: LANES };
        let gpu = Self { launcher: Launcher::new(handle), capacity, tested: BTreeSet::new() };
        gpu.check().map(|()| gpu)
    }

    /// Fails unless every kernel gives the CPU's bytes under `context`.
    pub fn test(&mut self, context: &Context) -> Result<(), BackendError> {
        let found = known_answers::answers(self, context);
        self.check()?;
        compare(found.ok(), Some(known_answers::answers(&mut Cpu, context).map_err(failure)?))
    }

    /// Tests the kernels of `degree` with the largest and the smallest primes, unless that is done.
    pub fn test_once(&mut self, degree: usize) -> Result<(), BackendError> {
        if !self.tested.contains(&degree) {
            self.test(&Context::new(degree, &[50, 30], 50).map_err(failure)?)?;
            self.tested.insert(degree);
        }
        Ok(())
    }

    /// Fails with the device's first fault, if it has had one.
    pub fn check(&self) -> Result<(), BackendError> {
        self.launcher.stream.handle.check()
    }

    pub fn set_memory(&mut self, bytes: usize) {
        self.capacity.bytes = bytes;
    }

    /// Gives back all the memory that holds no key.
    pub fn release_memory(&mut self) -> Result<(), BackendError> {
        self.launcher.pool.shrink(0);
        self.launcher.stream.release_memory();
        self.launcher.stream.handle.wait(None)
    }

    pub fn stream(&mut self) -> &mut Stream {
        &mut self.launcher.stream
    }

    fn run(&mut self, launch: Launch<'_>) -> Polys {
        self.launcher.launch(launch)
    }

    fn combine(&mut self, left: &Polys, right: &Polys, is_difference: bool) -> Computed<Self> {
        let (option, words) = (right.layout.parts, &[is_difference.into()]);
        let output = Layout { parts: option.max(left.layout.parts), ..left.layout };
        Ok(self.run(Launch { option, words, output, ..Launch::new(ADD, &[left, right]) }))
    }

    /// Keeps the first `rows` of each lane, times one of its `integers` and plus the other.
    fn scale(
        &mut self,
        values: &Polys,
        rows: usize,
        integers: impl Fn(usize) -> [f64; 2],
    ) -> Polys {
        let residues = |integers: [f64; 2]| {
            let primes = values.ring.context.primes().take(rows);
            primes.flat_map(move |prime| integers.map(|integer| modular::residue(integer, prime)))
        };
        let words = &Vec::from_iter((0..values.layout.lanes).map(integers).flat_map(residues));
        let output = Layout { rows, ..values.layout };
        self.run(Launch { words, output, ..Launch::new(SCALE, &[values]) })
    }

    /// Divides by the last one or two primes, each time to the nearest integer.
    fn divide(&mut self, values: &Polys, count: usize) -> Polys {
        let output = Layout { rows: count, ..values.layout };
        let divisors =
            self.run(Launch { option: 1, output, ..Launch::new(START_BACKWARD, &[values]) });
        let output = Layout { rows: values.layout.rows - count, is_extended: false, ..output };
        let remainder = self.run(Launch {
            option: count,
            output,
            grid: Some([1, output.polys()]),
            ..Launch::new(SPREAD_REMAINDER, &[values, &divisors])
        });
        self.run(Launch { output, ..Launch::new(DIVIDE, &[values, &remainder]) })
    }

    /// Brings each lane's last part under the secret with its key of this `kind`. The result is
    /// still to be divided by the special prime.
    fn switch(&mut self, values: &Polys, kind: Kind, keys: &[&Keys]) -> Computed<Self> {
        let Layout { lanes, parts, rows, .. } = values.layout;
        let output = Layout { parts: 1, ..values.layout };
        let digits =
            self.run(Launch { option: parts, output, ..Launch::new(START_BACKWARD, &[values]) });
        let extended = Layout { lanes, parts: 2, rows: rows + 1, is_extended: true };
        let spread = self.run(Launch {
            output: Layout { parts: rows, ..extended },
            grid: Some([rows, lanes]),
            ..Launch::new(SPREAD_DIGITS, &[&digits])
        });

        // A dispatch binds one buffer of keys, so several owners' are copied side by side.
        let (mut distinct, mut numbers) = (Vec::<&Polys>::new(), Vec::new());
        for keys in keys {
            let key = keys.get(&kind).ok_or(Fault::Malformed)?;
            numbers.push(distinct.iter().position(|&seen| ptr::eq(seen, key)).unwrap_or_else(
                || {
                    distinct.push(key);
                    distinct.len() - 1
                },
            ));
        }
        let joined = (distinct.len() > 1).then(|| self.launcher.join(&distinct, 2 * rows));
        let keys = joined.as_ref().unwrap_or(distinct[0]);
        Ok(self.run(Launch {
            option: keys.layout.rows,
            words: &Vec::from_iter(numbers.iter().map(|at| (at * keys.lane_words()) as u64)),
            output: extended,
            grid: Some([rows + 1, lanes]),
            ..Launch::new(APPLY_KEY, &[values, &spread, keys])
        }))
    }
}

impl Machine for Gpu {
    type Values = Polys;
    type Keys = Keys;
    type Pending = blobs::Pending;

    fn capacity(&self) -> Capacity {
        self.capacity
    }

    fn load_keys(
        &mut self,
        context: &Context,
        blobs: impl Iterator<Item = Result<Vec<u8>, Fault>>,
    ) -> Result<Keys, Fault> {
        let load = |blob: Result<Vec<u8>, Fault>| {
            let blob = blob?;
            let (header, _) = Header::read(context, &blob)?;
            Ok((header.kind.used_as(), self.load(context, header, 1, |_| Ok(blob.clone()))?))
        };
        blobs.map(load).collect()
    }

    fn load(
        &mut self,
        context: &Context,
        header: Header,
        lanes: usize,
        blob: impl Fn(usize) -> Result<Vec<u8>, Fault> + Sync,
    ) -> Computed<Self> {
        // Keys may take as much as values.
        self.launcher.pool.most_bytes = 2 * self.capacity.bytes;
        blobs::load(&mut self.launcher, context, header, lanes, blob)
    }

    fn start_store(&mut self, values: &Polys) -> Result<Self::Pending, Fault> {
        Ok(blobs::start_store(&mut self.launcher, values))
    }

    fn finish_store(
        &mut self,
        pending: Self::Pending,
        put: impl Fn(usize, Vec<Vec<u8>>) -> Result<Vec<Hash>, Fault> + Sync,
    ) -> Result<Vec<Hash>, Fault> {
        blobs::finish_store(&mut self.launcher, pending, put)
    }

    fn finish(&mut self) -> Result<(), Fault> {
        if self.launcher.finish()? { Err(Fault::Malformed) } else { Ok(()) }
    }

    fn gather(&mut self, values: &Polys, lanes: &[Range<usize>]) -> Computed<Self> {
        let words =
            &Vec::from_iter(lanes.iter().flat_map(|old| [old.start as u64, old.end as u64]));
        let output = Layout { lanes: lanes.len(), ..values.layout };
        Ok(self.run(Launch { words, output, ..Launch::new(GATHER, &[values]) }))
    }

    fn add(&mut self, left: &Polys, right: &Polys) -> Computed<Self> {
        self.combine(left, right, false)
    }

    fn sub(&mut self, left: &Polys, right: &Polys) -> Computed<Self> {
        self.combine(left, right, true)
    }

    fn add_constant(&mut self, values: &Polys, constants: &[f64]) -> Computed<Self> {
        let (context, rows) = (&values.ring.context, values.layout.rows);
        Ok(self.scale(values, rows, |lane| [1.0, context.constant(constants[lane], rows - 1)]))
    }

    fn multiply_integer(&mut self, values: &Polys, factors: &[f64]) -> Computed<Self> {
        Ok(self.scale(values, values.layout.rows, |lane| [factors[lane].round(), 0.0]))
    }

    fn multiply_to_level(&mut self, values: &Polys, real: f64, level: usize) -> Computed<Self> {
        let factor = values.ring.context.multiplier(real, values.layout.rows - 1, level);
        let product = self.scale(values, level + 2, |_| [factor, 0.0]);
        Ok(self.divide(&product, 1))
    }

    fn multiply(&mut self, left: &Polys, right: &Polys, keys: &[&Keys]) -> Computed<Self> {
        let Layout { lanes, parts, rows, .. } = left.layout;
        let product = self.run(Launch {
            option: right.layout.parts,
            output: Layout { parts: parts + right.layout.parts - 1, ..left.layout },
            grid: Some([rows, lanes]),
            ..Launch::new(TENSOR, &[left, right])
        });
        if product.layout.parts < 3 {
            return Ok(self.divide(&product, 1));
        }
        let switched = self.switch(&product, Kind::Relinearisation, keys)?;
        Ok(self.divide(&switched, 2))
    }

    fn rotate(&mut self, values: &Polys, steps: usize, keys: &[&Keys]) -> Computed<Self> {
        let steps = steps % values.ring.context.slots();
        let option = modular::rotation_power(steps, values.ring.context.degree());
        let rotated = self.run(Launch { option, ..Launch::new(PERMUTE, &[values]) });
        if values.layout.parts == 1 || steps == 0 {
            return Ok(rotated);
        }
        let switched = self.switch(&rotated, Kind::Rotation(steps as u16), keys)?;
        Ok(self.divide(&switched, 1))
    }
}
