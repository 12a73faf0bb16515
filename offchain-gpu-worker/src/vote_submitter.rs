//! Signs votes, and carries them to the chain.

use crate::{Error, dissents::Disputes, metrics::Metrics, quorum::Tally, rpc};
use jsonrpsee::http_client::HttpClient;
use std::sync::Arc;
use tacit_client::{Call, Client, Keypair, Refusal, Snapshot, storage};
use tacit_protocol::{Batch, ClosedBatch, ExecutorSet, Hash, Vote, Votes};
use tokio::sync::{Mutex, oneshot, watch};

/// Slots for which votes that disagree are kept after they were last heard. An open batch's are heard
/// again at every turn.
const DISPUTE_SLOTS: u32 = 256;

pub struct VoteSubmitter {
    pub client: Client,
    pub key: Keypair,
    pub metrics: Arc<Metrics>,
    /// The peers that the operator named.
    given: Vec<HttpClient>,
    /// Those that the members list, each after its address.
    listed: watch::Sender<Vec<(String, HttpClient)>>,
    disputes: Mutex<Disputes>,
}

impl VoteSubmitter {
    pub fn new(client: Client, key: Keypair, peers: &[String]) -> Result<Self, Error> {
        let given = peers.iter().map(|url| rpc::peer(url).map_err(|_| Error::BadPeer));
        let given = given.collect::<Result<_, _>>()?;
        let (listed, disputes) = (watch::Sender::default(), Mutex::default());
        Ok(Self { client, key, given, metrics: Arc::default(), listed, disputes })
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
            let (sender, majority) = oneshot::channel();
            let settling = async {
                let gathering = submitter.metrics.time("gather");
                let votes = majority.await;
                drop(gathering);
                match votes {
                    Ok(votes) => {
                        let _submitting = submitter.metrics.time("submit");
                        submitter.deliver(settlement(votes), &format!("batch {}", batch.id)).await
                    }
                    Err(_) => tracing::warn!(batch = batch.id, "no majority yet"),
                }
            };
            let listening = tally.gather(&submitter.key, &peers, &submitter.metrics, sender);
            let (heard, ()) = tokio::join!(listening, settling);
            submitter.disputes.lock().await.note(tally.set.id, batch, heard);
        });
    }

    /// Sends each dissent that it has heard and that the chain lacks, once its batch has closed.
    pub async fn report_dissents(&self) -> Result<(), Error> {
        let disputes = self.disputes.lock().await.recent(self.client.slot() * DISPUTE_SLOTS);
        if disputes.is_empty() {
            return Ok(());
        }
        let (best, finalized) = (self.client.best().await?, self.client.finalized().await?);
        for dispute in disputes {
            let inputs = dispute.batch.inputs;
            let Some(closed) = closed_batch(&best, inputs).await? else { continue };
            let votes = dispute.unrecorded(&closed);
            // Until that is final, a fork could still undo the record.
            if votes.is_empty() && closed_batch(&finalized, inputs).await? == Some(closed) {
                self.disputes.lock().await.forget(&dispute);
            }
            for vote in votes {
                let what = format!("a dissent on batch {}", dispute.batch.id);
                self.deliver(Call::RecordDissent { inputs, vote }, &what).await;
            }
        }
        Ok(())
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

async fn closed_batch(at: &Snapshot<'_>, inputs: Hash) -> Result<Option<ClosedBatch>, Error> {
    let key: Vec<u8> = storage::key("Executors", "Closed").blake2(inputs).into();
    Ok(at.value(key).await?)
}
