//! `tacit executor`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output},
    signals::until_stopped,
};
use clap::{Args, value_parser};
use serde::Serialize;
use std::{
    io::{self, IsTerminal},
    net::SocketAddr,
    time::Duration,
};
use tacit_consortium::KeyKind;
use tacit_executor::{
    Settings,
    backend::{Choice, Engine},
    programs::{DepotSettings, DevicePool},
};
use tacit_wallet::Client;
use tracing_subscriber::EnvFilter;

#[derive(Args)]
pub struct Executor {
    /// Where to answer the other executors
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:9955")]
    pub listen: SocketAddr,
    /// Where to serve /metrics and /health
    #[arg(long, value_name = "IP:PORT")]
    pub monitor: Option<SocketAddr>,
    /// Another executor's URL, on a network without members; may repeat
    #[arg(long = "peer", value_name = "URL")]
    pub peers: Vec<String>,
    /// auto: a hardware GPU where it is faster, else the CPU; cpu; gpu: a hardware GPU, else software Vulkan
    #[arg(long, default_value = "auto")]
    pub backend: Choice,
    /// Where to take runs' bytes from wallets; port 0 is any free one
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:0")]
    pub depot_listen: SocketAddr,
    /// The URL of that depot, to announce on the chain [default: its address]
    #[arg(long, value_name = "URL")]
    pub depot_url: Option<String>,
    /// The most GiB of runs' bytes to keep, under the home
    #[arg(long, value_name = "GIB", default_value_t = 32, value_parser = value_parser!(u32).range(16..))]
    pub depot_quota: u32,
}

#[derive(Serialize)]
struct Stopped {
    stopped: bool,
}

pub async fn run(context: &Context, executor: Executor) -> Outcome {
    let Executor { listen, monitor, peers, backend, depot_listen, depot_url, depot_quota } =
        executor;
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| "warn,wgpu_hal=error,tacit=info".into());
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    log.with_ansi(io::stderr().is_terminal()).with_target(false).init();
    tacit_server::rotate_logs();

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
    Ok(Output::new("", Stopped { stopped: true }))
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
