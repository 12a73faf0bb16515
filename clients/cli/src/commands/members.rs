//! `tacit member`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
    secrets::{Source, warn_if_empty},
};
use clap::{Args, Subcommand, ValueEnum, value_parser};
use serde::Serialize;
use std::{
    path::{Path, PathBuf},
    process::Command,
};
use tacit_consortium::{KeyKind, Organisation, Profile, Site, ValidatorKeystore};
use tacit_protocol::{Quota, Seat};

#[derive(Subcommand)]
pub enum MemberCommand {
    /// Make an organisation's keys in this home, and its public file
    Init(Init),
    /// Make a new key, and the public file to propose it with
    Rotate {
        key: Key,
        /// The public file to write
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
    /// List the network's members
    List,
    /// Set or change the passphrase of this home's validator keys
    Passphrase {
        /// Read the new passphrase from this file [default: TACIT_NEW_PASSPHRASE, or a prompt]
        #[arg(long, value_name = "FILE")]
        new_passphrase_file: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Init {
    /// Lower-case letters, digits and dashes
    name: String,
    /// The DNS name or IP address at which the other members reach this machine
    #[arg(long)]
    host: String,
    /// Where they reach its node
    #[arg(long, value_name = "PORT", default_value_t = 30333)]
    node_port: u16,
    /// Where they reach its executor
    #[arg(long, value_name = "PORT", default_value_t = 9955)]
    executor_port: u16,
    /// Its node only follows the chain
    #[arg(long)]
    no_validator: bool,
    /// It runs no executor
    #[arg(long, conflicts_with = "executor_port")]
    no_executor: bool,
    /// The public file to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Key {
    Governor,
    Registrar,
    Executor,
    Validator,
    Node,
}

#[derive(Args, Clone, Copy)]
pub struct QuotaOptions {
    /// The most accounts that a member may sponsor
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    accounts: u32,
    /// The most calls a second from a member's accounts; one that is costlier than a payment counts for more
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = value_parser!(u32).range(1..))]
    calls: u32,
}

impl From<QuotaOptions> for Quota {
    fn from(QuotaOptions { accounts, calls }: QuotaOptions) -> Self {
        Self { accounts, calls }
    }
}

/// What the other members compare a member's public file by.
#[derive(Serialize)]
pub struct Fingerprint {
    pub name: String,
    pub fingerprint: String,
}

#[derive(Serialize)]
struct ListedMember {
    #[serde(flatten)]
    profile: Profile,
    accounts: u32,
    quota: QuotaJson,
}

#[derive(Serialize)]
struct QuotaJson {
    accounts: u32,
    calls: u32,
}

#[derive(Serialize)]
struct Protection {
    has_passphrase: bool,
}

pub async fn run(context: &Context, command: MemberCommand) -> Outcome {
    match command {
        MemberCommand::Init(options) => init(context, options),
        MemberCommand::Rotate { key, output } => rotate(context, key, &output),
        MemberCommand::List => list(context).await,
        MemberCommand::Passphrase { new_passphrase_file: file } => {
            change_passphrase(context, file.as_deref())
        }
    }
}

fn publish(Organisation { profile, .. }: &Organisation, output: &Path) -> Outcome {
    profile.write(output).map_err(|why| {
        Failure::fault(format!(
            "{why}; the keys are made, and member.json in the home is the same file"
        ))
    })?;
    let fingerprint = profile.fingerprint()?;
    let text = table([row!["member", profile.name()], row!["fingerprint", fingerprint]]);
    Ok(Output::new(text, Fingerprint { name: profile.name().into(), fingerprint }))
}

fn init(context: &Context, options: Init) -> Outcome {
    let Init { name, host, node_port, executor_port, no_validator, no_executor, output } = options;
    let executor_port = (!no_executor).then_some(executor_port);
    let site = Site { host, node_port, executor_port, validates: !no_validator };
    let passphrase = context.passphrase_source().chosen()?.unwrap_or_default();
    let organisation = Organisation::create(&context.home(), &name, &site, &passphrase)?;
    warn_if_empty(&passphrase);
    publish(&organisation, &output)
}

fn rotate(context: &Context, key: Key, output: &Path) -> Outcome {
    let mut organisation = context.organisation()?;
    let kind = match key {
        Key::Governor => KeyKind::Governor,
        Key::Registrar => KeyKind::Registrar,
        Key::Executor => KeyKind::Executor,
        Key::Validator => KeyKind::Validator,
        Key::Node => KeyKind::Node,
    };
    match kind {
        KeyKind::Node => organisation.rotate(kind, "")?,
        KeyKind::Validator => {
            let (keystore, source) = (ValidatorKeystore::of(&context.home()), validator(context));
            let passphrase = match keystore.has_passphrase()? {
                true => source.existing()?,
                false => source.chosen()?.unwrap_or_default(),
            };
            organisation.rotate(kind, &passphrase)?;
            warn_if_exposed(&keystore)?;
            tell("restart the node before the motion passes, so that it holds the new key too");
        }
        _ => {
            let passphrase = context.passphrase_source().chosen()?.unwrap_or_default();
            organisation.rotate(kind, &passphrase)?;
            warn_if_empty(&passphrase);
        }
    }
    publish(&organisation, output)
}

/// Where the passphrase of the validator keys comes from.
fn validator(context: &Context) -> Source<'_> {
    Source { owner: "this validator", ..context.passphrase_source() }
}

