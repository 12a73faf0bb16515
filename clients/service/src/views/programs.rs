//! Programs, and the results of their runs.

use super::scalars::Address;
use serde::Serialize;
use std::collections::BTreeMap;
use tacit_programs::{Column, Input, Name, Plan, rounded_up};
use tacit_wallet::{self as wallet, Error, ProgramInfo};
use ts_rs::TS;

/// A registered program.
#[derive(Serialize, TS)]
pub struct Program {
    pub name: String,
    pub author: Option<Address>,
    #[serde(flatten)]
    pub plan: ProgramPlan,
}

/// All that follows from a program's text.
#[derive(Serialize, TS)]
pub struct ProgramPlan {
    pub depth: u8,
    pub parameters: ProgramParameters,
    pub keys: ProgramKeys,
    pub max_rows: u32,
    pub inputs: Vec<ProgramInput>,
    pub outputs: Vec<ProgramOutput>,
    pub error_bound: f64,
    pub digest: String,
}

#[derive(Serialize, TS)]
pub struct ProgramParameters {
    pub degree: u32,
    pub primes: u8,
    pub prime_bits: u32,
}

#[derive(Serialize, TS)]
pub struct ProgramKeys {
    pub relinearisation: usize,
    pub rotation: usize,
    pub bytes: u64,
}

#[derive(Serialize, TS)]
pub struct ProgramInput {
    pub name: String,
    pub confidential: bool,
    pub least: f64,
    pub most: f64,
}

#[derive(Serialize, TS)]
pub struct ProgramOutput {
    pub name: String,
    pub per_row: bool,
    pub error_bound: f64,
}

/// A run's outputs, with their error bounds.
#[derive(Serialize, TS)]
pub struct RunResult {
    pub id: String,
    pub program: String,
    pub rows: u32,
    pub parts: Vec<u32>,
    /// By name, one number for each row, or just one.
    pub outputs: BTreeMap<String, Vec<f64>>,
    pub error_bound: f64,
    pub error_bounds: BTreeMap<String, f64>,
}

fn text(name: &Name) -> String {
    name.escape_ascii().to_string()
}

impl Program {
    pub fn new(ProgramInfo { name, author, plan }: &ProgramInfo) -> Result<Self, Error> {
        Ok(Self {
            name: name.clone(),
            author: author.map(Into::into),
            plan: ProgramPlan::new(plan)?,
        })
    }
}

impl ProgramPlan {
    pub fn new(plan: &Plan) -> Result<Self, Error> {
        let (program, parameters) = (plan.program(), plan.parameters());
        let rotations = plan.keys().filter(|(steps, _)| steps.is_some()).count();
        let input = |Input { name, is_confidential, least, most }: &Input| ProgramInput {
            name: text(name),
            confidential: *is_confidential,
            least: least.get(),
            most: most.get(),
        };
        let bounds = plan.error_bounds().map_err(|why| Error::Disproved(why.to_string()))?;
        let bounds = Vec::from_iter(bounds.into_iter().map(rounded_up));
        let outputs = program.outputs.iter().zip(&bounds).map(|(output, &error_bound)| {
            ProgramOutput { name: text(&output.name), per_row: plan.is_column(output), error_bound }
        });
        Ok(Self {
            depth: plan.depth(),
            parameters: ProgramParameters {
                degree: parameters.degree,
                primes: parameters.chain + 1,
                prime_bits: parameters.bits(),
            },
            keys: ProgramKeys {
                relinearisation: plan.keys().count() - rotations,
                rotation: rotations,
                bytes: plan.key_bytes(),
            },
            max_rows: program.max_rows,
            inputs: program.inputs.iter().map(input).collect(),
            outputs: outputs.collect(),
            error_bound: bounds.iter().copied().fold(0.0, f64::max),
            digest: hex::encode(program.digest()),
        })
    }
}

impl From<&wallet::RunResult> for RunResult {
    fn from(wallet::RunResult { id, program, parts, outputs }: &wallet::RunResult) -> Self {
        // Adding zero turns -0 into 0.
        let values = |column: &Column| column.values.iter().map(|value| value + 0.0).collect();
        Self {
            id: id.to_string(),
            program: program.clone(),
            rows: parts.iter().sum(),
            parts: parts.clone(),
            outputs: outputs.iter().map(|it| (it.name.clone(), values(it))).collect(),
            error_bound: outputs.iter().map(|it| it.error_bound).fold(0.0, f64::max),
            error_bounds: outputs.iter().map(|it| (it.name.clone(), it.error_bound)).collect(),
        }
    }
}
