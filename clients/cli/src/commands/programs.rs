//! Checking, registering, retiring and listing programs.

use super::runs::{self, Contribute, Run};
use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table},
};
use clap::Subcommand;
use std::path::{Path, PathBuf};
use tacit_programs::{Input, MAX_SOURCE_BYTES, Name, Plan, RunId, compile};
use tacit_service::views::{Program, ProgramPlan};
use tacit_wallet::ProgramInfo;

#[derive(Subcommand)]
pub enum ProgramCommand {
    /// Check a program's text, and show its depth, parameters, keys and error bounds
    Check { file: PathBuf },
    /// Register a program; its name then means that program for good
    Register { name: String, file: PathBuf },
    /// Stop new runs of a program that this wallet registered; its name stays taken
    Retire { name: String },
    /// List the registered programs
    List,
    /// Encrypt rows, have the executors run a program on them, and decrypt its outputs
    Run(Run),
    /// Show the outputs of one of this wallet's runs
    Result {
        /// The run's ID
        id: RunId,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// List the runs that were submitted from here, newest first
    Runs,
    /// Make a key under which others can contribute rows to this wallet's run
    Invite {
        /// The program's name
        name: String,
        /// The new file, to send to each contributor
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Encrypt rows for another's run; that reader can read all of them
    Contribute(Contribute),
}

pub async fn run(context: &Context, command: ProgramCommand) -> Outcome {
    match command {
        ProgramCommand::Check { file } => check(&file),
        ProgramCommand::Register { name, file } => register(context, &name, &file).await,
        ProgramCommand::Retire { name } => retire(context, &name).await,
        ProgramCommand::List => list(context).await,
        ProgramCommand::Run(run) => runs::run(context, run).await,
        ProgramCommand::Result { id, format } => runs::result(context, id, format).await,
        ProgramCommand::Runs => runs::list(context).await,
        ProgramCommand::Invite { name, output } => runs::invite(context, &name, &output).await,
        ProgramCommand::Contribute(contribution) => runs::contribute(context, contribution).await,
    }
}

fn read(file: &Path) -> Result<Plan, Failure> {
    let refusal =
        |why: &dyn std::fmt::Display| Failure::input(format!("{}: {why}", file.display()));
    let source =
        tacit_tables::read_text(file, MAX_SOURCE_BYTES).map_err(|error| refusal(&error))?;
    compile(&source).map_err(|mistake| refusal(&mistake))
}

fn text(name: &Name) -> String {
    name.escape_ascii().to_string()
}

fn describe(plan: &ProgramPlan) -> String {
    let ProgramPlan { depth, parameters, keys, max_rows, inputs, outputs, digest, .. } = plan;
    let megabytes = keys.bytes as f64 / 1e6;
    let mut rows = vec![
        row!["depth", depth],
        row![
            "parameters",
            format!(
                "N = {}, {} primes of {} bits",
                parameters.degree, parameters.primes, parameters.prime_bits
            )
        ],
        row![
            "keys",
            format!(
                "{} for products, {} for sums: {megabytes:.1} MB",
                keys.relinearisation, keys.rotation
            )
        ],
        row!["rows", format!("up to {max_rows}")],
    ];
    for input in inputs {
        let kind = if input.confidential { "confidential" } else { "public" };
        rows.push(row![
            format!("input {}", input.name),
            format!("{kind}, from {} to {}", input.least, input.most)
        ]);
    }
    for output in outputs {
        let count = if output.per_row { "one for each row" } else { "one number" };
        rows.push(row![
            format!("output {}", output.name),
            format!("{count}, with an error bound of {}", output.error_bound)
        ]);
    }
    rows.push(row!["digest", digest]);
    table(rows)
}

fn check(file: &Path) -> Outcome {
    let json = ProgramPlan::new(&read(file)?)?;
    Ok(Output::new(describe(&json), json))
}

async fn register(context: &Context, name: &str, file: &Path) -> Outcome {
    let plan = read(file)?;
    let program = context.wallet().await?.register_program(name, &plan).await?;
    let json = Program::new(&program)?;
    Ok(Output::new(format!("{} is registered.\n\n{}", program.name, describe(&json.plan)), json))
}

async fn retire(context: &Context, name: &str) -> Outcome {
    let program = context.wallet().await?.retire_program(name).await?;
    let text = format!("{} is retired, and takes no new runs.", program.name);
    Ok(Output::new(text, Program::new(&program)?))
}

async fn list(context: &Context) -> Outcome {
    let programs = ProgramInfo::all(&context.connect().await?).await?;
    let line = |ProgramInfo { name, plan, .. }: &ProgramInfo| {
        let input = |input: &Input| {
            format!("{}{}", text(&input.name), if input.is_confidential { "" } else { " (public)" })
        };
        let inputs = Vec::from_iter(plan.program().inputs.iter().map(input));
        let outputs =
            Vec::from_iter(plan.program().outputs.iter().map(|output| text(&output.name)));
        row![name, inputs.join(", "), outputs.join(", "), plan.program().max_rows]
    };
    let rows = [row!["PROGRAM", "INPUTS", "OUTPUTS", "MOST ROWS"]].into_iter();
    let json = programs.iter().map(Program::new).collect::<Result<Vec<_>, _>>()?;
    Ok(Output::new(table(rows.chain(programs.iter().map(line))), json))
}
