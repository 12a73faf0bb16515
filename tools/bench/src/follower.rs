//! Reports each final block, with the times at which it was seen.

use crate::Error;
use std::{collections::BTreeMap, convert::Infallible, time::Instant};
use tacit_client::{Block, Client, Event};
use tacit_protocol::BlockNumber;
use tokio::sync::mpsc;

#[derive(Clone, Copy)]
pub struct ObservedBlock {
    pub number: BlockNumber,
    /// When a block of its height was first the best.
    pub best: Instant,
    pub finalized: Instant,
    /// The latest final block at that time.
    pub head: Block,
}

/// Follows the blocks after `last`. Events are read apart from the watching, so as to delay no clock.
pub async fn follow(
    client: &Client,
    mut last: BlockNumber,
    blocks: mpsc::UnboundedSender<(ObservedBlock, Vec<Event>)>,
) -> Result<Infallible, Error> {
    let (observations, mut unread) = mpsc::unbounded_channel::<ObservedBlock>();
    let watch = async {
        let (mut ticks, mut best_since) = (client.ticks(), BTreeMap::new());
        loop {
            ticks.next().await;
            let now = Instant::now();
            let (best, finalized) = tokio::try_join!(client.best(), client.finalized())?;
            let head = finalized.block;
            for number in last + 1..=best.block.number {
                best_since.entry(number).or_insert(now);
            }
            for number in last + 1..=head.number {
                let best = best_since.remove(&number).unwrap_or(now);
                _ = observations.send(ObservedBlock {
                    number,
                    best,
                    finalized: Instant::now(),
                    head,
                });
            }
            last = last.max(head.number);
        }
    };
    let read = async {
        while let Some(observed) = unread.recv().await {
            _ = blocks.send((observed, client.events(observed.number).await?));
        }
        std::future::pending().await
    };
    tokio::select! {
        failure = watch => failure,
        failure = read => failure,
    }
}
