//! `tacit approvals`.

use super::{pay_file::answers::agrees, scheduled};
use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use clap::Subcommand;
use serde::Serialize;
use tacit_service::views::{ListDetails, ListSummary, ReviewedPayment, approval_record};
use tacit_wallet::{Error, ListName, ListStatus, Pace, Wallet};

#[derive(Subcommand)]
pub enum ApprovalsCommand {
    /// List the account's open and recent lists, with those that wait for approval first
    List,
    /// Show a list's payments, its totals, and what is new in it
    Show { list: ListName },
    /// Approve a list, as an owner; the last approval also pays what is due
    Approve {
        list: ListName,
        /// Do not ask; this answers no question about a doubtful line
        #[arg(long, short)]
        yes: bool,
        /// Approve it though its lines resemble other payments, or this wallet cannot see far enough back
        #[arg(long)]
        accept_doubts: bool,
    },
    /// Reject a list for good, which takes back an approval; as its preparer, withdraw it
    Reject { list: ListName },
    /// Print, as CSV, who prepared and who approved each payment that this wallet has seen in a list
    Export,
}

#[derive(Serialize)]
struct Withdrawn {
    list: String,
    status: ListStatus,
}

#[derive(Serialize)]
struct Record<'a> {
    text: &'a str,
}

fn sums(list: &ListSummary) -> String {
    Vec::from_iter(list.totals.iter().map(|it| format!("{} {}", it.total, it.asset))).join(", ")
}

fn overview(lists: &[ListSummary]) -> String {
    let line = |it: &ListSummary| {
        let preparer = it.preparer.name.clone().unwrap_or_else(|| it.preparer.address.to_string());
        let approvals = format!("{} of {}", it.approvals, it.threshold);
        row![it.list, it.status, approvals, it.lines, sums(it), it.prepared_at, preparer, it.title]
    };
    let header =
        row!["LIST", "STATUS", "APPROVALS", "PAYMENTS", "TOTAL", "PREPARED", "BY", "TITLE"];
    table([header].into_iter().chain(lists.iter().map(line)))
}

fn novelty(ReviewedPayment { payment, last_paid, doubts }: &ReviewedPayment) -> String {
    match last_paid {
        _ if !doubts.is_empty() => "may be a repeat".into(),
        None => "new payee".into(),
        Some(last) if last.as_str() != payment.amount.as_str() => format!("was {last}"),
        Some(_) => String::new(),
    }
}

fn in_full(details: &ListDetails) -> String {
    let line = |reviewed: &ReviewedPayment| {
        let it = &reviewed.payment;
        let (due, route) =
            (it.due.as_deref().unwrap_or("now"), it.circle.as_deref().unwrap_or("direct"));
        row![
            it.payee,
            it.amount,
            it.asset,
            due,
            it.status,
            novelty(reviewed),
            route,
            it.reference,
            it.memo
        ]
    };
    let header = row!["PAYEE", "AMOUNT", "ASSET", "DUE", "STATUS", "NEW", "CIRCLE", "REF", "MEMO"];
    let (it, mut facts) = (&details.summary, Vec::new());
    facts.extend([row!["list", format!("{} {}", it.list, it.title)], row!["status", it.status]]);
    facts.extend([row!["payments", it.lines], row!["total", sums(it)]]);
    facts.extend(details.standing_order.iter().map(|it| row!["repeats", scheduled::rule(it)]));
    facts.push(row!["prepared", format!("by {} at {}", it.preparer, it.prepared_at)]);
    facts.push(row!["approvals", format!("{} of {}", it.approvals, it.threshold)]);
    for vote in &it.votes {
        let times = [("approved", &vote.approved_at), ("rejected", &vote.rejected_at)];
        facts.extend(times.iter().filter_map(|(what, at)| {
            Some(row![what, format!("by {} at {}", vote.owner, at.as_ref()?)])
        }));
    }
    facts.extend(it.senders.iter().map(|it| row!["sent by", it]));
    facts.extend(details.replaces.iter().map(|it| row!["cancels", scheduled::in_words(it)]));
    facts.extend(
        details
            .dropped
            .iter()
            .map(|it| row!["no longer", format!("{}, as in {}", scheduled::in_words(it), it.list)]),
    );
    facts.extend(
        details
            .unbound_delegates
            .iter()
            .map(|it| row!["note", format!("{it} can pay without approvals")]),
    );
    for it in &details.payments {
        let remarks = it.doubts.iter().chain(&it.payment.problem);
        facts.extend(remarks.map(|why| row!["warning", format!("{}: {why}", it.payment.payee)]));
    }
    facts.extend(details.question.iter().map(|it| row!["question", it]));
    facts.extend(details.fault.iter().map(|it| row!["do not approve", it]));
    format!(
        "{}\n\n{}",
        table([header].into_iter().chain(details.payments.iter().map(line))),
        table(facts)
    )
}

