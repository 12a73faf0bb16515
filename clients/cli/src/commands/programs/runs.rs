//! Running a program on one's own rows, and finding runs again.

use super::{input_file::InputFile, joint_runs, results};
use crate::{
    commands::pay_file::answers::agrees,
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table, tell},
};
use clap::Args;
use serde::Serialize;
use std::io::{self, IsTerminal};
use tacit_programs::{ReaderError, RunId, joint::Rows};
use tacit_service::views::{JointRun, RunStatus};
use tacit_wallet::{Error, ProgramInfo, RunRecord, timestamp};

#[derive(Args)]
#[command(mut_arg("input", |input| input.required(true)))]
pub struct Run {
    /// The program's name
    name: String,
    #[command(flatten)]
    file: InputFile,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Agree that the program's public inputs are sent without encryption
    #[arg(long)]
    yes: bool,
}

#[derive(Serialize)]
struct ListedRun {
    id: String,
    program: String,
    rows: u32,
    time: String,
    /// Where it stands, if it is a recent joint run.
    joint: Option<JointRun>,
}

/// Passes only with the user's word that these public `inputs` may leave without encryption.
fn confirm(program: &ProgramInfo, inputs: Vec<String>, is_agreed: bool) -> Result<(), Failure> {
    let question = format!("Send {} without encryption?", inputs.join(", "));
    if is_agreed || (io::stdin().is_terminal() && agrees(&question)) {
        return Ok(());
    }
    Err(Error::PublicInputs { program: program.name.clone(), inputs }.into())
}

pub async fn run(context: &Context, Run { name, file, format, yes }: Run) -> Outcome {
    let wallet = context.wallet().await?;
    let program = wallet.program(&name).await?;
    let Rows { lines, numbers, .. } =
        file.read(|bytes, headings| program.read_table(bytes, headings))?.unwrap_or_default();
    for name in program.public_inputs() {
        tell(format_args!("note: {name} is a public input, and is not encrypted"));
    }
    let public = wallet.public_inputs_to_confirm(&program)?;
    if !public.is_empty() {
        confirm(&program, public, yes)?;
        wallet.allow_public_inputs(&program)?;
    }
    match wallet.run(&program, numbers).await {
        Err(error @ Error::Rows(ReaderError::OutOfRange { row, .. })) => {
            Err(file.blamed(Error::Table(format!("line {}: {error}", lines[row]))))
        }
        result => Ok(results::alone(&result?, format)),
    }
}

pub async fn result(context: &Context, id: RunId, format: Format) -> Outcome {
    let wallet = context.wallet().await?;
    if wallet.joint_result(id)?.is_none() {
        let Some(run) = wallet.joint_run(id).await? else {
            return Ok(results::alone(&wallet.run_result(id).await?, format));
        };
        if run.status == tacit_wallet::RunStatus::Invited && !run.is_complete() {
            return Err(Failure::input(format!(
                "you have not joined {id} here; take part with `tacit program join {id}`"
            )));
        }
    }
    let result = wallet.join_run(id, None, joint_runs::options(context)).await?;
    results::joint(context, &wallet, &result, format).await
}

pub async fn list(context: &Context) -> Outcome {
    let wallet = context.wallet().await?;
    let (joint, mut records) = (wallet.joint_runs().await?, wallet.runs()?);
    records.retain(|record| joint.iter().all(|run| run.id() != record.id));
    let mut all = Vec::from_iter(records.into_iter().map(|record| (record, None)));
    all.extend(joint.iter().map(|run| {
        (
            RunRecord { id: run.id(), program: run.program.name.clone(), rows: 0, time: run.time },
            Some(run.into()),
        )
    }));
    all.sort_by_key(|(record, _)| std::cmp::Reverse(record.time));
    let listed = |(RunRecord { id, program, rows, time }, joint)| ListedRun {
        id: id.to_string(),
        program,
        rows,
        time: timestamp(time),
        joint,
    };
    let runs = Vec::from_iter(all.into_iter().map(listed));
    let line = |it: &ListedRun| {
        let rows = if it.rows == 0 { String::new() } else { it.rows.to_string() };
        let status = it.joint.as_ref().map(|run| match run.status {
            RunStatus::Invited => format!("{}; it {}", run.status, run.detail),
            RunStatus::Done => run.status.to_string(),
            RunStatus::Running | RunStatus::Failed => run.detail.clone(),
        });
        row![it.time, it.id, it.program, rows, status.unwrap_or_default()]
    };
    let rows =
        [row!["TIME", "RUN", "PROGRAM", "ROWS", "STATUS"]].into_iter().chain(runs.iter().map(line));
    Ok(Output::new(table(rows), runs))
}
