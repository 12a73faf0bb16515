//! `tacit status`, `tacit devnet` and `tacit executor`.

use super::{Outcome, until_stopped};
use crate::{
    arguments::Executor,
    context::Context,
    failure::Failure,
    output::{Output, row, table, tell},
};
use serde_json::{Value, json};
use std::{
    io::{self, IsTerminal},
    time::Duration,
};
use tacit_consortium::KeyKind;
use tacit_devnet::{Devnet, Member, Network, Options, Programs};
use tacit_executor::{
    Settings,
    backend::Engine,
    programs::{DepotSettings, DevicePool},
};
use tacit_wallet::{Address, Client, Home};
use tracing_subscriber::EnvFilter;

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

pub async fn status(context: &Context) -> Outcome {
    let client = context.connect().await?;
    let (finalized, best) = (client.finalized().await?.block.number, client.best().await?);
    let (overview, (set, batches)) = (best.overview().await?, best.batches().await?);
    let queued_runs = best.queue().await?.len();
    let (members, is_paused) = (best.roster().await?.len(), best.is_paused().await?);
    let executors = Vec::from_iter(set.members.iter().copied().map(Address::from));
    let dissents = executors.iter().zip(best.dissents().await?).filter(|(_, count)| *count > 0);
    let dissents = Vec::from_iter(dissents);
    let genesis = format!("0x{}", hex::encode(client.genesis()));
    let kind = if overview.development {
        "development: anyone can forge its proofs"
    } else {
        "production"
    };
    let rows = [
        row!["node", client.url()],
        row!["network", kind],
        row!["genesis", genesis],
        row!["members", members],
        row!["paused", if is_paused { "yes" } else { "no" }],
        row!["best block", best.block.number],
        row!["final block", finalized],
        row![
            "executors",
            format!("{}, of which {} settle a batch", set.members.len(), set.majority())
        ],
        row![
            "recheck",
            if overview.recheck { "on" } else { "off: a majority of executors is trusted" }
        ],
        row![
            "pending terms",
            format!("{} of at most {}", overview.pending_terms, overview.max_pending_terms)
        ],
        row!["open batches", batches.len()],
        row!["queued runs", queued_runs],
    ];
    let dissenters =
        dissents.iter().map(|(executor, count)| row!["dissents", format!("{count} by {executor}")]);
    let text = table(rows.into_iter().chain(dissenters));
    let json = json!({
        "node": client.url(),
        "development": overview.development,
        "genesis": genesis,
        "best_block": best.block.number,
        "finalized_block": finalized,
        "members": members,
        "paused": is_paused,
        "executors": executors,
        "dissents": Value::from_iter(dissents.iter().map(|(executor, count)| (executor.to_string(), *count))),
        "recheck": overview.recheck,
        "pending_terms": overview.pending_terms,
        "open_batches": batches.len(),
        "queued_runs": queued_runs,
    });
    Ok(Output::new(text, json))
}

pub async fn up(context: &Context, options: Options) -> Outcome {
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

pub async fn down(context: &Context) -> Outcome {
    let stopped = Devnet::of(&context.home()).down().await?;
    let text = if stopped == 0 {
        "No development network was running."
    } else {
        "The development network has stopped."
    };
    Ok(Output::new(text, json!({ "stopped": stopped })))
}

pub async fn executor(context: &Context, executor: Executor) -> Outcome {
    let Executor { listen, monitor, peers, backend, depot_listen, depot_url, depot_quota } =
        executor;
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| "warn,wgpu_hal=error,tacit=info".into());
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    log.with_ansi(io::stderr().is_terminal()).with_target(false).init();

    let key = context.signer(KeyKind::Executor)?;
    let engine = Engine::start(backend).map_err(Failure::fault)?;
    let device_pool = DevicePool::start(backend).map_err(Failure::fault)?;
    let depot = DepotSettings {
        listen: depot_listen,
        url: depot_url,
        folder: context.home().path().join("depot"),
        quota: u64::from(depot_quota) << 30,
    };
    until_stopped(async {
        let client = await_node(context).await?;
        let settings = Settings { client, key, listen, peers, monitor, engine, device_pool, depot };
        tacit_executor::run(settings).await.map_err(Failure::input)
    })
    .await?;
    Ok(Output::new("", json!({ "stopped": true })))
}

/// An executor often starts beside its node, which takes a while to answer.
async fn await_node(context: &Context) -> Result<Client, Failure> {
    let (home, nodes, mut last) = (context.home(), context.nodes()?, String::new());
    loop {
        match home.connect(&nodes).await {
            Err(error) if error.is_transient() => {
                if std::mem::replace(&mut last, error.to_string()) != last {
                    tracing::warn!("waiting for a node: {error}");
                }
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            outcome => return Ok(outcome?),
        }
    }
}
