//! Running programs, and printing their outputs.

use super::pay_file::answers::agrees;
use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table, tell, to_json},
};
use clap::Args;
use serde::Serialize;
use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};
use tacit_programs::{Column, MAX_PARTS, ReaderError, RunId};
use tacit_service::views;
use tacit_tables::Numbers;
use tacit_wallet::{
    Address, Contribution, Error, Invitation, ProgramInfo, RunRecord, RunResult, timestamp,
};

#[derive(Args)]
pub struct Run {
    /// The program's name
    pub name: String,
    /// A CSV file with a column for each input
    #[arg(long, value_name = "FILE", required_unless_present = "contributions")]
    pub input: Option<PathBuf>,
    /// Another party's rows, which follow the input's; may repeat
    #[arg(long = "contribution", value_name = "FILE")]
    pub contributions: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Agree that the program's public inputs are sent without encryption
    #[arg(long)]
    pub yes: bool,
}

#[derive(Args)]
pub struct Contribute {
    /// The reader's invitation
    pub invitation: PathBuf,
    /// Who must have signed it: an SS58 address, or a local wallet's name
    #[arg(long, value_name = "ACCOUNT")]
    pub reader: String,
    /// A CSV file with a column for each input
    #[arg(long, value_name = "FILE")]
    pub input: PathBuf,
    /// The new file, to send to the reader
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
    /// Agree that the program's public inputs are sent without encryption
    #[arg(long)]
    pub yes: bool,
}

#[derive(Serialize)]
struct ListedRun {
    id: String,
    program: String,
    rows: u32,
    time: String,
}

#[derive(Serialize)]
struct Invited {
    program: String,
    reader: Address,
}

#[derive(Serialize)]
struct Contributed {
    program: String,
    reader: Address,
    rows: usize,
}

fn read_rows(program: &ProgramInfo, file: &Path) -> Result<Numbers, Failure> {
    let (inputs, max_rows) = (program.inputs(), program.plan.program().max_rows as usize);
    let names = Vec::from_iter(inputs.iter().map(String::as_str));
    let numbers = tacit_tables::read_numbers(file, &names, max_rows);
    let numbers =
        numbers.map_err(|error| Failure::input(format!("{}: {error}", file.display())))?;
    numbers.notes.iter().for_each(|note| tell(format_args!("note: {note}")));
    for name in program.public_inputs() {
        tell(format_args!("note: {name} is a public input, and is not encrypted"));
    }
    Ok(numbers)
}

/// Passes only with the user's word that these public `inputs` may leave without encryption.
fn confirm(program: &ProgramInfo, inputs: Vec<String>, is_agreed: bool) -> Result<(), Failure> {
    let question = format!("Send {} without encryption?", inputs.join(", "));
    if is_agreed || (io::stdin().is_terminal() && agrees(&question)) {
        return Ok(());
    }
    Err(Error::PublicInputs { program: program.name.clone(), inputs }.into())
}

/// Points at the line of a row that is out of range.
fn located(error: Error, file: Option<&Path>, lines: &[u32]) -> Failure {
    match (&error, file) {
        (Error::Rows(ReaderError::OutOfRange { row, .. }), Some(file)) => {
            Failure::input(format!("{}: line {}: {error}", file.display(), lines[*row]))
        }
        _ => error.into(),
    }
}

pub async fn run(context: &Context, arguments: Run) -> Outcome {
    let Run { name, input, contributions, format, yes } = arguments;
    if contributions.len() + usize::from(input.is_some()) > MAX_PARTS as usize {
        return Err(Error::Rows(ReaderError::TooManyParts).into());
    }
    let wallet = context.wallet().await?;
    let program = wallet.program(&name).await?;
    let (own, lines) = match input.as_deref().map(|file| read_rows(&program, file)).transpose()? {
        Some(Numbers { columns, lines, .. }) => (Some(columns), lines),
        None => (None, Vec::new()),
    };
    let others =
        contributions.iter().map(|file| Contribution::read(file)).collect::<Result<_, _>>()?;
    let public = wallet.public_inputs_to_confirm(&program)?;
    if !public.is_empty() {
        confirm(&program, public, yes)?;
        wallet.allow_public_inputs(&program)?;
    }
    let result = wallet.run(&program, own, others).await;
    Ok(show(&result.map_err(|error| located(error, input.as_deref(), &lines))?, format))
}

pub async fn result(context: &Context, id: RunId, format: Format) -> Outcome {
    Ok(show(&context.wallet().await?.run_result(id).await?, format))
}

pub async fn list(context: &Context) -> Outcome {
    let records = context.wallet().await?.runs()?;
    let listed = |RunRecord { id, program, rows, time }| ListedRun {
        id: id.to_string(),
        program,
        rows,
        time: timestamp(time),
    };
    let runs = Vec::from_iter(records.into_iter().map(listed));
    let line = |it: &ListedRun| row![it.time, it.id, it.program, it.rows];
    let rows = [row!["TIME", "RUN", "PROGRAM", "ROWS"]].into_iter().chain(runs.iter().map(line));
    Ok(Output::new(table(rows), runs))
}

