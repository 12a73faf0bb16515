//! Steering a machine through a batch of runs of one program.
//!
//! A column has a lane for each chunk of each run, and a sum has one for each run. Chunks go through
//! in groups that fit the machine, once for each pass. Nothing leaves the machine but results.

use super::{Capacity, Computed, Fault, Job, Machine};
use crate::{plan::Node, *};
use rayon::prelude::*;
use std::{collections::VecDeque, sync::Arc};
use tacit_protocol::{Hash, Version, hash};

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

    /// Evaluates `jobs`, puts each one's results in its store, and lists them.
    pub fn evaluate(&mut self, plan: &Plan, jobs: &[Job]) -> Result<Vec<ResultList>, Fault> {
        let (needs, Capacity { bytes, allocation }) = (Needs::of(plan), self.machine.capacity());
        let width = (bytes / needs.lane).min(allocation / needs.allocation).clamp(1, MAX_LANES);
        let mut results = Vec::new();
        for jobs in jobs.chunks(width.min(bytes / needs.key_set.max(1)).max(1)) {
            let keys = jobs.iter().map(|job| self.keys(plan, job, needs.key_set));
            let keys = keys.collect::<Result<_, _>>()?;
            let outputs = vec![vec![Vec::new(); plan.program().outputs.len()]; jobs.len()];
            let scalars = plan.nodes.iter().map(|_| None).collect();
            let mut batch =
                Batch { machine: &mut self.machine, plan, jobs, keys, scalars, outputs };
            batch.run(width)?;
            let list = |outputs: Vec<Vec<Hash>>| ResultList {
                version: Version::V1,
                blobs: outputs.concat(),
            };
            results.extend(batch.outputs.into_iter().map(list));
        }
        Ok(results)
    }

    fn keys(&mut self, plan: &Plan, job: &Job, bytes: usize) -> Result<Arc<M::Keys>, Fault> {
        let name = hash("tacit/key-set/v1", &(plan.parameters(), &job.manifest.keys));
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
                let packed = (0..job.manifest.keys.len()).map(|at| job.key(plan, at));
                Arc::new(self.machine.load_keys(&plan.parameters().context(), packed)?)
            }
        };
        self.cache.push_front((name, bytes, keys.clone()));
        Ok(keys)
    }
}

/// Each step's result so far.
type Results<M> = Vec<Option<Arc<<M as Machine>::Values>>>;

struct Batch<'a, M: Machine> {
    machine: &'a mut M,
    plan: &'a Plan,
    jobs: &'a [Job],
    keys: Vec<Arc<M::Keys>>,
    /// The steps that have one value for each run. Until its pass ends, a sum is of chunks only.
    scalars: Results<M>,
    /// For each run and output, its blobs.
    outputs: Vec<Vec<Vec<Hash>>>,
}

/// A run, and one of its chunks.
type Lane = (usize, usize);

