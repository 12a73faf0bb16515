//! Carrying a run's bytes to the executors, and its results back. No one executor can hold up either.

use super::Programs;
use crate::{Error, error::Result};
use codec::DecodeAll;
use futures::future::{join_all, select_ok};
use std::{
    convert::Infallible,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};
use tacit_client::depot::Depot;
use tacit_programs::{Bundle, Plan, ResultList, RunId};
use tacit_protocol::Hash;
use tokio::time::sleep;

const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// How long each executor has a blob to itself, before the next one is asked too.
const HEAD_START: Duration = Duration::from_secs(1);
/// Long enough for a restarted executor to announce its new address.
const FETCH_TIMEOUT: Duration = Duration::from_secs(10);

/// How a run's upload is going.
pub struct Delivery {
    /// Set with each blob that is taken.
    pub is_moving: AtomicBool,
    /// For each executor, why it does not have all the bytes.
    troubles: Mutex<Vec<Option<String>>>,
}

impl Delivery {
    /// What an executor met, unless a majority has all the bytes.
    pub fn failure(self) -> Option<String> {
        let all = self.troubles.into_inner().unwrap_or_else(PoisonError::into_inner);
        let has_majority = all.iter().filter(|failure| failure.is_none()).count() > all.len() / 2;
        all.into_iter().flatten().next().filter(|_| !has_majority)
    }

    /// Sends `depot` what it asks for, but no more than `credit` blobs.
    async fn supply(
        &self,
        depot: Depot,
        id: RunId,
        bundle: &Bundle,
        credit: &mut usize,
    ) -> Supplied {
        loop {
            let lacking = depot.lacking(id).await.map_err(|error| error.to_string())?;
            let Some(lacking) = lacking else { return Ok(false) };
            if lacking.is_empty() {
                return Ok(true);
            }
            for hash in lacking {
                *credit = credit.checked_sub(1).ok_or("an executor asks for too many blobs")?;
                let blob = bundle.blobs.get(&hash).ok_or("an executor asks for an unknown blob")?;
                depot.put(id, blob).await.map_err(|error| error.to_string())?;
                self.is_moving.store(true, Ordering::Relaxed);
            }
        }
    }
}

/// Whether a depot has all of a run's bytes, or else is not taking any now.
type Supplied = std::result::Result<bool, String>;

impl Programs<'_> {
    /// From final state, so that a lying node cannot have a pass or a public input sent elsewhere.
    pub(super) async fn depots(&self) -> Result<Vec<Option<Depot>>> {
        let signer = self.view.account.signer()?;
        Ok(self.view.chain.finalized().await?.depots(signer).await?)
    }

    async fn depot(&self, position: usize) -> Option<Depot> {
        self.depots().await.ok()?.into_iter().nth(position)?
    }

    /// Checks that a majority of executors has a depot that can be used from here.
    pub(super) async fn plan_delivery(&self) -> Result<Delivery> {
        // Nothing is sent to these, and an executor may have announced its depot only just now.
        let signer = self.view.account.signer()?;
        let depots = self.view.chain.read_best(|at| async move { at.depots(signer).await }).await?;
        let usable = depots.iter().flatten().count();
        if usable <= depots.len() / 2 {
            return Err(Error::NoDepots { usable, executors: depots.len() });
        }
        let troubles = vec![Some("an executor has not asked for them".into()); depots.len()];
        Ok(Delivery { is_moving: true.into(), troubles: troubles.into() })
    }

    /// Keeps offering `bundle` to every executor, since one can restart or move.
    pub(super) async fn deliver(
        &self,
        id: RunId,
        bundle: &Bundle,
        delivery: &Delivery,
    ) -> Infallible {
        let troubles = || delivery.troubles.lock().unwrap_or_else(PoisonError::into_inner);
        let offer = async |position: usize| {
            let (mut pause, mut credit) = (SHORTEST_PAUSE, 3 * bundle.blobs.len());
            loop {
                if let Some(depot) = self.depot(position).await {
                    match delivery.supply(depot, id, bundle, &mut credit).await {
                        Ok(true) => troubles()[position] = None,
                        Ok(false) => {}
                        Err(why) => troubles()[position] = Some(why),
                    }
                }
                sleep(pause).await;
                pause = (2 * pause).min(LONGEST_PAUSE);
            }
        };
        let count = troubles().len();
        let _: Vec<Infallible> = join_all((0..count).map(offer)).await;
        std::future::pending().await
    }

    /// The blob `hash`, from the executors at these `positions`. The one that serves it goes first.
    async fn fetch(&self, hash: Hash, positions: &mut [usize]) -> Option<Vec<u8>> {
        let ask = async |(rank, position): (usize, usize)| {
            sleep(HEAD_START * rank as u32).await;
            let deadline = Instant::now() + FETCH_TIMEOUT.min(self.outbox.timeout);
            while Instant::now() < deadline {
                if let Some(depot) = self.depot(position).await
                    && let Ok(Some(blob)) = depot.get(self.view.address(), hash).await
                {
                    return Ok((rank, blob));
                }
                sleep(HEAD_START / 2).await;
            }
            Err(())
        };
        positions.first()?;
        let racers = positions.iter().copied().enumerate().map(|place| Box::pin(ask(place)));
        let ((rank, blob), _) = select_ok(racers).await.ok()?;
        positions.swap(0, rank);
        Some(blob)
    }

    /// The blobs that the list `hash` names.
    pub(super) async fn fetch_results(
        &self,
        id: RunId,
        hash: Hash,
        plan: &Plan,
        parts: &[u32],
    ) -> Result<Vec<Vec<u8>>> {
        let (shape, outputs) = (plan.parameters().shape(parts), plan.program().outputs.iter());
        let count: u32 = outputs.map(|output| plan.result_chunks(output, shape)).sum();
        let mut positions = Vec::from_iter(0..self.depots().await?.len());
        let mut fetch = async |hash| {
            self.fetch(hash, &mut positions).await.ok_or(Error::ResultsUnavailable(id))
        };
        let list = ResultList::decode_all(&mut &fetch(hash).await?[..]).ok();
        let list = list
            .filter(|list| list.blobs.len() == count as usize)
            .ok_or_else(|| Error::Withheld(id, tacit_programs::ReaderError::Results.to_string()))?;
        let mut blobs = Vec::new();
        for hash in list.blobs {
            blobs.push(fetch(hash).await?);
        }
        Ok(blobs)
    }
}
