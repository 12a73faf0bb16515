//! Carrying the wallet through the joint runs that its user has joined, for as long as it is unlocked.

use crate::{registry::detach, run_jobs::RunJob, session::Session};
use rand::{rngs::OsRng, seq::SliceRandom};
use std::{sync::Arc, time::Duration};
use tacit_programs::{RunId, joint::Rows};
use tacit_wallet::{Cause, JoinOptions, RunStatus, Wallet};
use tokio::{sync::watch, time::sleep};

/// How often to look for runs that were joined elsewhere, or that an outage has stopped.
const LOOK_EVERY: Duration = Duration::from_secs(10);
/// How soon a run lets go of the keys of a wallet that was locked.
const LOCK_POLL: Duration = Duration::from_millis(250);

/// Carries `wallet` through the run `id` on a thread of its own, in place of any earlier attempt.
pub fn start(
    session: Arc<Session>,
    is_stopping: watch::Receiver<bool>,
    wallet: Arc<Wallet>,
    id: RunId,
    rows: Option<Rows>,
) {
    session.set_has_joint_runs(true);
    let key = (wallet.address(), id);
    let starting =
        rows.is_some().then(|| RunJob { progress: "starting".into(), has_stopped: false });
    let attempt = session.run_jobs.begin(key, starting);
    detach(is_stopping, async move || {
        let jobs = &session.run_jobs;
        let report = |progress: &str| {
            jobs.update(
                key,
                attempt,
                Some(RunJob { progress: progress.into(), has_stopped: false }),
            )
        };
        let superseded = async {
            while jobs.is_current(key, attempt) && session.holds(&wallet) {
                sleep(LOCK_POLL).await;
            }
        };
        let failure = tokio::select! {
            outcome = wallet.join_run(id, rows, JoinOptions { is_patient: true, report: &report }) => outcome.err(),
            () = superseded => None,
        };
        // What only an outage has stopped is taken up again at the next look.
        let lasting = failure.filter(|error| error.cause() != Cause::Unknown);
        jobs.update(
            key,
            attempt,
            lasting.map(|error| RunJob { progress: error.to_string(), has_stopped: true }),
        );
    });
}

/// Takes up every run that is joined and not finished.
pub async fn follow(session: Arc<Session>, is_stopping: watch::Receiver<bool>) {
    loop {
        if let Ok(wallet) = session.wallet_in_background().await {
            let runs =
                wallet.joint_runs().await.map_err(|error| session.disconnect_after(&error.into()));
            let is_known = runs.is_ok();
            let mut runs = runs.unwrap_or_default();
            runs.retain(|run| run.has_joined && run.status == RunStatus::Running);
            if is_known {
                session.set_has_joint_runs(!runs.is_empty());
            }
            // So that each gets a turn when there are too many.
            runs.shuffle(&mut OsRng);
            for run in
                runs.iter().filter(|run| session.run_jobs.is_due((wallet.address(), run.id())))
            {
                start(session.clone(), is_stopping.clone(), wallet.clone(), run.id(), None);
            }
        }
        sleep(LOOK_EVERY).await;
    }
}
