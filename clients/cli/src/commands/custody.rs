//! `tacit joint` and `tacit delegate`.

use crate::{
    context::Context,
    output::{Outcome, Output, row, table, tell},
};
use clap::Subcommand;
use serde::Serialize;
use std::{fmt, path::PathBuf};
use tacit_protocol::Mandate;
use tacit_wallet::{Address, Document, Proposal, Review};

#[derive(Subcommand)]
pub enum JointCommand {
    /// Show what a proposal does, and who has approved it
    Show { file: PathBuf },
    /// Approve a proposal, with --as; the last approval sends its call
    Approve { file: PathBuf },
    /// Delete a proposal's approvals, as the owner who gave the first
    Cancel { file: PathBuf },
}

#[derive(Subcommand)]
pub enum DelegateCommand {
    /// Let an account pay from this one, with --as
    Add {
        account: String,
        /// Let it only seal and refresh, which moves no money
        #[arg(long)]
        upkeep: bool,
    },
    /// End an account's mandate
    Remove { account: String },
    /// List the delegates
    List,
}

#[derive(Serialize)]
struct Approvals {
    summary: String,
    approvers: Vec<Address>,
    threshold: u16,
    status: Status,
}

#[derive(Serialize)]
struct Cancelled {
    status: Status,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Open,
    Sent,
    Cancelled,
}

#[derive(Serialize)]
struct Delegate {
    address: Address,
    mandate: MandateName,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum MandateName {
    Pay,
    Upkeep,
}

impl fmt::Display for MandateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<Mandate> for MandateName {
    fn from(mandate: Mandate) -> Self {
        match mandate {
            Mandate::Pay => Self::Pay,
            Mandate::Upkeep => Self::Upkeep,
        }
    }
}

pub async fn joint(context: &Context, command: JointCommand) -> Outcome {
    let (JointCommand::Show { file }
    | JointCommand::Approve { file }
    | JointCommand::Cancel { file }) = &command;
    let (proposal, wallet) = (Proposal::read(file)?, context.wallet().await?);
    if matches!(command, JointCommand::Cancel { .. }) {
        wallet.cancel(&proposal).await?;
        return Ok(Output::new(
            "The proposal is cancelled.",
            Cancelled { status: Status::Cancelled },
        ));
    }
    let mut review = wallet.review(&proposal).await?;
    let mut status = Status::Open;
    if matches!(command, JointCommand::Approve { .. }) {
        tell(format_args!("approving: {}", review.summary));
        if wallet.approve(&proposal).await? {
            tell("That was the last approval. If a command waits for it, repeat that command.");
            (status, review.approvers) = (Status::Sent, Vec::new());
        } else {
            review = wallet.review(&proposal).await?;
        }
    }
    let (Review { summary, approvers, threshold }, names) = (review, context.names());
    let approved = Vec::from_iter(approvers.iter().map(|it| names.name_or_address(it))).join(", ");
    let approvals = match status {
        Status::Sent => "complete".into(),
        _ => format!("{} of {threshold} {approved}", approvers.len()),
    };
    let text = table([row!["proposal", summary], row!["approvals", approvals]]);
    let json = Approvals { summary, approvers, threshold, status };
    Ok(Output::new(text, json))
}

pub async fn delegate(context: &Context, command: DelegateCommand) -> Outcome {
    let wallet = context.wallet().await?;
    let change = match command {
        DelegateCommand::Add { account, upkeep: true } => Some((account, Some(Mandate::Upkeep))),
        DelegateCommand::Add { account, .. } => Some((account, Some(Mandate::Pay))),
        DelegateCommand::Remove { account } => Some((account, None)),
        DelegateCommand::List => None,
    };
    if let Some((account, mandate)) = change {
        wallet.set_delegate(context.home().payee(&account)?, mandate).await?;
    }
    let delegates = wallet.delegates().await?;
    let delegates = Vec::from_iter(
        delegates.iter().map(|&(address, mandate)| Delegate { address, mandate: mandate.into() }),
    );
    let rows = delegates.iter().map(|it| row![it.address, it.mandate]);
    Ok(Output::new(table([row!["DELEGATE", "MANDATE"]].into_iter().chain(rows)), delegates))
}