async fn details(
    context: &Context,
    wallet: &Wallet,
    name: ListName,
) -> Result<ListDetails, Failure> {
    let review = wallet.review_list(name).await?;
    Ok(ListDetails::new(&review, &wallet.book().await?.role, &context.names()))
}

async fn approve(
    context: &Context,
    wallet: &Wallet,
    name: ListName,
    (yes, mut accepts): (bool, bool),
) -> Outcome {
    let before = details(context, wallet, name).await?;
    if before.summary.can_approve {
        // Even a fault that passes must stop it, or the list would be approved unseen.
        if let Some(why) = before.fault {
            return Err(Error::Unapprovable(name, why).into());
        }
        in_full(&before).lines().for_each(tell);
        if before.question.is_some() && !yes && !accepts {
            accepts = agrees("Have you checked those doubts?");
        }
        if (before.question.is_none() || accepts) && !yes && !agrees("Approve?") {
            return Err(Failure::input("nothing was approved; answer yes, or pass --yes"));
        }
    }
    wallet.approve_list(name, accepts).await?;
    let paid = wallet.pay_due(Some(name), Pace::Now).await;
    let (after, book) = (details(context, wallet, name).await?, wallet.book().await?);
    let mut output =
        Output::new(overview(std::slice::from_ref(&after.summary)), after).after_paying(true);
    output.failure = paid.and(book.list(name)?.check_is_paid_up()).err().map(Failure::from);
    Ok(output)
}

pub async fn run(context: &Context, command: ApprovalsCommand) -> Outcome {
    let (wallet, names) = (context.wallet().await?, context.names());
    match command {
        ApprovalsCommand::List => {
            let book = wallet.book().await?;
            let lists = Vec::from_iter(
                book.waiting_first().iter().map(|it| ListSummary::new(it, &book.role, &names)),
            );
            Ok(Output::new(
                if lists.is_empty() { "No lists.".into() } else { overview(&lists) },
                lists,
            ))
        }
        ApprovalsCommand::Show { list } => {
            let details = details(context, &wallet, list).await?;
            Ok(Output::new(in_full(&details), details))
        }
        ApprovalsCommand::Approve { list, yes, accept_doubts } => {
            approve(context, &wallet, list, (yes, accept_doubts)).await
        }
        ApprovalsCommand::Reject { list } => {
            wallet.reject_list(list).await?;
            let book = wallet.book().await?;
            let Ok(left) = book.list(list) else {
                let json = Withdrawn { list: list.to_string(), status: ListStatus::Withdrawn };
                return Ok(Output::new(format!("{list} is withdrawn."), json));
            };
            if left.is_open() {
                tell(format_args!(
                    "warning: {list} stays open, since enough other owners can approve it"
                ));
            }
            let summary = ListSummary::new(left, &book.role, &names);
            Ok(Output::new(overview(std::slice::from_ref(&summary)), summary))
        }
        ApprovalsCommand::Export => {
            let lists = wallet.all_lists().await?;
            for list in lists.iter().filter(|it| it.lines.is_empty()) {
                tell(format_args!(
                    "warning: this wallet never read the payments of {}; a wallet that approved it has them",
                    list.name
                ));
            }
            let text = approval_record(&lists, &names);
            Ok(Output::new(text.trim_end(), Record { text: &text }))
        }
    }
}
