//! `tacit scheduled`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use chrono::NaiveDate;
use clap::{Args, Subcommand};
use tacit_service::views::{self, Forecast, ScheduledPayment, StandingOrder};
use tacit_wallet::{Book, Cause, Change, IdempotencyKey, LineStatus, ListLine, Pace, Wallet};

#[derive(Subcommand)]
pub enum ScheduledCommand {
    /// List the payments that wait for their days, with those that are late or were missed first
    List,
    /// Pay what is due now, as `tacit serve` does by itself
    Pay,
    /// Change a payment, or give one that was missed a new day
    Change {
        id: IdempotencyKey,
        #[command(flatten)]
        changes: Changes,
        /// Its new day, such as 2027-01-31
        #[arg(long, value_name = "DAY", group = "changes")]
        due: Option<NaiveDate>,
    },
    /// Cancel payments; in a joint account, enough owners must each do so
    Cancel {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<IdempotencyKey>,
    },
    /// Show, day by day, what is left if every listed payment is made and nothing comes in
    Forecast,
}

#[derive(Args)]
#[group(id = "changes", required = true, multiple = true)]
pub struct Changes {
    /// The new amount
    #[arg(long, allow_negative_numbers = true)]
    amount: Option<String>,
    /// The new reference
    #[arg(long = "ref", value_name = "TEXT", allow_hyphen_values = true)]
    reference: Option<String>,
    /// The new memo
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    memo: Option<String>,
}

impl Changes {
    pub fn with_day(self, day: Option<NaiveDate>) -> Result<Change, Failure> {
        let amount = self.amount.as_deref().map(str::parse).transpose()?;
        Ok(Change {
            amount,
            reference: self.reference,
            text: self.memo,
            day,
            leaves_approval: false,
        })
    }
}

pub fn in_words(it: &ScheduledPayment) -> String {
    let day = it.due.as_ref().map(|day| format!(" on {day}")).unwrap_or_default();
    format!("{} {} to {}{day}", it.amount, it.asset, it.payee)
}

pub fn rule(order: &StandingOrder) -> String {
    let until = order.until.as_ref().map(|day| format!(" until {day}")).unwrap_or_default();
    format!("every {} from {}{until}", order.every, order.first)
}

/// Says what must happen for a payment that was just listed to be made.
pub fn tell_next_step(line: &ListLine) {
    match line.status {
        LineStatus::Waiting => {
            tell(format_args!("{0} waits for approval: `tacit approvals approve {0}`", line.list))
        }
        _ => tell(
            "note: listed payments are made by `tacit serve`, an unlocked `tacit ui` or `tacit scheduled pay`",
        ),
    }
}

pub fn tell_alerts(book: &Book) {
    views::alerts(book)
        .iter()
        .for_each(|it| tell(format_args!("warning: {it}; see `tacit scheduled list`")));
}

fn listing<'a>(context: &Context, lines: impl Iterator<Item = &'a ListLine>) -> Output {
    let names = context.names();
    let payments = Vec::from_iter(lines.map(|it| ScheduledPayment::new(it, &names)));
    let line = |it: &ScheduledPayment| {
        let remark = match it.cancelled_by.len() {
            0 => it.problem.clone().unwrap_or_default(),
            votes => format!("it stands until more owners cancel it; {votes} voted to"),
        };
        row![
            it.due.as_deref().unwrap_or("now"),
            it.payee,
            it.amount,
            it.asset,
            it.status,
            it.reference,
            it.id,
            remark
        ]
    };
    let header = row!["DUE", "PAYEE", "AMOUNT", "ASSET", "STATUS", "REF", "ID", "PROBLEM"];
    let text = table([header].into_iter().chain(payments.iter().map(line)));
    Output::new(if payments.is_empty() { "No payments.".into() } else { text }, payments)
}

async fn pay(context: &Context, wallet: &Wallet) -> Outcome {
    let renewed = wallet.renew_lists().await;
    let before = wallet.book().await?;
    let outcome = wallet.pay_due(None, Pace::Now).await.and(renewed);
    let book = wallet.book().await?;
    let due = before.upcoming().filter(|it| it.status.is_payable() || it.problem.is_some());
    let mut output = listing(context, due.map(|it| book.latest(it))).after_paying(true);
    let is_left = book.upcoming().any(|it| it.status.is_payable() || it.problem.is_some());
    let left = Failure::new(Cause::Unknown, "some payments are due and unpaid, or were missed");
    output.failure = outcome.err().map(Failure::from).or(is_left.then_some(left));
    Ok(output)
}

async fn cancel(context: &Context, wallet: &Wallet, ids: &[IdempotencyKey]) -> Outcome {
    let lines = wallet.cancel_lines(ids).await?;
    for line in &lines {
        match line.status {
            LineStatus::Paid | LineStatus::Superseded => {
                tell(format_args!("it is too late to cancel {}: it was paid", line.id.as_str()))
            }
            status if status.is_open() => tell(format_args!(
                "warning: {} stands until more owners cancel it",
                line.id.as_str()
            )),
            _ => {}
        }
    }
    Ok(listing(context, lines.iter()))
}

async fn forecast(wallet: &Wallet) -> Outcome {
    let forecasts = Vec::from_iter(wallet.forecasts().await?.into_iter().map(Forecast::from));
    let mut rows = vec![row!["DAY", "ASSET", "PAYMENTS", "AMOUNT", "LEFT", "SHORT BY"]];
    for Forecast { asset, balance, runs_out, days } in &forecasts {
        runs_out
            .iter()
            .for_each(|day| tell(format_args!("warning: the {asset} runs out on {day}")));
        rows.push(row!["now", asset, "", "", balance, ""]);
        rows.extend(days.iter().map(|it| {
            row![
                it.day,
                asset,
                it.payments,
                it.amount,
                it.left,
                it.short.as_ref().map_or("", |it| it.as_str())
            ]
        }));
    }
    Ok(Output::new(
        if forecasts.is_empty() { "No payments.".into() } else { table(rows) },
        forecasts,
    ))
}

pub async fn run(context: &Context, command: ScheduledCommand) -> Outcome {
    let wallet = context.wallet().await?;
    match command {
        ScheduledCommand::List => {
            let book = wallet.book().await?;
            views::alerts(&book).iter().for_each(|it| tell(format_args!("warning: {it}")));
            Ok(listing(context, views::scheduled(&book)))
        }
        ScheduledCommand::Pay => pay(context, &wallet).await,
        ScheduledCommand::Change { id, changes, due } => {
            let line = wallet.change_line(&id, &changes.with_day(due)?).await?;
            tell_next_step(&line);
            Ok(listing(context, [&line].into_iter()))
        }
        ScheduledCommand::Cancel { ids } => cancel(context, &wallet, &ids).await,
        ScheduledCommand::Forecast => forecast(&wallet).await,
    }
}
