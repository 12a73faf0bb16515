//! Carrying a run's bytes to the executors, and its results back. No one executor can hold up either.

use crate::{Error, Wallet, error::Result};
use codec::DecodeAll;
use futures::{StreamExt, future::join_all, stream::FuturesUnordered};
use std::{
    convert::Infallible,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};
use tacit_client::depot::Depot;
use tacit_programs::{Bundle, Plan, ResultList, RunId};
use tacit_protocol::Hash;
use tokio::time::sleep;

const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// Long enough for a restarted executor to announce its new address.
const FETCH_PATIENCE: Duration = Duration::from_secs(10);

/// Sends `depot` what it asks for, until it has all or fails.
async fn supply(depot: Depot, id: RunId, bundle: &Bundle, is_moving: &AtomicBool) -> Option<()> {
    // The manifest, then what it names, then a last question that tells the depot it has all.
    for _ in 0..3 {
        for hash in depot.lacking(id).await.ok()?.filter(|lacking| !lacking.is_empty())? {
            depot.put(id, bundle.blobs.get(&hash)?).await.ok()?;
            is_moving.store(true, Ordering::Relaxed);
        }
    }
    Some(())
}

impl Wallet {
    async fn depots(&self) -> Result<Vec<Option<Depot>>> {
        Ok(self.client.best().await?.depots().await?)
    }

    /// Keeps offering `bundle` to every executor, since one can restart or move. It sets `is_moving`
    /// with each blob that is taken.
    pub(super) async fn deliver(
        &self,
        id: RunId,
        bundle: &Bundle,
        is_moving: &AtomicBool,
    ) -> Infallible {
        let offer = async |position: usize| {
            let mut pause = SHORTEST_PAUSE;
            loop {
                let depot =
                    self.depots().await.ok().and_then(|all| all.into_iter().nth(position)?);
                if let Some(depot) = depot {
                    supply(depot, id, bundle, is_moving).await;
                }
                sleep(pause).await;
                pause = (2 * pause).min(LONGEST_PAUSE);
            }
        };
        loop {
            let count = self.depots().await.map_or(0, |depots| depots.len());
            let _: Vec<Infallible> = join_all((0..count).map(offer)).await;
            sleep(LONGEST_PAUSE).await;
        }
    }

    /// The blobs that the list `hash` names, from whichever executors answer first.
    pub(super) async fn fetch_results(
        &self,
        id: RunId,
        hash: Hash,
        plan: &Plan,
        parts: &[u32],
    ) -> Result<Vec<Vec<u8>>> {
        let (shape, outputs) = (plan.parameters().shape(parts), plan.program().outputs.iter());
        let count: u32 = outputs.map(|output| plan.result_chunks(output, shape)).sum();
        let list = async |depot: Depot| {
            let bytes = depot.get(self.address(), hash).await.ok()??;
            let list = ResultList::decode_all(&mut &bytes[..]).ok()?;
            (list.blobs.len() == count as usize).then_some((depot, list.blobs))
        };
        let (deadline, mut blobs) =
            (Instant::now() + FETCH_PATIENCE.min(self.patience), Vec::new());
        while Instant::now() < deadline {
            let mut answers =
                FuturesUnordered::from_iter(self.depots().await?.into_iter().flatten().map(list));
            while let Some(answer) = answers.next().await {
                let Some((depot, hashes)) = answer else { continue };
                while let Ok(Some(blob)) = depot.get(self.address(), hashes[blobs.len()]).await {
                    blobs.push(blob);
                    if blobs.len() == hashes.len() {
                        return Ok(blobs);
                    }
                }
            }
            sleep(LONGEST_PAUSE / 4).await;
        }
        Err(Error::ResultsUnavailable(id))
    }
}
