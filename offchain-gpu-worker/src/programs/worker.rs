//! Evaluating the runs that are ready, a batch at a time.

use super::{
    Fleet,
    run_queue::{Case, Docket, Stage},
    store::{Owned, Owner},
};
use codec::Encode;
use std::{sync::Arc, time::Instant};
use tacit_programs::{
    Outcome, Request,
    execution::{Fault, Job},
};

fn stage_after(case: &Case, fault: &Fault) -> Stage {
    tracing::warn!("{} was not evaluated: {fault}", case.id);
    match fault {
        Fault::Missing => Stage::Receiving,
        Fault::Malformed => Stage::Decided(Outcome::Malformed),
        Fault::Device(_) | Fault::Store(_) => Stage::Abstained,
    }
}

/// Waits for a batch, decides its runs and returns how many it evaluated. None once `docket` is
/// closed.
pub fn work(docket: &Docket, fleet: &mut Fleet, last_served: &mut Owner) -> Option<usize> {
    let (mut cases, mut jobs) = (Vec::new(), Vec::new());
    for case in docket.next_batch(last_served)? {
        let Request { parts, manifest, .. } = &case.run.request;
        let store = Arc::new(Owned(docket.store.clone(), case.run.owner.0));
        match fleet.threads.install(|| Job::new(&case.plan, parts, manifest, store)) {
            Ok(job) => {
                jobs.push(job);
                cases.push(case);
            }
            Err(fault) => docket.advance(&case, Stage::Ready, stage_after(&case, &fault)),
        }
    }
    let Some(first) = cases.first() else { return Some(0) };

    let start = Instant::now();
    let results = fleet.evaluate(&first.plan, &jobs);
    for (at, case) in cases.iter().enumerate() {
        let stage = match results.as_ref().map(|lists| lists[at].encode()) {
            Ok(list) => match docket.store.put(&case.run.owner.0, &list) {
                Ok(hash) => Stage::Decided(Outcome::Done(hash)),
                Err(error) => stage_after(case, &error.into()),
            },
            // Each run's bytes were found sound, so this is no verdict on any of them.
            Err(Fault::Malformed) => Stage::Abstained,
            Err(fault) => stage_after(case, fault),
        };
        docket.advance(case, Stage::Ready, stage);
    }
    let (runs, millis) = (results.map_or(0, |lists| lists.len()), start.elapsed().as_millis());
    tracing::info!(program = %first.run.request.program.escape_ascii(), runs, millis, "evaluated");
    Some(runs)
}
