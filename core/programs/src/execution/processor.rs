//! Dividing runs of one program into batches that fit a machine, and keeping their keys on it.

use super::{Capacity, Fault, Job, Machine, batch::Batch, outputs::Outputs};
use crate::*;
use std::{collections::VecDeque, sync::Arc};
use tacit_protocol::{Hash, hash};

/// No device's grid is too small for this many.
const MAX_LANES: usize = 4096;

/// A machine, with the evaluation keys that it used last.
pub struct Processor<M: Machine> {
    machine: M,
    /// Each set's name, bytes and keys, the latest first.
    cache: VecDeque<(Hash, usize, Arc<M::Keys>)>,
}

/// Bytes that a machine needs for each of these.
struct Needs {
    key_set: usize,
    lane: usize,
    /// The largest part of a lane's: one key.
    allocation: usize,
}

impl Needs {
    fn of(plan: &Plan) -> Self {
        let row = plan.parameters().degree as usize * size_of::<u64>();
        let key = |level: u8| 2 * (usize::from(level) + 1) * (usize::from(level) + 2) * row;
        let allocation = key(plan.parameters().top_level());
        let key_set = plan.keys().map(|(_, level)| key(level)).sum();
        Self { key_set, lane: plan.value_bytes() as usize + 2 * allocation, allocation }
    }
}

impl<M: Machine> Processor<M> {
    /// With no keys cached.
    pub fn new(machine: M) -> Self {
        Self { machine, cache: VecDeque::new() }
    }

    /// The machine.
    pub fn machine(&self) -> &M {
        &self.machine
    }

    /// The machine, to adjust.
    pub fn machine_mut(&mut self) -> &mut M {
        &mut self.machine
    }

    /// Evaluates `jobs`, puts each one's results in its store, and lists them. It fails if any job
    /// is malformed, and [`Job::check`] then tells which.
    pub fn evaluate(&mut self, plan: &Plan, jobs: &[Job]) -> Result<Vec<ResultList>, Fault> {
        let cached = Vec::from_iter(self.cache.iter().map(|entry| entry.0));
        let results = self.evaluate_in_batches(plan, jobs);
        // The machine may have taken a new key before it found the key malformed.
        let forget_new_keys = |_: &Fault| self.cache.retain(|entry| cached.contains(&entry.0));
        self.machine.finish().and(results).inspect_err(forget_new_keys)
    }

    fn evaluate_in_batches(&mut self, plan: &Plan, jobs: &[Job]) -> Result<Vec<ResultList>, Fault> {
        let (needs, capacity) = (Needs::of(plan), self.machine.capacity());
        let Capacity { bytes, allocation, lanes } = capacity;
        let width =
            (bytes / needs.lane).min(allocation / needs.allocation).min(lanes).clamp(1, MAX_LANES);
        let runs = width.min(bytes / needs.key_set.max(1)).max(1);
        let mut outputs = Outputs::new(plan, jobs);
        for (first, jobs) in (0..).step_by(runs).zip(jobs.chunks(runs)) {
            let keys = jobs.iter().map(|job| self.keys(plan, job, needs.key_set));
            let keys = keys.collect::<Result<_, _>>()?;
            Batch::new(&mut self.machine, plan, jobs, keys, &mut outputs, first).run(width)?;
        }
        outputs.finish(&mut self.machine)
    }

    fn keys(&mut self, plan: &Plan, job: &Job, bytes: usize) -> Result<Arc<M::Keys>, Fault> {
        // A cached set is not checked again, so its name covers all that the check depends on.
        let kinds = Vec::from_iter(plan.keys());
        let name = hash("tacit/key-set/v1", &(plan.parameters(), kinds, &job.manifest.keys));
        let cached = self
            .cache
            .iter()
            .position(|entry| entry.0 == name)
            .and_then(|at| self.cache.remove(at));
        // Room is made first, so that an old set and a new one need not fit together.
        let mut total = bytes;
        self.cache.retain(|&(_, bytes, _)| {
            total += bytes.max(1 << 20);
            total <= self.machine.capacity().bytes
        });
        let keys = match cached {
            Some((.., keys)) => keys,
            None => {
                let blobs = (0..job.manifest.keys.len()).map(|at| job.key(plan, at));
                Arc::new(self.machine.load_keys(&plan.parameters().context(), blobs)?)
            }
        };
        self.cache.push_front((name, bytes, keys.clone()));
        Ok(keys)
    }
}