fn warn_if_exposed(keystore: &ValidatorKeystore) -> Result<(), Failure> {
    if keystore.is_exposed()? {
        tell("warning: the validator keys have no passphrase; `tacit member passphrase` sets one");
    }
    Ok(())
}

fn change_passphrase(context: &Context, file: Option<&Path>) -> Outcome {
    let keystore = ValidatorKeystore::of(&context.home());
    if keystore.is_empty()? {
        return Err(Failure::input("this home has no validator keys"));
    }
    let old = keystore.has_passphrase()?.then(|| validator(context).existing()).transpose()?;
    let (variable, option) = ("TACIT_NEW_PASSPHRASE", Some("--new-passphrase-file"));
    let new = Source { file, variable, option, owner: "this validator" }.required()?;
    keystore.change_passphrase(&old.unwrap_or_default(), &new)?;
    let has_passphrase = !new.is_empty();
    let text = match has_passphrase {
        true => "The passphrase is changed. The node needs it from its next start.",
        false => "The validator keys have no passphrase now.",
    };
    Ok(Output::new(text, Protection { has_passphrase }))
}

/// The command that runs this home's node, with its validator keys, if it has any, unlocked.
pub fn node_command(context: &Context, program: &Path) -> Result<Command, Failure> {
    let (organisation, keystore) =
        (context.organisation()?, ValidatorKeystore::of(&context.home()));
    let mut command = organisation.node_command(program)?;
    if !keystore.is_empty()? {
        // A node whose keys need no passphrase must not stop to ask for one.
        let passphrase = match keystore.has_passphrase()? {
            true => validator(context).existing()?,
            false => validator(context).given()?.unwrap_or_default(),
        };
        organisation.unlock_validator(&mut command, &passphrase)?;
        warn_if_exposed(&keystore)?;
    }
    Ok(command)
}

async fn list(context: &Context) -> Outcome {
    let client = context.connect().await?;
    let at = client.finalized().await?;
    let mut rows = vec![row!["NAME", "VALIDATORS", "EXECUTORS", "NODES", "ACCOUNTS", "CALLS/S"]];
    let (mut members, mut listed) = (Vec::new(), Vec::new());
    for Seat { id, member } in at.roster().await? {
        let (profile, accounts, quota) =
            (Profile::of(&member), at.accounts(id).await?, member.quota);
        rows.push(row![
            profile.name(),
            member.validators.len(),
            member.executors.len(),
            member.nodes.len(),
            format!("{accounts} of {}", quota.accounts),
            quota.calls
        ]);
        let quota = QuotaJson { accounts: quota.accounts, calls: quota.calls };
        listed.push(ListedMember { profile, accounts, quota });
        members.push(member);
    }
    tacit_consortium::risks(&members).iter().for_each(|risk| tell(format_args!("warning: {risk}")));
    Ok(Output::new(table(rows), listed))
}
