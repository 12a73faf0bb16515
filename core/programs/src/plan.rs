//! Checking a program, and working out what its runs need.

use crate::*;
use alloc::{collections::BTreeSet, vec::Vec};

/// The most bytes that executors keep for one run: its keys, inputs and results.
pub const MAX_RUN_BYTES: u64 = 512 << 20;
/// The most [`Plan::work`] in one run: under a minute on one core.
pub const MAX_WORK: u64 = 1_000_000;
/// The most memory for the results of all steps on one ciphertext of each input.
const MAX_VALUE_BYTES: u64 = 384 << 20;
/// The most passes over the rows. Each sum whose result meets the rows again adds one.
const MAX_PASSES: u8 = 4;
/// A generous size for a blob's header and seeds.
const BLOB_OVERHEAD: u64 = 1024;

/// Why a program, or a run of it, is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Flaw {
    #[error("the program is malformed")]
    Malformed,
    #[error("the program is too deep: it has too many multiplications in a row")]
    TooDeep(Operand),
    #[error("sums are nested more than {} deep", MAX_PASSES - 1)]
    TooManyPasses(Operand),
    #[error("its values can grow too large; narrow the inputs' ranges, or allow fewer rows")]
    TooLarge(Operand),
    #[error("a run takes from 1 to {0} rows")]
    Rows(u32),
    #[error("a run of this size would pass the limit of {} MiB", MAX_RUN_BYTES >> 20)]
    TooManyBytes,
    #[error("a run of this size would be too much work; use fewer rows or steps")]
    TooMuchWork,
}

/// What is known of a step's result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub level: u8,
    /// Whether it depends on a confidential input, and so has two polynomials.
    pub is_secret: bool,
    /// Whether it has a value for each row, rather than one for the run.
    pub is_column: bool,
    /// How many passes over the rows must end before it is known.
    pub pass: u8,
}

/// A program that is well formed and fits its parameters.
#[derive(Clone, Debug)]
pub struct Plan {
    program: Program,
    pub(crate) nodes: Vec<Node>,
}

fn are_names<'a>(names: impl ExactSizeIterator<Item = &'a Name>) -> bool {
    let count = names.len();
    count > 0 && BTreeSet::from_iter(names.filter(|name| is_name(name))).len() == count
}

impl Plan {
    /// Checks the structure, depth, scale and size of `program`, at its fewest rows and its most.
    pub fn new(program: Program) -> Result<Self, Flaw> {
        let is_sound = program.parameters.is_valid() && (1..=MAX_ROWS).contains(&program.max_rows);
        is_sound.then_some(()).ok_or(Flaw::Malformed)?;
        let plan = Self::of_any_accuracy(program)?;
        plan.error_bounds().map(|_| plan)
    }

    /// Checks its structure, depth and size only. Its parameters must be one of the secure sets.
    pub(crate) fn of_any_accuracy(program: Program) -> Result<Self, Flaw> {
        let Program { inputs, steps, outputs, .. } = &program;
        let is_sound = are_names(inputs.iter().map(|input| &input.name))
            && are_names(outputs.iter().map(|output| &output.name))
            && inputs.iter().all(|input| input.least.get() <= input.most.get());
        is_sound.then_some(()).ok_or(Flaw::Malformed)?;

        let mut nodes = Vec::with_capacity(steps.len());
        for &step in steps {
            nodes.push(Self::node(&program, &nodes, step)?);
        }
        let is_secret = |at: Operand| nodes.get(usize::from(at)).is_some_and(|node| node.is_secret);
        let is_output =
            |output: &Output| is_secret(output.step) && output.decimals.unsigned_abs() <= 18;
        outputs.iter().all(is_output).then_some(()).ok_or(Flaw::Malformed)?;

        let plan = Self { program, nodes };
        plan.admit(&[plan.program.max_rows]).map(|_| plan)
    }

