//! Signs votes, and carries them to the chain.

use crate::{Error, quorum::Tally};
use jsonrpsee::http_client::HttpClient;
use std::sync::Arc;
use tacit_client::{Call, Client, Keypair, Refusal};
use tacit_protocol::{Batch, ExecutorSet, Hash, Vote, Votes};

pub struct Courier {
    pub client: Client,
    pub key: Keypair,
    pub peers: Vec<HttpClient>,
}

impl Courier {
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
        let (courier, genesis) = (self.clone(), self.client.genesis());
        let tally = Tally { genesis, set: set.clone(), batch, own: own.clone() };
        tokio::spawn(async move {
            match tally.gather(&courier.peers).await {
                Some(votes) => {
                    courier.deliver(settlement(votes), &format!("batch {}", batch.id)).await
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
