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
use tokio::sync::oneshot;

/// Blocks that each executor has to settle a batch before the next one joins in.
pub const TURN_BLOCKS: BlockNumber = 4;
/// How long to wait for more votes after a majority, so that most dissents need no call of their own.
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

    /// One vote from each executor among those `heard`, if a majority agrees with this one's own.
    fn majority(&self, heard: &[Vote]) -> Option<Votes> {
        // Of two votes from one executor, the first counts.
        let votes = BTreeMap::from_iter(heard.iter().rev().map(|vote| (vote.executor, vote)));
        let agreeing = votes.values().filter(|vote| vote.results == self.own.results).count();
        (agreeing >= self.set.majority())
            .then(|| Votes::truncate_from(votes.into_values().cloned().collect()))
    }

    /// Asks `peers` for their votes, and sends a `majority` as soon as there is one. It goes on
    /// listening, and returns every validly signed vote once each peer has answered or timed out.
    pub async fn gather(
        &self,
        key: &Keypair,
        peers: &[HttpClient],
        metrics: &Metrics,
        majority: oneshot::Sender<Votes>,
    ) -> Vec<Vote> {
        let ballot = Ballot::new(self.set.id, &self.batch);
        let signature = RequestSignature::new(key, &self.genesis, &ballot);
        let mut answers =
            FuturesUnordered::from_iter(peers.iter().map(|peer| peer.vote(ballot, signature)));
        let (mut heard, mut majority) = (vec![self.own.clone()], Some(majority));
        while majority.is_some() || !answers.is_empty() {
            let votes = self.majority(&heard).filter(|_| majority.is_some());
            let timeout = if votes.is_some() { GRACE } else { Duration::MAX };
            let Ok(Some(answer)) = tokio::time::timeout(timeout, answers.next()).await else {
                if let (Some(sender), Some(votes)) = (majority.take(), votes) {
                    let _ = sender.send(votes);
                }
                continue;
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
            heard.push(vote);
        }
        for (position, &executor) in (0..).zip(&self.set.members) {
            let vote = heard.iter().find(|vote| vote.executor == position);
            metrics.note_vote(executor.into(), vote.map(|vote| vote.results == self.own.results));
        }
        heard
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        backend::cpu,
        rpc::{self, Published},
    };
    use jsonrpsee::server::ServerHandle;
    use std::net::SocketAddr;
    use tacit_protocol::Version;
    use tokio::sync::watch;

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
            let (published, receiver) = watch::channel(Published {
                votes,
                set: set.clone(),
                ..Published::new(cpu::device(), vec![])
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
        let (sender, majority) = oneshot::channel();
        Tally { genesis: GENESIS, set, batch: BATCH, own: vote(0, RIGHT) }
            .gather(asker, &peers, &Metrics::default(), sender)
            .await;
        let votes = majority.await.ok()?;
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

    /// The set of executors 0 and on, and a vote port of one of them that holds no vote yet.
    async fn silent_peer(
        count: u32,
    ) -> (ExecutorSet, watch::Sender<Published>, SocketAddr, ServerHandle) {
        let members = Vec::from_iter((0..count).map(|at| key(at).public_key().0));
        let set = ExecutorSet { id: 1, members: members.try_into().unwrap() };
        let (published, receiver) =
            watch::channel(Published { set: set.clone(), ..Published::new(cpu::device(), vec![]) });
        let (address, server) =
            rpc::serve(([127, 0, 0, 1], 0).into(), GENESIS, receiver).await.unwrap();
        (set, published, address, server)
    }

    fn publish(published: &watch::Sender<Published>, vote: Vote) {
        published.send_modify(|it| _ = it.votes.insert(Ballot::new(1, &BATCH), vote));
    }

    #[tokio::test]
    async fn a_dissent_that_comes_after_the_majority_is_still_heard() {
        let (set, prompt, first, _first_server) = silent_peer(3).await;
        let (_, late, second, _second_server) = silent_peer(3).await;
        publish(&prompt, vote(1, RIGHT));
        let peers = [first, second].map(|address| rpc::peer(&format!("http://{address}")).unwrap());
        let tally = Tally { genesis: GENESIS, set, batch: BATCH, own: vote(0, RIGHT) };
        let ((sender, majority), asker, metrics) = (oneshot::channel(), key(0), Metrics::default());
        let (heard, ()) = tokio::join!(tally.gather(&asker, &peers, &metrics, sender), async {
            let votes: Votes = majority.await.unwrap();
            assert_eq!(votes.len(), 2);
            publish(&late, vote(2, WRONG));
        });
        assert!(heard.iter().any(|vote| (vote.executor, vote.results) == (2, WRONG)));
    }

    #[tokio::test]
    async fn idle_connections_keep_out_no_vote() {
        let (set, published, address, _server) = silent_peer(2).await;
        publish(&published, vote(1, RIGHT));
        let mut idle = Vec::new();
        for _ in 0..crate::server::MAX_CONNECTIONS + 8 {
            idle.push(tokio::net::TcpStream::connect(address).await.unwrap());
        }
        let peers = [rpc::peer(&format!("http://{address}")).unwrap()];
        let tally = Tally { genesis: GENESIS, set, batch: BATCH, own: vote(0, RIGHT) };
        let (sender, majority) = oneshot::channel();
        tally.gather(&key(0), &peers, &Metrics::default(), sender).await;
        assert_eq!(majority.await.unwrap().len(), 2);
    }

    #[test]
    fn turns_rotate_with_the_batch() {
        assert_eq!([0, 1, 2].map(|position| turn(&BATCH, position, 3)), [108, 100, 104]);
    }
}
