//! `tacit clear`.

use super::{
    circles::listed,
    pay_file::{
        self,
        answers::{Answers, agrees},
    },
};
use crate::{
    context::Context,
    failure::{Failure, FailureJson},
    output::{Outcome, Output, row, table, tell},
};
use clap::{Args, value_parser};
use serde::Serialize;
use std::{path::PathBuf, time::Duration};
use tacit_service::views::{Cycle, FileLine, Position};
use tacit_wallet::{Cause, Clearing, CycleReport, CycleTerms, Directory, Error, Wallet};

const DAY_SECONDS: i64 = 24 * 60 * 60;

#[derive(Args)]
pub struct Clear {
    /// The circle's name
    circle: String,
    /// What this member is to pay: CSV, TSV, xlsx or ISO 20022 pain.001 [default: nothing]
    file: Option<PathBuf>,
    /// Confirm without asking; this answers no question about a doubtful line
    #[arg(long, short)]
    yes: bool,
    /// Check and list the file's payments, and send nothing
    #[arg(long, conflicts_with = "yes", requires = "file")]
    dry_run: bool,
    /// Leave this member out of the cycle, as the others must too; may repeat
    #[arg(long, value_name = "MEMBER")]
    without: Vec<String>,
    /// If this command opens the cycle: how long it stays open [default: 120, or 1440 on a parachain]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..=DAY_SECONDS))]
    within: Option<u32>,
    /// End the open cycle for all its participants, so that it moves nothing
    #[arg(long, conflicts_with_all = ["file", "without", "within"])]
    abandon: bool,
    #[command(flatten)]
    answers: Answers,
}

/// A cycle, the file's lines and, in the same object, the failure that ended the command.
#[derive(Serialize)]
struct ClearedJson {
    #[serde(flatten)]
    cycle: Cycle,
    payments: Vec<FileLine>,
    #[serde(flatten)]
    failure: Option<FailureJson>,
}

/// Says what the cycle waits for, each time that changes.
fn teller(names: &Directory) -> impl FnMut(&CycleReport) + Send {
    let mut last = String::new();
    move |report| {
        let is_posting = report.position.is_none();
        let late = report
            .participants
            .iter()
            .filter(|it| if is_posting { it.row.is_none() } else { it.confirmed.is_none() });
        let late = listed(&Vec::from_iter(late.map(|it| it.account)), names);
        let state = match report.shortfall {
            0 if late.is_empty() => {
                "waiting for a confirmation that has lapsed, or for a freeze to be lifted".into()
            }
            0 if is_posting => format!("waiting for rows from {late}"),
            0 => format!("waiting for confirmations from {late}"),
            short => format!(
                "this wallet is short by {}, and waits for money",
                report.asset.describe(short)
            ),
        };
        if state != last {
            tell(format_args!(
                "cycle {}: {state} ({} s left)",
                report.cycle,
                report.time_left.as_secs()
            ));
            last = state;
        }
    }
}

fn position_rows(Cycle { asset, position, .. }: &Cycle) -> Vec<[String; 3]> {
    let Some(Position { owes, owed, net, needs, lines_out, lines_in, .. }) = position else {
        return Vec::new();
    };
    let width = owes.as_str().len().max(owed.as_str().len()).max(net.as_str().len());
    let lines = |count: &usize| format!("in {count} line{}", if *count == 1 { "" } else { "s" });
    let rows = [
        ("you owe", owes, lines(lines_out)),
        ("you are owed", owed, lines(lines_in)),
        ("net", net, String::new()),
        ("you need", needs, String::new()),
    ];
    rows.map(|(name, amount, note)| {
        row![name, format!("{:>width$} {asset}", amount.as_str()), note]
    })
    .into()
}

