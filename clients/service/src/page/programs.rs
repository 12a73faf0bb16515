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

#[derive(Deserialize, TS)]
pub struct RunRequest {
    program: String,
    content: Base64,
    /// The inputs that the user has agreed to send unencrypted.
    public_inputs: Vec<String>,
}

/// The rows of a file, read on this machine. Nothing was sent.
#[derive(Serialize, TS)]
pub struct RowsPreview {
    rows: usize,
    /// Each is in the order of the program's inputs.
    first_rows: Vec<Vec<f64>>,
    notes: Vec<String>,
    /// The inputs that would leave unencrypted, to which the user has yet to agree.
    public_inputs: Vec<String>,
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
    let wallet = call.session.wallet().await?;
    let program = wallet.program(&program).await?;
    let Numbers { columns, lines, notes } = numbers(&program, &content)?;
    let row = |row: usize| Vec::from_iter(columns.iter().map(|column| column[row]));
    let first_rows = Vec::from_iter((0..lines.len().min(SHOWN_ROWS)).map(row));
    let public_inputs = wallet.public_inputs_to_confirm(&program)?;
    Ok(RowsPreview { rows: lines.len(), first_rows, notes, public_inputs })
}

pub async fn run(
    call: &Call,
    RunRequest { program, content, public_inputs }: RunRequest,
) -> Result<RunResult> {
    let wallet = call.session.wallet().await?;
    let program = wallet.program(&program).await?;
    let Numbers { columns, lines, .. } = numbers(&program, &content)?;
    let to_confirm = wallet.public_inputs_to_confirm(&program)?;
    if !to_confirm.is_empty() {
        // By name, so that the user's word covers only the inputs that the page showed.
        if public_inputs != to_confirm {
            return Err(Failure::input(format_args!(
                "nothing was sent, because you have not agreed to send these inputs unencrypted: {}",
                to_confirm.join(", ")
            )));
        }
        wallet.allow_public_inputs(&program)?;
    }
    match wallet.run(&program, Some(columns), Vec::new()).await {
        Err(error @ Error::Rows(ReaderError::OutOfRange { row, .. })) => {
            Err(Failure::input(format_args!("line {}: {error}", lines[row])))
        }
        result => Ok(RunResult::from(&result?)),
    }
}
