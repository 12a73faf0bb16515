//! `tacit status`.

use crate::{
    context::Context,
    output::{Outcome, Output, row, table},
};
use serde::Serialize;
use std::{collections::BTreeMap, time::Duration};
use tacit_client::{Client, Final, Snapshot};
use tacit_protocol::{BlockNumber, EquivocationKind, Equivocator, Seat};
use tacit_service::{
    health::{self, Progress, in_words},
    views::{Stall, Validator},
};
use tacit_wallet::Address;

#[derive(Serialize)]
struct NetworkStatus {
    node: String,
    development: bool,
    genesis: String,
    best_block: BlockNumber,
    finalized_block: BlockNumber,
    final_block_age_seconds: Option<u64>,
    finality: &'static str,
    validators: Vec<Validator>,
    equivocations: Vec<Equivocation>,
    members: usize,
    paused: bool,
    /// By address, for the executors that have any.
    dissents: BTreeMap<String, u32>,
    executors: Vec<Address>,
    recheck: bool,
    pending_terms: u32,
    open_batches: usize,
    queued_runs: usize,
    warnings: Vec<Stall>,
}

#[derive(Serialize)]
struct Equivocation {
    /// The key that signed twice.
    validator: Address,
    member: Option<String>,
    kind: &'static str,
    count: u32,
    block: BlockNumber,
}

impl Equivocation {
    fn new(record: &Equivocator, roster: &[Seat<Address>]) -> Self {
        Self {
            validator: record.key.into(),
            member: health::validators_member(roster, record.key),
            kind: match record.kind {
                EquivocationKind::Blocks => "blocks",
                EquivocationKind::Votes => "votes",
            },
            count: record.count,
            block: record.block,
        }
    }

    fn to_row(&self) -> [String; 2] {
        let Self { validator, member, kind, count, block } = self;
        let who = named(validator.to_string(), member.as_deref());
        let record = format!("{count} on record, the latest in block {block}");
        row!["equivocation", format!("{who} signed conflicting {kind} ({record})")]
    }
}

fn named(address: String, member: Option<&str>) -> String {
    match member {
        Some(member) => format!("{address} of {member}"),
        None => address,
    }
}

fn validator_row(validator: &Validator) -> [String; 2] {
    let state = match (validator.active, validator.last_block_age_seconds) {
        (true, _) => "is making blocks".to_owned(),
        (false, Some(age)) => {
            format!("has made no block for {}", in_words(Duration::from_secs(age)))
        }
        (false, None) => "has made no recent block".to_owned(),
    };
    let who = named(validator.address.to_string(), validator.member.as_deref());
    row!["validator", format!("{who} {state}")]
}

pub async fn run(context: &Context) -> Outcome {
    let client = context.connect().await?;
    let finalized = client.finalized().await?;
    client.read_best(|best| report(&client, finalized, best)).await
}

async fn report(client: &Client, finalized: Final<'_>, best: Snapshot<'_>) -> Outcome {
    let (overview, (set, batches)) = (best.overview().await?, best.batches().await?);
    let queued_runs = best.queue().await?.len();
    let (roster, is_paused) = (best.roster().await?, best.is_paused().await?);
    let progress = Progress::read(client, &finalized).await?;
    let validators = health::validators(client, &best, &roster).await?;
    let equivocators = finalized.equivocators().await?;
    let equivocations =
        Vec::from_iter(equivocators.iter().map(|it| Equivocation::new(it, &roster)));
    let executors = Vec::from_iter(set.members.iter().copied().map(Address::from));
    let dissents = executors.iter().zip(best.dissents().await?).filter(|(_, count)| *count > 0);
    let dissents = Vec::from_iter(dissents);
    let genesis = format!("0x{}", hex::encode(client.genesis()));
    let kind = if overview.development {
        "development: anyone can forge its proofs"
    } else {
        "production"
    };
    let (finality, meaning) = if client.verifies_finality() {
        ("verified", "this program checks the validators' signatures")
    } else {
        ("trusted", "on a parachain, this program takes the node's word for which block is final")
    };
    let age = progress.final_block_age.map(|age| format!(", {} old", in_words(age)));
    let rows = [
        row!["node", client.url()],
        row!["network", kind],
        row!["genesis", genesis],
        row!["members", roster.len()],
        row!["paused", if is_paused { "yes" } else { "no" }],
        row!["best block", best.block.number],
        row!["final block", format!("{}{}", finalized.block.number, age.unwrap_or_default())],
        row!["finality", format!("{finality}: {meaning}")],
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
    let rows = rows
        .into_iter()
        .chain(validators.iter().map(validator_row))
        .chain(equivocations.iter().map(Equivocation::to_row))
        .chain(dissenters);
    let (mut text, warnings) = (table(rows), progress.stalls());
    for Stall { title, message, .. } in &warnings {
        text += &format!("\n\nwarning: {title}. {message}");
    }
    let json = NetworkStatus {
        node: client.url().into(),
        development: overview.development,
        genesis,
        best_block: best.block.number,
        finalized_block: finalized.block.number,
        final_block_age_seconds: progress.final_block_age.map(|age| age.as_secs()),
        finality,
        validators,
        equivocations,
        members: roster.len(),
        paused: is_paused,
        dissents: BTreeMap::from_iter(
            dissents.iter().map(|(executor, count)| (executor.to_string(), *count)),
        ),
        executors,
        recheck: overview.recheck,
        pending_terms: overview.pending_terms,
        open_batches: batches.len(),
        queued_runs,
        warnings,
    };
    Ok(Output::new(text, json))
}
