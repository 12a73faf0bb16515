//! Submitting calls, submitting them again, and ending them before they lapse.

use super::{Outbox, RetryState, Round};
use crate::{Entry, Error, Progress, Status, error::Result, journal::Attempt};
use std::collections::{BTreeMap, btree_map};
use tacit_client::{Call, Refusal, Snapshot};
use tacit_protocol::{PaymentId, Step};

type Answer = std::result::Result<(), Refusal>;

impl Outbox {
    /// The attempts that should run after the best block `at`, in order. One that cannot, because
    /// it has lapsed or another device has moved the allowance, is abandoned with all behind it.
    pub async fn in_flight(&self, at: &Snapshot<'_>) -> Result<Vec<Attempt>> {
        let mut flight = self.journal.attempts()?;
        flight.retain(|attempt| !attempt.is_abandoned);
        if flight.is_empty() {
            return Ok(flight);
        }
        let (nonce, mut heads) = (at.nonce(&self.view.account.sender()).await?, BTreeMap::new());
        flight.retain(|attempt| attempt.nonce >= nonce);
        for position in 0..flight.len() {
            let mut can_run = !flight[position].has_lapsed(&at.block);
            if let Some((asset, step)) = &flight[position].step {
                if let btree_map::Entry::Vacant(head) = heads.entry(*asset) {
                    let holding = at.holding(&self.view.address(), *asset).await?;
                    head.insert((holding.seq, holding.allowance));
                }
                can_run &= heads.insert(*asset, (step.seq + 1, step.after))
                    == Some((step.seq, step.before));
            }
            if !can_run {
                self.journal.abandon(flight.split_off(position))?;
                break;
            }
        }
        Ok(flight)
    }

    /// The payments of the attempts that come before `flight`, and that no final block has passed; and the steps of
    /// all attempts.
    pub(super) fn landing(&self, flight: &[Attempt]) -> Result<(Vec<PaymentId>, Vec<Step>)> {
        let (next, attempts) =
            (flight.first().map_or(u32::MAX, |first| first.nonce), self.journal.attempts()?);
        let steps = attempts.iter().filter_map(|it| Some(it.step.clone()?.1)).collect();
        let landing = attempts.into_iter().filter(|it| !it.is_abandoned && it.nonce < next);
        Ok((landing.flat_map(|it| it.payments.0).collect(), steps))
    }

    /// Abandons the first payment of `flight` that the pool lacks and that nobody is waiting for, with all behind
    /// it: its user saw it stop, and may have paid in another way since. Returns the pool's next nonce.
    pub(super) async fn drop_unwanted(
        &self,
        flight: &mut Vec<Attempt>,
        state: &RetryState<'_>,
    ) -> Result<u32> {
        let next = self.view.chain.next_nonce(&self.view.account.sender()).await?;
        let is_wanted = |entry: &Entry, is_shared: bool| {
            // Other calls may be waiting for the other payments of a bundle.
            let is_awaited = |id| {
                (state.is_ordered)(id)
                    || is_shared && self.locks.is_being_sent(&self.journal.idempotency_hash(id))
            };
            entry.origin.is_acknowledged || entry.idempotency_key.as_ref().is_some_and(is_awaited)
        };
        for position in flight.partition_point(|attempt| attempt.nonce < next)..flight.len() {
            let mut entries = self.entries_of(&flight[position])?;
            entries.retain(|entry| !entry.is_hidden());
            if flight[position].clears() && !state.is_clearing
                || !entries.iter().all(|entry| is_wanted(entry, entries.len() > 1))
            {
                self.journal.abandon(flight.split_off(position))?;
                break;
            }
        }
        Ok(next)
    }

    /// Submits again whatever of `flight` the node's pool has lost, or never had.
    pub(super) async fn resubmit(
        &self,
        mut flight: Vec<Attempt>,
        state: &RetryState<'_>,
    ) -> Result<()> {
        if flight.is_empty() {
            return Ok(());
        }
        let mut next = self.drop_unwanted(&mut flight, state).await?;
        for position in 0..flight.len() {
            let attempt = &flight[position];
            let can_run = attempt.nonce < next
                || (attempt.nonce == next && self.submit_again(attempt).await?);
            if !can_run {
                return self.journal.abandon(flight.split_off(position));
            }
            next = next.max(attempt.nonce + 1);
            self.mark_submitted(attempt)?;
        }
        Ok(())
    }

    /// Whether the pool has `attempt` afterwards.
    async fn submit_again(&self, attempt: &Attempt) -> Result<bool> {
        match self.submit(attempt).await? {
            Ok(()) if !attempt.payments.0.is_empty() => (self.observer)(Progress::Resubmitting),
            Ok(()) | Err(Refusal::Taken) => {}
            Err(Refusal::Busy) => return Err(Error::Busy),
            Err(Refusal::NotAllowed | Refusal::Invalid(_)) => return Ok(false),
        }
        Ok(true)
    }

    /// Takes the next step toward using up the nonces of `attempts`, with a call that does nothing. One that a
    /// pool holds runs or is dropped first. Where the chain refuses such calls, they lapse in time.
    pub async fn displace(&self, round: &Round<'_>, attempts: &[Attempt]) -> Result<()> {
        let nonce = self.next_nonce(round).await?;
        if !round.is_preparing() && attempts.iter().any(|attempt| attempt.nonce >= nonce) {
            _ = self.dispatch(round, Call::Remark { text: Vec::new() }, nonce, &[]).await?;
        }
        Ok(())
    }

    /// The nonce of the next call.
    pub(super) async fn next_nonce(&self, round: &Round<'_>) -> Result<u32> {
        let behind = round.flight.last().map_or(0, |last| last.nonce + 1);
        Ok(self.view.chain.next_nonce(&self.view.account.sender()).await?.max(behind))
    }

    /// Syncs `call` to the journal, with the `entries` of its payments, and then submits it.
    pub(super) async fn dispatch(
        &self,
        round: &Round<'_>,
        call: Call,
        nonce: u32,
        entries: &[Entry],
    ) -> Result<Answer> {
        let does_nothing = matches!(call, Call::Remark { .. });
        let attempt = Attempt::new(call, nonce, round.finalized.block);
        self.journal.save(entries, std::slice::from_ref(&attempt))?;
        let answer = self.submit(&attempt).await?;
        match answer {
            Ok(()) => self.mark_submitted(&attempt)?,
            Err(_) if does_nothing => self.journal.remove(&[attempt])?,
            // A node can say that it refuses a call, and pass it on all the same.
            Err(_) => self.journal.abandon(vec![attempt])?,
        }
        Ok(answer)
    }

    /// Each signature is fresh, so a pool's ban on an earlier extrinsic does not apply.
    async fn submit(&self, attempt: &Attempt) -> Result<Answer> {
        let (chain, call) = (&self.view.chain, self.wrapped(attempt.call.clone()).await?);
        let extrinsic =
            chain.sign(self.view.account.signer()?, call, attempt.nonce, attempt.anchor).await?;
        Ok(chain.submit(&extrinsic).await?)
    }

    fn entries_of(&self, attempt: &Attempt) -> Result<Vec<Entry>> {
        let entry = |id: &PaymentId| self.journal.entry(&self.indexer.own_key(*id)).transpose();
        attempt.payments.0.iter().filter_map(entry).collect()
    }

    fn mark_submitted(&self, attempt: &Attempt) -> Result<()> {
        let mut unsent = self.entries_of(attempt)?;
        unsent.retain(|entry| entry.status == Status::Unsent);
        unsent.iter_mut().for_each(|entry| entry.status = Status::Submitted);
        self.journal.save(&unsent, &[])
    }
}
