//! `tacit holders`.

use crate::{
    context::Context,
    output::{Outcome, Output, tell},
};
use clap::{Args, Subcommand};
use tacit_service::views::{ApprovalRule, HolderList};
use tacit_wallet::{Address, AssetInfo, Directory, asset_name};

#[derive(Subcommand)]
pub enum HoldersCommand {
    /// As the issuer: let only approved accounts be paid
    RequireApproval { asset: String },
    /// As the issuer: let every account be paid again
    AllowAll { asset: String },
    /// As the issuer: approve accounts as holders
    Approve(Accounts),
    /// As the issuer: take approvals back; the accounts keep their money, and can spend it
    Revoke(Accounts),
    /// List the addresses of the approved accounts
    List {
        asset: String,
        /// List the others that have had a confidential balance in the asset
        #[arg(long)]
        unapproved: bool,
    },
}

#[derive(Args)]
pub struct Accounts {
    asset: String,
    #[arg(required = true, value_name = "ACCOUNT")]
    accounts: Vec<String>,
}

pub async fn run(context: &Context, command: HoldersCommand) -> Outcome {
    match command {
        HoldersCommand::RequireApproval { asset } => require(context, &asset, true).await,
        HoldersCommand::AllowAll { asset } => require(context, &asset, false).await,
        HoldersCommand::Approve(accounts) => approve(context, accounts, true).await,
        HoldersCommand::Revoke(accounts) => approve(context, accounts, false).await,
        HoldersCommand::List { asset, unapproved } => list(context, &asset, !unapproved).await,
    }
}

fn rule_in_words(asset: &AssetInfo, is_required: bool) -> String {
    let who = if is_required { "Only the issuer and approved accounts" } else { "Every account" };
    format!("{who} can be paid in {}.", asset_name(&asset.terms))
}

async fn require(context: &Context, asset: &str, on: bool) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    wallet.set_approval_required(&asset, on).await?;
    if on {
        tell(format_args!(
            "note: `tacit holders list {} --unapproved` shows the holders who can no longer be paid",
            asset_name(&asset.terms)
        ));
    }
    Ok(Output::new(rule_in_words(&asset, on), ApprovalRule::new(&asset, on)))
}

async fn approve(context: &Context, Accounts { asset, accounts }: Accounts, on: bool) -> Outcome {
    let directory = Directory::of(&context.home())?;
    let accounts =
        accounts.iter().map(|name| directory.payee(name)).collect::<Result<Vec<_>, _>>()?;
    let (wallet, asset) = context.wallet_in(&asset).await?;
    wallet.set_holders_approved(&asset, &accounts, on).await?;
    let is_required = wallet.requires_approval(&asset).await?;
    let state = if on { "approved" } else { "not approved" };
    let lines = accounts.iter().map(|account| format!("{account} is {state}.\n"));
    let text = String::from_iter(lines) + &rule_in_words(&asset, is_required);
    Ok(Output::new(text, HolderList::new(&asset, &accounts, on, is_required)))
}

/// Prints bare addresses, which `approve` and `revoke` can take.
async fn list(context: &Context, asset: &str, are_approved: bool) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    let (mut accounts, mut after) = (Vec::<Address>::new(), None);
    let is_required = loop {
        let page = wallet.holders(&asset, are_approved, after).await?;
        accounts.extend(page.accounts);
        after = page.next;
        if after.is_none() {
            break page.is_approval_required;
        }
    };
    accounts.sort_by_cached_key(Address::to_string);
    tell(rule_in_words(&asset, is_required));
    let text = Vec::from_iter(accounts.iter().map(Address::to_string)).join("\n");
    Ok(Output::new(text, HolderList::new(&asset, &accounts, are_approved, is_required)))
}
