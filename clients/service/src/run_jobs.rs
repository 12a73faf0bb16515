//! The joint runs that the service is carrying its wallet through, or has given up on.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tacit_programs::RunId;
use tacit_wallet::Address;

/// Each has a thread, and holds its keys and inputs in memory. Any more take turns.
const MAX_AT_ONCE: usize = 16;
const TURN: Duration = Duration::from_secs(2 * 60);
/// A run is taken up anew after this long, which uploads again whatever depots have lost.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(60 * 60);
/// Another process may have mended what stopped a run.
const RETRY_AFTER: Duration = Duration::from_secs(30);

/// A party, and a run.
pub type RunKey = (Address, RunId);

#[derive(Clone)]
pub struct RunJob {
    pub progress: String,
    /// Whether that is an error, which only the user can mend.
    pub has_stopped: bool,
}

struct Attempt {
    /// It tells attempts apart too. A later one ends the earlier.
    began: Instant,
    is_running: bool,
    job: Option<RunJob>,
}

#[derive(Default)]
pub struct RunJobs(Mutex<BTreeMap<RunKey, Attempt>>);

impl RunJobs {
    fn all(&self) -> MutexGuard<'_, BTreeMap<RunKey, Attempt>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: RunKey) -> Option<RunJob> {
        self.all().get(&key)?.job.clone()
    }

    fn is_full(&self) -> bool {
        self.all().values().filter(|it| it.is_running).count() >= MAX_AT_ONCE
    }

    /// Whether to begin an attempt at a run that is joined and not finished.
    pub fn is_due(&self, key: RunKey) -> bool {
        let is_idle = |last: &Attempt| !last.is_running && last.began.elapsed() >= RETRY_AFTER;
        !self.is_full() && self.all().get(&key).is_none_or(is_idle)
    }

    /// Begins an attempt, and returns when. Without a `job`, the last one stands until there is news.
    pub fn begin(&self, key: RunKey, job: Option<RunJob>) -> Instant {
        let (began, job) = (Instant::now(), job.or_else(|| self.get(key)));
        self.all().insert(key, Attempt { began, is_running: true, job });
        began
    }

    /// Whether the attempt that `began` then is to go on.
    pub fn is_current(&self, key: RunKey, began: Instant) -> bool {
        let limit = if self.is_full() { TURN } else { LONGEST_ATTEMPT };
        began.elapsed() < limit && self.all().get(&key).is_some_and(|it| it.began == began)
    }

    /// Replaces the job of that attempt, unless a later one has begun. Without one, the attempt is forgotten.
    pub fn update(&self, key: RunKey, began: Instant, job: Option<RunJob>) {
        let mut all = self.all();
        if all.get(&key).is_some_and(|it| it.began == began) {
            all.remove(&key);
            all.extend(
                job.map(|job| {
                    (key, Attempt { began, is_running: !job.has_stopped, job: Some(job) })
                }),
            );
        }
    }
}