    fn node(program: &Program, earlier: &[Node], step: Step) -> Result<Node, Flaw> {
        let (here, level) = (earlier.len() as Operand, program.parameters.top_level());
        let mut node = Node { level, is_secret: false, is_column: false, pass: 0 };
        for operand in step.operands() {
            let operand = earlier.get(operand).ok_or(Flaw::Malformed)?;
            node.level = node.level.min(operand.level);
            node.is_secret |= operand.is_secret;
            node.is_column |= operand.is_column;
            node.pass = node.pass.max(operand.pass);
        }
        node.level =
            node.level.checked_sub(step.takes_a_level().into()).ok_or(Flaw::TooDeep(here))?;
        match step {
            Step::Input(at) => {
                let input = program.inputs.get(usize::from(at)).ok_or(Flaw::Malformed)?;
                Ok(Node { is_secret: input.is_confidential, is_column: true, ..node })
            }
            Step::MultiplyInteger(_, Constant { value, .. })
                if libm::trunc(value.get()) != value.get() =>
            {
                Err(Flaw::Malformed)
            }
            Step::Sum(_) if !node.is_column => Err(Flaw::Malformed),
            Step::Sum(_) if node.pass + 1 == MAX_PASSES => Err(Flaw::TooManyPasses(here)),
            Step::Sum(_) => Ok(Node { is_column: false, pass: node.pass + 1, ..node }),
            _ => Ok(node),
        }
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Its parameters.
    pub fn parameters(&self) -> Parameters {
        self.program.parameters
    }

    pub(crate) fn node_of(&self, step: Operand) -> Node {
        self.nodes[usize::from(step)]
    }

    /// Whether `output` has a number for each row.
    pub fn is_column(&self, output: &Output) -> bool {
        self.node_of(output.step).is_column
    }

    /// The most multiplications in a row.
    pub fn depth(&self) -> u8 {
        let lowest = self.nodes.iter().map(|node| node.level).min();
        lowest.map_or(0, |lowest| self.parameters().top_level() - lowest)
    }

    /// The shape with the most empty slots that `rows` can have.
    pub fn most_scattered(&self, rows: u32) -> Shape {
        let others = rows.min(MAX_PARTS).saturating_sub(1);
        let Shape { chunks, .. } = self.parameters().shape(&[rows - others]);
        Shape { rows, chunks: chunks + others }
    }

    /// The level of the relinearisation key, if the program needs one.
    pub fn relinearisation_level(&self) -> Option<u8> {
        let is_secret = |at| self.node_of(at).is_secret;
        let level = |(&step, node): (&Step, &Node)| match step {
            Step::Multiply(a, b) if is_secret(a) && is_secret(b) => Some(node.level + 1),
            _ => None,
        };
        self.program.steps.iter().zip(&self.nodes).filter_map(level).max()
    }

    /// The level of the rotation keys, if the program needs them.
    pub fn rotation_level(&self) -> Option<u8> {
        let steps = self.program.steps.iter().zip(&self.nodes);
        let sums = steps.filter(|(step, node)| matches!(step, Step::Sum(_)) && node.is_secret);
        sums.map(|(_, node)| node.level).max()
    }

    /// Each evaluation key's steps of rotation, or none for relinearisation, and its level.
    pub fn keys(&self) -> impl Iterator<Item = (Option<u16>, u8)> {
        let bits = self.parameters().slots().ilog2();
        let rotations = move |level| (0..bits).map(move |bit| (Some(1 << bit), level));
        let relinearisation = self.relinearisation_level().map(|level| (None, level));
        relinearisation.into_iter().chain(self.rotation_level().into_iter().flat_map(rotations))
    }

    fn blob_bytes(&self, rows_of_residues: u64) -> u64 {
        let parameters = self.parameters();
        BLOB_OVERHEAD + rows_of_residues * u64::from(parameters.degree / 8 * parameters.bits())
    }

    /// At most this many bytes of evaluation keys travel.
    pub fn key_bytes(&self) -> u64 {
        let bytes = |(_, level): (_, u8)| {
            let digits = u64::from(level) + 1;
            self.blob_bytes(digits * (digits + 1))
        };
        self.keys().map(bytes).sum()
    }

    /// How many ciphertexts hold `output`.
    pub fn result_chunks(&self, output: &Output, shape: Shape) -> u32 {
        if self.is_column(output) { shape.chunks } else { 1 }
    }

    pub(crate) fn passes(&self) -> u8 {
        let columns = self.nodes.iter().filter(|node| node.is_column);
        columns.map(|node| node.pass + 1).max().unwrap_or(0)
    }

    /// About how long a run takes, in transforms of 8,192 coefficients under one prime.
    pub fn work(&self, shape: Shape) -> u64 {
        let (parameters, visits) =
            (self.parameters(), u64::from(shape.chunks) * u64::from(self.passes()));
        let cost = |(step, node): (&Step, &Node)| {
            let primes = u64::from(node.level) + 2;
            let (plain, switch) = (4 * primes, primes * (primes + 4));
            let times = if node.is_column { visits } else { 1 };
            match step {
                Step::Multiply(..) => times * (plain + switch),
                Step::Sum(_) => u64::from(parameters.slots().ilog2()) * switch + visits * plain,
                _ => times * plain,
            }
        };
        let transforms: u64 = self.program.steps.iter().zip(&self.nodes).map(cost).sum();
        transforms * u64::from(parameters.degree / 8192)
    }

    /// The memory for every step's result on one chunk. A sum is also copied to meet the rows.
    pub(crate) fn value_bytes(&self) -> u64 {
        let rows = |node: &Node| 2 * (u64::from(node.level) + 1) * (2 - u64::from(node.is_column));
        self.nodes.iter().map(rows).sum::<u64>() * u64::from(self.parameters().degree) * 8
    }

    /// Checks the size of a run whose parties bring these many rows, and returns the most bytes that
    /// executors must keep for it.
    pub fn admit(&self, parts: &[u32]) -> Result<u64, Flaw> {
        let (Program { max_rows, inputs, outputs, .. }, shape) =
            (&self.program, self.parameters().shape(parts));
        if parts.contains(&0) || !(1..=*max_rows).contains(&shape.rows) {
            return Err(Flaw::Rows(*max_rows));
        }
        let chunks = u64::from(shape.chunks);
        if self.work(shape) > MAX_WORK || self.value_bytes() > MAX_VALUE_BYTES {
            return Err(Flaw::TooMuchWork);
        }
        let ciphertext = |level: u8| self.blob_bytes(2 * (u64::from(level) + 1));
        let result = |output: &Output| {
            u64::from(self.result_chunks(output, shape))
                * ciphertext(self.node_of(output.step).level)
        };
        let bytes = self.key_bytes()
            + chunks * inputs.len() as u64 * ciphertext(self.parameters().top_level())
            + outputs.iter().map(result).sum::<u64>();
        (bytes <= MAX_RUN_BYTES).then_some(bytes).ok_or(Flaw::TooManyBytes)
    }
}
