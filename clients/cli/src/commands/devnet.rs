//! `tacit devnet`, and the temporary networks of the demo and the benchmarks.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
    signals::until_stopped,
};
use clap::{Subcommand, value_parser};
use serde::Serialize;
use tacit_client::depot::Device;
use tacit_devnet::{Devnet, MAX_EXECUTORS, MAX_VALIDATORS, Member, Network, Options, Programs};
use tacit_executor::backend::Choice;
use tacit_wallet::Home;

#[derive(Subcommand)]
pub enum DevnetCommand {
    /// Start or resume it in the background, and point this home at it
    Up {
        /// How many validators [default: 1]
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_VALIDATORS)))]
        validators: Option<u8>,
        /// How many executors [default: 3]
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_EXECUTORS)))]
        executors: Option<u8>,
        /// Where executors compute: auto, cpu or gpu [default: the last choice, or auto]
        #[arg(long)]
        backend: Option<Choice>,
        /// Run the parachain runtime under polkadot-omni-node, which stands in for the relay chain
        #[arg(long, conflicts_with = "validators")]
        parachain: bool,
    },
    /// Stop it, and keep its data
    Down,
}

#[derive(Serialize)]
struct Started {
    rpc: Vec<String>,
    validators: Vec<Process>,
    executors: Vec<ExecutorProcess>,
}

#[derive(Serialize)]
struct Process {
    name: String,
    pid: u32,
    url: String,
    log: String,
}

impl From<&Member> for Process {
    fn from(Member { name, process, url, log }: &Member) -> Self {
        Self {
            name: name.clone(),
            pid: process.pid,
            url: url.clone(),
            log: log.to_string_lossy().into(),
        }
    }
}

#[derive(Serialize)]
struct ExecutorProcess {
    #[serde(flatten)]
    process: Process,
    backend: String,
    device: String,
    software: bool,
}

#[derive(Serialize)]
struct Stopped {
    /// How many processes.
    stopped: usize,
}

pub async fn run(context: &Context, command: DevnetCommand) -> Outcome {
    match command {
        DevnetCommand::Up { validators, executors, backend, parachain } => {
            up(context, Options { validators, executors, backend, parachain, prunes: false }).await
        }
        DevnetCommand::Down => down(context).await,
    }
}

async fn up(context: &Context, options: Options) -> Outcome {
    let (devnet, programs) = (Devnet::of(&context.home()), Programs::beside_this_one()?);
    let Network { validators, executors } =
        devnet.up(&programs, options, |stage| tell(stage)).await?;

    let line =
        |member: &Member, remark: String| row![member.name, member.process.pid, member.url, remark];
    let rows = [row!["PROCESS", "PID", "URL", "BACKEND"]].into_iter();
    let rows = rows.chain(validators.iter().map(|member| line(member, String::new())));
    let rows =
        rows.chain(executors.iter().map(|(member, device)| line(member, device.to_string())));

    let executor = |(member, device): &(Member, Device)| ExecutorProcess {
        process: member.into(),
        backend: device.backend.clone(),
        device: device.name.clone(),
        software: device.software,
    };
    let json = Started {
        rpc: validators.iter().map(|member| member.url.clone()).collect(),
        validators: validators.iter().map(Into::into).collect(),
        executors: executors.iter().map(executor).collect(),
    };
    Ok(Output::new(table(rows), json))
}

async fn down(context: &Context) -> Outcome {
    let stopped = Devnet::of(&context.home()).down().await?;
    let text = if stopped == 0 {
        "No development network was running."
    } else {
        "The development network has stopped."
    };
    Ok(Output::new(text, Stopped { stopped }))
}

/// Gives `work` a temporary home, and stops its network however the work ends.
pub async fn with_own_network<T>(
    name: &str,
    work: impl AsyncFnOnce(&Home) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let folder = tempfile::Builder::new().prefix(&format!("tacit-{name}-")).tempdir();
    let folder = folder.map_err(Failure::fault)?;
    let home = Home::at(folder.path());
    let outcome = until_stopped(work(&home)).await;
    tell("stopping the network");
    Devnet::of(&home).down().await?;
    outcome?.ok_or_else(|| Failure::fault(format!("the {name} was interrupted")))
}
