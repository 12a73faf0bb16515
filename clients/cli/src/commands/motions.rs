//! Showing motions, with all that a voter needs to check.

use crate::{
    failure::Failure,
    output::{Outcome, Output, row, table},
};
use serde_json::{Value, json};
use tacit_client::{Client, Refusal};
use tacit_consortium::{MotionInfo, Proposal, Stage};
use tacit_protocol::*;

fn status(stage: &Stage) -> &'static str {
    match stage {
        Stage::Open(_) => "open",
        Stage::Closed(Verdict::Enacted) => "enacted",
        Stage::Closed(Verdict::Failed(_)) => "failed",
        Stage::Closed(Verdict::Rejected) => "rejected",
        Stage::Closed(Verdict::Withdrawn) => "withdrawn",
        Stage::Closed(Verdict::Expired) => "expired",
    }
}

fn votes(stage: &Stage) -> String {
    let Stage::Open(Count { ayes, nays, needed }) = stage else { return String::new() };
    format!("{} of the {needed} needed, and {} against", ayes.len(), nays.len())
}

fn to_json(MotionInfo { motion, stage }: &MotionInfo) -> Value {
    let mut json =
        json!({ "motion": motion.id, "status": status(stage), "proposer": motion.proposer });
    if let Stage::Open(Count { ayes, nays, needed }) = stage {
        (json["ayes"], json["nays"]) = (json!(ayes[..]), json!(nays[..]));
        (json["needed"], json["last_block"]) = (json!(needed), json!(motion.end));
    }
    json
}

/// What became of a governor's command.
pub async fn report(client: &Client, info: &MotionInfo) -> Outcome {
    let id = info.motion.id;
    let text = match &info.stage {
        Stage::Closed(Verdict::Failed(error)) => {
            let why =
                format!("Motion {id} passed, and then failed. {}", client.describe(*error).await?);
            return Err(Failure::from(tacit_wallet::Error::Refused(Refusal::Invalid(why))));
        }
        Stage::Open(_) => format!("Motion {id} is open. Votes: {}.", votes(&info.stage)),
        closed => format!("Motion {id} is {}.", status(closed)),
    };
    Ok(Output::new(text, to_json(info)))
}

pub async fn list(client: &Client) -> Outcome {
    let at = client.finalized().await?;
    let roster = at.roster().await?;
    let (mut rows, mut listed) =
        (vec![row!["MOTION", "STATUS", "PROPOSER", "VOTES", "WOULD"]], Vec::new());
    for info in tacit_consortium::motions(&at).await? {
        let MotionInfo { motion, stage } = &info;
        let seat = roster.iter().find(|seat| seat.member.governor == motion.proposer);
        let proposer = seat
            .map_or(motion.proposer.to_string(), |it| it.member.name.escape_ascii().to_string());
        let proposal = info.proposal(client, &at).await?.map(Proposal::describe);
        rows.push(row![
            motion.id,
            status(stage),
            proposer,
            votes(stage),
            proposal.as_deref().unwrap_or_default()
        ]);
        let mut json = to_json(&info);
        json["proposal"] = proposal.into();
        listed.push(json);
    }
    Ok(Output::new(table(rows), listed.into()))
}
