//! Steering a machine through a batch of runs of one program.
//!
//! A column has a lane for each chunk of each run, and a sum has one for each run. Chunks go through
//! in groups that fit the machine, once for each pass. Nothing leaves the machine but results.

use super::{
    Computed, Fault, Job, Machine,
    outputs::Outputs,
    passes::{needed_steps, steps},
};
use crate::{plan::Node, *};
use std::sync::Arc;

/// Each step's result so far.
type Results<M> = Vec<Option<Arc<<M as Machine>::Values>>>;

pub struct Batch<'a, 'jobs, M: Machine> {
    machine: &'a mut M,
    plan: &'a Plan,
    jobs: &'a [Job],
    keys: Vec<Arc<M::Keys>>,
    /// The steps that have one value for each run. Until its pass ends, a sum is of chunks only.
    scalars: Results<M>,
    outputs: &'a mut Outputs<'jobs, M>,
    /// The number that `outputs` has for the first run.
    first: usize,
}

/// A run, and one of its chunks.
type Lane = (usize, usize);

impl<'a, 'jobs, M: Machine> Batch<'a, 'jobs, M> {
    pub fn new(
        machine: &'a mut M,
        plan: &'a Plan,
        jobs: &'a [Job],
        keys: Vec<Arc<M::Keys>>,
        outputs: &'a mut Outputs<'jobs, M>,
        first: usize,
    ) -> Self {
        let scalars = plan.nodes.iter().map(|_| None).collect();
        Self { machine, plan, jobs, keys, scalars, outputs, first }
    }

    /// Evaluates the runs, `width` chunks at a time.
    pub fn run(mut self, width: usize) -> Result<(), Fault> {
        let runs = Vec::from_iter((0..self.jobs.len()).map(|run| (run, 0)));
        let chunks = |&(run, _): &Lane| (0..self.jobs[run].chunks()).map(move |at| (run, at));
        let lanes = Vec::from_iter(runs.iter().flat_map(chunks));
        for pass in 0..self.plan.passes() {
            lanes.chunks(width).try_for_each(|group| self.pass(pass, group))?;
            for (at, step, node) in steps(self.plan) {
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
        let (steps, is_needed) = (steps(self.plan), needed_steps(self.plan, pass));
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
        self.outputs.end_group(self.machine)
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
                let blob = |lane: usize| {
                    let (run, chunk) = lanes[lane];
                    jobs[run].input(plan, chunk * plan.program().inputs.len() + usize::from(input))
                };
                let (context, header) =
                    (plan.parameters().context(), plan.input_header(input.into()));
                machine.load(&context, header, lanes.len(), blob)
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

    /// Starts to store the `values` of the step `at`, if it is an output.
    fn emit(&mut self, at: usize, values: &M::Values, lanes: &[Lane]) -> Result<(), Fault> {
        let outputs = &self.plan.program().outputs;
        let is_here = |&position: &usize| usize::from(outputs[position].step) == at;
        let positions = Vec::from_iter((0..outputs.len()).filter(is_here));
        if !positions.is_empty() {
            let runs = lanes.iter().map(|&(run, _)| self.first + run).collect();
            self.outputs.push(self.machine.start_store(values)?, positions, runs);
        }
        Ok(())
    }
}

fn known<M: Machine>(results: &Results<M>, at: Operand) -> &Arc<M::Values> {
    results[usize::from(at)].as_ref().expect("a step's operands are computed before it")
}
