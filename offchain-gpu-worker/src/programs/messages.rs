//! Taking the messages of joint runs. Each is kept for its sender, and only once the chain has its hash.

use super::{run_queue::Refusal, store::Store};
use jsonrpsee::core::async_trait;
use std::io;
use tacit_client::{Address, Client, Error, Snapshot};
use tacit_programs::{
    RunId, blob_hash,
    joint::{Head, JointRun, Post},
};
use tacit_protocol::{Batch, Hash, MemberId};

/// A joint run that awaits results.
pub struct DueRun {
    pub run: JointRun<Address>,
    /// What executors are to sign for it.
    pub batch: Batch,
    /// Its proposer's.
    pub member: Option<MemberId>,
}

/// The run `id` and its batch, if it awaits results `at` a block.
pub async fn due_at(
    at: &Snapshot<'_>,
    id: RunId,
) -> Result<Option<(JointRun<Address>, Batch)>, Error> {
    let open = at.joint_run(id).await?.filter(|run| run.is_open(at.block.number));
    Ok(open.and_then(|run| run.batch().map(|batch| (run, batch))))
}

/// What the depot asks of the chain about joint runs.
#[async_trait]
pub trait JointRuns: Send + Sync + 'static {
    /// The run `id` at the best block.
    async fn joint_run(&self, id: RunId) -> Result<Option<JointRun<Address>>, Error>;

    /// The same, if it awaits results.
    async fn due_run(&self, id: RunId) -> Result<Option<DueRun>, Error>;

    /// The member that sponsors `account`.
    async fn sponsor(&self, account: Address) -> Result<Option<MemberId>, Error>;
}

#[async_trait]
impl JointRuns for Client {
    async fn joint_run(&self, id: RunId) -> Result<Option<JointRun<Address>>, Error> {
        self.read_best(|best| async move { best.joint_run(id).await }).await
    }

    async fn due_run(&self, id: RunId) -> Result<Option<DueRun>, Error> {
        let best = self.best().await?;
        let Some((run, batch)) = due_at(&best, id).await? else { return Ok(None) };
        Ok(Some(DueRun {
            member: best.sponsorship(&run.proposer).await?.map(|it| it.member),
            run,
            batch,
        }))
    }

    async fn sponsor(&self, account: Address) -> Result<Option<MemberId>, Error> {
        let sponsorship = self.read_best(|best| async move { best.sponsorship(&account).await });
        Ok(sponsorship.await?.map(|it| it.member))
    }
}

/// A message whose hash is on the chain.
pub struct Posted {
    pub sender: Address,
    run: Hash,
    post: Post,
}

impl Posted {
    /// The message of `party` with this `hash`, if `run` has it.
    pub fn find(run: &JointRun<Address>, party: u8, hash: &Hash) -> Option<Self> {
        let post = run.posts.iter().find(|post| (post.party, &post.hash) == (party, hash))?.clone();
        Some(Self {
            sender: run.proposal.parties.get(usize::from(party))?.account,
            run: run.hash(),
            post,
        })
    }

    /// Its head, or else its parts that `store` lacks. A head that does not read names none, and is kept so
    /// that the other parties can see that it is malformed.
    pub fn lacking(&self, store: &Store) -> io::Result<Vec<Hash>> {
        let Some(head) = store.get(&self.sender.0, &self.post.hash)? else {
            return Ok(vec![self.post.hash]);
        };
        let head = Head::read(&head, &self.run, self.post.round, self.post.party);
        Ok(head
            .into_iter()
            .flat_map(|head| head.parts)
            .filter(|part| !store.has(&self.sender.0, part))
            .collect())
    }

    /// Keeps `bytes` if it lacks them.
    pub fn receive(&self, store: &Store, bytes: &[u8]) -> Result<(), Refusal> {
        let hash = blob_hash(bytes);
        if store.has(&self.sender.0, &hash) {
            return Ok(());
        }
        self.lacking(store)?.contains(&hash).then_some(()).ok_or(Refusal::Unwanted)?;
        Ok(store.put_hashed(&self.sender.0, hash, bytes)?)
    }
}

#[cfg(test)]
#[test]
fn only_what_a_party_has_posted_is_kept() {
    use tacit_programs::joint::{Message, Round};
    let (folder, sender) = (tempfile::tempdir().unwrap(), Address::from([1; 32]));
    let store = Store::open(folder.path(), 1 << 30).unwrap();
    let posted = |party, hash| Posted {
        sender,
        run: [7; 32],
        post: Post { round: Round::Keys, party, hash, signature: [0; 64] },
    };
    let Message { hash, blobs } = Message::new([7; 32], Round::Keys, 0, b"body");
    let ([(_, head), (part_hash, part)], own) =
        (<[_; 2]>::try_from(blobs).unwrap(), posted(0, hash));

    assert!(matches!(own.receive(&store, &part), Err(Refusal::Unwanted)));
    own.receive(&store, &head).unwrap();
    assert!(matches!(own.receive(&store, b"other"), Err(Refusal::Unwanted)));
    assert!(matches!(posted(1, hash).receive(&store, &part), Err(Refusal::Unwanted)));
    assert_eq!(own.lacking(&store).unwrap(), [part_hash]);
    own.receive(&store, &part).unwrap();
    assert!(own.lacking(&store).unwrap().is_empty());
}
