//! Sends a run's calls, and waits until all of them are settled.

use crate::{
    Error, TIMEOUT,
    books::Built,
    clients::Clients,
    follower,
    tracker::{Timeline, Tracker},
};
use futures::{StreamExt, TryStreamExt, stream, stream::FuturesUnordered};
use std::{
    collections::BTreeMap,
    pin::pin,
    time::{Duration, Instant},
};
use tacit_client::{Client, Refusal};
use tokio::sync::mpsc;

/// At saturation, this many of the fullest block's calls are sent and not yet paid. That keeps every
/// block full, and a longer queue would only add to latency.
const BLOCKS_AHEAD: usize = 3;
/// In payments.
const LEAST_AHEAD: usize = 256;
/// The most requests that await a node's answer.
const REQUESTS: usize = 200;
const AFTER_REFUSAL: Duration = Duration::from_millis(500);
/// A pool can lose a call that it accepted.
const AFTER_SILENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(5);

type Answer = Result<Result<(), Refusal>, tacit_client::Error>;

pub struct Driven {
    pub timelines: Vec<Timeline>,
    /// Calls that were sent more than once, counted each time.
    pub resent: usize,
}

/// A node can fail to validate a call on a fork that it has just dropped.
fn or_busy(answer: Answer) -> Answer {
    answer.or_else(|error| if error.is_transient() { Ok(Err(Refusal::Busy)) } else { Err(error) })
}

/// Each client sends to one of the `nodes`. Together they send `rate` calls a second or, without one,
/// as many as the chain takes.
pub async fn drive(
    nodes: &[Client],
    clients: &Clients,
    calls: &[Built],
    rate: Option<f64>,
) -> Result<Driven, Error> {
    let (signing, finalized) = (nodes[0].signing().await?, nodes[0].finalized().await?);
    let nonces = stream::iter(&clients.all).map(|client| finalized.nonce(&client.address));
    let mut next_nonces: Vec<u32> = nonces.buffered(REQUESTS).try_collect().await?;
    let nonces = Vec::from_iter(calls.iter().map(|call| {
        let next = &mut next_nonces[call.order.signer()];
        std::mem::replace(next, *next + 1)
    }));

    let (sender, mut blocks) = mpsc::unbounded_channel();
    let mut following = pin!(follower::follow(&nodes[0], finalized.block.number, sender));
    let (mut tracker, mut anchor) = (Tracker::new(calls, clients), finalized.block);
    let (mut requests, mut retries) = (FuturesUnordered::new(), BTreeMap::<usize, Instant>::new());
    let lines = calls.first().map_or(1, |call| call.order.payments().max(1));
    let (mut ahead, mut resent, mut last_refusal) =
        (LEAST_AHEAD.div_ceil(lines), 0, String::from("no call was refused"));
    let (begun, mut poll) = (Instant::now(), tokio::time::interval(POLL));
    let mut last_progress = begun;

    while tracker.settled < calls.len() {
        while requests.len() < REQUESTS {
            let (now, sent) = (Instant::now(), tracker.timelines.len());
            let due = rate.map_or(now, |rate| begun + Duration::from_secs_f64(sent as f64 / rate));
            let position = match retries.iter().find(|(_, at)| **at <= now) {
                Some((&position, _)) => {
                    resent += 1;
                    position
                }
                None if due <= now && sent < tracker.paid + ahead && tracker.is_next_ready() => {
                    tracker.start_next(due)
                }
                None => break,
            };
            let Built { order, call, .. } = &calls[position];
            let (signer, node) =
                (&clients.all[order.signer()].signer, &nodes[order.signer() % nodes.len()]);
            let extrinsic = signing.sign(signer, call.clone(), nonces[position], anchor)?;
            retries.insert(position, now + AFTER_SILENCE);
            requests.push(async move { (position, node.submit(&extrinsic).await) });
        }
        tokio::select! {
            Some((position, answer)) = requests.next() => match or_busy(answer)? {
                Ok(()) | Err(Refusal::Taken) => {
                    tracker.timelines[position].accepted.get_or_insert_with(Instant::now);
                }
                Err(refusal) => {
                    last_refusal = refusal.to_string();
                    retries.entry(position).and_modify(|at| *at = Instant::now() + AFTER_REFUSAL);
                }
            },
            Some((block, events)) = blocks.recv() => {
                let (paid, settled) = (tracker.paid, tracker.settled);
                tracker.note(block, &events)?;
                retries.retain(|&position, _| tracker.timelines[position].admitted.is_none());
                (anchor, ahead) = (block.head, ahead.max(BLOCKS_AHEAD * (tracker.paid - paid)));
                if (paid, settled) != (tracker.paid, tracker.settled) {
                    last_progress = Instant::now();
                }
            }
            failure = &mut following => match failure? {},
            _ = poll.tick() => if last_progress.elapsed() > TIMEOUT {
                return Err(Error::Stalled(last_refusal));
            },
        }
    }
    Ok(Driven { timelines: tracker.timelines, resent })
}
