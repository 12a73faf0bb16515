//! `tacit account`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table},
};
use clap::Subcommand;
use hex::FromHex;
use serde::Serialize;
use std::fmt;
use tacit_consortium::KeyKind;
use tacit_wallet::{Address, Client};

#[derive(Subcommand)]
pub enum AccountCommand {
    /// As a registrar: let a new account act, under this member's quota
    Sponsor { account: String },
    /// As a registrar: stop an account's calls; it can still be paid
    Suspend { account: String },
    /// As a registrar: let a suspended account act again
    Reinstate { account: String },
    /// As an account's owner: sign a consent that this member adopt it
    Consent { member: String },
    /// As a registrar: take over another member's account
    Adopt {
        account: String,
        /// What its owner's `tacit account consent` printed
        consent: String,
    },
    /// Show who sponsors an account
    Show { account: String },
}

#[derive(Serialize)]
struct SignedConsent<'a> {
    address: Address,
    consent: &'a str,
}

#[derive(Serialize)]
struct Sponsorship {
    address: Address,
    status: Status,
    sponsor: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Unsponsored,
    Orphaned,
    Suspended,
    Sponsored,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

pub async fn run(context: &Context, command: AccountCommand) -> Outcome {
    use AccountCommand::*;
    let account = match &command {
        Consent { member } => return consent(context, member).await,
        Sponsor { account }
        | Suspend { account }
        | Reinstate { account }
        | Adopt { account, .. }
        | Show { account } => context.home().payee(account)?,
    };
    let client = context.connect().await?;
    let registrar = || context.officer(KeyKind::Registrar, &client);
    match &command {
        Sponsor { .. } => registrar()?.sponsor(account).await?,
        Suspend { .. } => registrar()?.set_suspended(account, true).await?,
        Reinstate { .. } => registrar()?.set_suspended(account, false).await?,
        Adopt { consent, .. } => {
            let consent = FromHex::from_hex(consent.trim().trim_start_matches("0x"));
            let consent =
                consent.map_err(|_| Failure::input("a consent is 0x and 128 hex digits"))?;
            registrar()?.adopt(account, consent).await?;
        }
        Consent { .. } | Show { .. } => {}
    }
    show(&client, account).await
}

async fn consent(context: &Context, member: &str) -> Outcome {
    let keys = context.keys()?;
    let consent =
        tacit_consortium::consent(&context.connect().await?, keys.signer()?, member).await?;
    let consent = format!("0x{}", hex::encode(consent));
    Ok(Output::new(&consent, SignedConsent { address: keys.address(), consent: &consent }))
}

async fn show(client: &Client, account: Address) -> Outcome {
    let at = client.finalized().await?;
    let (roster, sponsorship) = (at.roster().await?, at.sponsorship(&account).await?);
    let seat = sponsorship.and_then(|it| roster.iter().find(|seat| seat.id == it.member));
    let status = match (sponsorship, seat) {
        (None, _) => Status::Unsponsored,
        (Some(_), None) => Status::Orphaned,
        (Some(sponsorship), _) if sponsorship.is_suspended => Status::Suspended,
        _ => Status::Sponsored,
    };
    let sponsor = seat.map(|seat| seat.member.name.escape_ascii().to_string());
    let text = table([
        row!["address", account],
        row!["status", status],
        row!["sponsor", sponsor.as_deref().unwrap_or("nobody")],
    ]);
    Ok(Output::new(text, Sponsorship { address: account, status, sponsor }))
}
