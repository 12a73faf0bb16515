//! Accounts that several owners control together, through `pallet-multisig`.
//!
//! The owners share one phrase, so each can build a call and read another's. None can send one alone.

mod review;

use crate::{
    Address, Error, ListName, ListReview, Proposal, document::check_chain, error::Result,
    outbox::Outbox, view::View,
};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use tacit_client::{Call, CallData, Snapshot};
use tacit_protocol::*;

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

impl Review {
    pub(crate) fn of_list(review: &ListReview) -> Self {
        let in_words = |line: &crate::ListLine| {
            let reference = Some(line.memo.reference()).filter(|it| !it.is_empty());
            let reference = reference.map(|it| format!(" (ref {it:?})")).unwrap_or_default();
            let circle = line
                .circle
                .as_ref()
                .map(|it| format!(" through the circle {it}"))
                .unwrap_or_default();
            let day = line.due.map(|day| format!(" on {day}")).unwrap_or_default();
            format!(
                "{}{reference} to {}{circle}{day}",
                line.asset.describe(line.amount),
                line.payee
            )
        };
        let (stored, order) = (&review.list.stored, review.list.standing_order());
        let mut parts = vec![format!(
            "pay {}",
            Vec::from_iter(review.lines.iter().map(|it| in_words(&it.line))).join(", ")
        )];
        parts.extend(order.map(|it| format!("go on paying every {}", it.every.name())));
        parts.extend(review.replaces.iter().map(|it| format!("cancel {}", in_words(it))));
        parts.extend(stored.terms.senders.iter().map(|it| format!("let {it} send it")));
        parts.extend(
            review.unbound.iter().map(|it| format!("note: {it} can pay without approvals")),
        );
        parts.extend(
            review
                .question()
                .into_iter()
                .chain(review.fault.clone())
                .map(|it| format!("warning: {it}")),
        );
        let approvers = stored.approvers().copied().filter(|_| stored.end.is_none()).collect();
        Self { summary: parts.join("; "), approvers, threshold: stored.threshold }
    }
}

#[derive(Clone, Copy)]
pub struct Joint<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
}

impl Joint<'_> {
    fn owners(&self, proposal: &Proposal) -> Result<&Signers<Address>> {
        check_chain::<Proposal>(&proposal.genesis, &*self.view.chain)?;
        let signers =
            self.view.keys().signers().filter(|_| proposal.account == self.view.address());
        signers.ok_or_else(|| {
            Error::Invalid(format!("this proposal needs the joint wallet of {}", proposal.account))
        })
    }

    /// The threshold and the owners other than the wallet's agent, as `pallet-multisig` takes them.
    fn other_owners(&self, proposal: &Proposal) -> Result<(u16, Vec<Address>)> {
        let Signers { threshold, accounts } = self.owners(proposal)?;
        let others =
            Vec::from_iter(accounts.iter().copied().filter(|it| *it != self.view.account.sender()));
        (others.len() < accounts.len()).then_some((*threshold, others)).ok_or(Error::Joint)
    }

    async fn approvals(
        &self,
        at: &Snapshot<'_>,
        proposal: &Proposal,
    ) -> Result<Approvals<Address>> {
        at.approvals(&proposal.account, &proposal.call_data).await?.ok_or_else(review::no_call)
    }

    /// The list that `proposal` stands for, if it stands for one.
    pub async fn list_of(&self, proposal: &Proposal) -> Result<Option<ListName>> {
        check_chain::<Proposal>(&proposal.genesis, &*self.view.chain)?;
        Ok(match self.view.chain.read_call(&proposal.call_data).await?.map(Call::from) {
            Some(Call::ApproveList { account, list, .. }) if account == self.view.address() => {
                Some(ListName(list))
            }
            _ => None,
        })
    }

    pub async fn review(&self, proposal: &Proposal) -> Result<Review> {
        let (threshold, at) =
            (self.owners(proposal)?.threshold, self.view.chain.finalized().await?);
        let approvers = self.approvals(&at, proposal).await?.approvers;
        let call =
            self.view.chain.read_call(&proposal.call_data).await?.ok_or_else(review::no_call)?;
        Ok(Review { summary: self.summarize(&at, call.into()).await?, approvers, threshold })
    }

    pub async fn approve(&self, proposal: &Proposal) -> Result<bool> {
        let (threshold, others) = self.other_owners(proposal)?;
        self.review(proposal).await?;
        let seen_in = AtomicU32::new(BlockNumber::MAX);
        self.outbox
            .submit_until_final(async |at| {
                let Approvals { weight: (time, bytes), opened, approvers, .. } =
                    self.approvals(at, proposal).await?;
                let is_done = match opened {
                    Some(_) => {
                        seen_in.store(at.block.number, Relaxed);
                        approvers.contains(&self.view.account.sender())
                            && approvers.len() < threshold.into()
                    }
                    // Approvals that were there and are gone must not be started afresh.
                    None => {
                        let seen = seen_in.load(Relaxed);
                        seen <= at.block.number && self.may_have_been_open(seen, proposal).await?
                    }
                };
                if is_done {
                    return Ok(None);
                }
                Ok(Some(Call::Approve {
                    threshold,
                    others: others.clone(),
                    opened: opened.map(|(place, _)| place),
                    call: CallData(proposal.call_data.clone()),
                    weight: (time.into(), bytes.into()),
                }))
            })
            .await?;
        let at = self.view.chain.finalized().await?;
        Ok(self.approvals(&at, proposal).await?.opened.is_none())
    }

    /// Whether the block `number` has approvals of `proposal`, or is not final yet.
    async fn may_have_been_open(&self, number: BlockNumber, proposal: &Proposal) -> Result<bool> {
        let Some(then) = self.view.chain.at(number).await? else { return Ok(true) };
        Ok(self.approvals(&then, proposal).await?.opened.is_some())
    }

    pub async fn cancel(&self, proposal: &Proposal) -> Result<()> {
        let (threshold, others) = self.other_owners(proposal)?;
        self.outbox
            .submit_until_final(async |at| match self.approvals(at, proposal).await? {
                Approvals { opened: None, .. } => Ok(None),
                Approvals { opened: Some((place, first)), hash, .. }
                    if first == self.view.account.sender() =>
                {
                    Ok(Some(Call::CancelApprovals {
                        threshold,
                        others: others.clone(),
                        opened: place,
                        hash,
                    }))
                }
                Approvals { opened: Some((_, first)), .. } => Err(Error::Invalid(format!(
                    "only {first}, who approved first, can cancel this"
                ))),
            })
            .await
    }
}
