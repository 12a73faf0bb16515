//! Programs, and all that follows from their texts.

use super::scalars::Address;
use schemars::JsonSchema;
use serde::Serialize;
use tacit_programs::{
    Input, Name, Plan,
    joint::{self, CAUTIONS, Disclosure, JointOutput, JointPlan, NumberColumn},
    rounded_up,
};
use tacit_wallet::{Chain, Error, JointProgramInfo, ProgramInfo};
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
    /// Null unless the program has roles.
    pub joint: Option<JointTerms>,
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
    /// Whether it has a number for each row, item or group.
    pub per_row: bool,
    /// Null for a ratio that opens its parts, since its error depends on them.
    pub error_bound: Option<f64>,
}

/// What the parties of a joint program agree to.
#[derive(Serialize, TS, JsonSchema)]
pub struct JointTerms {
    pub text: String,
    pub roles: Vec<ProgramRole>,
    /// A sentence on who owes which output, if anyone does.
    pub owed: Option<String>,
    /// Sentences on what no program can rule out.
    pub cautions: Vec<String>,
}

/// A role, and in sentences what it brings and who learns what.
#[derive(Serialize, TS, JsonSchema)]
pub struct ProgramRole {
    pub name: String,
    pub least_parties: u32,
    pub most_parties: u32,
    /// The headings of its table. It brings none if there are none.
    pub columns: Vec<String>,
    pub brings: String,
    pub learns: Vec<String>,
    pub others_learn: Vec<String>,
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

    pub fn joint(JointProgramInfo { name, author, plan }: &JointProgramInfo) -> Self {
        Self { name: name.clone(), author: author.map(Into::into), plan: ProgramPlan::joint(plan) }
    }

    /// Every program of either kind that is not retired, by name.
    pub async fn all(chain: &dyn Chain) -> Result<Vec<Self>, Error> {
        let mut all =
            ProgramInfo::all(chain).await?.iter().map(Self::new).collect::<Result<Vec<_>, _>>()?;
        all.extend(JointProgramInfo::all(chain).await?.iter().map(Self::joint));
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    }
}

impl ProgramPlan {
    /// That of a program which executors evaluate as `plan`.
    fn of(plan: &Plan, inputs: Vec<ProgramInput>, outputs: Vec<ProgramOutput>) -> Self {
        let (parameters, rotations) =
            (plan.parameters(), plan.keys().filter(|(steps, _)| steps.is_some()).count());
        Self {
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
            max_rows: plan.program().max_rows,
            error_bound: outputs.iter().filter_map(|it| it.error_bound).fold(0.0, f64::max),
            inputs,
            outputs,
            digest: hex::encode(plan.program().digest()),
            joint: None,
        }
    }

    pub fn new(plan: &Plan) -> Result<Self, Error> {
        let input = |Input { name, is_confidential, least, most }: &Input| ProgramInput {
            name: text(name),
            confidential: *is_confidential,
            least: least.get(),
            most: most.get(),
        };
        let bounds = plan.error_bounds().map_err(|why| Error::Disproved(why.to_string()))?;
        let outputs =
            plan.program().outputs.iter().zip(bounds).map(|(output, bound)| ProgramOutput {
                name: text(&output.name),
                per_row: plan.is_column(output),
                error_bound: Some(rounded_up(bound)),
            });
        Ok(Self::of(plan, plan.program().inputs.iter().map(input).collect(), outputs.collect()))
    }

    pub fn joint(plan: &JointPlan) -> Self {
        let input = |NumberColumn { name, least, most }: &NumberColumn| ProgramInput {
            name: name.clone(),
            confidential: true,
            least: *least,
            most: *most,
        };
        let output = |it: &JointOutput| ProgramOutput {
            name: it.name.clone(),
            per_row: it.is_per_item || it.labels.is_some(),
            error_bound: it.error_bound,
        };
        let inputs = plan.roles.iter().flat_map(|role| &role.numbers).map(input).collect();
        Self {
            max_rows: plan.roles.iter().map(|role| role.max_rows).max().unwrap_or(0),
            digest: hex::encode(plan.digest()),
            joint: Some(JointTerms::new(plan)),
            ..Self::of(&plan.circuit, inputs, plan.outputs.iter().map(output).collect())
        }
    }
}

impl JointTerms {
    pub fn new(plan: &JointPlan) -> Self {
        let role = |(role, position): (&joint::Role, u8)| {
            let Disclosure { brings, learns, others_learn } = plan.disclosure(position);
            let ([least_parties, most_parties], columns) =
                (role.parties, role.columns().into_iter().map(Into::into).collect());
            ProgramRole {
                name: role.name.clone(),
                least_parties,
                most_parties,
                columns,
                brings,
                learns,
                others_learn,
            }
        };
        Self {
            text: plan.text.clone(),
            roles: plan.roles.iter().zip(0..).map(role).collect(),
            owed: plan.debt_in_words(),
            cautions: CAUTIONS.map(Into::into).into(),
        }
    }
}
