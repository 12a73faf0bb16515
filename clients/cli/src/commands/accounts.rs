//! `tacit account`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use clap::Subcommand;
use serde::Serialize;
use std::fmt;
use tacit_consortium::{KeyKind, consent_message, consent_part, is_accepted, read_consent};
use tacit_wallet::{Address, Client};

#[derive(Subcommand)]
pub enum AccountCommand {
    /// As a registrar: let a new account act, under this member's quota
    Sponsor { account: String },
    /// As a registrar: stop an account's calls; it can still be paid
    Suspend { account: String },
    /// As a registrar: let a suspended account act again
    Reinstate { account: String },
    /// As an account's owner: sign a consent that this member adopt it; for a joint account, with --as
    Consent {
        member: String,
        /// Only print what this account's owner must sign, with a key that is kept elsewhere
        #[arg(long = "for", value_name = "ADDRESS")]
        account: Option<String>,
    },
    /// As a registrar: become an account's sponsor, with its owner's consent
    Adopt {
        account: String,
        /// What its owner's `tacit account consent` printed; for a joint account, each owner's part
        #[arg(required = true)]
        consent: Vec<String>,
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
struct ConsentMessage<'a> {
    address: Address,
    message: &'a str,
}

#[derive(Serialize)]
struct Sponsorship {
    address: Address,
    status: Status,
    sponsor: Option<String>,
    accepted: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Unsponsored,
    Contested,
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
        Consent { member, account: None } => return consent(context, member).await,
        Consent { member, account: Some(it) } => return message(context, member, it).await,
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
            let owners = client.finalized().await?.signers(&account).await?;
            let consent = read_consent(&account, owners, consent)?;
            registrar()?.adopt(account, consent).await?;
        }
        Consent { .. } | Show { .. } => {}
    }
    show(&client, account).await
}

async fn consent(context: &Context, member: &str) -> Outcome {
    let (identity, client) = (context.identity()?, context.connect().await?);
    let keys = &identity.keys;
    let consent = match (keys.signers(), &identity.agent) {
        (None, _) => tacit_consortium::consent(&client, keys.signer()?, member).await?.to_vec(),
        (Some(owners), Some(owner)) => {
            consent_part(&client, owners, owner.signer()?, member).await?
        }
        (Some(_), None) => {
            return Err(Failure::input("a joint account's owners each consent with --as OWNER"));
        }
    };
    let consent = format!("0x{}", hex::encode(consent));
    Ok(Output::new(&consent, SignedConsent { address: keys.address(), consent: &consent }))
}

async fn message(context: &Context, member: &str, account: &str) -> Outcome {
    let address = context.home().payee(account)?;
    let message = consent_message(&context.connect().await?, &address, member).await?;
    let message = format!("0x{}", hex::encode(message));
    Ok(Output::new(&message, ConsentMessage { address, message: &message }))
}

async fn show(client: &Client, account: Address) -> Outcome {
    let at = client.finalized().await?;
    let (roster, sponsorship) = (at.roster().await?, at.sponsorship(&account).await?);
    let (is_contested, accepted) =
        (at.is_contested(&account).await?, is_accepted(&at, &account).await?);
    let seat = sponsorship.and_then(|it| roster.iter().find(|seat| seat.id == it.member));
    let status = match (sponsorship, seat) {
        (None, _) => Status::Unsponsored,
        _ if is_contested => Status::Contested,
        (Some(_), None) => Status::Orphaned,
        (Some(sponsorship), _) if sponsorship.is_suspended => Status::Suspended,
        _ => Status::Sponsored,
    };
    if is_contested {
        tell(
            "Two members offered to sponsor this account. It cannot act until its owner chooses one with `tacit account consent MEMBER`, and that member adopts it.",
        );
    }
    let sponsor = seat.map(|seat| seat.member.name.escape_ascii().to_string());
    let text = table([
        row!["address", account],
        row!["status", status],
        row!["sponsor", sponsor.as_deref().unwrap_or("nobody")],
        row!["accepted", if accepted { "yes" } else { "no" }],
    ]);
    Ok(Output::new(text, Sponsorship { address: account, status, sponsor, accepted }))
}
