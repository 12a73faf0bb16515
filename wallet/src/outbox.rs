//! Calls that the wallet has built, from their sync to the journal until they can no longer run.
//!
//! The chain admits an ID once, so building a payment again is always safe. What needs care is
//! calling one failed: that waits until a final block has ruled out every attempt at it.

use crate::{Entry, Error, Progress, Status, Wallet, error::Result};
use codec::{Decode, Encode};
use std::collections::{BTreeMap, btree_map};
use tacit_client::{Block, Call, LIFETIME, Refusal, Snapshot};
use tacit_protocol::*;

/// One call under one nonce. Its encoding is part of the journal's format.
#[derive(Clone, Encode, Decode)]
pub struct Attempt {
    pub call: Call,
    pub nonce: u32,
    /// The final block that its lifetime counts from.
    pub anchor: Block,
    /// The payment that it makes. Other calls, such as a refresh, only prepare for one.
    pub payment: Option<PaymentId>,
    /// The digest of its transfer, if it has one.
    pub transfer: Option<Hash>,
    /// How it moves an allowance, if it does.
    pub step: Option<(AssetId, Step)>,
    /// The wallet no longer sends it or builds on it, though some pool may still hold it.
    pub is_abandoned: bool,
}

impl Attempt {
    /// An attempt at `call`. [`Wallet::dispatch`] gives it its nonce.
    pub fn new(call: Call, anchor: Block) -> Self {
        Self {
            call,
            nonce: 0,
            anchor,
            payment: None,
            transfer: None,
            step: None,
            is_abandoned: false,
        }
    }

    pub fn name(&self) -> Hash {
        hash("tacit/attempt/v1", &(&self.call, self.nonce, self.anchor))
    }

    fn has_lapsed(&self, at: &Block) -> bool {
        at.number >= self.anchor.number.saturating_add(LIFETIME)
    }
}

impl Wallet {
    /// Splits the attempts into those that could still run after the final block `at`, and the rest.
    pub(crate) async fn sort_attempts(
        &self,
        at: &Snapshot<'_>,
    ) -> Result<(Vec<Attempt>, Vec<Attempt>)> {
        let (mut live, mut dead, nonce) = (Vec::new(), Vec::new(), at.nonce(&self.sender()).await?);
        for attempt in self.journal.attempts()? {
            let mut is_dead = attempt.nonce < nonce || attempt.has_lapsed(&at.block);
            if !is_dead
                && attempt.is_abandoned
                && let Some((asset, step)) = &attempt.step
            {
                let holding = at.holding(&self.address(), *asset).await?;
                is_dead = step.seq < holding.seq
                    || (step.seq == holding.seq && step.before != holding.allowance);
            }
            if is_dead { dead.push(attempt) } else { live.push(attempt) }
        }
        Ok((live, dead))
    }

    /// The attempts that should run after the best block `at`, in order. One that cannot, because
    /// it has lapsed or another device has moved the allowance, is abandoned with all behind it.
    pub(crate) async fn in_flight(&self, at: &Snapshot<'_>) -> Result<Vec<Attempt>> {
        let (nonce, mut flight) = (at.nonce(&self.sender()).await?, self.journal.attempts()?);
        flight.retain(|attempt| !attempt.is_abandoned && attempt.nonce >= nonce);
        let mut heads = BTreeMap::new();
        for position in 0..flight.len() {
            let mut can_run = !flight[position].has_lapsed(&at.block);
            if let Some((asset, step)) = &flight[position].step {
                if let btree_map::Entry::Vacant(head) = heads.entry(*asset) {
                    let holding = at.holding(&self.address(), *asset).await?;
                    head.insert((holding.seq, holding.allowance));
                }
                can_run &= heads.insert(*asset, (step.seq + 1, step.after))
                    == Some((step.seq, step.before));
            }
            if !can_run {
                self.abandon(flight.split_off(position))?;
                break;
            }
        }
        Ok(flight)
    }

    fn abandon(&self, mut attempts: Vec<Attempt>) -> Result<()> {
        attempts.iter_mut().for_each(|attempt| attempt.is_abandoned = true);
        self.journal.save(&[], &attempts)
    }

    /// Submits again whatever of `flight` the node's pool has lost, or never had.
    pub(crate) async fn resubmit(&self, mut flight: Vec<Attempt>) -> Result<()> {
        if flight.is_empty() {
            return Ok(());
        }
        let mut next = self.client.next_nonce(&self.sender()).await?;
        for position in 0..flight.len() {
            let attempt = &flight[position];
            let can_run = attempt.nonce < next
                || (attempt.nonce == next && self.submit_again(attempt).await?);
            if !can_run {
                return self.abandon(flight.split_off(position));
            }
            next = next.max(attempt.nonce + 1);
            self.mark_submitted(attempt)?;
        }
        Ok(())
    }

    /// Whether the pool has `attempt` afterwards.
    async fn submit_again(&self, attempt: &Attempt) -> Result<bool> {
        match self.submit(attempt).await? {
            Ok(()) if attempt.payment.is_some() => (self.observer)(Progress::Resubmitting),
            Ok(()) | Err(Refusal::Taken) => {}
            Err(Refusal::Busy) => return Err(Error::Busy),
            Err(Refusal::NotAllowed | Refusal::Invalid(_)) => return Ok(false),
        }
        Ok(true)
    }

    /// Syncs `attempt` and its `entry` to the journal, then submits it behind `flight`.
    pub(crate) async fn dispatch(
        &self,
        mut attempt: Attempt,
        entry: Option<Entry>,
        flight: &[Attempt],
    ) -> Result<std::result::Result<(), Refusal>> {
        let behind = flight.last().map_or(0, |last| last.nonce + 1);
        attempt.nonce = self.client.next_nonce(&self.sender()).await?.max(behind);
        self.journal.save(entry.as_slice(), std::slice::from_ref(&attempt))?;
        let outcome = self.submit(&attempt).await?;
        match outcome {
            Ok(()) => self.mark_submitted(&attempt)?,
            // The one node that has seen it turned it away, so it can never run.
            Err(_) => self.journal.remove(&attempt)?,
        }
        Ok(outcome)
    }

    /// Each signature is fresh, so a pool's ban on an earlier extrinsic does not apply.
    async fn submit(&self, attempt: &Attempt) -> Result<std::result::Result<(), Refusal>> {
        let call = self.wrapped(attempt.call.clone()).await?;
        let extrinsic =
            self.client.sign(self.signer()?, call, attempt.nonce, attempt.anchor).await?;
        Ok(self.client.submit(&extrinsic).await?)
    }

    fn mark_submitted(&self, attempt: &Attempt) -> Result<()> {
        let Some(id) = attempt.payment else { return Ok(()) };
        match self.journal.entry(&PaymentKey { sender: self.address(), id })? {
            Some(entry) if entry.status == Status::Unsent => {
                self.journal.save(&[Entry { status: Status::Submitted, ..entry }], &[])
            }
            _ => Ok(()),
        }
    }
}
