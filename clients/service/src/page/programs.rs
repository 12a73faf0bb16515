//! Running programs on a table's rows.

use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    views,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tacit_client::depot::Blob;
use tacit_programs::ReaderError;
use tacit_tables::Numbers;
use tacit_wallet::{Error, ProgramInfo};

const SHOWN_ROWS: usize = 5;

#[derive(Deserialize)]
pub struct Rows {
    program: String,
    content: Blob,
}

fn numbers(program: &ProgramInfo, Blob(bytes): &Blob) -> Result<Numbers> {
    let inputs = program.inputs();
    let names = Vec::from_iter(inputs.iter().map(String::as_str));
    tacit_tables::parse_numbers(bytes, &names, program.plan.program().max_rows as usize)
        .map_err(Failure::input)
}

pub async fn list(call: &Call, _: Nothing) -> Result<Vec<Value>> {
    let programs = ProgramInfo::all(&call.session.client().await?).await?;
    programs.iter().map(|program| Ok(views::registered_program(program)?)).collect()
}

pub async fn read_rows(call: &Call, Rows { program, content }: Rows) -> Result<Value> {
    let program = call.session.wallet().await?.program(&program).await?;
    let Numbers { columns, lines, notes } = numbers(&program, &content)?;
    let row = |row: usize| Vec::from_iter(columns.iter().map(|column| column[row]));
    let first_rows = Vec::from_iter((0..lines.len().min(SHOWN_ROWS)).map(row));
    Ok(json!({ "rows": lines.len(), "first_rows": first_rows, "notes": notes }))
}

pub async fn run(call: &Call, Rows { program, content }: Rows) -> Result<Value> {
    let wallet = call.session.wallet().await?;
    let program = wallet.program(&program).await?;
    let Numbers { columns, lines, .. } = numbers(&program, &content)?;
    match wallet.run(&program, Some(columns), Vec::new()).await {
        Err(error @ Error::Rows(ReaderError::OutOfRange { row, .. })) => {
            Err(Failure::input(format_args!("line {}: {error}", lines[row])))
        }
        result => Ok(views::run_result(&result?)),
    }
}
