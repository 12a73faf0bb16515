//! The members' open motions, and a governor's votes on them.

use crate::{
    failure::Result,
    health::member_that,
    registry::{Call, Nothing},
    views,
};
use serde::{Deserialize, Serialize};
use tacit_client::Address;
use tacit_consortium::{Proposal, Stage, risks_after};
use tacit_protocol::{BlockNumber, MotionId};
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Motions {
    /// Null unless the wallet signs with a governor's key.
    governor: Option<Governor>,
    open: Vec<OpenMotion>,
}

#[derive(Serialize, TS)]
pub struct Governor {
    address: views::Address,
    member: String,
}

#[derive(Serialize, TS)]
pub struct OpenMotion {
    motion: MotionId,
    proposer: String,
    proposal: Option<String>,
    /// What single members could do afterwards, and cannot now.
    risks: Vec<String>,
    ayes: Vec<views::Address>,
    nays: Vec<views::Address>,
    needed: u32,
    last_block: BlockNumber,
}

#[derive(Deserialize, TS)]
pub struct Vote {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    governor: String,
    motion: MotionId,
    approve: bool,
}

pub async fn list(call: &Call, _: Nothing) -> Result<Motions> {
    let client = call.session.client().await?;
    let at = client.finalized().await?;
    let (roster, mut open) = (at.roster().await?, Vec::new());
    let governed_by = |account: Address| member_that(&roster, |it| it.governor == account);
    for info in tacit_consortium::motions(&at).await? {
        let (Stage::Open(count), motion) = (&info.stage, &info.motion) else { continue };
        let proposal = info.proposal(&client, &at).await?;
        let risks = proposal.as_ref().map(|it| risks_after(it, roster.clone()));
        open.push(OpenMotion {
            motion: motion.id,
            proposer: governed_by(motion.proposer).unwrap_or_else(|| motion.proposer.to_string()),
            proposal: proposal.map(Proposal::describe),
            risks: risks.unwrap_or_default(),
            ayes: count.ayes.iter().copied().map(Into::into).collect(),
            nays: count.nays.iter().copied().map(Into::into).collect(),
            needed: count.needed,
            last_block: motion.end,
        });
    }
    let governor = call.session.signer_address().and_then(|address| {
        governed_by(address).map(|member| Governor { address: address.into(), member })
    });
    Ok(Motions { governor, open })
}

/// Returns a sentence on how the motion stands, once the vote is final.
pub async fn vote(call: &Call, Vote { governor, motion, approve }: Vote) -> Result<String> {
    let info = call.session.officer(&governor).await?.vote(motion, approve).await?;
    Ok(info.report(&call.session.client().await?).await?)
}
