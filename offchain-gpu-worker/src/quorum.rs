//! Whose turn it is, and gathering a majority.

use crate::{
    metrics::Metrics,
    rpc::{Ballot, ExecutorClient, RequestSignature},
};
use futures::{StreamExt, stream::FuturesUnordered};
use jsonrpsee::http_client::HttpClient;
use std::{collections::BTreeMap, time::Duration};
use subxt_signer::sr25519::{Keypair, PublicKey, Signature, verify};
use tacit_protocol::{Batch, BlockNumber, ExecutorSet, Hash, Vote, Votes};

/// Blocks that each executor has to settle a batch before the next one joins in.
pub const TURN_BLOCKS: BlockNumber = 4;
/// How long to wait for more votes after a majority, so that a dissent is seen and recorded.
const GRACE: Duration = Duration::from_millis(30);

/// The first block at which the executor at `position`, of `count`, submits `batch`.
pub fn turn(batch: &Batch, position: u32, count: u32) -> BlockNumber {
    let first = (batch.id % u64::from(count)) as u32;
    batch.opened.saturating_add((position + count - first) % count * TURN_BLOCKS)
}

/// The votes on one batch.
pub struct Tally {
    pub genesis: Hash,
    pub set: ExecutorSet,
    pub batch: Batch,
    pub own: Vote,
}

impl Tally {
    fn is_signed(&self, vote: &Vote) -> bool {
        let digest = self.batch.digest(&self.genesis, self.set.id, &vote.results);
        let key = self.set.members.get(vote.executor as usize);
        key.is_some_and(|&key| verify(&Signature(vote.signature), digest, &PublicKey(key)))
    }

    /// Asks `peers` for their votes. Returns all that are validly signed, if a majority agrees
    /// with this executor's own.
    pub async fn gather(
        &self,
        key: &Keypair,
        peers: &[HttpClient],
        metrics: &Metrics,
    ) -> Option<Votes> {
        let ballot = Ballot::new(self.set.id, &self.batch);
        let signature = RequestSignature::new(key, &self.genesis, &ballot);
        let mut answers =
            FuturesUnordered::from_iter(peers.iter().map(|peer| peer.vote(ballot, signature)));
        let mut votes = BTreeMap::from([(self.own.executor, self.own.clone())]);
        let has_majority = |votes: &BTreeMap<u32, Vote>| {
            votes.values().filter(|vote| vote.results == self.own.results).count()
                >= self.set.majority()
        };
        loop {
            let timeout = if has_majority(&votes) { GRACE } else { Duration::MAX };
            let Ok(Some(answer)) = tokio::time::timeout(timeout, answers.next()).await else {
                break;
            };
            let Some(vote) = answer.ok().flatten().map(|vote| vote.0).filter(|v| self.is_signed(v))
            else {
                continue;
            };
            if vote.results != self.own.results {
                tracing::warn!(
                    batch = self.batch.id,
                    executor = vote.executor,
                    "an executor signed other results"
                );
            }
            votes.entry(vote.executor).or_insert(vote);
        }
        for (position, &executor) in (0..).zip(&self.set.members) {
            let agrees = votes.get(&position).map(|vote| vote.results == self.own.results);
            metrics.note_vote(executor.into(), agrees);
        }
        has_majority(&votes).then(|| Votes::truncate_from(votes.into_values().collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        backend::{Backend, Cpu},
        rpc::{self, Published},
    };
    use tacit_protocol::Version;

    const BATCH: Batch = Batch { version: Version::V1, id: 4, inputs: [7; 32], opened: 100 };
    const GENESIS: Hash = [9; 32];
    const RIGHT: Hash = [1; 32];
    const WRONG: Hash = [2; 32];

    fn key(executor: u32) -> Keypair {
        Keypair::from_secret_key([executor as u8; 32]).unwrap()
    }

    fn vote(executor: u32, results: Hash) -> Vote {
        Vote {
            executor,
            results,
            signature: key(executor).sign(&BATCH.digest(&GENESIS, 1, &results)).0,
        }
    }

    /// What executor 0 of three gathers from peers that hold these votes. `None` is a dead peer.
    async fn gathered(answers: [Option<Vote>; 2]) -> Option<Vec<(u32, Hash)>> {
        gathered_as(&key(0), GENESIS, answers).await
    }

    /// The same, if it signs its requests with `asker` and its peers are on the chain `genesis`.
    async fn gathered_as(
        asker: &Keypair,
        genesis: Hash,
        answers: [Option<Vote>; 2],
    ) -> Option<Vec<(u32, Hash)>> {
        let members = Vec::from([0, 1, 2].map(|at| key(at).public_key().0)).try_into().unwrap();
        let set = ExecutorSet { id: 1, members };
        let (mut peers, mut servers) = (Vec::new(), Vec::new());
        for answer in answers {
            let votes = answer.iter().map(|vote| (Ballot::new(1, &BATCH), vote.clone())).collect();
            let (published, receiver) = tokio::sync::watch::channel(Published {
                votes,
                set: set.clone(),
                ..Published::new(Cpu.device(), vec![])
            });
            let (address, server) =
                rpc::serve(([127, 0, 0, 1], 0).into(), genesis, receiver).await.unwrap();
            peers.push(rpc::peer(&format!("http://{address}")).unwrap());
            if answer.is_none() {
                server.stop().unwrap();
                server.clone().stopped().await;
            }
            servers.push((published, server));
        }
        let votes = Tally { genesis: GENESIS, set, batch: BATCH, own: vote(0, RIGHT) }
            .gather(asker, &peers, &Metrics::default())
            .await?;
        Some(votes.iter().map(|vote| (vote.executor, vote.results)).collect())
    }

    #[tokio::test]
    async fn one_dead_or_lying_peer_does_not_stop_a_majority() {
        let majority = vec![(0, RIGHT), (2, RIGHT)];
        assert_eq!(gathered([None, Some(vote(2, RIGHT))]).await, Some(majority.clone()));
        let mut beside_a_liar =
            gathered([Some(vote(1, WRONG)), Some(vote(2, RIGHT))]).await.unwrap();
        beside_a_liar.retain(|&vote| vote != (1, WRONG));
        assert_eq!(beside_a_liar, majority);
    }

    #[tokio::test]
    async fn forged_repeated_and_dissenting_votes_make_no_majority() {
        let forged = Vote { executor: 1, ..vote(0, RIGHT) };
        assert_eq!(gathered([Some(forged), Some(vote(3, RIGHT))]).await, None);
        assert_eq!(gathered([Some(vote(0, RIGHT)), Some(vote(1, WRONG))]).await, None);
    }

    #[tokio::test]
    async fn only_an_executor_of_this_chain_is_told_a_vote() {
        let willing = || [1, 2].map(|executor| Some(vote(executor, RIGHT)));
        assert!(gathered_as(&key(0), GENESIS, willing()).await.is_some());
        assert_eq!(gathered_as(&key(3), GENESIS, willing()).await, None);
        assert_eq!(gathered_as(&key(0), [8; 32], willing()).await, None);
    }

    #[test]
    fn turns_rotate_with_the_batch() {
        assert_eq!([0, 1, 2].map(|position| turn(&BATCH, position, 3)), [108, 100, 104]);
    }
}
