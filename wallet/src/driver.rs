//! The loop that every call runs in: look at the chain, do what is due, wait for a block.

use crate::{Entry, Error, Wallet, error::Result, outbox::Attempt};
use std::{
    fmt,
    time::{Duration, Instant},
};
use tacit_client::{Call, LIFETIME, Refusal, Snapshot};
use tacit_protocol::BlockNumber;

const RESUBMIT_EVERY: Duration = Duration::from_secs(3);
/// A pool can lag a block behind the state that a call was built on, so a refusal is final only
/// when it repeats.
const MAX_REFUSALS: u32 = 3;

/// A stage of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Making a proving key, which happens once on each machine.
    GeneratingKeys,
    /// Closing the inbox page that credits are arriving in.
    Sealing,
    /// Making received money spendable.
    Refreshing,
    /// Encrypting and proving.
    Proving,
    /// Submitting a payment from the journal again, because the node's pool lacks it.
    Resubmitting,
    /// The payment has reached this status.
    Reached(crate::Status),
    /// A run is on the chain, and its bytes are on their way to the executors.
    Queued(tacit_programs::RunId),
    /// An audit has read this many accounts.
    Audited(usize),
    /// An audit has come to the first of these blocks, and ends at the second.
    Scanned(BlockNumber, BlockNumber),
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GeneratingKeys => f.write_str("generating a proving key (once)"),
            Self::Sealing => f.write_str("sealing"),
            Self::Refreshing => f.write_str("refreshing"),
            Self::Proving => f.write_str("proving"),
            Self::Resubmitting => {
                f.write_str("resubmitting a payment that was already in the journal")
            }
            Self::Reached(status) => status.fmt(f),
            Self::Queued(run) => write!(f, "queued as {run}"),
            Self::Audited(count) => write!(f, "read {count} accounts"),
            Self::Scanned(block, last) => write!(f, "at block {block} of {last}"),
        }
    }
}

/// What one call remembers between rounds.
pub struct Run {
    deadline: Instant,
    next_resubmit: Instant,
    refusals: u32,
    /// The inbox page that it last tried to take in.
    pub page: Option<u32>,
    /// How many calls it has handed to a node.
    pub dispatched: u64,
    /// Whether the next round has work to do without a new block.
    pub is_eager: bool,
}

impl Run {
    /// Waits at least this much longer.
    pub fn extend(&mut self, time: Duration) {
        self.deadline = self.deadline.max(Instant::now() + time);
    }

    /// Starts its `patience` anew, because a part of its work is done.
    pub fn renew(&mut self, patience: Duration) {
        (self.deadline, self.refusals) = (Instant::now() + patience, 0);
    }
}

/// The chain in one round.
#[derive(Clone)]
pub struct Round<'a> {
    pub finalized: Snapshot<'a>,
    pub best: Snapshot<'a>,
    /// The wallet's attempts that are still to run after `best`.
    pub flight: Vec<Attempt>,
}

impl Round<'_> {
    /// A call's lifetime counts from the last final block, so that must be recent.
    pub fn check_finality(&self) -> Result<()> {
        let lag = self.best.block.number.saturating_sub(self.finalized.block.number);
        if lag > LIFETIME / 2 { Err(Error::Stalled) } else { Ok(()) }
    }
    /// Whether a call that prepares for payments is under way. Nothing is built on top of one.
    pub fn is_preparing(&self) -> bool {
        self.flight.iter().any(|attempt| attempt.payment.is_none())
    }
}

impl Wallet {
    /// Calls `step` under the wallet's lock, once for each change of the chain, until it has a
    /// result or the wallet's patience ends.
    pub(crate) async fn drive<T>(
        &self,
        mut step: impl AsyncFnMut(&Round<'_>, &mut Run) -> Result<Option<T>>,
    ) -> Result<T> {
        let (mut ticks, start) = (self.client.ticks(), Instant::now());
        let mut run = Run {
            deadline: start + self.patience,
            next_resubmit: start,
            refusals: 0,
            page: None,
            dispatched: 0,
            is_eager: false,
        };
        loop {
            let outcome = self.round(&mut run, &mut step).await;
            let trouble = match outcome {
                Ok(Some(result)) => return Ok(result),
                Ok(None) if std::mem::take(&mut run.is_eager) => continue,
                Ok(None) => Error::TimedOut,
                Err(error) if error.is_transient() => error,
                Err(error) => return Err(error),
            };
            if Instant::now() >= run.deadline
                || tokio::time::timeout_at(run.deadline.into(), ticks.next()).await.is_err()
            {
                return Err(trouble);
            }
        }
    }

    /// Sends the call that `next` makes of a block, until it makes none of a final one.
    pub(crate) async fn bring_about(
        &self,
        next: impl AsyncFn(&Snapshot<'_>) -> Result<Option<Call>>,
    ) -> Result<()> {
        self.drive(async |round, run| {
            if round.is_preparing() {
                return Ok(None);
            }
            match next(&round.best).await? {
                Some(call) => self
                    .attempt(round, run, Attempt::new(call, round.finalized.block), None)
                    .await
                    .map(|()| None),
                None => Ok(next(&round.finalized).await?.is_none().then_some(())),
            }
        })
        .await
    }

    async fn round<T>(
        &self,
        run: &mut Run,
        step: &mut impl AsyncFnMut(&Round<'_>, &mut Run) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let _lock = self.locks.wallet(self.patience).await?;
        let finalized = self.client.finalized().await?;
        self.reconcile(&finalized).await?;
        let best = self.client.best().await?;
        let result =
            step(&Round { finalized, best, flight: self.in_flight(&best).await? }, run).await?;
        // Only now, so that a call which is refused sends nothing at all.
        if Instant::now() >= run.next_resubmit {
            run.next_resubmit = Instant::now() + RESUBMIT_EVERY;
            self.resubmit(self.in_flight(&best).await?).await?;
        }
        Ok(result)
    }

    /// Sends a new attempt. If the pool turns it away, a later round builds another.
    pub(crate) async fn attempt(
        &self,
        round: &Round<'_>,
        run: &mut Run,
        attempt: Attempt,
        entry: Option<Entry>,
    ) -> Result<()> {
        self.check_mandate(&round.best, &attempt.call).await?;
        match self.dispatch(attempt, entry, &round.flight).await? {
            Ok(()) => {
                run.dispatched += 1;
                Ok(())
            }
            Err(Refusal::Taken) => Ok(()),
            Err(Refusal::Busy) => Err(Error::Busy),
            Err(refusal) => {
                run.refusals += 1;
                if run.refusals < MAX_REFUSALS { Ok(()) } else { Err(Error::Refused(refusal)) }
            }
        }
    }

    /// Notes that the run has moved on to `page`. A long inbox is no reason to time out.
    pub(crate) fn reach_page(&self, run: &mut Run, page: u32) {
        if run.page.replace(page).is_some_and(|last| last != page) {
            run.renew(self.patience);
        }
    }
}
