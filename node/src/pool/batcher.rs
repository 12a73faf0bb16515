//! Verifies the proofs of transactions that arrive together in one batch.

use pallet_members::record;
use pallet_zk_verifier::{api::Claim, cache};
use rayon::ThreadPool;
use std::time::{Duration, Instant};
use tacit_protocol::MemberId;
use tokio::sync::{mpsc, oneshot};

/// Batches start at least this far apart, so that under load each has enough proofs to pay for itself.
const SPACING: Duration = Duration::from_millis(40);
/// The most transactions in a batch.
const MOST: usize = 128;

pub type Culprit = Option<([u8; 32], MemberId)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    True,
    /// And the culprit has earned a strike.
    False,
    /// The culprit has too many strikes to be given more work.
    Unchecked,
}

struct Request {
    claims: Vec<Claim>,
    culprit: Culprit,
    reply: oneshot::Sender<Verdict>,
}

pub struct Batcher(mpsc::Sender<Request>);

impl Batcher {
    /// It answers for as long as the future runs, which must be on a thread that may block.
    pub fn new(threads: ThreadPool) -> (Self, impl Future<Output = ()>) {
        let (sender, mut requests) = mpsc::channel(MOST);
        let work = async move {
            let mut batch = Vec::new();
            while requests.recv_many(&mut batch, MOST).await > 0 {
                let start = Instant::now();
                threads.install(|| answer(std::mem::take(&mut batch)));
                // Tokio's timer would panic if the node began to stop meanwhile.
                std::thread::sleep(SPACING.saturating_sub(start.elapsed()));
            }
        };
        (Self(sender), work)
    }

    pub async fn verify(&self, claims: Vec<Claim>, culprit: Culprit) -> Verdict {
        if claims.iter().all(cache::holds) {
            return Verdict::True;
        }
        let (reply, verdict) = oneshot::channel();
        _ = self.0.send(Request { claims, culprit, reply }).await;
        verdict.await.unwrap_or(Verdict::Unchecked)
    }
}

/// Halves a false batch until each false proof stands alone. A request that is dropped is unchecked.
fn answer(mut batch: Vec<Request>) {
    let has_too_many_strikes =
        |(account, member)| record::with(|it, now| it.has_too_many_strikes(&account, member, now));
    batch.retain(|request| !request.culprit.is_some_and(has_too_many_strikes));
    let all_hold =
        cache::verify(batch.iter().flat_map(|request| &request.claims).cloned().collect());
    if !all_hold && batch.len() > 1 {
        let second_half = batch.split_off(batch.len() / 2);
        answer(batch);
        return answer(second_half);
    }
    for Request { culprit, reply, .. } in batch {
        if !all_hold && let Some((account, member)) = culprit {
            record::with(|record, now| record.strike(&account, member, now));
        }
        // A caller that has gone needs no answer.
        _ = reply.send(if all_hold { Verdict::True } else { Verdict::False });
    }
}
