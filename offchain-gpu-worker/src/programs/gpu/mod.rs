//! A GPU as a machine for programs. It gives the same bytes as the CPU.
//!
//! Each dispatch covers every lane of a batch. A product of ciphertexts, with its relinearisation
//! and rescaling, takes seven of them, and so does a rotation.

mod launcher;
mod memory;
mod tables;

use crate::{backend::BackendError, device::Handle};
use launcher::{Kernel, Launch, Launcher};
use memory::{Layout, Polys};
use rayon::prelude::*;
use std::{collections::BTreeMap, ops::Range, ptr, time::Duration};
use tacit_ckks::compute::{Context, Kind, Packed, modular};
use tacit_programs::execution::{Capacity, Computed, Fault, Machine};
use wgpu::DeviceType;

const ADD: Kernel = Kernel::pointwise("add");
const SCALE: Kernel = Kernel::pointwise("scale");
const GATHER: Kernel = Kernel::pointwise("gather");
const TENSOR: Kernel = Kernel::pointwise("tensor");
const PERMUTE: Kernel = Kernel::pointwise("permute");
const START_FORWARD: Kernel = Kernel::transforming("start_forward");
const FINISH_FORWARD: Kernel = Kernel::transforming("finish_forward");
const START_BACKWARD: Kernel = Kernel::transforming("start_backward");
const FINISH_BACKWARD: Kernel = Kernel::transforming("finish_backward");
const SPREAD_DIGITS: Kernel = Kernel::transforming("spread_digits");
const APPLY_KEY: Kernel = Kernel::transforming("apply_key");
const SPREAD_REMAINDER: Kernel = Kernel::transforming("spread_remainder");
const DIVIDE: Kernel = Kernel::transforming("divide");

/// Work that takes longer has hung. A software driver can take minutes over a large program.
const TIMEOUT: Duration = Duration::from_secs(30);
const SOFTWARE_TIMEOUT: Duration = Duration::from_secs(600);
/// For all GPUs together. It bounds what the host holds of their inputs, and keeps every index
/// within 32 bits.
const MAX_ALLOCATION: usize = 1 << 30;

pub struct Gpu {
    launcher: Launcher,
    capacity: Capacity,
}

type Keys = BTreeMap<Kind, Polys>;

impl Gpu {
    /// What to try first on one of `count` GPUs. Unless it is discrete, its memory is the host's.
    pub fn usual_capacity(adapter: &wgpu::Adapter, count: usize) -> Capacity {
        let is_discrete = adapter.get_info().device_type == DeviceType::DiscreteGpu;
        let bytes = if is_discrete { 4 << 30 } else { 192 << 20 };
        Capacity { bytes, allocation: MAX_ALLOCATION / count }
    }

    pub fn open(adapter: &wgpu::Adapter, mut capacity: Capacity) -> Result<Self, BackendError> {
        let is_software = adapter.get_info().device_type == DeviceType::Cpu;
        let handle = Handle::open(adapter, if is_software { SOFTWARE_TIMEOUT } else { TIMEOUT })?;
        let limits = adapter.limits();
        let most = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        capacity.allocation = (capacity.allocation as u64).min(most) as usize;
        Ok(Self { launcher: Launcher::new(handle, capacity.bytes), capacity })
    }

    /// Gives back all the memory that holds no key, since payments use the same card.
    pub fn release_memory(&self) -> Result<(), BackendError> {
        self.launcher.pool.clear();
        self.handle().wait()
    }

    pub fn handle(&self) -> &Handle {
        &self.launcher.handle
    }

    fn run(&mut self, launch: Launch<'_>) -> Polys {
        self.launcher.launch(launch)
    }

    fn transformed(&mut self, context: &Context, lanes: &[Packed]) -> Computed<Self> {
        let (primes, kind) = (lanes[0].level() + 1, lanes[0].kind());
        let is_key = matches!(kind, Kind::Relinearisation | Kind::Rotation(_));
        let (parts, rows) = match kind {
            _ if is_key => (2 * primes, primes + 1),
            Kind::Plaintext => (1, primes),
            _ => (2, primes),
        };
        let layout = Layout { lanes: lanes.len(), parts, rows, is_extended: is_key };
        let coefficients = self.launcher.upload(context, layout, lanes)?;
        let started = self.run(Launch::new(START_FORWARD, &[&coefficients]));
        Ok(self.run(Launch::new(FINISH_FORWARD, &[&started])))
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
        let quotient = self.run(Launch { output, ..Launch::new(DIVIDE, &[values, &remainder]) });
        self.launcher.submit();
        quotient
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

    fn capacity(&self) -> Capacity {
        self.capacity
    }

    fn load_keys(
        &mut self,
        context: &Context,
        keys: impl Iterator<Item = Result<Packed, Fault>>,
    ) -> Result<Keys, Fault> {
        keys.map(|key| key.and_then(|key| Ok((key.kind(), self.transformed(context, &[key])?))))
            .collect()
    }

    fn load(&mut self, context: &Context, lanes: &[Packed]) -> Computed<Self> {
        self.transformed(context, lanes)
    }

    fn store(&mut self, values: &Polys) -> Result<Vec<Packed>, Fault> {
        let started = self.run(Launch { option: 1, ..Launch::new(START_BACKWARD, &[values]) });
        let coefficients = self.run(Launch::new(FINISH_BACKWARD, &[&started]));
        let (words, level) = (self.launcher.download(&coefficients)?, values.layout.rows - 1);
        let lanes = words.par_chunks(values.lane_words());
        let packed = lanes.map(|lane| Packed::ciphertext(&values.ring.context, level, lane.into()));
        packed
            .collect::<Result<_, _>>()
            .map_err(|_| Fault::Device("a result is out of range".into()))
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
