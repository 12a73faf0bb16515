//! `tacit pay-file`.

use super::Outcome;
use crate::{
    arguments::Wait,
    context::Context,
    failure::Failure,
    output::{Output, row, table, tell},
};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use std::{
    io::{self, Write},
    path::PathBuf,
};
use tacit_banking::Remark;
use tacit_service::views::{FileLine, FileReport, FileSum};
use tacit_wallet::{Cause, CheckedFile, FileOptions, Order, Progress, Status, Wallet};

#[derive(Args)]
pub struct PayFile {
    /// CSV, TSV, xlsx or ISO 20022 pain.001
    file: PathBuf,
    /// The asset of lines that name none
    #[arg(long)]
    asset: Option<String>,
    /// Check and list the payments, and send nothing
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    /// Do not ask before paying
    #[arg(long, short)]
    yes: bool,
    /// Pay a list again on purpose, as the run of this name, such as 2027-01; one name pays it once
    #[arg(long, value_name = "NAME")]
    again: Option<String>,
    /// The status to wait for
    #[arg(long, value_enum, default_value_t = Wait::Settled)]
    wait: Wait,
}

fn tell_remarks(kind: &str, remarks: &[Remark]) {
    for Remark { line, message } in remarks {
        match line {
            Some(line) => tell(format_args!("{kind}: line {line}: {message}")),
            None => tell(format_args!("{kind}: {message}")),
        }
    }
}

fn totals(sums: &[FileSum]) -> String {
    let line = |it: &FileSum| row![it.asset, it.payments, it.total, it.unpaid_payments, it.unpaid];
    table(
        [row!["ASSET", "PAYMENTS", "TOTAL", "UNPAID", "TO PAY"]]
            .into_iter()
            .chain(sums.iter().map(line)),
    )
}

fn report(context: &Context, file: CheckedFile, failure: Option<Failure>) -> Output {
    let report = FileReport::from(file);
    let mut output = if context.json {
        let mut json = json!(report);
        if let Some(failure) = &failure {
            failure.add_to(&mut json);
        }
        Output::new("", json)
    } else if report.payments.is_empty() {
        Output::none()
    } else {
        let line = |it: &FileLine| {
            row![it.line, it.payee, it.amount, it.asset, it.status, it.reference, it.memo]
        };
        let header = row!["LINE", "PAYEE", "AMOUNT", "ASSET", "STATUS", "REF", "MEMO"];
        let lines = table([header].into_iter().chain(report.payments.iter().map(line)));
        let text = match &report.totals[..] {
            [] => lines,
            sums => format!("{lines}\n\n{}", totals(sums)),
        };
        Output::new(text, json!(null))
    };
    output.alarm = failure;
    output
}

/// Shows the totals, and asks unless nothing is left to pay.
fn confirm(file: &CheckedFile, is_agreed: bool) -> Result<(), Failure> {
    let sums = Vec::from_iter(file.totals().into_iter().map(FileSum::from));
    totals(&sums).lines().for_each(tell);
    if is_agreed || sums.iter().all(|sum| sum.unpaid_payments == 0) {
        return Ok(());
    }
    let (_, mut answer) = (write!(io::stderr(), "Pay? [y/N] "), String::new());
    let _ = io::stdin().read_line(&mut answer);
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::input("nothing was sent; answer yes, or pass --yes")),
    }
}

async fn pay(
    wallet: Wallet,
    file: &mut CheckedFile,
    orders: &[Order],
    until: Status,
) -> Option<Failure> {
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} sent, {msg}, {eta} left");
    let bar =
        ProgressBar::new(orders.len() as u64).with_style(style.expect("the template is sound"));
    let above = bar.clone();
    let wallet = wallet.with_observer(move |stage| {
        if stage != Progress::Proving {
            above.suspend(|| tell(stage));
        }
    });
    let (mut reached, mut finished) = (vec![Status::Unsent; orders.len()], 0);
    let note = |position: usize, status| {
        let payment = &mut file.payments[position];
        let before = std::mem::replace(&mut reached[position], status);
        let passes = |mark| before < mark && mark <= status;
        bar.inc(passes(Status::Submitted).into());
        finished += usize::from(passes(until));
        bar.set_message(format!("{finished} {until}"));
        // A log has no bar, so it gets each change.
        if bar.is_hidden() && status != payment.status {
            tell(format_args!("line {}: {status}", payment.line.line));
        }
        payment.status = status;
    };
    let outcome = wallet.send_all(orders, until, note).await;
    bar.finish_and_clear();
    outcome.err().map(|stop| {
        let message = format!("{}; the same command pays only what is unpaid", file.explain(&stop));
        let mut failure = Failure::from(stop.error);
        // The other statuses promise that nothing moved.
        if failure.cause != Cause::Fault
            && file.payments.iter().any(|it| it.status >= Status::Submitted)
        {
            failure.cause = Cause::Unknown;
        }
        failure.message = message;
        failure
    })
}

pub async fn run(context: &Context, arguments: PayFile) -> Outcome {
    let PayFile { file: path, asset, dry_run, yes, again, wait } = arguments;
    let bytes = tacit_banking::read(&path)
        .map_err(|why| Failure::input(format!("{}: {why}", path.display())))?;
    let (wallet, options) =
        (context.wallet().await?, FileOptions { asset: asset.as_deref(), again: again.as_deref() });
    let mut file = wallet.check_file(&bytes, options).await?;
    drop(bytes);
    tell_remarks("warning", &file.warnings);
    tell_remarks("problem", &file.problems);

    let failure = match file.problems.len() {
        0 if dry_run => None,
        0 => {
            confirm(&file, yes)?;
            let orders = file.orders().unwrap_or_default();
            pay(wallet, &mut file, &orders, wait.into()).await
        }
        count => {
            let cause = if file.is_sound && !dry_run { Cause::Refused } else { Cause::Input };
            let problems =
                if count == 1 { "a problem".into() } else { format!("{count} problems") };
            Some(Failure::new(
                cause,
                format!("{} has {problems}; nothing was sent", path.display()),
            ))
        }
    };
    Ok(report(context, file, failure))
}
