//! Showing motions, with all that a voter needs to check.

use crate::output::{Outcome, Output, row, table};
use serde::Serialize;
use tacit_client::{Address, Client};
use tacit_consortium::{MotionInfo, Proposal, Stage};
use tacit_protocol::*;

#[derive(Serialize)]
struct MotionJson {
    motion: MotionId,
    status: &'static str,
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
    status: &'static str,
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
        Self { motion: motion.id, status: stage.name(), proposer: motion.proposer, voting }
    }
}

/// What became of an upgrade whose motion had passed already.
pub fn runtime_installed() -> Output {
    let status = Stage::Closed(Verdict::Enacted).name();
    Output::new("The authorized runtime is installed.", Installed { status })
}

/// What became of a governor's command.
pub async fn report(client: &Client, info: &MotionInfo) -> Outcome {
    Ok(Output::new(info.report(client).await?, MotionJson::from(info)))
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
            stage.name(),
            proposer,
            stage.votes(),
            proposal.as_deref().unwrap_or_default()
        ]);
        listed.push(ListedMotion { motion: MotionJson::from(&info), proposal });
    }
    Ok(Output::new(table(rows), listed))
}
