//! Running programs on a table's rows.

use super::upload::Base64;
use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    views::{Program, RunResult},
};
use serde::{Deserialize, Serialize};
use tacit_programs::ReaderError;
use tacit_tables::Numbers;
use tacit_wallet::{Error, ProgramInfo};
use ts_rs::TS;

const SHOWN_ROWS: usize = 5;

#[derive(Deserialize, TS)]
pub struct Rows {
    program: String,
    content: Base64,
}

/// The rows of a file, read on this machine. Nothing was sent.
#[derive(Serialize, TS)]
pub struct RowsPreview {
    rows: usize,
    /// Each is in the order of the program's inputs.
    first_rows: Vec<Vec<f64>>,
    notes: Vec<String>,
}

fn numbers(program: &ProgramInfo, content: &Base64) -> Result<Numbers> {
    let inputs = program.inputs();
    let names = Vec::from_iter(inputs.iter().map(String::as_str));
    tacit_tables::parse_numbers(content.bytes(), &names, program.plan.program().max_rows as usize)
        .map_err(Failure::input)
}

pub async fn list(call: &Call, _: Nothing) -> Result<Vec<Program>> {
    let programs = ProgramInfo::all(&call.session.client().await?).await?;
    programs.iter().map(|program| Ok(Program::new(program)?)).collect()
}

pub async fn read_rows(call: &Call, Rows { program, content }: Rows) -> Result<RowsPreview> {
    let program = call.session.wallet().await?.program(&program).await?;
    let Numbers { columns, lines, notes } = numbers(&program, &content)?;
    let row = |row: usize| Vec::from_iter(columns.iter().map(|column| column[row]));
    let first_rows = Vec::from_iter((0..lines.len().min(SHOWN_ROWS)).map(row));
    Ok(RowsPreview { rows: lines.len(), first_rows, notes })
}

pub async fn run(call: &Call, Rows { program, content }: Rows) -> Result<RunResult> {
    let wallet = call.session.wallet().await?;
    let program = wallet.program(&program).await?;
    let Numbers { columns, lines, .. } = numbers(&program, &content)?;
    match wallet.run(&program, Some(columns), Vec::new()).await {
        Err(error @ Error::Rows(ReaderError::OutOfRange { row, .. })) => {
            Err(Failure::input(format_args!("line {}: {error}", lines[row])))
        }
        result => Ok(RunResult::from(&result?)),
    }
}
