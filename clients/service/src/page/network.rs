//! The network's members, load and open proposals.

use crate::{
    failure::Result,
    registry::{Call, Nothing},
};
use futures::future::join_all;
use serde_json::{Value, json};
use std::time::Duration;
use tacit_client::{Address, Client, Snapshot, depot::Depot};
use tacit_consortium::{Proposal, Stage};
use tacit_protocol::{Member, Seat};

/// How long an executor has to name its device.
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

fn member_that(
    roster: &[Seat<Address>],
    is_it: impl Fn(&Member<Address>) -> bool,
) -> Option<String> {
    roster
        .iter()
        .find(|seat| is_it(&seat.member))
        .map(|seat| seat.member.name.escape_ascii().to_string())
}

async fn validators(at: &Snapshot<'_>, roster: &[Seat<Address>]) -> Result<Value> {
    let keys: Vec<[u8; 32]> = at.call("AuraApi_authorities", ()).await?;
    let describe = |key| {
        let member =
            member_that(roster, |member| member.validators.iter().any(|it| it.aura == key));
        json!({ "address": Address::from(key), "member": member })
    };
    Ok(keys.into_iter().map(describe).collect())
}

async fn executors(
    at: &Snapshot<'_>,
    keys: &[[u8; 32]],
    roster: &[Seat<Address>],
) -> Result<Value> {
    let ask = async |depot: Option<Depot>| {
        tokio::time::timeout(PROBE_TIMEOUT, depot?.device()).await.ok()?.ok()
    };
    let devices = join_all(at.depots().await?.into_iter().map(&ask)).await;
    let describe = |(&key, device)| {
        let member = member_that(roster, |member| member.executors.iter().any(|it| it.key == key));
        json!({ "address": Address::from(key), "member": member, "device": device })
    };
    Ok(keys.iter().zip(devices).map(describe).collect())
}

async fn proposals(
    client: &Client,
    at: &Snapshot<'_>,
    roster: &[Seat<Address>],
) -> Result<Vec<Value>> {
    let mut open = Vec::new();
    for info in tacit_consortium::motions(at).await? {
        let (Stage::Open(count), motion) = (&info.stage, &info.motion) else { continue };
        let proposer = member_that(roster, |member| member.governor == motion.proposer);
        open.push(json!({
            "motion": motion.id,
            "proposer": proposer.unwrap_or_else(|| motion.proposer.to_string()),
            "proposal": info.proposal(client, at).await?.map(Proposal::describe),
            "ayes": count.ayes.len(),
            "nays": count.nays.len(),
            "needed": count.needed,
            "last_block": motion.end,
        }));
    }
    Ok(open)
}

pub async fn network(call: &Call, _: Nothing) -> Result<Value> {
    let client = call.session.client().await?;
    let (finalized, best) = (client.finalized().await?, client.best().await?);
    let (overview, (set, batches), roster) =
        (best.overview().await?, best.batches().await?, best.roster().await?);
    let samples = call.session.traffic.lock().await.samples(&client, &finalized).await?;
    Ok(json!({
        "node": client.url(),
        "development": overview.development,
        "paused": best.is_paused().await?,
        "best_block": best.block.number,
        "finalized_block": finalized.block.number,
        "pending_terms": overview.pending_terms,
        "max_pending_terms": overview.max_pending_terms,
        "open_batches": batches.len(),
        "queued_runs": best.queue().await?.len(),
        "validators": validators(&best, &roster).await?,
        "executors": executors(&best, &set.members, &roster).await?,
        "samples": samples,
        "proposals": proposals(&client, &finalized, &roster).await?,
    }))
}
