//! The executor's main loop.

use crate::{
    backend::{BackendError, Engine},
    quorum::{self, TURN_BLOCKS, Tally},
    rpc::{self, Ballot, Board, Status},
};
use jsonrpsee::http_client::HttpClient;
use std::{
    collections::BTreeMap, convert::Infallible, io, net::SocketAddr, sync::Arc, time::Instant,
};
use tacit_client::{Call, Client, Keypair, Refusal, Snapshot};
use tacit_protocol::*;
use tokio::sync::watch;

/// How to run an executor.
pub struct Settings {
    /// A client of the validators. Settlements are not gossiped, so each goes to all of them.
    pub client: Client,
    /// The executor's key.
    pub key: Keypair,
    /// Where to answer other executors.
    pub listen: SocketAddr,
    /// The other executors' URLs.
    pub peers: Vec<String>,
    /// Where to compute.
    pub engine: Engine,
}

/// Why an executor could not start, or could not finish one round.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The backend cannot compute a batch.
    #[error(transparent)]
    Backend(#[from] BackendError),
    /// No node gives a useful answer.
    #[error(transparent)]
    Client(#[from] tacit_client::Error),
    /// The address is in use, or not this machine's.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, #[source] io::Error),
    /// A peer's URL does not parse.
    #[error("a peer's URL must look like http://HOST:PORT")]
    BadPeer,
    /// The executor's key is not in the chain's set.
    #[error("this executor's key is not in the executor set")]
    NotMember,
}

/// Runs an executor until the future is dropped. It needs tokio's multi-threaded runtime.
pub async fn run(settings: Settings) -> Result<Infallible, Error> {
    let Settings { client, key, listen, peers, engine } = settings;
    let peers = peers.iter().map(|url| rpc::peer(url).map_err(|_| Error::BadPeer));
    let peers = peers.collect::<Result<_, _>>()?;
    tracing::info!("computing on {}", engine.device());

    let status = Status { device: engine.device(), batches: 0, terms: 0, last_batch_micros: 0 };
    let (board, answers) = watch::channel(Board { status, votes: BTreeMap::new() });
    let (address, _server) =
        rpc::serve(listen, answers).await.map_err(|e| Error::Listen(listen, e))?;
    tracing::info!("executor {} listens on {address}", key.public_key().to_account_id());

    let mut ticks = client.ticks();
    let courier = Arc::new(Courier { client, key, peers });
    let mut service = Service { courier, engine, board, computed: BTreeMap::new() };
    let mut last_trouble = None;
    loop {
        let trouble = service.follow().await.err().map(|error| error.to_string());
        if trouble != last_trouble {
            match &trouble {
                Some(why) => tracing::warn!("abstaining: {why}"),
                None => tracing::info!("following the chain again"),
            }
        }
        last_trouble = trouble;
        ticks.next().await;
    }
}

struct Computed {
    results: Results,
    vote: Vote,
    /// The first block at which to submit it, or to submit it again.
    due: BlockNumber,
}

struct Service {
    courier: Arc<Courier>,
    engine: Engine,
    board: watch::Sender<Board>,
    computed: BTreeMap<Ballot, Computed>,
}

impl Service {
    /// Votes on every batch that is open at the best block, and settles those whose turn has come.
    async fn follow(&mut self) -> Result<(), Error> {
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
                let genesis = courier.client.genesis();
                let tally = Tally { genesis, set: set.clone(), batch, own: computed.vote.clone() };
                tokio::spawn(courier.clone().settle(tally, computed.results.clone()));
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
        let Courier { client, key, .. } = &*self.courier;
        let position = set.members.iter().position(|member| *member == key.public_key().0);
        let executor = position.ok_or(Error::NotMember)? as u32;
        let work = at.work(batch.id).await?.ok_or(BackendError::Malformed)?;

        let start = Instant::now();
        let cells = tokio::task::block_in_place(|| self.engine.compute(&work))?;
        let micros = start.elapsed().as_micros() as u64;
        let results = results_hash(&cells);
        let signature = key.sign(&batch.digest(&client.genesis(), set.id, &results)).0;
        let vote = Vote { executor, results, signature };

        let terms: usize = work.jobs.iter().map(|job| job.operations.len()).sum();
        tracing::info!(batch = batch.id, cells = cells.len(), terms, micros, "computed");
        self.board.send_modify(|Board { status, votes }| {
            votes.insert(Ballot::new(set.id, batch), vote.clone());
            *status = Status {
                device: self.engine.device(),
                batches: status.batches + 1,
                terms: status.terms + terms as u64,
                last_batch_micros: micros,
            };
        });
        let due = quorum::turn(batch, executor, set.members.len() as u32);
        Ok(Computed { results: Results::truncate_from(cells), vote, due })
    }
}

/// Carries results to the chain.
struct Courier {
    client: Client,
    key: Keypair,
    peers: Vec<HttpClient>,
}

impl Courier {
    async fn settle(self: Arc<Self>, tally: Tally, results: Results) {
        let batch = tally.batch.id;
        let Some(votes) = tally.gather(&self.peers).await else {
            return tracing::warn!(batch, "no majority yet");
        };
        match self.submit(&Settlement { batch, results, votes }).await {
            Ok(answers)
                if answers.iter().any(|a| matches!(a, Ok(Ok(()) | Err(Refusal::Taken)))) =>
            {
                tracing::info!(batch, "submitted");
            }
            Ok(answers) => tracing::warn!(batch, "no node took the settlement: {answers:?}"),
            Err(error) => tracing::warn!(batch, "cannot submit: {error}"),
        }
    }

    async fn submit(&self, settlement: &Settlement) -> Result<Vec<Answer>, tacit_client::Error> {
        let anchor = self.client.finalized().await?.block;
        let extrinsic = self.client.sign(&self.key, Call::settle(settlement), 0, anchor).await?;
        Ok(self.client.broadcast(&extrinsic).await)
    }
}

type Answer = Result<Result<(), Refusal>, tacit_client::Error>;
