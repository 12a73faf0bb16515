//! Running programs on a table's rows.

use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    upload::Base64,
    views::{Program, RunResult},
};
use serde::{Deserialize, Serialize};
use tacit_programs::{ReaderError, joint};
use tacit_wallet::{Error, Headings};
use ts_rs::TS;

const SHOWN_ROWS: usize = 5;

#[derive(Deserialize, TS)]
pub struct Rows {
    program: String,
    content: Base64,
    /// For any of the program's inputs, its heading in the file.
    #[ts(type = "Record<string, string>")]
    headings: Headings,
}

#[derive(Deserialize, TS)]
pub struct RunRequest {
    #[serde(flatten)]
    rows: Rows,
    /// The inputs that the user has agreed to send unencrypted.
    public_inputs: Vec<String>,
}

/// The rows of a file, read on this machine. Nothing was sent.
#[derive(Serialize, TS)]
pub struct RowsPreview {
    rows: usize,
    /// Each is in the order of the program's inputs, or of a role's columns.
    first_rows: Vec<Vec<String>>,
    notes: Vec<String>,
    /// The inputs that would leave unencrypted, to which the user has yet to agree.
    public_inputs: Vec<String>,
}

impl RowsPreview {
    pub fn new(joint::Rows { lines, texts, numbers }: &joint::Rows, notes: Vec<String>) -> Self {
        let row = |row: usize| {
            let numbers = numbers.iter().map(|column| column[row].to_string());
            texts.iter().map(|column| column[row].clone()).chain(numbers).collect()
        };
        let first_rows = (0..lines.len().min(SHOWN_ROWS)).map(row).collect();
        Self { rows: lines.len(), first_rows, notes, public_inputs: Vec::new() }
    }
}

pub async fn list(call: &Call, _: Nothing) -> Result<Vec<Program>> {
    Ok(Program::all(&call.session.client().await?).await?)
}

pub async fn read_rows(
    call: &Call,
    Rows { program, content, headings }: Rows,
) -> Result<RowsPreview> {
    let wallet = call.session.wallet().await?;
    let program = wallet.program(&program).await?;
    let (rows, notes) = program.read_table(content.bytes(), &headings)?;
    Ok(RowsPreview {
        public_inputs: wallet.public_inputs_to_confirm(&program)?,
        ..RowsPreview::new(&rows, notes)
    })
}

pub async fn run(call: &Call, RunRequest { rows, public_inputs }: RunRequest) -> Result<RunResult> {
    let wallet = call.session.wallet().await?;
    let program = wallet.program(&rows.program).await?;
    let (joint::Rows { lines, numbers, .. }, _) =
        program.read_table(rows.content.bytes(), &rows.headings)?;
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
    match wallet.run(&program, numbers).await {
        Err(error @ Error::Rows(ReaderError::OutOfRange { row, .. })) => {
            Err(Failure::input(format_args!("line {}: {error}", lines[row])))
        }
        result => Ok(RunResult::from(&result?)),
    }
}
