//! Evaluating the runs that are ready, a batch at a time.

use super::{
    DevicePool,
    run_queue::{QueuedRun, RunQueue, Stage},
    store::Owned,
    user::User,
};
use codec::Encode;
use std::{sync::Arc, time::Instant};
use tacit_programs::{
    Outcome, Request,
    execution::{Fault, Job},
};

fn stage_after(queued: &QueuedRun, fault: &Fault) -> Stage {
    tracing::warn!("{} was not evaluated: {fault}", queued.id);
    match fault {
        Fault::Missing => Stage::Receiving,
        Fault::Malformed => Stage::Decided(Outcome::Malformed),
        Fault::Device(_) | Fault::Store(_) => Stage::Abstained,
    }
}

/// Waits for a batch, decides its runs and returns how many it evaluated. None once `run_queue` is
/// closed.
pub fn work(
    run_queue: &RunQueue,
    device_pool: &mut DevicePool,
    last_served: &mut User,
) -> Option<usize> {
    let (mut queued_runs, mut jobs) = (Vec::new(), Vec::new());
    for queued in run_queue.next_batch(last_served)? {
        let Request { parts, manifest, .. } = &queued.run.request;
        let store = Arc::new(Owned(run_queue.store.clone(), queued.run.owner.0));
        match device_pool.threads.install(|| Job::new(&queued.plan, parts, manifest, store)) {
            Ok(job) => {
                jobs.push(job);
                queued_runs.push(queued);
            }
            Err(fault) => run_queue.advance(&queued, Stage::Ready, stage_after(&queued, &fault)),
        }
    }
    let Some(first) = queued_runs.first() else { return Some(0) };

    let start = Instant::now();
    let results = device_pool.evaluate(&first.plan, &jobs);
    for (at, queued) in queued_runs.iter().enumerate() {
        let stage = match results.as_ref().map(|lists| lists[at].encode()) {
            Ok(list) => match run_queue.store.put(&queued.run.owner.0, &list) {
                Ok(hash) => Stage::Decided(Outcome::Done(hash)),
                Err(error) => stage_after(queued, &error.into()),
            },
            // Each run's bytes were found sound, so this is no verdict on any of them.
            Err(Fault::Malformed) => Stage::Abstained,
            Err(fault) => stage_after(queued, fault),
        };
        run_queue.advance(queued, Stage::Ready, stage);
    }
    let (runs, millis) = (results.map_or(0, |lists| lists.len()), start.elapsed().as_millis());
    tracing::info!(program = %first.run.request.program.escape_ascii(), runs, millis, "evaluated");
    Some(runs)
}