/// Enters a cycle, asks, and waits for its end.
async fn take_part(
    wallet: &Wallet,
    clearing: &mut Clearing,
    (terms, is_agreed): (&CycleTerms, bool),
    names: &Directory,
) -> Result<CycleReport, Error> {
    let report = wallet.enter_cycle(clearing, terms, teller(names)).await?;
    if report.outcome.is_some() {
        return Ok(report);
    }
    table(position_rows(&Cycle::new(&report, names))).lines().for_each(tell);
    if let Some(disputed @ [_, ..]) = report.position.as_ref().map(|it| &it.disputed[..]) {
        let senders = listed(disputed, names);
        tell(format_args!(
            "warning: the lines from {senders} do not add up; only the proven sum is booked"
        ));
    }
    if is_agreed || agrees(&format!("Confirm, within {} s?", report.time_left.as_secs())) {
        return wallet.confirm_cycle(clearing, teller(names)).await;
    }
    let stale = Some("you did not confirm; answer yes, or pass --yes".into());
    Ok(CycleReport { stale, ..wallet.abandon_cycle(clearing).await? })
}

fn report(clearing: Clearing, report: &CycleReport, names: &Directory, was_to_end: bool) -> Output {
    let cycle = Cycle::new(report, names);
    let (number, unpaid) = (cycle.cycle, cycle.unpaid);
    let failure = cycle.reason.as_ref().filter(|_| !was_to_end).map(|why| {
        Failure::new(Cause::Refused, format!("cycle {number} failed, and moved nothing: {why}"))
    });
    if cycle.repeated {
        tell(format_args!("cycle {number} had settled before, and this command moved nothing"));
    }
    if report.is_settled() && unpaid > 0 {
        tell(format_args!(
            "warning: the cycle did NOT pay {unpaid} of the lines, for want of room or because a payee took no part; the same command puts the rest in the next cycle"
        ));
    }
    let heading = [
        row!["cycle", format!("{number} of {}", cycle.circle), ""],
        row!["status", cycle.status, ""],
    ];
    let text = table(
        heading
            .into_iter()
            .chain(position_rows(&cycle).into_iter().filter(|_| report.is_settled())),
    );
    let payments =
        clearing.file.into_iter().flat_map(|file| file.payments).map(Into::into).collect();
    let json = ClearedJson { cycle, payments, failure: failure.as_ref().map(Failure::json) };
    let mut output = Output::new(text, json).after_paying(report.is_settled());
    output.failure = failure;
    output
}

pub async fn run(context: &Context, arguments: Clear) -> Outcome {
    let Clear { circle, file: path, yes, dry_run, without, within, abandon, mut answers } =
        arguments;
    let bytes = path.as_deref().map(pay_file::read).transpose()?;
    let without = without.iter().map(|it| context.home().payee(it)).collect::<Result<_, _>>()?;
    let terms = CycleTerms { without, lifetime: within.map(|it| Duration::from_secs(it.into())) };
    let (wallet, names) = (context.wallet().await?, context.names());
    let mut clearing = loop {
        let clearing =
            wallet.check_clearing(&circle, bytes.as_deref(), answers.options(None)).await?;
        if !clearing.file.as_ref().is_some_and(|file| answers.go_through(file, !yes && !dry_run)) {
            break clearing;
        }
    };
    if let Some((file, path)) = clearing.file.as_ref().zip(path) {
        let failure = pay_file::why_unpayable(file, &path, dry_run);
        if dry_run || failure.is_some() {
            return Ok(pay_file::report(context, file.clone(), failure));
        }
    }
    let outcome = match abandon {
        true => wallet.abandon_cycle(&mut clearing).await,
        false => take_part(&wallet, &mut clearing, (&terms, yes), &names).await,
    };
    let outcome = outcome.map_err(Failure::from).map_err(|mut failure| {
        if failure.cause == Cause::Unknown {
            failure.message +=
                "; it is safe to repeat this command, which goes on where it stopped";
        }
        failure
    });
    Ok(report(clearing, &outcome?, &names, abandon))
}
