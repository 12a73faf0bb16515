//! Following the chain's queue of runs, voting on them and settling them.

use super::{
    DepotSettings, DevicePool,
    assembler::{Assembler, WAITING_REQUESTS},
    depot,
    gate::DepotGate,
    run_queue::{QueuedRun, RunQueue, Stage},
    store::Store,
    user::User,
    worker,
};
use crate::{
    Error,
    device::DeviceThreads,
    quorum::{self, TURN_BLOCKS},
    rpc::{Ballot, Published},
    vote_submitter::VoteSubmitter,
};
use jsonrpsee::server::ServerHandle;
use std::{
    collections::BTreeMap,
    net::SocketAddr,
    sync::Arc,
    time::{Duration, SystemTime},
};
use tacit_client::{Call, Snapshot, depot::Depot};
use tacit_programs::{Endpoint, Outcome, Plan, RunSettlement, Url};
use tacit_protocol::{Batch, BlockNumber, ExecutorSet, Vote};
use tokio::{
    sync::{mpsc, watch},
    task::block_in_place,
};

const SWEEP_EVERY: Duration = Duration::from_secs(600);

pub struct Runs {
    submitter: Arc<VoteSubmitter>,
    published: watch::Sender<Published>,
    gate: Arc<DepotGate>,
    run_queue: Arc<RunQueue>,
    assembler: Arc<Assembler>,
    url: Url,
    /// Each vote, and the first block at which to submit it, or to submit it again.
    votes: BTreeMap<Ballot, (Vote, BlockNumber)>,
    next_announcement: BlockNumber,
    next_sweep: SystemTime,
    _server: ServerHandle,
    _worker: DeviceThreads,
}

impl Drop for Runs {
    fn drop(&mut self) {
        self.run_queue.close();
    }
}

fn public_url(given: Option<String>, address: SocketAddr) -> Option<Url> {
    let url =
        given.or_else(|| (!address.ip().is_unspecified()).then(|| format!("http://{address}")))?;
    Depot::is_url(&url).then_some(url)?.into_bytes().try_into().ok()
}

impl Runs {
    /// Opens the store, and starts the depot and the worker.
    pub fn start(
        submitter: Arc<VoteSubmitter>,
        mut device_pool: DevicePool,
        DepotSettings { listen, url, folder, quota }: DepotSettings,
        published: watch::Sender<Published>,
    ) -> Result<Self, Error> {
        let store = Store::open(&folder, quota).map_err(|error| Error::Folder(folder, error))?;
        let run_queue = Arc::new(RunQueue::new(store));
        let (client, key) = (&submitter.client, submitter.key.public_key().0);
        let gate = Arc::new(DepotGate::new(client.genesis(), key, client.slot(), client.clone()));
        let (requests, received) = mpsc::channel(WAITING_REQUESTS);
        let assembler =
            Arc::new(Assembler::new(client.clone(), submitter.key.clone(), run_queue.clone()));
        // It ends with the depot, which sends its requests.
        tokio::spawn(assembler.clone().serve(received));
        let chain = Box::new(client.clone());
        let methods = depot::Depot {
            run_queue: run_queue.clone(),
            published: published.subscribe(),
            chain,
            requests,
        };
        let server = depot::serve(listen, gate.clone(), methods);
        let (address, _server) = server.map_err(|e| Error::Listen(listen, e))?;
        let url = public_url(url, address).ok_or(Error::BadDepotUrl)?;
        tracing::info!("the depot listens on {address}");

        let (queue, counters) = (run_queue.clone(), published.clone());
        let metrics = submitter.metrics.clone();
        let mut thread = DeviceThreads::default();
        thread.spawn(move || {
            let mut last_served = User::Member(0);
            while let Some(runs) = worker::work(&queue, &mut device_pool, &mut last_served) {
                metrics.note_gpus("runs", device_pool.health());
                counters.send_modify(|Published { status, .. }| {
                    status.runs += runs as u64;
                    status.run_devices = device_pool.devices();
                });
            }
        });
        let (votes, next_sweep) = (BTreeMap::new(), SystemTime::now());
        Ok(Self {
            submitter,
            published,
            gate,
            run_queue,
            assembler,
            url,
            votes,
            next_announcement: 0,
            next_sweep,
            _server,
            _worker: thread,
        })
    }

    /// Returns when there is something new to evaluate, or to vote on.
    pub async fn decided(&self) {
        self.run_queue.decided.notified().await;
    }

