//! `tacit devnet`, and the temporary networks of the demo and the benchmarks.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
    signals::until_stopped,
};
use clap::{Subcommand, value_parser};
use serde_json::{Value, json};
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
        /// Where executors compute: auto, cpu or gpu [default: auto]
        #[arg(long)]
        backend: Option<Choice>,
        /// Run the parachain runtime under polkadot-omni-node, which stands in for the relay chain
        #[arg(long, conflicts_with = "validators")]
        parachain: bool,
    },
    /// Stop it, and keep its data
    Down,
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

    let describe = |Member { name, process, url, log }: &Member| json!({ "name": name, "pid": process.pid, "url": url, "log": log.to_string_lossy() });
    let with_device = executors.iter().map(|(member, device)| {
        let mut described = describe(member);
        described["backend"] = device.backend.clone().into();
        described["device"] = device.name.clone().into();
        described["software"] = device.software.into();
        described
    });
    let json = json!({
        "rpc": Vec::from_iter(validators.iter().map(|member| &member.url)),
        "validators": Value::from_iter(validators.iter().map(describe)),
        "executors": Value::from_iter(with_device),
    });
    Ok(Output::new(table(rows), json))
}

async fn down(context: &Context) -> Outcome {
    let stopped = Devnet::of(&context.home()).down().await?;
    let text = if stopped == 0 {
        "No development network was running."
    } else {
        "The development network has stopped."
    };
    Ok(Output::new(text, json!({ "stopped": stopped })))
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
