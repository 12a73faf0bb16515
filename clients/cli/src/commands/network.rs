//! `tacit network` and `tacit node`.

use super::members::{Fingerprint, QuotaOptions};
use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use clap::{Args, Subcommand};
use serde::Serialize;
use std::{
    ffi::OsString,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
};
use tacit_circuits::keys::{KeyCache, ProvingKey, file_hash};
use tacit_consortium::{Founding, Profile, Specification, read_keys, read_text};
use tacit_devnet::Programs;
use tacit_protocol::StatementKind;
use tacit_wallet::files;

pub const MAX_RUNTIME_BYTES: u64 = 6 << 20;
const OWN_NODE: &str = "ws://127.0.0.1:9944";

#[derive(Subcommand)]
pub enum NetworkCommand {
    /// Make a network's specification from its founders' public files
    Found(Found),
    /// Point this home at a founded network
    Join {
        /// Its specification
        specification: PathBuf,
        /// A file of nodes' URLs, one to a line, which may hold passwords [default: --node, or else
        /// this machine's node]
        #[arg(long = "nodes", value_name = "FILE")]
        list: Option<PathBuf>,
    },
    /// Say that this home's network is a parachain, whose nodes must be believed about finality
    TrustNodes,
    /// Check a ceremony's proving keys, and keep them for this home's wallets
    InstallKeys {
        /// The folder that `tacit ceremony import` wrote
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Found {
    /// The network's name
    name: String,
    /// Each founder's file, from `tacit member init`
    #[arg(required = true)]
    members: Vec<PathBuf>,
    /// The folder that `tacit ceremony import` wrote
    #[arg(long, value_name = "DIR", required_unless_present = "development")]
    keys: Option<PathBuf>,
    /// Make it a rehearsal, which takes development keys and so secures nothing
    #[arg(long)]
    development: bool,
    /// The runtime, from `tacit-node export-runtime` [default: that of this tacit-node]
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,
    #[command(flatten)]
    quota: QuotaOptions,
    /// The specification to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Serialize)]
struct Founded {
    genesis: String,
    runtime: String,
    keys: Vec<KeyJson>,
    members: Vec<Fingerprint>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Joined {
    genesis: String,
}

#[derive(Serialize)]
struct KeyJson {
    statement: &'static str,
    id: String,
    hash: String,
}

pub fn run(context: &Context, command: NetworkCommand) -> Outcome {
    match command {
        NetworkCommand::Found(founding) => found(founding),
        NetworkCommand::Join { specification, list } => {
            join(context, &specification, list.as_deref())
        }
        NetworkCommand::TrustNodes => trust_nodes(context),
        NetworkCommand::InstallKeys { folder } => install_keys(context, &folder),
    }
}

fn development_keys() -> Result<Vec<ProvingKey>, Failure> {
    let cache = KeyCache::from_environment();
    StatementKind::ALL.into_iter().map(|kind| cache.load(kind).map_err(Failure::fault)).collect()
}

fn found(Found { name, members, keys, development, runtime, quota, output }: Found) -> Outcome {
    let mut profiles =
        members.iter().map(|path| Profile::read(path)).collect::<Result<Vec<_>, _>>()?;
    profiles.sort_by(|a, b| a.name().cmp(b.name()));
    let members = profiles.iter().map(|profile| profile.to_member(quota.into()));
    let members = members.collect::<Result<Vec<_>, _>>()?;
    let code = runtime.map(|path| files::read_given(&path, MAX_RUNTIME_BYTES)).transpose()?;
    let keys = keys.map_or_else(development_keys, |folder| Ok(read_keys(&folder)?))?;
    let (key_rows, key_hashes) = describe_keys(&keys);
    let keys = keys.iter().map(|key| key.verifying_key().clone()).collect();

    let risks = tacit_consortium::risks(&members);
    let founding = Founding { name, members, keys, development, code };
    let specification = founding.build(&Programs::beside_this_one()?.node)?;
    files::write_public(&output, specification.text.as_bytes())?;
    risks.iter().for_each(|risk| tell(format_args!("warning: {risk}")));

    let [genesis, runtime] = [specification.genesis, specification.runtime]
        .map(|hash| format!("0x{}", hex::encode(hash)));
    let (mut rows, mut members) =
        (vec![row!["genesis", genesis], row!["runtime", runtime]], Vec::new());
    rows.extend(key_rows);
    for profile in profiles {
        let fingerprint = profile.fingerprint()?;
        rows.push(row![format!("member {}", profile.name()), fingerprint]);
        members.push(Fingerprint { name: profile.name().into(), fingerprint });
    }
    let json = Founded { genesis, runtime, keys: key_hashes, members, warnings: risks };
    Ok(Output::new(table(rows), json))
}

fn join(context: &Context, specification: &Path, list: Option<&Path>) -> Outcome {
    let (specification, mut nodes) = (Specification::read(specification)?, context.nodes()?);
    if let Some(list) = list {
        nodes.extend(read_text(list)?.split_whitespace().map(String::from));
        if nodes.is_empty() {
            return Err(Failure::input(format!("{list:?} lists no node")));
        }
    }
    if nodes.is_empty() {
        nodes.push(OWN_NODE.into());
    }
    tacit_consortium::join(&context.home(), &specification, &nodes)?;
    let genesis = format!("0x{}", hex::encode(specification.genesis));
    Ok(Output::new(table([row!["genesis", genesis]]), Joined { genesis }))
}

fn trust_nodes(context: &Context) -> Outcome {
    let genesis = context.home().genesis()?.ok_or(tacit_wallet::Error::NoNetwork)?;
    context.home().set_parachain(genesis)?;
    let genesis = format!("0x{}", hex::encode(genesis));
    Ok(Output::new(format!("This home takes its nodes' word on {genesis}."), Joined { genesis }))
}

fn describe_keys(keys: &[ProvingKey]) -> (Vec<[String; 2]>, Vec<KeyJson>) {
    let describe = |key: &ProvingKey| {
        let (statement, hash) = (key.verifying_key().kind.name(), file_hash(&key.to_bytes()));
        (
            row![format!("key {statement}"), hash],
            KeyJson { statement, id: hex::encode(key.id()), hash },
        )
    };
    keys.iter().map(describe).unzip()
}

fn install_keys(context: &Context, folder: &Path) -> Outcome {
    let keys = read_keys(folder)?;
    keys.iter().try_for_each(|key| context.home().install_key(key))?;
    let (rows, described) = describe_keys(&keys);
    Ok(Output::new(table(rows), described))
}

/// Becomes the node, so that signals reach it.
pub fn node(context: &Context, options: Vec<OsString>) -> Outcome {
    let program = Programs::beside_this_one()?.node;
    let mut command = super::members::node_command(context, &program)?;
    for file in context.home().checkpoint_files()? {
        command.arg("--checkpoint").arg(file);
    }
    let failure = command.args(options).env_remove("TACIT_PASSPHRASE").exec();
    Err(Failure::fault(format!("cannot run {program:?}: {failure}")))
}
