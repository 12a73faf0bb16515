//! Checking, registering and listing programs.

use super::runs::{self, Contribute, Run};
use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table},
};
use clap::Subcommand;
use serde_json::Value;
use std::path::{Path, PathBuf};
use tacit_programs::{Input, MAX_SOURCE_BYTES, Name, Plan, RunId, compile};
use tacit_service::views;
use tacit_wallet::ProgramInfo;

#[derive(Subcommand)]
pub enum ProgramCommand {
    /// Check a program's text, and show its depth, parameters, keys and error bounds
    Check { file: PathBuf },
    /// Register a program; its name then means that program for good
    Register { name: String, file: PathBuf },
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

/// A [`views::program`], as a table.
fn describe(program: &Value) -> String {
    let show = |value: &Value| {
        value
            .as_f64()
            .map_or_else(|| value.as_str().unwrap_or_default().into(), |it| it.to_string())
    };
    let list = |name: &str| program[name].as_array().into_iter().flatten();
    let (parameters, keys) = (&program["parameters"], &program["keys"]);
    let megabytes = keys["bytes"].as_f64().unwrap_or_default() / 1e6;
    let mut rows = vec![
        row!["depth", program["depth"]],
        row![
            "parameters",
            format!(
                "N = {}, {} primes of {} bits",
                parameters["degree"], parameters["primes"], parameters["prime_bits"]
            )
        ],
        row![
            "keys",
            format!(
                "{} for products, {} for sums: {megabytes:.1} MB",
                keys["relinearisation"], keys["rotation"]
            )
        ],
        row!["rows", format!("up to {}", program["max_rows"])],
    ];
    for input in list("inputs") {
        let kind = if input["confidential"] == true { "confidential" } else { "public" };
        let [name, least, most] = ["name", "least", "most"].map(|field| show(&input[field]));
        rows.push(row![format!("input {name}"), format!("{kind}, from {least} to {most}")]);
    }
    for output in list("outputs") {
        let count = if output["per_row"] == true { "one for each row" } else { "one number" };
        let [name, bound] = ["name", "error_bound"].map(|field| show(&output[field]));
        rows.push(row![
            format!("output {name}"),
            format!("{count}, with an error bound of {bound}")
        ]);
    }
    rows.push(row!["digest", show(&program["digest"])]);
    table(rows)
}

fn check(file: &Path) -> Outcome {
    let json = views::program(&read(file)?)?;
    Ok(Output::new(describe(&json), json))
}

async fn register(context: &Context, name: &str, file: &Path) -> Outcome {
    let plan = read(file)?;
    let program = context.wallet().await?.register_program(name, &plan).await?;
    let json = views::registered_program(&program)?;
    Ok(Output::new(format!("{} is registered.\n\n{}", program.name, describe(&json)), json))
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
    let json = programs.iter().map(views::registered_program).collect::<Result<_, _>>()?;
    Ok(Output::new(table(rows.chain(programs.iter().map(line))), json))
}
