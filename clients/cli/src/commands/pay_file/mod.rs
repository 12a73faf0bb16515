//! `tacit pay-file`.

pub(super) mod answers;
mod status_report;

use super::payment_options::{Route, Senders, Wait};
use crate::{
    context::Context,
    failure::{Failure, FailureJson},
    output::{Outcome, Output, row, table, tell},
};
use answers::{Answers, agrees};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use status_report::StatusReport;
use std::path::{Path, PathBuf};
use tacit_service::views::{self, FileLine, FileReport, FileSum};
use tacit_wallet::{
    Cause, CheckedFile, Decision, FileOptions, FilePayment, Progress, Status, Wallet,
};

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
    /// Do not ask before paying; this answers no question about a doubtful line
    #[arg(long, short)]
    yes: bool,
    /// Keep the lines for later days, so that each is paid on its day
    #[arg(long)]
    schedule: bool,
    #[command(flatten)]
    senders: Senders,
    #[command(flatten)]
    answers: Answers,
    #[command(flatten)]
    route: Route,
    /// The status to wait for
    #[arg(long, value_enum, default_value_t = Wait::Settled)]
    wait: Wait,
    /// Write each line's outcome to this file, as ISO 20022 pain.002
    #[arg(long, value_name = "FILE")]
    status_report: Option<PathBuf>,
}

/// A file's report and, in the same object, the failure that ended the command.
#[derive(Serialize)]
struct ReportJson {
    #[serde(flatten)]
    report: FileReport,
    #[serde(flatten)]
    failure: Option<FailureJson>,
}

fn totals(sums: &[FileSum]) -> String {
    let line = |it: &FileSum| row![it.asset, it.payments, it.total, it.unpaid_payments, it.unpaid];
    table(
        [row!["ASSET", "PAYMENTS", "TOTAL", "UNPAID", "TO PAY"]]
            .into_iter()
            .chain(sums.iter().map(line)),
    )
}

/// The file's name for the payee and, where that is not the name of who is paid, that too.
fn payee(line: &FileLine) -> String {
    match line.contact.as_ref().filter(|contact| !contact.eq_ignore_ascii_case(line.payee.trim())) {
        Some(contact) => format!("{} ({contact})", line.payee),
        None => line.payee.clone(),
    }
}

fn status(line: &FileLine) -> String {
    match &line.paid_at {
        Some(time) => format!("paid before, at {time}"),
        None if line.undecided => "undecided".into(),
        None if line.left_out => "left out".into(),
        None => match (&line.list, &line.due) {
            (Some(list), Some(day)) => format!("in {list}, for {day}"),
            (None, Some(day)) => format!("for {day}"),
            (Some(list), None) if matches!(line.status, views::Status::Unsent) => {
                format!("in {list}")
            }
            _ => line.status.to_string(),
        },
    }
}

pub(super) fn report(context: &Context, file: CheckedFile, failure: Option<Failure>) -> Output {
    let may_have_paid = file.payments.iter().any(is_sent_now);
    let report = FileReport::from(file);
    let mut output = if context.json {
        Output::new("", ReportJson { report, failure: failure.as_ref().map(Failure::json) })
    } else if report.payments.is_empty() {
        Output::none()
    } else {
        let line = |it: &FileLine| {
            row![it.place, payee(it), it.amount, it.asset, status(it), it.reference, it.memo]
        };
        let header = row!["LINE", "PAYEE", "AMOUNT", "ASSET", "STATUS", "REF", "MEMO"];
        let lines = table([header].into_iter().chain(report.payments.iter().map(line)));
        let text = match &report.totals[..] {
            [] => lines,
            sums => format!("{lines}\n\n{}", totals(sums)),
        };
        Output::text_only(text)
    };
    output.failure = failure;
    output.after_paying(may_have_paid)
}

fn is_sent_now(line: &FilePayment) -> bool {
    line.status >= Status::Submitted && line.paid_before.is_none()
}

/// Shows the totals, and asks unless nothing is left to pay.
fn confirm(file: &CheckedFile, is_agreed: bool) -> Result<(), Failure> {
    let sums = Vec::from_iter(file.totals().into_iter().map(FileSum::from));
    totals(&sums).lines().for_each(tell);
    if file.payments.iter().any(|it| it.decision == Decision::LeaveOut && it.status < Status::Paid)
    {
        tell("the totals omit the lines that are left out; to pay one after all, pass --pay LINE");
    }
    let later = file.payments.iter().filter(|it| it.is_unpaid() && it.due.is_some()).count();
    if later > 0 {
        tell(format_args!(
            "{later} of these are for later days, when `tacit serve`, an unlocked `tacit ui` or `tacit scheduled pay` must run"
        ));
    }
    let is_agreed = is_agreed || sums.iter().all(|sum| sum.unpaid_payments == 0) || agrees("Pay?");
    is_agreed
        .then_some(())
        .ok_or_else(|| Failure::input("nothing was sent; answer yes, or pass --yes"))
}

