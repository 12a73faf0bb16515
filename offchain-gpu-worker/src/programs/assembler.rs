//! Making an ordinary run of a joint one, by adding up its parties' keys and inputs.
//!
//! Parties may take days to upload, so nothing happens until one of them asks. It asks once it has found every
//! message sound, and again for as long as it waits. Parties upload to a majority only, so an executor takes what it
//! lacks from the other depots.

use super::{
    lock,
    messages::{DueRun, due_at},
    run_queue::{QueuedRun, RunQueue},
    user::User,
};
use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};
use tacit_client::{Address, Client, Keypair, Snapshot, depot::Depot};
use tacit_programs::{
    Bundle, KeySalt, Request, Run, RunId,
    execution::Fault,
    joint::{InputSum, JointPlan, JointRun, KeySum, Malformed, Round, Session},
};
use tacit_protocol::{Batch, BlockNumber, BoundedVec, Hash, Version};
use tokio::{
    sync::{Semaphore, mpsc},
    task::{JoinSet, block_in_place},
    time::timeout,
};

/// Requests that wait to be looked at. Any more are dropped, and their wallets ask again.
pub const WAITING_REQUESTS: usize = 256;
/// The most runs that are remembered at once, and the most of one proposer's member.
const MAX_RUNS: usize = 256;
const MAX_RUNS_PER_USER: usize = 64;
/// Runs that are added up at once. Each holds all its inputs in memory.
const AT_ONCE: usize = 2;
/// After this long a run is assembled anew, in case some of its bytes were lost.
const KEPT_FOR: Duration = Duration::from_secs(20 * 60);
/// How soon to try again for a run whose bytes could not be had.
const RETRY_AFTER: Duration = Duration::from_secs(2);
const PEER_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("no depot serves one of its messages")]
    Missing,
    #[error("its program does not compile, or does not fit its parties")]
    Program,
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Client(#[from] tacit_client::Error),
}

struct Entry {
    user: User,
    /// That user's runs are assembled one at a time, so that they leave others a turn.
    turn: Arc<Semaphore>,
    /// When it is forgotten, once it has had its turn.
    until: Option<Instant>,
    /// If it was assembled.
    queued: Option<Arc<QueuedRun>>,
}

/// The other depots, and which of them last had a blob. A run's are all on the same ones.
struct Peers(Vec<Depot>, AtomicUsize);

pub struct Assembler {
    client: Client,
    key: Keypair,
    run_queue: Arc<RunQueue>,
    entries: Mutex<BTreeMap<RunId, Entry>>,
    turns: Semaphore,
}

impl Assembler {
    pub fn new(client: Client, key: Keypair, run_queue: Arc<RunQueue>) -> Self {
        Self { client, key, run_queue, entries: Mutex::default(), turns: Semaphore::new(AT_ONCE) }
    }

    /// Assembles each run of `requests`, until they end.
    pub async fn serve(self: Arc<Self>, mut requests: mpsc::Receiver<DueRun>) {
        let mut tasks = JoinSet::new();
        while let Some(due) = requests.recv().await {
            while tasks.try_join_next().is_some() {}
            if let Some(turn) = self.admit(&due) {
                tasks.spawn(self.clone().work(due, turn));
            }
        }
    }

    /// The assembled runs that await results `at` a block.
    pub async fn due(
        &self,
        at: &Snapshot<'_>,
    ) -> Result<Vec<(Arc<QueuedRun>, Batch)>, tacit_client::Error> {
        lock(&self.entries)
            .retain(|_, entry| entry.until.is_none_or(|until| Instant::now() < until));
        let (assembled, mut due) = (
            Vec::from_iter(lock(&self.entries).values().filter_map(|it| it.queued.clone())),
            Vec::new(),
        );
        for queued in assembled {
            let batch = due_at(at, queued.id).await?.map(|(_, batch)| batch);
            match batch.filter(|batch| batch.inputs == queued.run.batch.inputs) {
                Some(batch) => due.push((queued, batch)),
                None => _ = lock(&self.entries).remove(&queued.id),
            }
        }
        Ok(due)
    }

    /// Gives a run an entry, if it has none and there is room, and returns its user's turn.
    fn admit(&self, DueRun { run, member, .. }: &DueRun) -> Option<Arc<Semaphore>> {
        let (user, mut entries) = (User::new(run.proposer.0, *member), lock(&self.entries));
        let own = Vec::from_iter(entries.values().filter(|entry| entry.user == user));
        if entries.contains_key(&run.id())
            || entries.len() >= MAX_RUNS
            || own.len() >= MAX_RUNS_PER_USER
        {
            return None;
        }
        let turn = own.first().map_or_else(|| Semaphore::new(1).into(), |entry| entry.turn.clone());
        entries.insert(run.id(), Entry { user, turn: turn.clone(), until: None, queued: None });
        Some(turn)
    }

