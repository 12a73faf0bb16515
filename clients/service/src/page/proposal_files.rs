//! Reading, approving and cancelling a joint account's proposal files.

use crate::{failure::Result, registry::Call, upload::Base64, views::Address};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tacit_wallet::{Document, Proposal, Review, Wallet};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ProposalFile {
    content: Base64,
    /// If another tab has unlocked the wallet for another owner, the call fails as `locked`.
    owner: Option<String>,
}

#[derive(Serialize, TS)]
pub struct ProposalReview {
    /// What it does, in words. It may quote another party's text.
    summary: String,
    /// The approvals that wait on the chain.
    approvers: Vec<Address>,
    threshold: u16,
    /// Whether this call gave the last approval.
    complete: bool,
}

impl From<Review> for ProposalReview {
    fn from(Review { summary, approvers, threshold }: Review) -> Self {
        let approvers = approvers.into_iter().map(Into::into).collect();
        Self { summary, approvers, threshold, complete: false }
    }
}

async fn open(call: &Call, file: ProposalFile) -> Result<(Arc<Wallet>, Proposal)> {
    let proposal = Proposal::parse(file.content.bytes(), "the file")?;
    let wallet = call.session.wallet().await?;
    call.session.check_signer(file.owner.as_deref())?;
    Ok((wallet, proposal))
}

pub async fn review(call: &Call, file: ProposalFile) -> Result<ProposalReview> {
    let (wallet, proposal) = open(call, file).await?;
    Ok(wallet.review(&proposal).await?.into())
}

pub async fn approve(call: &Call, file: ProposalFile) -> Result<ProposalReview> {
    let (wallet, proposal) = open(call, file).await?;
    // A call that has run may no longer be readable.
    let before = ProposalReview::from(wallet.review(&proposal).await?);
    if wallet.approve(&proposal).await? {
        return Ok(ProposalReview { approvers: Vec::new(), complete: true, ..before });
    }
    Ok(wallet.review(&proposal).await?.into())
}

pub async fn cancel(call: &Call, file: ProposalFile) -> Result<()> {
    let (wallet, proposal) = open(call, file).await?;
    Ok(wallet.cancel(&proposal).await?)
}
