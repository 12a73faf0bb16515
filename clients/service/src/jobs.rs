//! The payment files that are being paid, and the last ones that were.

use crate::views::Status;
use serde::Serialize;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};
use tacit_wallet::Address;
use ts_rs::TS;

/// Finished jobs are forgotten once there are more than this many.
const KEPT_JOBS: usize = 16;

#[derive(Clone, Serialize, TS)]
pub struct Job {
    #[serde(skip)]
    pub payer: Address,
    /// In the order of the report's payments, with those that are left out.
    pub statuses: Vec<Status>,
    pub running: bool,
    pub error: Option<String>,
}

/// By the hash of their payments, so that one list has one job.
#[derive(Clone, Default)]
pub struct Jobs(Arc<Mutex<HashMap<String, Job>>>);

impl Jobs {
    fn all(&self) -> MutexGuard<'_, HashMap<String, Job>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, name: &str) -> Option<Job> {
        self.all().get(name).cloned()
    }

    /// False if it is running already.
    pub fn start(&self, name: &str, job: Job) -> bool {
        let mut all = self.all();
        if all.get(name).is_some_and(|job| job.running) {
            return false;
        }
        if all.len() > KEPT_JOBS {
            all.retain(|_, job| job.running);
        }
        all.insert(name.into(), job);
        true
    }

    pub fn update(&self, name: &str, change: impl FnOnce(&mut Job)) {
        self.all().get_mut(name).map(change);
    }
}