    async fn work(self: Arc<Self>, due: DueRun, turn: Arc<Semaphore>) {
        let (id, _turns) = (due.run.id(), (turn.acquire().await, self.turns.acquire().await));
        let assembled = self
            .assemble(&due)
            .await
            .inspect_err(|why| tracing::warn!("{id} was not assembled: {why}"));
        let may_pass = matches!(assembled, Err(Failure::Missing | Failure::Client(_)));
        lock(&self.entries).entry(id).and_modify(|entry| {
            entry.until = Some(Instant::now() + if may_pass { RETRY_AFTER } else { KEPT_FOR });
            entry.queued = assembled.ok().map(Arc::new);
        });
        self.run_queue.decided.notify_one();
    }

    async fn assemble(
        &self,
        &DueRun { ref run, batch, member }: &DueRun,
    ) -> Result<QueuedRun, Failure> {
        let best = self.client.best().await?;
        let (listing, peers) =
            (best.joint_program(&run.proposal.program).await?, best.depots(&self.key).await?);
        let peers = Peers(peers.into_iter().flatten().collect(), AtomicUsize::new(0));
        let plan = listing.and_then(|listing| block_in_place(|| JointPlan::of(&listing.program)));
        let mut session =
            plan.and_then(|plan| Session::of(plan.into(), run).ok()).ok_or(Failure::Program)?;

        if let Some(party) = session.catalogue_party() {
            let body = self.body(&peers, run, &session, Round::Catalogue, party).await?;
            session.read_catalogue(party, &body)?;
        }
        let (mut keys, mut inputs) = (KeySum::default(), InputSum::default());
        for party in run.positions() {
            let first = self.body(&peers, run, &session, Round::Keys, party).await?;
            let second = self.body(&peers, run, &session, Round::Inputs, party).await?;
            block_in_place(|| {
                session
                    .add_keys(&mut keys, party, &first)
                    .and_then(|()| session.add_inputs(&mut inputs, party, &second))
            })?;
        }
        let Bundle { parts, manifest, blobs } = block_in_place(|| session.bundle(&keys, inputs))?;
        let (store, owner) = (&self.run_queue.store, run.proposer);
        member.into_iter().for_each(|member| store.assign(&owner.0, member));
        block_in_place(|| {
            blobs.iter().try_for_each(|(&hash, blob)| store.put_hashed(&owner.0, hash, blob))
        })
        .map_err(Fault::Store)?;

        let request = Request {
            version: Version::V1,
            program: run.proposal.program.clone(),
            salt: KeySalt::default(),
            parts: BoundedVec::truncate_from(parts),
            manifest,
            // Nobody is to upload anything, so no deadline makes it missing.
            upload_blocks: BlockNumber::MAX,
            nonce: run.proposal.nonce,
        };
        let ordinary = Run { owner, request, batch, bytes: 0, outcome: None };
        Ok(QueuedRun::new(run.id(), ordinary, session.plan.circuit.clone(), member))
    }

    async fn body(
        &self,
        peers: &Peers,
        run: &JointRun<Address>,
        session: &Session,
        round: Round,
        party: u8,
    ) -> Result<Vec<u8>, Failure> {
        let sender = run.proposal.parties[usize::from(party)].account;
        session
            .body(run.post(round, party).ok_or(Failure::Program)?, |hash| {
                self.blob(peers, sender, hash)
            })
            .await
    }

    async fn blob(&self, peers: &Peers, sender: Address, hash: Hash) -> Result<Vec<u8>, Failure> {
        if let Some(blob) =
            block_in_place(|| self.run_queue.store.get(&sender.0, &hash)).map_err(Fault::Store)?
        {
            return Ok(blob);
        }
        let Peers(depots, last) = peers;
        for (at, peer) in
            depots.iter().enumerate().cycle().skip(last.load(Relaxed)).take(depots.len())
        {
            if let Ok(Ok(Some(blob))) = timeout(PEER_TIMEOUT, peer.get(sender, hash)).await {
                last.store(at, Relaxed);
                return Ok(blob);
            }
        }
        Err(Failure::Missing)
    }
}