pub async fn invite(context: &Context, name: &str, output: &Path) -> Outcome {
    let wallet = context.wallet().await?;
    let (program, reader) = (wallet.program(name).await?, wallet.address());
    wallet.invite(&program)?.write(output)?;
    let text = format!(
        "Send {output:?} to each contributor, with your address: {reader}\n\
         You will be able to read all their rows."
    );
    Ok(Output::new(text, Invited { program: program.name, reader }))
}

pub async fn contribute(context: &Context, arguments: Contribute) -> Outcome {
    let Contribute { invitation, reader, input, output, yes } = arguments;
    let (mut invitation, reader) = (Invitation::read(&invitation)?, context.home().payee(&reader)?);
    let program = invitation.check(&context.connect().await?, reader).await?;
    let Numbers { columns, lines, .. } = read_rows(&program, &input)?;
    let public = program.public_inputs();
    if !public.is_empty() {
        confirm(&program, public, yes)?;
        invitation.allow_public_inputs();
    }
    let contribution = invitation.contribute(&program, &columns);
    contribution.map_err(|error| located(error, Some(&input), &lines))?.write(&output)?;
    tell(format_args!("note: {reader} can read every number in these rows, not only the outputs"));
    let (name, rows) = (program.name, lines.len());
    let text = format!("{output:?} holds {rows} rows for {name}. Send it to the reader.");
    Ok(Output::new(text, Contributed { program: name, reader, rows }))
}

/// The value of `column` in a row. One that is not per row stands in every row.
pub fn cell(column: &Column, row: usize) -> String {
    let value = column.values[if column.is_per_row { row } else { 0 }];
    format!("{:.*}", column.decimals.max(0) as usize, value + 0.0)
}

fn rows(outputs: &[Column]) -> std::ops::Range<usize> {
    0..outputs.iter().map(|column| column.values.len()).max().unwrap_or(0)
}

fn as_table(outputs: &[Column]) -> String {
    let summary = outputs.iter().map(|column| {
        let value = if column.is_per_row { "(in each row)".into() } else { cell(column, 0) };
        row![column.name, value, column.error_bound]
    });
    let summary = table([row!["OUTPUT", "VALUE", "ERROR BOUND"]].into_iter().chain(summary));
    let columns = Vec::from_iter(outputs.iter().filter(|column| column.is_per_row));
    if columns.is_empty() {
        return summary;
    }
    let line = |first: String, each: &dyn Fn(&Column) -> String| {
        Vec::from_iter([first].into_iter().chain(columns.iter().map(|column| each(column))))
    };
    let header = line("ROW".into(), &|column| column.name.to_uppercase());
    let body = rows(outputs).map(|row| line((row + 1).to_string(), &|column| cell(column, row)));
    format!("{}\n\n{summary}", table([header].into_iter().chain(body)))
}

/// Names and numbers hold nothing that needs quoting, or that a spreadsheet would run.
fn as_csv(outputs: &[Column]) -> String {
    let line =
        |each: &dyn Fn(&Column) -> String| Vec::from_iter(outputs.iter().map(each)).join(",");
    let header = line(&|Column { name, .. }| format!("{name},{name} error bound"));
    let body = rows(outputs)
        .map(|row| line(&|column| format!("{},{}", cell(column, row), column.error_bound)));
    Vec::from_iter([header].into_iter().chain(body)).join("\n")
}

fn show(result: &RunResult, format: Format) -> Output {
    let (json, outputs) = (views::RunResult::from(result), &result.outputs);
    let text = match format {
        Format::Table => as_table(outputs),
        Format::Csv => as_csv(outputs),
        Format::Json => to_json(&json).to_string(),
    };
    Output::new(text, json)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_shows_each_output_with_its_bound() {
        let column = |name: &str, values: Vec<f64>, decimals, error_bound| Column {
            name: name.into(),
            is_per_row: values.len() > 1,
            values,
            decimals,
            error_bound,
        };
        let outputs =
            [column("net", vec![-0.0, -12.5], 2, 0.0051), column("total", vec![1200.0], -2, 51.0)];
        assert_eq!(
            as_csv(&outputs),
            "net,net error bound,total,total error bound\n0.00,0.0051,1200,51\n-12.50,0.0051,1200,51"
        );
        assert!(as_table(&outputs).lines().eq([
            "ROW  NET",
            "1    0.00",
            "2    -12.50",
            "",
            "OUTPUT  VALUE          ERROR BOUND",
            "net     (in each row)  0.0051",
            "total   1200           51",
        ]));
    }
}
