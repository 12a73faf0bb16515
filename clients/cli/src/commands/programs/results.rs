//! Printing a run's outputs.

use crate::{
    context::Context,
    output::{Format, Outcome, Output, json_line, printable, row, table, tell},
};
use tacit_programs::{Column, joint::Opened};
use tacit_service::views::{self, DebtStatus, Owed};
use tacit_wallet::{JointResult, RunResult, Wallet};

/// The value of `column` in a row. One that is not per row stands in every row.
pub fn cell(column: &Column, row: usize) -> String {
    let value = column.values[if column.is_per_row { row } else { 0 }];
    if value.is_nan() {
        return "undefined".into();
    }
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

pub fn alone(result: &RunResult, format: Format) -> Output {
    let (json, outputs) = (views::RunResult::from(result), &result.outputs);
    let text = match format {
        Format::Table => as_table(outputs),
        Format::Csv => as_csv(outputs),
        Format::Json => json_line(&json),
    };
    Output::new(text, json)
}

/// A row for each number of an output.
fn by_group(Opened { column, groups }: &Opened) -> impl Iterator<Item = [String; 4]> {
    let group = move |at: usize| groups.as_ref().map_or("", |groups| &groups[at]);
    (0..column.values.len())
        .map(move |at| row![column.name, group(at), cell(column, at), column.error_bound])
}

fn debt(id: &str, owed: &Owed) -> String {
    let Owed { amount, asset, paid, .. } = owed;
    let name = |name: &Option<String>, address: views::Address| {
        name.as_ref().map_or(address.to_string(), |it| printable(it))
    };
    let who = match owed.is_payer {
        true => format!("you owe {}", name(&owed.payee_name, owed.payee)),
        false => format!("{} owes you", name(&owed.payer_name, owed.payer)),
    };
    let status = match owed.status {
        DebtStatus::Nothing => {
            return format!("Nothing is owed, since {} is not above zero.", owed.output);
        }
        DebtStatus::Unpaid if owed.is_payer => format!("To pay it, run: tacit pay --run {id}"),
        DebtStatus::Unpaid => "It is not paid yet.".into(),
        DebtStatus::Paid => "It is paid, and the payment matches the result.".into(),
        DebtStatus::Differs => format!("{paid} {asset} is paid, which does not match the result."),
    };
    format!("The run says that {who} {amount} {asset}. {status}")
}

pub async fn joint(
    context: &Context,
    wallet: &Wallet,
    result: &JointResult,
    format: Format,
) -> Outcome {
    let json = views::RunResult::joint(wallet, result, &context.names()).await?;
    let (rows, owed) = (
        result.outputs.iter().flat_map(by_group),
        json.owed.as_ref().map(|owed| debt(&json.id, owed)),
    );
    let output = match format {
        Format::Table if result.outputs.is_empty() => {
            Output::new("Your part is done. You read none of this run's outputs.", json)
        }
        Format::Table => {
            let numbers =
                table([row!["OUTPUT", "GROUP", "VALUE", "ERROR BOUND"]].into_iter().chain(rows));
            Output::new(Vec::from_iter([numbers].into_iter().chain(owed)).join("\n\n"), json)
        }
        Format::Csv | Format::Json => {
            owed.into_iter().for_each(tell);
            Output::listing(format, row!["output", "group", "value", "error bound"], rows, json)
        }
    };
    // What is owed can be paid only once it has been printed.
    output.finish(context.json)?;
    wallet.note_shown(result)?;
    Ok(Output::none())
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
