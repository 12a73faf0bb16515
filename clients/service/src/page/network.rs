//! The network's members and its load.

use crate::{
    failure::Result,
    health::{member_that, validators},
    registry::{Call, Nothing},
    traffic::Sample,
    views::{self, Validator},
};
use futures::future::join_all;
use serde::Serialize;
use std::time::Duration;
use tacit_client::{
    Address, Keypair, Snapshot,
    depot::{self, Depot},
};
use tacit_protocol::{BlockNumber, Seat};
use ts_rs::TS;

/// How long an executor has to name its device.
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Serialize, TS)]
pub struct Network {
    node: String,
    /// Anyone can forge a development network's proofs.
    development: bool,
    paused: bool,
    best_block: BlockNumber,
    finalized_block: BlockNumber,
    pending_terms: u32,
    max_pending_terms: u32,
    open_batches: usize,
    queued_runs: usize,
    validators: Vec<Validator>,
    executors: Vec<Executor>,
    /// The last minutes in equal steps, oldest first.
    samples: Vec<Sample>,
}

#[derive(Serialize, TS)]
pub struct Executor {
    address: views::Address,
    member: Option<String>,
    /// Null if the executor does not answer, or this wallet may not ask it.
    device: Option<Device>,
    /// False if this wallet cannot sign or the executor refuses it. It may be running all the same.
    may_ask: bool,
}

#[derive(Serialize, TS)]
pub struct Device {
    backend: String,
    name: String,
    software: bool,
}

impl From<depot::Device> for Device {
    fn from(depot::Device { backend, name, software }: depot::Device) -> Self {
        Self { backend, name, software }
    }
}

async fn executors(
    at: &Snapshot<'_>,
    keys: &[[u8; 32]],
    roster: &[Seat<Address>],
    signer: Option<Keypair>,
) -> Result<Vec<Executor>> {
    let ask = async |depot: Option<Depot>| {
        tokio::time::timeout(PROBE_TIMEOUT, depot?.device_unless_refused()).await.ok()?.ok()
    };
    let answers = match &signer {
        Some(signer) => join_all(at.depots(signer).await?.into_iter().map(&ask)).await,
        None => Vec::new(),
    };
    let mut answers = answers.into_iter();
    let describe = |&key: &[u8; 32]| {
        let answer: Option<Option<depot::Device>> = answers.next().flatten();
        let is_refused = matches!(answer, Some(None));
        Executor {
            address: Address::from(key).into(),
            member: member_that(roster, |member| member.executors.iter().any(|it| it.key == key)),
            device: answer.flatten().map(Into::into),
            may_ask: signer.is_some() && !is_refused,
        }
    };
    Ok(keys.iter().map(describe).collect())
}

pub async fn network(call: &Call, _: Nothing) -> Result<Network> {
    let client = call.session.client().await?;
    let (finalized, best) = (client.finalized().await?, client.best().await?);
    let (overview, (set, batches), roster) =
        (best.overview().await?, best.batches().await?, best.roster().await?);
    let samples = call.session.traffic.lock().await.samples(&client, &finalized).await?;
    Ok(Network {
        node: client.url().into(),
        development: overview.development,
        paused: best.is_paused().await?,
        best_block: best.block.number,
        finalized_block: finalized.block.number,
        pending_terms: overview.pending_terms,
        max_pending_terms: overview.max_pending_terms,
        open_batches: batches.len(),
        queued_runs: best.queue().await?.len(),
        validators: validators(&client, &best, &roster).await?,
        executors: executors(&best, &set.members, &roster, call.session.signer()).await?,
        samples,
    })
}
