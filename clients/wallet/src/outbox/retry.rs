//! The loop that every call runs in: look at the chain, do what is due, wait for a block.

use super::Outbox;
use crate::{Entry, Error, IdempotencyKey, error::Result, journal::Attempt};
use std::{sync::OnceLock, time::Duration};
use tacit_client::{Block, Call, LIFETIME, Refusal, Snapshot};
use tacit_protocol::{AssetId, Epoch};

const RESUBMIT_EVERY: Duration = Duration::from_secs(3);
/// A pool can lag a block behind the state that a call was built on, so a refusal is final only
/// when it repeats.
const MAX_REFUSALS: u32 = 3;

/// What one call remembers between rounds. Its times are the clock's elapsed ones.
pub struct RetryState<'a> {
    outbox: &'a Outbox,
    /// Whether this call is to pay an ID.
    pub(super) is_ordered: &'a (dyn Fn(&IdempotencyKey) -> bool + Sync),
    deadline: Duration,
    next_resubmit: Duration,
    refusals: u32,
    /// The inbox page that it last tried to take in.
    pub page: Option<u32>,
    /// How many calls it has handed to a node.
    pub dispatched: u64,
    /// Whether the next round has work to do without a new block.
    pub is_eager: bool,
}

impl RetryState<'_> {
    /// Waits at least this much longer.
    pub fn extend(&mut self, time: Duration) {
        self.deadline = self.deadline.max(self.outbox.clock.elapsed() + time);
    }

    /// Starts its timeout anew, because a part of its work is done.
    pub fn renew(&mut self) {
        (self.deadline, self.refusals) = (self.outbox.clock.elapsed() + self.outbox.timeout, 0);
    }

    /// Notes that it has moved on to `page`. A long inbox is no reason to time out.
    pub fn reach_page(&mut self, page: u32) {
        if self.page.replace(page).is_some_and(|last| last != page) {
            self.renew();
        }
    }
}

/// The chain in one round.
#[derive(Clone)]
pub struct Round<'a> {
    pub finalized: Snapshot<'a>,
    pub best: Snapshot<'a>,
    /// The account's key epoch at `best`.
    pub epoch: Epoch,
    /// The same at `finalized`.
    pub final_epoch: Epoch,
    /// The wallet's attempts that are still to run after `best`.
    pub flight: Vec<Attempt>,
    /// The assets with any activity, once the journal has read all of it up to `finalized`.
    synced: OnceLock<Vec<AssetId>>,
}

impl Round<'_> {
    /// What a new call builds on: the best block, its anchor, and the calls before it. A call's lifetime counts
    /// from the last final block, so that must be recent.
    pub fn basis(&self) -> Result<(&Snapshot<'_>, Block, &[Attempt])> {
        let lag = self.best.block.number.saturating_sub(self.finalized.block.number);
        (lag <= LIFETIME / 2)
            .then_some((&self.best, self.finalized.block, &*self.flight))
            .ok_or(Error::Stalled)
    }

    /// Whether a call that prepares for payments is under way. Nothing is built on top of one.
    pub fn is_preparing(&self) -> bool {
        self.flight.iter().any(|attempt| attempt.payment.is_none())
    }
}

impl Outbox {
    /// Calls `step` under the wallet's lock, once for each change of the chain, until it has a
    /// result or the timeout passes.
    pub async fn drive<T>(
        &self,
        step: impl AsyncFnMut(&Round<'_>, &mut RetryState<'_>) -> Result<Option<T>>,
    ) -> Result<T> {
        self.drive_orders(&|_| false, step).await
    }

    /// The same, for a call that pays the IDs for which `is_ordered` holds.
    pub async fn drive_orders<T>(
        &self,
        is_ordered: &(dyn Fn(&IdempotencyKey) -> bool + Sync),
        mut step: impl AsyncFnMut(&Round<'_>, &mut RetryState<'_>) -> Result<Option<T>>,
    ) -> Result<T> {
        let (mut ticks, start) = (self.view.chain.ticks(), self.clock.elapsed());
        let mut state = RetryState {
            outbox: self,
            is_ordered,
            deadline: start + self.timeout,
            next_resubmit: start,
            refusals: 0,
            page: None,
            dispatched: 0,
            is_eager: false,
        };
        loop {
            let failure = match self.round(&mut state, &mut step).await {
                Ok(Some(result)) => return Ok(result),
                Ok(None) if std::mem::take(&mut state.is_eager) => continue,
                Ok(None) => Error::TimedOut,
                Err(error) if error.is_transient() => error,
                Err(error) => return Err(error),
            };
            let left = state.deadline.saturating_sub(self.clock.elapsed());
            if left.is_zero() || self.clock.within(left, ticks.next()).await.is_none() {
                return Err(failure);
            }
        }
    }

    /// Sends the call that `next` makes of a block, until it makes none of a final one.
    pub async fn submit_until_final(
        &self,
        next: impl AsyncFn(&Snapshot<'_>) -> Result<Option<Call>>,
    ) -> Result<()> {
        self.drive(async |round, state| {
            if round.is_preparing() {
                return Ok(None);
            }
            match next(&round.best).await? {
                Some(call) => self.attempt(round, state, call, None).await.map(|()| None),
                None => Ok(next(&round.finalized).await?.is_none().then_some(())),
            }
        })
        .await
    }

    async fn round<T>(
        &self,
        state: &mut RetryState<'_>,
        step: &mut impl AsyncFnMut(&Round<'_>, &mut RetryState<'_>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let (_lock, finalized) = self.lock_and_reconcile().await?;
        let best = self.view.chain.best().await?;
        let epoch = best.rekeys(&self.view.address()).await?.len() as Epoch;
        let final_epoch = match epoch {
            0 => 0,
            _ => finalized.rekeys(&self.view.address()).await?.len() as Epoch,
        };
        let mut flight = self.in_flight(&best).await?;
        if !flight.is_empty() {
            self.drop_unwanted(&mut flight, state).await?;
        }
        let result = step(
            &Round { finalized, best, epoch, final_epoch, flight, synced: OnceLock::new() },
            state,
        )
        .await?;
        // Only now, so that a call which is refused sends nothing at all.
        if self.clock.elapsed() >= state.next_resubmit {
            state.next_resubmit = self.clock.elapsed() + RESUBMIT_EVERY;
            self.resubmit(self.in_flight(&best).await?, state).await?;
        }
        Ok(result)
    }

    /// Brings the journal up to the `round`'s final block, unless it is. Returns the assets with any activity.
    pub async fn sync<'r>(&self, round: &'r Round<'_>) -> Result<&'r [AssetId]> {
        if let Some(assets) = round.synced.get() {
            return Ok(assets);
        }
        let assets = self.indexer.sync(&round.finalized).await?;
        Ok(round.synced.get_or_init(|| assets))
    }

    /// Sends `call`, with its `entry` if it is a payment. If the pool turns it away, a later round builds another.
    pub async fn attempt(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        call: Call,
        entry: Option<Entry>,
    ) -> Result<()> {
        self.check_mandate(&round.best, &call).await?;
        match self.dispatch(round, call, self.next_nonce(round).await?, entry).await? {
            Ok(()) => {
                state.dispatched += 1;
                Ok(())
            }
            Err(Refusal::Taken) => Ok(()),
            Err(Refusal::Busy) => Err(Error::Busy),
            Err(refusal) => {
                state.refusals += 1;
                if state.refusals < MAX_REFUSALS { Ok(()) } else { Err(Error::Refused(refusal)) }
            }
        }
    }
}
