//! A program as the chain stores it: a list of steps, each on the results of earlier ones.

use crate::{Parameters, Shape};
use tacit_protocol::{BoundedVec, ConstU32, Hash, Version, hash, wire_types};

/// The most characters in the name of a program, an input or an output.
pub const MAX_NAME: u32 = 32;
/// The most inputs of a program, and the most outputs.
pub const MAX_COLUMNS: u32 = 16;
/// The most steps in a program.
pub const MAX_STEPS: u32 = 256;
/// The most rows in a run.
pub const MAX_ROWS: u32 = 1_000_000;

/// A name: small letters, digits and underscores, starting with a letter.
pub type Name = BoundedVec<u8, ConstU32<MAX_NAME>>;
/// The position of an earlier step.
pub type Operand = u8;

/// Whether `name` is spelt as a [`Name`] must be.
pub fn is_name(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_lowercase)
        && name.iter().all(|&c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'_')
}

wire_types! {
    /// The bits of an IEEE 754 double.
    #[derive(Copy, PartialOrd, Ord)]
    pub struct Real(pub u64);

    /// A column of numbers that a run supplies.
    pub struct Input {
        /// The column's heading.
        pub name: Name,
        /// Whether it is encrypted. Executors can read one that is not.
        pub is_confidential: bool,
        /// The least value allowed.
        pub least: Real,
        /// The greatest.
        pub most: Real,
    }

    /// The whole number by which a step's result exceeds what it stands for. Carrying it along makes
    /// a mean's division exact, and costs no level.
    #[derive(Copy, Default, PartialOrd, Ord)]
    pub struct Unit {
        /// How many times the parameters' boost is a factor.
        pub boosts: u16,
        /// How many times the run's count of rows is.
        pub rows: u16,
    }

    /// A public number that may depend on the run's shape.
    #[derive(Copy, PartialOrd, Ord)]
    pub struct Constant {
        /// Its first factor.
        pub value: Real,
        /// Its second.
        pub unit: Unit,
        /// Whether the run's count of empty slots is a third.
        pub is_per_padding: bool,
    }

    /// One operation. Operands of different levels meet at the lower one, and a sum meets a column
    /// in each of its rows.
    #[derive(Copy, PartialOrd, Ord)]
    pub enum Step {
        /// The input at this position, times the boost. Its empty slots are zero.
        Input(u8),
        /// A sum of two.
        Add(Operand, Operand),
        /// A difference.
        Subtract(Operand, Operand),
        /// A product. It takes a level.
        Multiply(Operand, Operand),
        /// Adds a constant.
        AddConstant(Operand, Constant),
        /// Multiplies by a whole constant.
        MultiplyInteger(Operand, Constant),
        /// Multiplies by any number. It takes a level.
        MultiplyReal(Operand, Real),
        /// The sum of all of a column's slots, the empty ones too.
        Sum(Operand),
    }

    /// A result: one number, or one for each row.
    pub struct Output {
        /// Its name.
        pub name: Name,
        /// The step that computes it.
        pub step: Operand,
        /// What its reader divides it by.
        pub unit: Unit,
        /// The decimal places that its reader rounds it to.
        pub decimals: i8,
    }

    /// A bounded dataflow graph over ciphertexts under one key.
    pub struct Program {
        /// The format's version, which fixes what each step computes, to the bit.
        pub version: Version,
        /// What it is evaluated under.
        pub parameters: Parameters,
        /// The most rows in one of its runs.
        pub max_rows: u32,
        /// Its columns.
        pub inputs: BoundedVec<Input, ConstU32<MAX_COLUMNS>>,
        /// Its steps, in order.
        pub steps: BoundedVec<Step, ConstU32<MAX_STEPS>>,
        /// Its results.
        pub outputs: BoundedVec<Output, ConstU32<MAX_COLUMNS>>,
    }
}

impl Program {
    /// The hash by which wallets pin it.
    pub fn digest(&self) -> Hash {
        hash("tacit/program/v1", self)
    }

    /// The program that takes longest to check: the most of everything, and each step a product of
    /// operands on different levels.
    #[doc(hidden)]
    pub fn costliest() -> Self {
        let (columns, last) = (0..MAX_COLUMNS as u8, (MAX_STEPS - 1) as Operand);
        let name = |at| Name::truncate_from(alloc::vec![b'a' + at; MAX_NAME as usize]);
        let input = |at| Input {
            name: name(at),
            is_confidential: true,
            least: 0.0.into(),
            most: 1.0.into(),
        };
        let step = |at| match at {
            at if columns.contains(&at) => Step::Input(at),
            at if at == columns.end => Step::Multiply(0, 1),
            at => Step::Multiply(columns.end, at % columns.end),
        };
        let output =
            |at| Output { name: name(at), step: last - at, unit: Unit::INPUT, decimals: 2 };
        Self {
            version: Version::V1,
            parameters: Parameters { degree: 8192, chain: 4, boost: 0 },
            max_rows: 4096,
            inputs: BoundedVec::truncate_from(columns.clone().map(input).collect()),
            steps: BoundedVec::truncate_from((0..=last).map(step).collect()),
            outputs: BoundedVec::truncate_from(columns.clone().map(output).collect()),
        }
    }
}

impl Real {
    /// The double.
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl From<f64> for Real {
    fn from(value: f64) -> Self {
        Self(value.to_bits())
    }
}

impl Unit {
    /// The unit of an input.
    pub const INPUT: Self = Self { boosts: 1, rows: 0 };

    /// Its value in a run. Like [`Constant::evaluate`], it uses only operations that IEEE 754 fixes
    /// to the bit.
    pub fn evaluate(self, parameters: Parameters, shape: Shape) -> f64 {
        let boost = libm::scalbn(1.0, i32::from(self.boosts) * i32::from(parameters.boost));
        let (mut product, mut square) = (boost, f64::from(shape.rows));
        for bit in 0..u16::BITS - self.rows.leading_zeros() {
            product *= if self.rows >> bit & 1 == 1 { square } else { 1.0 };
            square *= square;
        }
        product
    }
}

impl Constant {
    /// Its value in a run.
    pub fn evaluate(self, parameters: Parameters, shape: Shape) -> f64 {
        let padding = if self.is_per_padding { shape.padding(parameters) } else { 1.0 };
        self.value.get() * self.unit.evaluate(parameters, shape) * padding
    }
}

impl Step {
    /// The steps that it reads.
    pub fn operands(mut self) -> impl Iterator<Item = usize> {
        self.operands_mut().map(|operand| operand.map(|at| usize::from(*at))).into_iter().flatten()
    }

    pub(crate) fn operands_mut(&mut self) -> [Option<&mut Operand>; 2] {
        match self {
            Self::Input(_) => [None, None],
            Self::Add(a, b) | Self::Subtract(a, b) | Self::Multiply(a, b) => [Some(a), Some(b)],
            Self::AddConstant(a, _)
            | Self::MultiplyInteger(a, _)
            | Self::MultiplyReal(a, _)
            | Self::Sum(a) => [Some(a), None],
        }
    }

    /// Whether its result is a level below its operands.
    pub fn takes_a_level(self) -> bool {
        matches!(self, Self::Multiply(..) | Self::MultiplyReal(..))
    }
}
