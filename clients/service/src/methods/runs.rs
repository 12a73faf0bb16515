//! The methods that read joint runs. Joining one shares data, which no token's grant covers.

use super::Id;
use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    views::{JointRun, JointTerms, RunResult},
};
use schemars::JsonSchema;
use serde::Serialize;
use tacit_programs::RunId;
use tacit_wallet::Error;
use ts_rs::TS;

/// One joint run, with all that this wallet knows of it.
#[derive(Serialize, TS, JsonSchema)]
pub struct RunReport {
    pub run: JointRun,
    pub terms: JointTerms,
    /// What this service last did for it, or why it stopped.
    pub progress: Option<String>,
    /// Whether the service has stopped on an error, and needs the user to join again.
    pub stopped: bool,
    /// Null until this wallet has read it.
    pub result: Option<RunResult>,
}

pub fn run_id(text: &str) -> Result<RunId> {
    text.parse().map_err(Failure::input)
}

pub async fn list(call: &Call, _: Nothing) -> Result<Vec<JointRun>> {
    Ok(call.session.wallet().await?.joint_runs().await?.iter().map(Into::into).collect())
}

pub async fn report(call: &Call, Id { id }: Id) -> Result<RunReport> {
    let (id, wallet) = (run_id(&id)?, call.session.wallet().await?);
    let info = wallet.joint_run(id).await?.ok_or(Error::UnknownRun(id))?;
    let result = match wallet.joint_result(id)? {
        Some(result) => Some(RunResult::joint(&wallet, &result, &call.session.directory()?).await?),
        None => None,
    };
    let job = call.session.run_jobs.get((wallet.address(), id)).filter(|_| result.is_none());
    let (progress, stopped) =
        job.map_or((None, false), |job| (Some(job.progress), job.has_stopped));
    Ok(RunReport {
        run: (&info).into(),
        terms: JointTerms::new(&info.program.plan),
        progress,
        stopped,
        result,
    })
}
