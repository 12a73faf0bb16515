//! The loop that every call runs in: look at the chain, do what is due, wait for a block.

use super::Outbox;
use crate::{
    Address, AssetInfo, Entry, Error, IdempotencyKey,
    error::Result,
    journal::Attempt,
    view::{Basis, Position, check_controls},
};
use std::{collections::BTreeMap, sync::OnceLock, time::Duration};
use tacit_client::{Call, Final, LIFETIME, Refusal, Snapshot};
use tacit_protocol::{AssetId, BlockNumber, Epoch, Hash, LeafProof, ListId, PaymentId, Step};

const RESUBMIT_EVERY: Duration = Duration::from_secs(3);
/// A pool can lag a block behind the state that a call was built on, so a refusal is final only
/// when it repeats.
const MAX_REFUSALS: u32 = 3;

/// What a command noted when it first looked at a holding.
#[derive(Clone, Copy)]
pub struct Intake {
    /// It takes in the inbox pages before this one, and ignores the rest.
    pub end: u32,
    /// How many payments the holding had.
    pub activity: u64,
    /// The page that it is at.
    pub page: u32,
    /// The last final block when it came to that page.
    pub since: BlockNumber,
}

/// A due line of a list, for which its sender may seal and refresh.
pub struct Listing {
    pub account: Address,
    pub list: ListId,
    pub leaves: LeafProof,
    pub slots: Hash,
}

/// What one call remembers between rounds. Its times are the clock's elapsed ones.
pub struct RetryState<'a> {
    outbox: &'a Outbox,
    /// Whether this call is to pay an ID.
    pub(super) is_ordered: &'a (dyn Fn(&IdempotencyKey) -> bool + Sync),
    deadline: Duration,
    next_resubmit: Duration,
    refusals: u32,
    /// The refusal that has repeated, and the nonce of the call that met it.
    refused: Option<(Refusal, u32)>,
    /// The inbox page that it last tried to take in.
    pub page: Option<u32>,
    /// What it has noted of its holding in each asset.
    pub intakes: BTreeMap<AssetId, Intake>,
    /// How many calls it has handed to a node.
    pub dispatched: u64,
    /// Whether the next round has work to do without a new block.
    pub is_eager: bool,
    /// Whether it takes part in a cycle.
    pub is_clearing: bool,
    /// The line that it is paying, if that is a list's.
    pub listing: Option<Listing>,
}

impl RetryState<'_> {
    /// Waits at least this much longer.
    pub fn extend(&mut self, time: Duration) {
        self.deadline = self.deadline.max(self.outbox.clock.elapsed() + time);
    }

    /// Starts its timeout anew, because a part of its work is done.
    pub fn renew(&mut self) {
        self.deadline = self.outbox.clock.elapsed() + self.outbox.timeout;
        (self.refusals, self.refused) = (0, None);
    }

    /// Whether a node has refused one of its calls since it last made progress.
    pub fn has_met_refusal(&self) -> bool {
        self.refusals > 0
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
    pub finalized: Final<'a>,
    /// A node can forge it. It may choose the next call or delay one, and nothing that is reported rests on it.
    pub best: Snapshot<'a>,
    /// The account's key epoch, which is the same at both.
    pub epoch: Epoch,
    /// The wallet's attempts that are still to run after `best`.
    pub flight: Vec<Attempt>,
    /// The payments of the attempts whose nonces `best` has used, and `finalized` has not.
    pub landing: Vec<PaymentId>,
    /// The steps of the wallet's attempts when the round began.
    steps: Vec<Step>,
    /// The assets with any activity, once the journal has read all of it up to `finalized`.
    synced: OnceLock<Vec<AssetId>>,
}

