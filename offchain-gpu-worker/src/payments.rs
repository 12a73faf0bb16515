//! Computing and settling batches of payments.

use crate::{
    Error,
    backend::{self, BackendError, Engine},
    quorum::{self, TURN_BLOCKS},
    rpc::{Ballot, Published},
    vote_submitter::VoteSubmitter,
};
use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};
use tacit_client::{Call, LEDGER, Snapshot};
use tacit_protocol::*;
use tokio::{sync::watch, task::block_in_place};

/// Blocks between looks at the roster, unless the executor set changes.
const ROSTER_BLOCKS: BlockNumber = 32;

struct Computed {
    results: Results,
    vote: Vote,
    /// The first block at which to submit it, or to submit it again.
    due: BlockNumber,
}

pub struct Payments {
    submitter: Arc<VoteSubmitter>,
    engine: Engine,
    published: watch::Sender<Published>,
    computed: BTreeMap<Ballot, Computed>,
    /// The executor set, and the stretch of blocks, for which the peers are known.
    peers_of: Option<(u32, BlockNumber)>,
}

/// With the recheck on, the chain computes the results anyway. Executors are upgraded before the runtime is, and
/// settle for the first release's until then.
async fn needs_results(submitter: &VoteSubmitter, at: &Snapshot<'_>) -> Result<bool, Error> {
    Ok(!(at.overview().await?.recheck
        && submitter.client.has_call(LEDGER, "settle_by_digest").await?))
}

impl Payments {
    pub fn new(
        submitter: Arc<VoteSubmitter>,
        engine: Engine,
        published: watch::Sender<Published>,
    ) -> Self {
        Self { submitter, engine, published, computed: BTreeMap::new(), peers_of: None }
    }

    fn publish_device(&self) {
        let (device, metrics) = (self.engine.device(), &self.submitter.metrics);
        metrics.note_gpus("payments", self.engine.health());
        if self.published.borrow().status.device != device {
            metrics.note_device(&device);
            self.published.send_modify(|published| published.status.device = device);
        }
    }

    /// Votes on every batch that is open at the best block, and settles those whose turn has come.
    pub async fn follow(&mut self) -> Result<(), Error> {
        block_in_place(|| self.engine.refresh(Instant::now()));
        self.publish_device();
        let submitter = self.submitter.clone();
        let best = submitter.client.best().await?;
        let (set, batches) = best.batches().await?;
        let ballots: Vec<_> = batches.iter().map(|batch| Ballot::new(set.id, batch)).collect();
        self.computed.retain(|ballot, _| ballots.contains(ballot));
        self.published.send_modify(|published| {
            published.votes.retain(|ballot, _| ballots.contains(ballot));
            published.set.clone_from(&set);
        });
        let stretch = Some((set.id, best.block.number / ROSTER_BLOCKS));
        if self.peers_of != stretch {
            submitter.find_peers(&best).await?;
            self.peers_of = stretch;
        }
        let waited = batches.first().map_or(0, |it| best.block.number.saturating_sub(it.opened));
        submitter.metrics.oldest_batch.set((submitter.client.slot() * waited).as_secs_f64());

        for (batch, ballot) in batches.into_iter().zip(ballots) {
            let mut computed = match self.computed.remove(&ballot) {
                Some(computed) => computed,
                None => self.compute(&best, &set, &batch).await?,
            };
            if best.block.number >= computed.due {
                computed.due = best.block.number.saturating_add(TURN_BLOCKS);
                let results =
                    needs_results(&submitter, &best).await?.then(|| computed.results.clone());
                submitter.settle((&set, batch, &computed.vote), move |votes| match results {
                    Some(results) => {
                        Call::Settle { settlement: Settlement { batch: batch.id, results, votes } }
                    }
                    None => Call::SettleByDigest { batch: batch.id, votes },
                });
            }
            self.computed.insert(ballot, computed);
        }

        // Last, so that no vote waits for them.
        let lag =
            best.block.number.saturating_sub(submitter.client.finalized().await?.block.number);
        submitter.metrics.finality_lag.set(lag.into());
        submitter.metrics.pending_terms.set(best.overview().await?.pending_terms.into());
        submitter.position(&set).map(drop)
    }

    async fn compute(
        &mut self,
        at: &Snapshot<'_>,
        set: &ExecutorSet,
        batch: &Batch,
    ) -> Result<Computed, Error> {
        let due = quorum::turn(batch, self.submitter.position(set)?, set.members.len() as u32);
        let metrics = &self.submitter.metrics;
        let fetching = metrics.time("fetch");
        let work = Arc::new(at.work(batch.id).await?.ok_or(BackendError::Malformed)?);
        drop(fetching);
        tracing::debug!(batch = batch.id, "fetched");

        let computing = metrics.time("compute");
        let cells = block_in_place(|| self.engine.compute(&work))?;
        let micros = Duration::from_secs_f64(computing.stop_and_record()).as_micros() as u64;
        self.publish_device();
        let vote = self.submitter.vote(set, batch, results_hash(&cells))?;

        let terms = backend::terms(&work);
        let results = hex::encode(vote.results);
        tracing::info!(batch = batch.id, cells = cells.len(), terms, micros, %results, "computed");
        metrics.note_batch(cells.len(), terms);
        self.published.send_modify(|Published { status, votes, .. }| {
            votes.insert(Ballot::new(set.id, batch), vote.clone());
            status.batches += 1;
            status.terms += terms as u64;
            status.cells += cells.len() as u64;
            status.batch_micros += micros;
            status.last_batch_micros = micros;
        });
        Ok(Computed { results: Results::truncate_from(cells), vote, due })
    }
}
