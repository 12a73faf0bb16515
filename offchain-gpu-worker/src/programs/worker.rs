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

/// Waits a while for a batch, decides its runs and returns how many it evaluated. None once
/// `run_queue` is closed.
pub fn work(
    run_queue: &RunQueue,
    device_pool: &mut DevicePool,
    last_served: &mut User,
) -> Option<usize> {
    let batch = run_queue.next_batch(last_served)?;
    device_pool.refresh(Instant::now());
    let Some(first) = batch.first() else { return Some(0) };
    let (plan, start) = (&first.plan, Instant::now());
    let leave = |queued: &QueuedRun, fault: &Fault| {
        run_queue.advance(queued, Stage::Ready, stage_after(queued, fault));
    };
    let job = |queued: &QueuedRun| {
        let Request { parts, manifest, .. } = &queued.run.request;
        let store = Arc::new(Owned(run_queue.store.clone(), queued.run.owner.0));
        let job = device_pool.threads.install(|| Job::new(plan, parts, manifest, store));
        job.inspect_err(|fault| leave(queued, fault)).ok()
    };
    let (mut runs, mut jobs): (Vec<_>, Vec<_>) =
        batch.iter().filter_map(|queued| Some((queued, job(queued)?))).unzip();

    let mut results = device_pool.evaluate(plan, &jobs);
    if results.is_err() {
        // Only the CPU's check of a run's own bytes is a verdict on it.
        let is_sound = |(queued, job): &(&Arc<QueuedRun>, Job)| {
            let checked = device_pool.threads.install(|| job.check(plan));
            checked.inspect_err(|fault| leave(queued, fault)).is_ok()
        };
        (runs, jobs) = runs.into_iter().zip(jobs).filter(is_sound).unzip();
        results = device_pool.evaluate(plan, &jobs);
    }
    for (at, queued) in runs.into_iter().enumerate() {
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