impl<M: Machine> Batch<'_, M> {
    fn steps(&self) -> Vec<(usize, Step, Node)> {
        let steps = self.plan.program().steps.iter().zip(&self.plan.nodes).enumerate();
        steps.map(|(at, (&step, &node))| (at, step, node)).collect()
    }

    fn run(&mut self, width: usize) -> Result<(), Fault> {
        let runs = Vec::from_iter((0..self.jobs.len()).map(|run| (run, 0)));
        let chunks =
            |&(run, _): &Lane| (0..self.jobs[run].shape.chunks as usize).map(move |at| (run, at));
        let lanes = Vec::from_iter(runs.iter().flat_map(chunks));
        for pass in 0..self.plan.passes() {
            lanes.chunks(width).try_for_each(|group| self.pass(pass, group))?;
            for (at, step, node) in self.steps() {
                if !node.is_column && node.pass == pass + 1 {
                    let values = match self.scalars[at].take() {
                        Some(chunks) => self.sum_slots(chunks)?,
                        None => self.step(step, node, &runs, &self.scalars.clone())?.into(),
                    };
                    self.emit(at, &values, &runs)?;
                    self.scalars[at] = Some(values);
                }
            }
        }
        Ok(())
    }

    /// Computes, for one `group` of lanes, the columns that `pass` sums or puts out.
    fn pass(&mut self, pass: u8, group: &[Lane]) -> Result<(), Fault> {
        let (steps, outputs) = (self.steps(), &self.plan.program().outputs);
        let mut is_needed = vec![false; steps.len()];
        for &(at, step, node) in steps.iter().rev() {
            let is_output = outputs.iter().any(|output| usize::from(output.step) == at);
            is_needed[at] |= node.is_column && node.pass == pass && is_output;
            let is_sum_due = matches!(step, Step::Sum(_)) && node.pass == pass + 1;
            if is_sum_due || (is_needed[at] && node.is_column) {
                step.operands().for_each(|operand| is_needed[operand] = true);
            }
        }

        let mut columns: Results<M> = steps.iter().map(|_| None).collect();
        for (at, step, node) in steps {
            match (step, &self.scalars[at]) {
                (Step::Sum(column), earlier) if node.pass == pass + 1 => {
                    let start = |run: usize| group.partition_point(|lane| lane.0 < run);
                    let runs =
                        Vec::from_iter((0..self.jobs.len()).map(|run| start(run)..start(run + 1)));
                    let mut sum = self.machine.gather(known::<M>(&columns, column), &runs)?;
                    if let Some(earlier) = earlier {
                        sum = self.machine.add(&sum, earlier)?;
                    }
                    self.scalars[at] = Some(sum.into());
                }
                _ if !is_needed[at] => {}
                (_, Some(scalar)) => {
                    let runs = Vec::from_iter(group.iter().map(|&(run, _)| run..run + 1));
                    columns[at] = Some(self.machine.gather(scalar, &runs)?.into());
                }
                (_, None) => {
                    let values = self.step(step, node, group, &columns)?;
                    if node.pass == pass {
                        self.emit(at, &values, group)?;
                    }
                    columns[at] = Some(values.into());
                }
            }
        }
        Ok(())
    }

    fn step(
        &mut self,
        step: Step,
        node: Node,
        lanes: &[Lane],
        earlier: &Results<M>,
    ) -> Computed<M> {
        let Self { machine, plan, jobs, keys, .. } = self;
        let level = node.level + u8::from(step.takes_a_level());
        let mut operands = Vec::<Arc<M::Values>>::new();
        for at in step.operands() {
            let values = known::<M>(earlier, at as Operand);
            operands.push(match plan.nodes[at].level == level {
                true => values.clone(),
                false => machine.multiply_to_level(values, 1.0, level.into())?.into(),
            });
        }
        let each = |constant: Constant| {
            Vec::from_iter(
                lanes.iter().map(|&(run, _)| constant.evaluate(plan.parameters(), jobs[run].shape)),
            )
        };
        match step {
            Step::Input(input) => {
                let position = |chunk| chunk * plan.program().inputs.len() + usize::from(input);
                let packed =
                    lanes.par_iter().map(|&(run, chunk)| jobs[run].input(plan, position(chunk)));
                machine.load(&plan.parameters().context(), &packed.collect::<Result<Vec<_>, _>>()?)
            }
            Step::Add(..) => machine.add(&operands[0], &operands[1]),
            Step::Subtract(..) => machine.sub(&operands[0], &operands[1]),
            Step::Multiply(..) => {
                let keys = Vec::from_iter(lanes.iter().map(|&(run, _)| &*keys[run]));
                machine.multiply(&operands[0], &operands[1], &keys)
            }
            Step::AddConstant(_, constant) => machine.add_constant(&operands[0], &each(constant)),
            Step::MultiplyInteger(_, factor) => {
                machine.multiply_integer(&operands[0], &each(factor))
            }
            Step::MultiplyReal(_, real) => {
                machine.multiply_to_level(&operands[0], real.get(), node.level.into())
            }
            Step::Sum(_) => unreachable!("a pass starts every sum"),
        }
    }

    fn sum_slots(&mut self, mut sum: Arc<M::Values>) -> Result<Arc<M::Values>, Fault> {
        let keys = Vec::from_iter(self.keys.iter().map(|keys| &**keys));
        for steps in self.plan.parameters().context().rotations_for_sums() {
            let rotated = self.machine.rotate(&sum, steps, &keys)?;
            sum = self.machine.add(&sum, &rotated)?.into();
        }
        Ok(sum)
    }

    /// Stores the `values` of the step `at`, if it is an output.
    fn emit(&mut self, at: usize, values: &M::Values, lanes: &[Lane]) -> Result<(), Fault> {
        let (outputs, jobs) = (self.plan.program().outputs.iter().enumerate(), self.jobs);
        for (position, _) in outputs.filter(|(_, output)| usize::from(output.step) == at) {
            let results = self.machine.store(values)?.into_par_iter().zip(lanes);
            let hashes = results.map(|(result, &(run, _))| jobs[run].store.put(&result.to_bytes()));
            for (hash, &(run, _)) in hashes.collect::<Vec<_>>().into_iter().zip(lanes) {
                self.outputs[run][position].push(hash?);
            }
        }
        Ok(())
    }
}

fn known<M: Machine>(results: &Results<M>, at: Operand) -> &Arc<M::Values> {
    results[usize::from(at)].as_ref().expect("a step's operands are computed before it")
}