async fn pay(wallet: Wallet, file: &mut CheckedFile, until: Status) -> Option<Failure> {
    let mut reached = Vec::from_iter(file.payments.iter().map(|line| line.status));
    let due = file.payments.iter().filter(|line| line.is_unpaid() && line.due.is_none());
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} sent, {msg}, {eta} left");
    let bar = ProgressBar::new(due.clone().count() as u64)
        .with_style(style.expect("the template is sound"));
    bar.set_position(due.filter(|line| line.status >= Status::Submitted).count() as u64);
    let above = bar.clone();
    let wallet = wallet.with_observer(move |stage| {
        if stage != Progress::Proving {
            above.suspend(|| tell(stage));
        }
    });
    let mut finished = 0;
    let note = |position: usize, line: &FilePayment| {
        let before = std::mem::replace(&mut reached[position], line.status);
        let passes = |mark| before < mark && mark <= line.status;
        bar.inc(passes(Status::Submitted).into());
        finished += usize::from(passes(until));
        bar.set_message(format!("{finished} {until}"));
        // A log has no bar, so it gets each change.
        if bar.is_hidden() && line.status != before {
            tell(format_args!("line {}: {}", line.line.place(), line.status));
        }
    };
    let outcome = wallet.pay_file(file, until, note).await;
    bar.finish_and_clear();
    outcome.err().map(|stop| {
        let message = match stop.error {
            tacit_wallet::Error::AwaitsApproval(..) => file.explain(&stop),
            _ => format!("{}; the same command pays only what is unpaid", file.explain(&stop)),
        };
        let mut failure = Failure::from(stop.error);
        // The other statuses promise that nothing moved.
        if file.payments.iter().any(is_sent_now) {
            failure.cause = Cause::Unknown;
        }
        failure.message = message;
        failure
    })
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    tacit_banking::read(path).map_err(|why| Failure::input(format!("{}: {why}", path.display())))
}

/// The problems or the open questions of the `file` at `path`, if it has any.
pub(super) fn why_unpayable(file: &CheckedFile, path: &Path, is_dry_run: bool) -> Option<Failure> {
    let (count, advice) = (file.problems.len(), answers::advice(file));
    if count == 0 {
        return advice.map(|advice| Failure::input(format!("nothing was sent: {advice}")));
    }
    let is_refused = file.is_sound && !is_dry_run && advice.is_none();
    let problems = if count == 1 { "a problem".into() } else { format!("{count} problems") };
    let message = format!("{} has {problems}; nothing was sent", path.display());
    Some(Failure::new(if is_refused { Cause::Refused } else { Cause::Input }, message))
}

pub async fn run(context: &Context, arguments: PayFile) -> Outcome {
    let PayFile {
        file: path,
        asset,
        dry_run,
        yes,
        schedule,
        senders,
        mut answers,
        route,
        wait,
        status_report,
    } = arguments;
    let (bytes, wallet) = (read(&path)?, context.wallet().await?);
    let status_report = status_report.map(|to| StatusReport::new(to, &path, &bytes)).transpose()?;
    let list =
        senders.list_options(context, &path.file_name().unwrap_or_default().to_string_lossy())?;
    let mut file = loop {
        let options = FileOptions {
            routing: route.routing()?,
            schedule,
            list: Some(&list),
            ..answers.options(asset.as_deref())
        };
        let file = wallet.check_file(&bytes, options).await?;
        if !answers.go_through(&file, !yes && !dry_run) {
            break file;
        }
    };
    drop(bytes);

    let mut failure = why_unpayable(&file, &path, dry_run);
    if failure.is_none() {
        file.visibility().iter().for_each(tell);
        if !dry_run {
            confirm(&file, yes)?;
            // So that a report which cannot be written stops the command before anything is sent.
            status_report.iter().try_for_each(|it| it.write(&file, None))?;
            failure = pay(wallet, &mut file, wait.into()).await;
        }
    }
    if let Some(status_report) = status_report {
        failure = status_report.finish(&file, failure, file.payments.iter().any(is_sent_now));
    }
    Ok(report(context, file, failure))
}
