//! Starting an executor, and its two loops: one for payments, and one for programs.

use crate::{
    Error,
    backend::Engine,
    monitor::{self, Health},
    payments::Payments,
    programs::{DepotSettings, DevicePool, Runs},
    quorum::TURN_BLOCKS,
    rpc::{self, Published},
    vote_submitter::VoteSubmitter,
};
use std::{convert::Infallible, net::SocketAddr, sync::Arc, time::Instant};
use tacit_client::{Client, Keypair};
use tokio::{net::TcpListener, sync::watch, task::JoinSet};

/// How to run an executor.
pub struct Settings {
    /// A client of the validators. Settlements are not gossiped, so each goes to all of them.
    pub client: Client,
    /// The executor's key.
    pub key: Keypair,
    /// Where to answer other executors.
    pub listen: SocketAddr,
    /// Other executors' URLs, besides those that the chain's members list.
    pub peers: Vec<String>,
    /// Where to serve `/metrics` and `/health`.
    pub monitor: Option<SocketAddr>,
    /// Where to compute payments.
    pub engine: Engine,
    /// Where to evaluate programs.
    pub device_pool: DevicePool,
    /// Where to keep their bytes.
    pub depot: DepotSettings,
}

/// Keeps a loop's health, and logs each change in why it cannot do its work.
struct LoopHealth {
    work: &'static str,
    submitter: Arc<VoteSubmitter>,
    health: watch::Sender<Health>,
}

impl LoopHealth {
    fn new(work: &'static str, submitter: &Arc<VoteSubmitter>) -> Self {
        let health = watch::Sender::new(Health { at: Instant::now(), problem: None });
        Self { work, submitter: submitter.clone(), health }
    }

    fn note(&self, round: Result<(), Error>) {
        let (work, problem) = (self.work, round.err().map(|error| error.to_string()));
        let last =
            self.health.send_replace(Health { at: Instant::now(), problem: problem.clone() });
        self.submitter.metrics.abstaining.with_label_values(&[work]).set(problem.is_some().into());
        match &problem {
            _ if problem == last.problem => {}
            Some(why) => tracing::warn!("abstaining from {work}: {why}"),
            None => tracing::info!("following {work} again"),
        }
    }
}

/// Runs an executor until the future is dropped. It needs tokio's multi-threaded runtime.
pub async fn run(settings: Settings) -> Result<Infallible, Error> {
    let Settings { client, key, listen, peers, monitor, engine, device_pool, depot } = settings;
    let submitter = Arc::new(VoteSubmitter::new(client, key, &peers)?);
    tracing::info!("settling payments on {}", engine.device());
    submitter.metrics.note_device(&engine.device());
    device_pool.devices().iter().for_each(|device| tracing::info!("running programs on {device}"));

    let (published, updates) =
        watch::channel(Published::new(engine.device(), device_pool.devices()));
    let mut runs = Runs::start(submitter.clone(), device_pool, depot, published.clone())?;
    let server = rpc::serve(listen, submitter.client.genesis(), updates);
    let (address, _server) = server.await.map_err(|e| Error::Listen(listen, e))?;
    tracing::info!("executor {} listens on {address}", submitter.key.public_key().to_account_id());

    // A task of its own, so that no run holds up a payment. Dropping the set ends it.
    let (mut background, mut ticks) = (JoinSet::<()>::new(), submitter.client.ticks());
    let loop_health = LoopHealth::new("runs", &submitter);
    background.spawn(async move {
        loop {
            loop_health.note(runs.follow().await);
            tokio::select! {
                () = ticks.next() => {}
                () = runs.decided() => {}
            }
        }
    });

    let reporter = submitter.clone();
    background.spawn(async move {
        loop {
            tokio::time::sleep(reporter.client.slot() * TURN_BLOCKS).await;
            if let Err(error) = reporter.report_dissents().await {
                tracing::warn!("cannot report dissents: {error}");
            }
        }
    });

    let (mut ticks, loop_health) =
        (submitter.client.ticks(), LoopHealth::new("payments", &submitter));
    if let Some(address) = monitor {
        let listener = TcpListener::bind(address).await.map_err(|e| Error::Listen(address, e))?;
        background.spawn(monitor::serve(
            listener,
            submitter.metrics.clone(),
            loop_health.health.subscribe(),
        ));
    }
    let mut payments = Payments::new(submitter, engine, published);
    loop {
        loop_health.note(payments.follow().await);
        ticks.next().await;
    }
}
