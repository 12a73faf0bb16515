//! Signs votes, and carries them to the chain.

use crate::{Error, metrics::Metrics, quorum::Tally, rpc};
use jsonrpsee::http_client::HttpClient;
use std::sync::Arc;
use tacit_client::{Call, Client, Keypair, Refusal, Snapshot};
use tacit_protocol::{Batch, ExecutorSet, Hash, Vote, Votes};
use tokio::sync::watch;

pub struct VoteSubmitter {
    pub client: Client,
    pub key: Keypair,
    pub metrics: Arc<Metrics>,
    /// The peers that the operator named.
    given: Vec<HttpClient>,
    /// Those that the members list, each after its address.
    listed: watch::Sender<Vec<(String, HttpClient)>>,
}

impl VoteSubmitter {
    pub fn new(client: Client, key: Keypair, peers: &[String]) -> Result<Self, Error> {
        let given = peers.iter().map(|url| rpc::peer(url).map_err(|_| Error::BadPeer));
        let given = given.collect::<Result<_, _>>()?;
        Ok(Self { client, key, given, metrics: Arc::default(), listed: watch::Sender::default() })
    }

    /// Learns where the members' executors are `at` a block.
    pub async fn find_peers(&self, at: &Snapshot<'_>) -> Result<(), Error> {
        let (roster, own) = (at.roster().await?, self.key.public_key().0);
        let others =
            roster.iter().flat_map(|seat| &seat.member.executors).filter(|it| it.key != own);
        self.listed.send_modify(|listed| {
            let reach = |url: String| {
                let known = listed.iter().find(|(known, _)| *known == url).cloned();
                known.or_else(|| Some((url.clone(), rpc::peer(&url).ok()?)))
            };
            *listed =
                others.map(|it| format!("http://{}", it.authority())).filter_map(reach).collect();
        });
        Ok(())
    }

    /// This executor's place in `set`.
    pub fn position(&self, set: &ExecutorSet) -> Result<u32, Error> {
        let position = set.members.iter().position(|member| *member == self.key.public_key().0);
        Ok(position.ok_or(Error::NotMember)? as u32)
    }

    pub fn vote(&self, set: &ExecutorSet, batch: &Batch, results: Hash) -> Result<Vote, Error> {
        let signature = self.key.sign(&batch.digest(&self.client.genesis(), set.id, &results)).0;
        Ok(Vote { executor: self.position(set)?, results, signature })
    }

    /// In the background, gathers a majority for the `own` vote and sends the `settlement` of it.
    pub fn settle(
        self: &Arc<Self>,
        (set, batch, own): (&ExecutorSet, Batch, &Vote),
        settlement: impl FnOnce(Votes) -> Call + Send + 'static,
    ) {
        let (submitter, genesis) = (self.clone(), self.client.genesis());
        let tally = Tally { genesis, set: set.clone(), batch, own: own.clone() };
        let mut peers = self.given.clone();
        peers.extend(self.listed.borrow().iter().map(|(_, peer)| peer.clone()));
        tokio::spawn(async move {
            let gathering = submitter.metrics.time("gather");
            let votes = tally.gather(&submitter.key, &peers, &submitter.metrics).await;
            drop(gathering);
            match votes {
                Some(votes) => {
                    let _submitting = submitter.metrics.time("submit");
                    submitter.deliver(settlement(votes), &format!("batch {}", batch.id)).await
                }
                None => tracing::warn!(batch = batch.id, "no majority yet"),
            }
        });
    }

    /// Sends `call` to every node, and logs what became of it.
    pub async fn deliver(&self, call: Call, what: &str) {
        let answers = async {
            let anchor = self.client.finalized().await?.block;
            let extrinsic = self.client.sign(&self.key, call, 0, anchor).await?;
            Ok::<_, tacit_client::Error>(self.client.broadcast(&extrinsic).await)
        };
        match answers.await {
            Ok(answers)
                if answers.iter().any(|a| matches!(a, Ok(Ok(()) | Err(Refusal::Taken)))) =>
            {
                tracing::info!("submitted {what}");
            }
            Ok(answers) => tracing::warn!("no node took {what}: {answers:?}"),
            Err(error) => tracing::warn!("cannot submit {what}: {error}"),
        }
    }
}