impl Round<'_> {
    /// What a new call builds on. A call's lifetime counts from the last final block, so that must be recent.
    pub fn basis(&self) -> Result<Basis<'_>> {
        let lag = self.best.block.number.saturating_sub(self.finalized.block.number);
        let basis = Basis { best: self.best, finalized: self.finalized, flight: &self.flight };
        (lag <= LIFETIME / 2).then_some(basis).ok_or(Error::Stalled)
    }

    /// Fails if the asset's issuer has stopped `payer` from sending, or `payee` from receiving.
    pub async fn check_controls(
        &self,
        asset: &AssetInfo,
        payer: Option<Address>,
        payee: Option<Address>,
    ) -> Result<()> {
        if check_controls(&self.best, asset, payer, payee).await.is_ok() {
            return Ok(());
        }
        Err(Error::confirmed_by(check_controls(&self.finalized, asset, payer, payee).await))
    }

    /// Fails, for the time being, unless only this journal's attempts lie between the final block and `from`.
    ///
    /// The chain cannot see that a line of a cycle, or a slot in a circle, pays the same ID as another payment. It does
    /// admit each debit only right after the one that it builds on, and the wallet has read all of those.
    pub fn check_knows_steps_to(&self, from: &Position<'_>) -> Result<()> {
        let in_flight = self.flight.iter().filter_map(|it| Some(&it.step.as_ref()?.1));
        let steps = Vec::from_iter(self.steps.iter().chain(in_flight));
        let earlier = |&(seq, allowance): &_| {
            let step = steps.iter().find(|it| (it.seq + 1, it.after) == (seq, allowance))?;
            Some((step.seq, step.before))
        };
        let mut heads =
            std::iter::successors(Some((from.holding.seq, from.holding.allowance)), earlier);
        let is_known = heads.any(|it| it == (from.final_holding.seq, from.final_holding.allowance));
        is_known.then_some(()).ok_or(Error::Unconfirmed)
    }

    /// Whether a call that prepares for payments is under way. Nothing is built on top of one.
    pub fn is_preparing(&self) -> bool {
        self.flight.iter().any(|attempt| attempt.payments.0.is_empty())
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
            refused: None,
            page: None,
            intakes: BTreeMap::new(),
            dispatched: 0,
            is_eager: false,
            is_clearing: false,
            listing: None,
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

    async fn submit_each(
        &self,
        has_steps: bool,
        next: impl AsyncFn(&Snapshot<'_>) -> Result<Option<Call>>,
    ) -> Result<()> {
        let mut last = None;
        self.drive(async |round, state| {
            if round.is_preparing() {
                return Ok(None);
            }
            let finalized: &Snapshot<'_> = &round.finalized;
            let Ok(call) = next(&round.best).await else {
                return Err(Error::confirmed_by(next(finalized).await));
            };
            let Some(call) = call else {
                return Ok(next(finalized).await?.is_none().then_some(()));
            };
            if has_steps && last.replace(call.clone()).is_some_and(|it| it != call) {
                state.renew();
            }
            self.attempt(round, state, call, &[]).await.map(|()| None)
        })
        .await
    }

    /// Sends the call that `next` makes of a block, until it makes none of a final one.
    pub async fn submit_until_final(
        &self,
        next: impl AsyncFn(&Snapshot<'_>) -> Result<Option<Call>>,
    ) -> Result<()> {
        self.submit_each(false, next).await
    }

    /// The same, for work of many calls, each of which has the whole timeout.
    pub async fn submit_in_steps(
        &self,
        next: impl AsyncFn(&Snapshot<'_>) -> Result<Option<Call>>,
    ) -> Result<()> {
        self.submit_each(true, next).await
    }

    async fn round<T>(
        &self,
        state: &mut RetryState<'_>,
        step: &mut impl AsyncFnMut(&Round<'_>, &mut RetryState<'_>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let (_lock, finalized) = self.lock_and_reconcile().await?;
        let mut best = self.view.chain.best().await?;
        if best.block.number <= finalized.block.number {
            best = *finalized;
        }
        let epoch = finalized.rekeys(&self.view.address()).await?.len() as Epoch;
        let is_rekeying = best.rekeys(&self.view.address()).await?.len() as Epoch != epoch;
        let mut flight = self.in_flight(&best).await?;
        if !flight.is_empty() {
            self.drop_unwanted(&mut flight, state).await?;
        }
        let (landing, steps) = self.landing(&flight)?;
        let round =
            Round { finalized, best, epoch, flight, landing, steps, synced: OnceLock::new() };
        // A refusal is only the node's word, so it is reported once no call that met it can run.
        if let Some((_, nonce)) = state.refused {
            let mut refused = self.journal.attempts()?;
            refused.retain(|attempt| attempt.is_abandoned && attempt.nonce <= nonce);
            if !refused.is_empty() {
                return self.displace(&round, &refused).await.map(|()| None);
            }
        }
        // IDs and proofs depend on the account's keys.
        let result = if is_rekeying { Err(Error::Unconfirmed) } else { step(&round, state).await };
        if !matches!(result, Ok(_) | Err(Error::Unconfirmed)) {
            return result;
        }
        // Only now, so that a call which is refused sends nothing at all.
        if self.clock.elapsed() >= state.next_resubmit {
            state.next_resubmit = self.clock.elapsed() + RESUBMIT_EVERY;
            self.resubmit(self.in_flight(&best).await?, state).await?;
        }
        result
    }

    /// Brings the journal up to the `round`'s final block, unless it is. Returns the assets with any activity.
    pub async fn sync<'r>(&self, round: &'r Round<'_>) -> Result<&'r [AssetId]> {
        if let Some(assets) = round.synced.get() {
            return Ok(assets);
        }
        let assets = self.indexer.sync(&round.finalized).await?;
        Ok(round.synced.get_or_init(|| assets))
    }

    /// Sends `call`, with the `entries` of its payments. If the pool turns it away, a later round builds another.
    pub async fn attempt(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        call: Call,
        entries: &[Entry],
    ) -> Result<()> {
        self.check_mandate(&round.finalized, &call).await?;
        if let Some((refusal, _)) = &state.refused {
            return Err(Error::Refused(refusal.clone()));
        } else if state.dispatched == 0 {
            self.check_may_act(round, &call).await?;
        }
        let nonce = self.next_nonce(round).await?;
        match self.dispatch(round, call, nonce, entries).await? {
            Ok(()) => {
                state.dispatched += 1;
                Ok(())
            }
            Err(Refusal::Taken) => Ok(()),
            Err(Refusal::Busy) => Err(Error::Busy),
            Err(refusal) => {
                state.refusals += 1;
                state.refused = (state.refusals >= MAX_REFUSALS).then_some((refusal, nonce));
                Ok(())
            }
        }
    }
}
