//! Checking, registering, retiring and listing programs.

mod input_file;
mod joint_runs;
pub mod results;
mod runs;
mod terms;

use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table},
};
use clap::Subcommand;
use joint_runs::{Join, Propose};
use runs::Run;
use std::path::{Path, PathBuf};
use tacit_programs::{
    MAX_SOURCE_BYTES, Plan, RunId, compile, is_joint,
    joint::{self, JointPlan},
};
use tacit_service::views::{Program, ProgramPlan};
use tacit_wallet::Error;

#[derive(Subcommand)]
pub enum ProgramCommand {
    /// Check a program's text, and show what it reveals, its parameters and its error bounds
    Check { file: PathBuf },
    /// Register a program; its name then means that program for good
    Register { name: String, file: PathBuf },
    /// Stop new runs of a program that this wallet registered; its name stays taken
    Retire { name: String },
    /// List the registered programs
    List,
    /// Encrypt your own rows, have the executors run a program on them, and decrypt its outputs
    Run(Run),
    /// Name the parties of a new run of a joint program
    Propose(Propose),
    /// Show a joint run: its program, its parties, what it reveals and whom it waits for
    Show {
        /// The run's ID
        id: RunId,
    },
    /// Take part in a joint run, or go on with one, and show your outputs
    Join(Join),
    /// End a joint run for all its parties
    Decline {
        /// The run's ID
        id: RunId,
    },
    /// Show the outputs of one of this wallet's runs
    Result {
        /// The run's ID
        id: RunId,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// List this wallet's runs and the joint runs that wait for it, newest first
    Runs,
}

pub async fn run(context: &Context, command: ProgramCommand) -> Outcome {
    match command {
        ProgramCommand::Check { file } => check(&file),
        ProgramCommand::Register { name, file } => register(context, &name, &file).await,
        ProgramCommand::Retire { name } => retire(context, &name).await,
        ProgramCommand::List => list(context).await,
        ProgramCommand::Run(run) => runs::run(context, run).await,
        ProgramCommand::Propose(proposal) => joint_runs::propose(context, proposal).await,
        ProgramCommand::Show { id } => joint_runs::show(context, id).await,
        ProgramCommand::Join(join) => joint_runs::join(context, join).await,
        ProgramCommand::Decline { id } => joint_runs::decline(context, id).await,
        ProgramCommand::Result { id, format } => runs::result(context, id, format).await,
        ProgramCommand::Runs => runs::list(context).await,
    }
}

enum Compiled {
    Alone(Plan),
    Joint(Box<JointPlan>),
}

fn read(file: &Path) -> Result<Compiled, Failure> {
    let refusal =
        |why: &dyn std::fmt::Display| Failure::input(format!("{}: {why}", file.display()));
    let source =
        tacit_tables::read_text(file, MAX_SOURCE_BYTES).map_err(|error| refusal(&error))?;
    let compiled = match is_joint(&source) {
        true => joint::compile(&source).map(|plan| Compiled::Joint(plan.into())),
        false => compile(&source).map(Compiled::Alone),
    };
    compiled.map_err(|mistake| refusal(&mistake))
}

fn check(file: &Path) -> Outcome {
    let json = match read(file)? {
        Compiled::Alone(plan) => ProgramPlan::new(&plan)?,
        Compiled::Joint(plan) => ProgramPlan::joint(&plan),
    };
    Ok(Output::new(terms::describe(&json), json))
}

async fn register(context: &Context, name: &str, file: &Path) -> Outcome {
    let (compiled, wallet) = (read(file)?, context.wallet().await?);
    let json = match compiled {
        Compiled::Alone(plan) => Program::new(&wallet.register_program(name, &plan).await?)?,
        Compiled::Joint(plan) => Program::joint(&wallet.register_joint_program(name, &plan).await?),
    };
    Ok(Output::new(
        format!("{} is registered.\n\n{}", json.name, terms::describe(&json.plan)),
        json,
    ))
}

async fn retire(context: &Context, name: &str) -> Outcome {
    let wallet = context.wallet().await?;
    let json = match wallet.retire_program(name).await {
        Err(Error::JointProgram(_)) => Program::joint(&wallet.retire_joint_program(name).await?),
        alone => Program::new(&alone?)?,
    };
    Ok(Output::new(format!("{} is retired, and takes no new runs.", json.name), json))
}

async fn list(context: &Context) -> Outcome {
    let programs = Program::all(&context.connect().await?).await?;
    let line = |Program { name, plan, .. }: &Program| {
        let inputs = match &plan.joint {
            Some(terms) => Vec::from_iter(
                terms.roles.iter().map(|it| format!("{} ({})", it.name, it.columns.join(", "))),
            ),
            None => plan
                .inputs
                .iter()
                .map(|it| format!("{}{}", it.name, if it.confidential { "" } else { " (public)" }))
                .collect(),
        };
        let outputs = Vec::from_iter(plan.outputs.iter().map(|output| output.name.as_str()));
        row![
            name,
            if plan.joint.is_some() { "joint" } else { "alone" },
            plan.max_rows,
            outputs.join(", "),
            inputs.join(", ")
        ]
    };
    let rows = [row!["PROGRAM", "RUN", "MOST ROWS", "OUTPUTS", "INPUTS"]].into_iter();
    Ok(Output::new(table(rows.chain(programs.iter().map(line))), &programs))
}
