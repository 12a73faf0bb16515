//! Showing motions, with all that a voter needs to check.

use crate::{
    failure::Failure,
    output::{Outcome, Output, row, table},
};
use serde::Serialize;
use std::fmt;
use tacit_client::{Address, Client, Refusal};
use tacit_consortium::{MotionInfo, Proposal, Stage};
use tacit_protocol::*;

#[derive(Serialize)]
struct MotionJson {
    motion: MotionId,
    status: Status,
    proposer: Address,
    /// A closed motion has none of these fields.
    #[serde(flatten)]
    voting: Option<Voting>,
}

#[derive(Serialize)]
struct Voting {
    ayes: Vec<Address>,
    nays: Vec<Address>,
    needed: u32,
    last_block: BlockNumber,
}

#[derive(Serialize)]
struct ListedMotion {
    #[serde(flatten)]
    motion: MotionJson,
    proposal: Option<String>,
}

#[derive(Serialize)]
struct Installed {
    status: Status,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Open,
    Enacted,
    Failed,
    Rejected,
    Withdrawn,
    Expired,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

fn status(stage: &Stage) -> Status {
    match stage {
        Stage::Open(_) => Status::Open,
        Stage::Closed(Verdict::Enacted) => Status::Enacted,
        Stage::Closed(Verdict::Failed(_)) => Status::Failed,
        Stage::Closed(Verdict::Rejected) => Status::Rejected,
        Stage::Closed(Verdict::Withdrawn) => Status::Withdrawn,
        Stage::Closed(Verdict::Expired) => Status::Expired,
    }
}

fn votes(stage: &Stage) -> String {
    let Stage::Open(Count { ayes, nays, needed }) = stage else { return String::new() };
    format!("{} of the {needed} needed, and {} against", ayes.len(), nays.len())
}

impl From<&MotionInfo> for MotionJson {
    fn from(MotionInfo { motion, stage }: &MotionInfo) -> Self {
        let voting = match stage {
            Stage::Open(Count { ayes, nays, needed }) => Some(Voting {
                ayes: ayes.to_vec(),
                nays: nays.to_vec(),
                needed: *needed,
                last_block: motion.end,
            }),
            Stage::Closed(_) => None,
        };
        Self { motion: motion.id, status: status(stage), proposer: motion.proposer, voting }
    }
}

/// What became of an upgrade whose motion had passed already.
pub fn runtime_installed() -> Output {
    Output::new("The authorized runtime is installed.", Installed { status: Status::Enacted })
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
    Ok(Output::new(text, MotionJson::from(info)))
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
        listed.push(ListedMotion { motion: MotionJson::from(&info), proposal });
    }
    Ok(Output::new(table(rows), listed))
}
