//! `tacit govern`: from arguments to a proposal.

use super::{
    assets::{self, NewAsset},
    members::QuotaOptions,
    motions,
    network::MAX_RUNTIME_BYTES,
};
use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, tell},
};
use clap::{ArgAction, Args, Subcommand, builder::BoolishValueParser};
use std::path::PathBuf;
use tacit_client::{Address, Client};
use tacit_consortium::{KeyKind, Profile, Proposal, member_name, read_key};
use tacit_programs::{Name, is_name};
use tacit_protocol::{Amendment, BlockNumber, Member, MotionId, Quota};
use tacit_wallet::{Error, files};

#[derive(Subcommand)]
pub enum GovernCommand {
    #[command(flatten)]
    Propose(Propose),
    /// Propose a runtime, and install it once the motion has passed
    Upgrade {
        /// From `tacit-node export-runtime`
        runtime: PathBuf,
    },
    /// List the open motions, and those that closed last
    List,
    /// Vote on a motion by its number
    Vote {
        motion: MotionId,
        #[arg(long)]
        against: bool,
    },
    /// Take back one of this member's motions
    Withdraw { motion: MotionId },
}

#[derive(Subcommand)]
pub enum Propose {
    /// Propose a member, with its vote and its nodes; its validators and executors come later
    AddMember {
        /// Its public file
        file: PathBuf,
        #[command(flatten)]
        quota: QuotaOptions,
    },
    /// Propose to remove a member, with all that it runs
    RemoveMember { name: String },
    /// Propose a member's validators
    Validators(Listed),
    /// Propose a member's executors
    Executors(Listed),
    /// Propose a member's nodes
    Nodes(Listed),
    /// Propose the governor in a member's public file
    Governor { file: PathBuf },
    /// Propose the registrar in a member's public file
    Registrar { file: PathBuf },
    /// Propose a member's quota
    Quota {
        name: String,
        /// The most accounts that it may sponsor
        #[arg(long, value_name = "N")]
        accounts: u32,
        /// The most calls a second from them
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        calls: u32,
    },
    /// Propose an account's sponsor, where its owner cannot consent
    Reassign { account: String, member: String },
    /// Propose to retire a program
    Retire { name: String },
    /// Propose an asset
    #[command(mut_arg("issuer", |issuer| issuer.required(true).help("Who may issue it")))]
    Asset(NewAsset),
    /// Propose an asset's new issuer
    Issuer { asset: String, account: String },
    /// Propose an asset's new auditor, or its auditor's new key
    Auditor { asset: String, account: String },
    /// Propose a statement's new verifying key
    Key {
        /// From `tacit ceremony import`
        file: PathBuf,
        /// For how long the old key is still accepted
        #[arg(long, value_name = "BLOCKS", default_value_t = tacit_client::LIFETIME)]
        overlap: BlockNumber,
    },
    /// Propose to stop every client's calls
    Pause,
    /// Propose to end a pause
    Resume,
    /// Propose that the chain recompute each batch, or else trust a majority of executors
    Recheck {
        #[arg(value_name = "on|off", action = ArgAction::Set, value_parser = BoolishValueParser::new())]
        on: bool,
    },
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Listed {
    /// The member's public file, which lists them
    file: Option<PathBuf>,
    /// The member that is to have none
    #[arg(long, value_name = "NAME")]
    none: Option<String>,
}

pub async fn run(context: &Context, command: GovernCommand) -> Outcome {
    let client = context.connect().await?;
    let roster = client.read_best(|at| async move { at.roster().await }).await?;
    if roster.is_empty() {
        return Err(Failure::input("this is an open development network, which has no members"));
    }
    let governor = || context.officer(KeyKind::Governor, &client);
    let info = match command {
        GovernCommand::List => return motions::list(&client).await,
        GovernCommand::Propose(what) => {
            let proposal = proposal(context, &client, what).await?;
            for risk in tacit_consortium::risks_after(&proposal, roster) {
                tell(format_args!("warning: afterwards, {risk}"));
            }
            governor()?.propose(proposal).await?
        }
        GovernCommand::Vote { motion, against } => governor()?.vote(motion, !against).await?,
        GovernCommand::Withdraw { motion } => governor()?.withdraw(motion).await?,
        GovernCommand::Upgrade { runtime } => {
            let code = files::read_given(&runtime, MAX_RUNTIME_BYTES)?;
            match governor()?.upgrade(&code).await? {
                Some(info) => info,
                None => return Ok(motions::runtime_installed()),
            }
        }
    };
    motions::report(&client, &info).await
}

type Part = fn(Member<Address>) -> Amendment<Address>;

fn amendment(file: &std::path::Path, part: Part) -> Result<Proposal, Error> {
    let member = Profile::read(file)?.to_member(Quota { accounts: 0, calls: 0 })?;
    Ok(Proposal::Amend { name: member.name.clone(), amendment: part(member) })
}

impl Listed {
    fn amendment(self, part: Part, empty: Amendment<Address>) -> Result<Proposal, Error> {
        match self.file {
            Some(file) => amendment(&file, part),
            None => Ok(Proposal::Amend {
                name: member_name(&self.none.unwrap_or_default())?,
                amendment: empty,
            }),
        }
    }
}

async fn proposal(context: &Context, client: &Client, what: Propose) -> Result<Proposal, Failure> {
    use Amendment::{Executors, Governor, Nodes, Registrar, Validators};
    Ok(match what {
        // Until its node has caught up, they would only count among the faulty.
        Propose::AddMember { file, quota } => {
            let member = Profile::read(&file)?.to_member(quota.into())?;
            let (validators, executors) = Default::default();
            Proposal::Admit { member: Member { validators, executors, ..member } }
        }
        Propose::RemoveMember { name } => Proposal::Remove { name: member_name(&name)? },
        Propose::Validators(list) => {
            list.amendment(|it| Validators(it.validators), Validators(Default::default()))?
        }
        Propose::Executors(list) => {
            list.amendment(|it| Executors(it.executors), Executors(Default::default()))?
        }
        Propose::Nodes(list) => list.amendment(|it| Nodes(it.nodes), Nodes(Default::default()))?,
        Propose::Governor { file } => amendment(&file, |it| Governor(it.governor))?,
        Propose::Registrar { file } => amendment(&file, |it| Registrar(it.registrar))?,
        Propose::Quota { name, accounts, calls } => {
            let amendment = Amendment::Quota(Quota { accounts, calls });
            Proposal::Amend { name: member_name(&name)?, amendment }
        }
        Propose::Reassign { account, member } => Proposal::Reassign {
            account: context.home().payee(&account)?,
            name: member_name(&member)?,
        },
        Propose::Retire { name } => {
            let known = Name::try_from(name.clone().into_bytes()).ok().filter(|it| is_name(it));
            let unknown = || Failure::input(format!("no program can have the name {name:?}"));
            Proposal::Retire { name: known.ok_or_else(unknown)? }
        }
        Propose::Asset(asset) => Proposal::Asset { terms: assets::terms(context, asset)? },
        Propose::Issuer { asset, account } => Proposal::Issuer {
            asset: assets::number(client, &asset).await?,
            issuer: context.home().payee(&account)?,
        },
        Propose::Auditor { asset, account } => Proposal::Auditor {
            asset: assets::number(client, &asset).await?,
            auditor: context.home().payee(&account)?,
        },
        Propose::Key { file, overlap } => {
            Proposal::Key { key: read_key(&file)?.verifying_key().clone().into(), overlap }
        }
        Propose::Pause => Proposal::Pause { on: true },
        Propose::Resume => Proposal::Pause { on: false },
        Propose::Recheck { on } => Proposal::Recheck { on },
    })
}