    /// Does what is due at the best block.
    pub async fn follow(&mut self) -> Result<(), Error> {
        if SystemTime::now() >= self.next_sweep {
            self.next_sweep = SystemTime::now() + SWEEP_EVERY;
            block_in_place(|| self.run_queue.store.sweep(SystemTime::now()));
        }
        let submitter = self.submitter.clone();
        let best = submitter.client.best().await?;
        let (set, endpoints) = best.endpoints().await?;
        self.gate.follow(best.block.number, &set);
        let announced = endpoints.into_iter().nth(submitter.position(&set)? as usize).flatten();
        self.announce(best.block.number, announced).await;

        let (queued_runs, mut earlier) =
            (self.sync_queue(&best).await?, std::mem::take(&mut self.votes));
        submitter.metrics.queued_runs.set(queued_runs.len() as f64);
        for (queued, batch) in queued_runs {
            if let Some(outcome) = self.outcome(&queued, best.block.number) {
                let ballot = Ballot::new(set.id, &batch);
                let (vote, mut due) = match earlier.remove(&ballot) {
                    Some(voted) => voted,
                    None => self.vote(&set, batch, outcome, best.block.number)?,
                };
                if best.block.number >= due {
                    due = best.block.number.saturating_add(TURN_BLOCKS);
                    submitter.settle((&set, batch, &vote), move |votes| Call::SettleRun {
                        settlement: RunSettlement { run: queued.id, outcome, votes },
                    });
                }
                self.votes.insert(ballot, (vote, due));
            }
        }
        let votes = self.votes.iter().map(|(&ballot, (vote, _))| (ballot, vote.clone())).collect();
        self.published.send_modify(|published| published.run_votes = votes);
        Ok(())
    }

    async fn announce(&mut self, now: BlockNumber, announced: Option<Endpoint>) {
        if now >= self.next_announcement
            && announced.as_ref().is_none_or(|last| last.url != self.url)
        {
            self.next_announcement = now.saturating_add(TURN_BLOCKS);
            let revision = announced.map_or(1, |last| last.revision.saturating_add(1));
            let endpoint = Endpoint { revision, url: self.url.clone() };
            let call = Call::Announce { executor: self.submitter.key.public_key().0, endpoint };
            self.submitter.deliver(call, "the depot's address").await;
        }
    }

    /// Makes the run queue match the chain's `at` a block. A fork can give a run another batch, which
    /// leaves its work as it was.
    async fn sync_queue(&self, at: &Snapshot<'_>) -> Result<Vec<(Arc<QueuedRun>, Batch)>, Error> {
        let (mut queued_runs, mut batches): (Vec<_>, Vec<_>) =
            self.assembler.due(at).await?.into_iter().unzip();
        for (id, run) in at.queue().await? {
            batches.push(run.batch);
            queued_runs.push(match self.run_queue.get(id) {
                Some(queued) if queued.run.batch.inputs == run.batch.inputs => queued,
                _ => {
                    let listing = at.program(&run.request.program).await?;
                    let plan = listing.and_then(|listing| Plan::new(listing.program).ok());
                    let unreadable = || tacit_client::Error::Incompatible("program".into());
                    let member = at.sponsorship(&run.owner).await?.map(|it| it.member);
                    QueuedRun::new(id, run, plan.ok_or_else(unreadable)?, member).into()
                }
            });
        }
        self.run_queue.set(&queued_runs);
        Ok(queued_runs.into_iter().zip(batches).collect())
    }

    /// What `queued` has come to. After a restart, this is also what finds its bytes on the disk.
    fn outcome(&self, queued: &QueuedRun, now: BlockNumber) -> Option<Outcome> {
        match block_in_place(|| self.run_queue.lacking(queued)) {
            Ok(lacking) if !lacking.is_empty() && now >= queued.run.upload_deadline() => {
                self.run_queue.advance(queued, Stage::Receiving, Stage::Decided(Outcome::Missing));
            }
            Ok(_) => {}
            Err(error) => {
                tracing::warn!("cannot read the bytes of {}: {error}", queued.id);
                self.run_queue.advance(queued, Stage::Receiving, Stage::Abstained);
            }
        }
        if let Stage::Decided(outcome) = queued.stage() { Some(outcome) } else { None }
    }

    fn vote(
        &self,
        set: &ExecutorSet,
        batch: Batch,
        outcome: Outcome,
        now: BlockNumber,
    ) -> Result<(Vote, BlockNumber), Error> {
        let vote = self.submitter.vote(set, &batch, outcome.digest())?;
        // Runs take any length of time, so turns count from their end.
        let due =
            quorum::turn(&Batch { opened: now, ..batch }, vote.executor, set.members.len() as u32);
        Ok((vote, due))
    }
}
