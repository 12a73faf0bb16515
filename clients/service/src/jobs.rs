//! The payment files that are being paid, and the last ones that were.

use crate::views::Time;
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};
use tacit_banking::Original;
use tacit_wallet::{Address, CheckedFile, Decision, FilePayment};
use ts_rs::TS;

/// Older jobs that have ended are forgotten.
const KEPT_JOBS: usize = 16;

pub struct Job {
    /// The hash of its payer and its payments, so that one list has one job.
    pub name: String,
    pub payer: Address,
    pub file_name: Option<String>,
    pub asset: Option<String>,
    pub direct: bool,
    pub started: Time,
    /// With each line's latest status.
    pub file: CheckedFile,
    pub original: Original,
    pub running: bool,
    pub error: Option<String>,
}

/// The paying of one file. It is complete once it has stopped `running` and all that is `due` is `paid` or `listed`.
#[derive(Serialize, TS, JsonSchema)]
pub struct FileJob {
    /// Names it in later calls, until the service stops.
    pub job: String,
    /// This, `asset` and `direct` are as its caller gave them.
    pub file_name: Option<String>,
    pub asset: Option<String>,
    pub direct: bool,
    /// The name of its run, if that has one.
    pub run: Option<String>,
    pub started: Time,
    pub running: bool,
    /// Why it stopped early. Lines that were on their way may still be paid.
    pub error: Option<String>,
    /// How many lines are not left out.
    pub due: usize,
    /// How many of those are paid or settled.
    pub paid: usize,
    /// How many of those were paid before this job.
    pub paid_before: usize,
    /// How many of those that are unpaid wait in lists, for approvals or for their days.
    pub listed: usize,
    /// The names of those lists.
    pub lists: BTreeSet<String>,
    pub left_out: usize,
}

impl Job {
    pub fn view(&self) -> FileJob {
        let is_due = |line: &&FilePayment| line.decision != Decision::LeaveOut;
        let due = || self.file.payments.iter().filter(is_due);
        let listed = || due().filter(|line| line.is_unpaid()).filter_map(|line| line.list);
        FileJob {
            job: self.name.clone(),
            file_name: self.file_name.clone(),
            asset: self.asset.clone(),
            direct: self.direct,
            run: self.file.run_name().map(Into::into),
            started: self.started.clone(),
            running: self.running,
            error: self.error.clone(),
            due: due().count(),
            paid: due().filter(|line| !line.is_unpaid()).count(),
            paid_before: due().filter(|line| line.paid_before.is_some()).count(),
            listed: listed().count(),
            lists: listed().map(|name| name.to_string()).collect(),
            left_out: self.file.payments.len() - due().count(),
        }
    }
}

/// Newest first.
#[derive(Clone, Default)]
pub struct Jobs(Arc<Mutex<Vec<Job>>>);

impl Jobs {
    fn all(&self) -> MutexGuard<'_, Vec<Job>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn list(&self, payer: Address) -> Vec<FileJob> {
        self.all().iter().filter(|job| job.payer == payer).map(Job::view).collect()
    }

    /// What `read` makes of a job, if `payer` has one of this `name`.
    pub fn read<T>(&self, payer: Address, name: &str, read: impl FnOnce(&Job) -> T) -> Option<T> {
        self.all().iter().find(|job| job.payer == payer && job.name == name).map(read)
    }

    /// False if it is running already.
    pub fn start(&self, job: Job) -> bool {
        let mut all = self.all();
        if all.iter().any(|other| other.name == job.name && other.running) {
            return false;
        }
        let mut ended = 0;
        all.retain(|other| {
            ended += usize::from(!other.running);
            other.name != job.name && (other.running || ended <= KEPT_JOBS)
        });
        all.insert(0, job);
        true
    }

    pub fn update(&self, name: &str, change: impl FnOnce(&mut Job)) {
        if let Some(job) = self.all().iter_mut().find(|job| job.name == name) {
            change(job);
        }
    }
}
