//! `tacit status`.

use crate::{
    context::Context,
    output::{Outcome, Output, row, table},
};
use serde::Serialize;
use std::collections::BTreeMap;
use tacit_protocol::BlockNumber;
use tacit_wallet::Address;

#[derive(Serialize)]
struct NetworkStatus {
    node: String,
    development: bool,
    genesis: String,
    best_block: BlockNumber,
    finalized_block: BlockNumber,
    members: usize,
    paused: bool,
    /// By address, for the executors that have any.
    dissents: BTreeMap<String, u32>,
    executors: Vec<Address>,
    recheck: bool,
    pending_terms: u32,
    open_batches: usize,
    queued_runs: usize,
}

pub async fn run(context: &Context) -> Outcome {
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
    let json = NetworkStatus {
        node: client.url().into(),
        development: overview.development,
        genesis,
        best_block: best.block.number,
        finalized_block: finalized,
        members,
        paused: is_paused,
        dissents: BTreeMap::from_iter(
            dissents.iter().map(|(executor, count)| (executor.to_string(), *count)),
        ),
        executors,
        recheck: overview.recheck,
        pending_terms: overview.pending_terms,
        open_batches: batches.len(),
        queued_runs,
    };
    Ok(Output::new(text, json))
}
