//! The cycles that the web wallet is taking part in, and the last one of each circle.

use crate::views::Cycle;
use serde::Serialize;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};
use tacit_wallet::Address;
use ts_rs::TS;

/// At `asking`, every row is in, and the user must confirm or decline.
#[derive(Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum CycleStage {
    #[default]
    Entering,
    Asking,
    Confirming,
    Declining,
    Ended,
}

#[derive(Clone, Default, Serialize, TS)]
pub struct CycleJob {
    pub stage: CycleStage,
    /// Null until a cycle is open.
    pub cycle: Option<Cycle>,
    /// Why it ended without the cycle's outcome.
    pub error: Option<String>,
}

/// An account, and the name of a circle.
pub type JobKey = (Address, String);

#[derive(Clone, Default)]
pub struct CycleJobs(Arc<Mutex<BTreeMap<JobKey, CycleJob>>>);

impl CycleJobs {
    fn all(&self) -> MutexGuard<'_, BTreeMap<JobKey, CycleJob>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: &JobKey) -> Option<CycleJob> {
        self.all().get(key).cloned()
    }

    /// False if one is running already.
    pub fn start(&self, key: &JobKey) -> bool {
        let mut all = self.all();
        let is_idle = all.get(key).is_none_or(|job| job.stage == CycleStage::Ended);
        if is_idle {
            all.insert(key.clone(), CycleJob::default());
        }
        is_idle
    }

    pub fn update<T>(&self, key: &JobKey, change: impl FnOnce(&mut CycleJob) -> T) -> Option<T> {
        self.all().get_mut(key).map(change)
    }
}
