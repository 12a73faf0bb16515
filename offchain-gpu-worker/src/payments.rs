//! Computing and settling batches of payments.

use crate::{
    Error,
    backend::{BackendError, Engine},
    courier::Courier,
    quorum::{self, TURN_BLOCKS},
    rpc::{Ballot, Board},
};
use std::{collections::BTreeMap, sync::Arc, time::Instant};
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;
use tokio::sync::watch;

struct Computed {
    results: Results,
    vote: Vote,
    /// The first block at which to submit it, or to submit it again.
    due: BlockNumber,
}

pub struct Payments {
    courier: Arc<Courier>,
    engine: Engine,
    board: watch::Sender<Board>,
    computed: BTreeMap<Ballot, Computed>,
}

impl Payments {
    pub fn new(courier: Arc<Courier>, engine: Engine, board: watch::Sender<Board>) -> Self {
        Self { courier, engine, board, computed: BTreeMap::new() }
    }

    /// Votes on every batch that is open at the best block, and settles those whose turn has come.
    pub async fn follow(&mut self) -> Result<(), Error> {
        let courier = self.courier.clone();
        let best = courier.client.best().await?;
        let (set, batches) = best.batches().await?;
        let ballots: Vec<_> = batches.iter().map(|batch| Ballot::new(set.id, batch)).collect();
        self.computed.retain(|ballot, _| ballots.contains(ballot));
        self.board.send_modify(|board| board.votes.retain(|ballot, _| ballots.contains(ballot)));

        for (batch, ballot) in batches.into_iter().zip(ballots) {
            let mut computed = match self.computed.remove(&ballot) {
                Some(computed) => computed,
                None => self.compute(&best, &set, &batch).await?,
            };
            if best.block.number >= computed.due {
                computed.due = best.block.number.saturating_add(TURN_BLOCKS);
                let results = computed.results.clone();
                courier.settle((&set, batch, &computed.vote), move |votes| {
                    Call::settle(&Settlement { batch: batch.id, results, votes })
                });
            }
            self.computed.insert(ballot, computed);
        }
        Ok(())
    }

    async fn compute(
        &mut self,
        at: &Snapshot<'_>,
        set: &ExecutorSet,
        batch: &Batch,
    ) -> Result<Computed, Error> {
        let due = quorum::turn(batch, self.courier.position(set)?, set.members.len() as u32);
        let work = at.work(batch.id).await?.ok_or(BackendError::Malformed)?;

        let start = Instant::now();
        let cells = tokio::task::block_in_place(|| self.engine.compute(&work))?;
        let micros = start.elapsed().as_micros() as u64;
        let vote = self.courier.vote(set, batch, results_hash(&cells))?;

        let terms: usize = work.jobs.iter().map(|job| job.operations.len()).sum();
        tracing::info!(batch = batch.id, cells = cells.len(), terms, micros, "computed");
        self.board.send_modify(|Board { status, votes, .. }| {
            votes.insert(Ballot::new(set.id, batch), vote.clone());
            status.device = self.engine.device();
            status.batches += 1;
            status.terms += terms as u64;
            status.last_batch_micros = micros;
        });
        Ok(Computed { results: Results::truncate_from(cells), vote, due })
    }
}
