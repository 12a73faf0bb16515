//! Accounts that several owners control together, through `pallet-multisig`.
//!
//! The owners share one phrase, so each can build a call and read another's. None can send one alone.

mod review;

use crate::{
    Address, Document, Error, Wallet, agents::MULTISIG, document::check_chain, error::Result,
};
use codec::{Compact, Encode};
use serde::{Deserialize, Serialize};
use std::{
    path::PathBuf,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;

/// A joint account's call, for its owners to approve.
#[derive(Serialize, Deserialize)]
pub struct Proposal {
    #[serde(with = "hex")]
    genesis: Hash,
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    account: Address,
    #[serde(with = "hex")]
    call_data: Vec<u8>,
}

impl Document for Proposal {
    const KIND: &str = "proposal";
}

/// What a proposal does, and who has approved it.
#[derive(Clone, Debug)]
pub struct Review {
    /// What it does. It may quote another party's text.
    pub summary: String,
    /// The approvals that wait on the chain. None do once the call has run.
    pub approvers: Vec<Address>,
    /// How many it needs.
    pub threshold: u16,
}

impl Wallet {
    /// Writes `call` to a file in the wallet's folder.
    pub(crate) async fn propose(&self, call: &Call) -> Result<PathBuf> {
        let call_data = self.client.call_data(call.clone()).await?;
        let name = format!(
            "{}-{:.12}.json",
            call.parts().1,
            hex::encode(hash("tacit/proposal/v1", &call_data))
        );
        let path = self.locks.0.join("proposals").join(name);
        if !path.exists() {
            Proposal { genesis: self.client.genesis(), account: self.address(), call_data }
                .write(&path)?;
        }
        Ok(path)
    }

    fn owners(&self, proposal: &Proposal) -> Result<&Signers<Address>> {
        check_chain::<Proposal>(&proposal.genesis, &self.client)?;
        let signers = self.keys.signers().filter(|_| proposal.account == self.address());
        signers.ok_or_else(|| {
            Error::Invalid(format!("this proposal needs the joint wallet of {}", proposal.account))
        })
    }

    /// The threshold and the owners other than the wallet's agent, as `pallet-multisig` takes them.
    fn other_owners(&self, proposal: &Proposal) -> Result<(u16, Vec<Address>)> {
        let Signers { threshold, accounts } = self.owners(proposal)?;
        let others = Vec::from_iter(accounts.iter().copied().filter(|it| *it != self.sender()));
        (others.len() < accounts.len()).then_some((*threshold, others)).ok_or(Error::Joint)
    }

    async fn approvals(
        &self,
        at: &Snapshot<'_>,
        proposal: &Proposal,
    ) -> Result<Approvals<Address>> {
        at.approvals(&proposal.account, &proposal.call_data).await?.ok_or_else(review::no_call)
    }

    /// Reads `proposal` from its call alone. One that the wallet cannot explain is refused.
    pub async fn review(&self, proposal: &Proposal) -> Result<Review> {
        let (threshold, at) = (self.owners(proposal)?.threshold, self.client.finalized().await?);
        let approvers = self.approvals(&at, proposal).await?.approvers;
        let call = self.client.read_call(&proposal.call_data).await?.ok_or_else(review::no_call)?;
        Ok(Review { summary: self.summarize(&at, &call).await?, approvers, threshold })
    }

    /// Approves `proposal` as the wallet's agent, and returns once that is final. True if it waits for
    /// nothing more: its call has been sent, unless its first approver cancelled it meanwhile.
    pub async fn approve(&self, proposal: &Proposal) -> Result<bool> {
        let (threshold, others) = self.other_owners(proposal)?;
        self.review(proposal).await?;
        let opened_in = AtomicU32::new(BlockNumber::MAX);
        self.bring_about(async |at| {
            let Approvals { weight: (time, bytes), opened, approvers, .. } =
                self.approvals(at, proposal).await?;
            let is_done = match opened {
                Some((place, _)) => {
                    opened_in.store(place.block, Relaxed);
                    approvers.contains(&self.sender()) && approvers.len() < threshold.into()
                }
                // Approvals that were there and are gone must not be started afresh.
                None => opened_in.load(Relaxed) <= at.block.number,
            };
            if is_done {
                return Ok(None);
            }
            let head = (threshold, &others, opened.map(|(place, _)| place)).encode();
            let arguments =
                [&head[..], &proposal.call_data, &(Compact(time), Compact(bytes)).encode()];
            Ok(Some(Call::wrapping(MULTISIG, "as_multi", arguments.concat())))
        })
        .await?;
        Ok(self.approvals(&self.client.finalized().await?, proposal).await?.opened.is_none())
    }

    /// Deletes the approvals of `proposal`. Only the owner who gave the first can.
    pub async fn cancel(&self, proposal: &Proposal) -> Result<()> {
        let owners = self.other_owners(proposal)?;
        self.bring_about(async |at| match self.approvals(at, proposal).await? {
            Approvals { opened: None, .. } => Ok(None),
            Approvals { opened: Some((place, first)), hash, .. } if first == self.sender() => {
                Ok(Some(Call::named(MULTISIG, "cancel_as_multi", (&owners, place, hash))))
            }
            Approvals { opened: Some((_, first)), .. } => {
                Err(Error::Invalid(format!("only {first}, who approved first, can cancel this")))
            }
        })
        .await
    }
}
