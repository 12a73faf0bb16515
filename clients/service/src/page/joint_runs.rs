//! Proposing, joining, declining and paying joint runs.

use super::programs::RowsPreview;
use crate::{
    failure::Result,
    joining,
    methods::{self, Id, RunReport, Wait, run_id},
    registry::Call,
    upload::Base64,
    views::{JointRun, Payment},
};
use serde::Deserialize;
use std::sync::Arc;
use tacit_programs::joint::Rows;
use tacit_wallet::{Error, Headings, IdOrigin, JointRunInfo, Routing, Wallet};
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub struct NamedParty {
    role: String,
    /// An address, or the name of a contact or a local wallet.
    account: String,
}

#[derive(Deserialize, TS)]
pub struct ProposeRun {
    program: String,
    parties: Vec<NamedParty>,
}

#[derive(Deserialize, TS)]
pub struct JoinRun {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    party: String,
    id: String,
    /// Null for a role without columns, or to go on with the file that was given before.
    content: Option<Base64>,
    /// For any of the role's columns, its heading in the file.
    #[ts(type = "Record<string, string>")]
    headings: Headings,
}

/// Pays what a run's result says that this account owes, at most once.
#[derive(Deserialize, TS)]
pub struct PayRun {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: String,
    id: String,
    /// Answers the error `unseen`: the user says that it was not paid before.
    assume_new: bool,
}

pub async fn propose(call: &Call, ProposeRun { program, parties }: ProposeRun) -> Result<JointRun> {
    let party = |NamedParty { role, account }| Ok((role, call.session.home.payee(&account)?));
    let parties = parties.into_iter().map(party).collect::<Result<Vec<_>>>()?;
    Ok((&call.session.wallet().await?.propose_run(&program, &parties).await?).into())
}

/// The page shows whatever result this answers with.
pub async fn show(call: &Call, id: Id) -> Result<RunReport> {
    let (run, wallet) = (run_id(&id.id)?, call.session.wallet().await?);
    let report = methods::run_report(call, id).await?;
    if let Some(result) = wallet.joint_result(run)?.filter(|_| report.result.is_some()) {
        wallet.note_shown(&result)?;
    }
    Ok(report)
}

struct Checked {
    wallet: Arc<Wallet>,
    run: JointRunInfo,
    rows: Option<Rows>,
    notes: Vec<String>,
}

async fn checked(
    call: &Call,
    JoinRun { party, id, content, headings }: JoinRun,
) -> Result<Checked> {
    let (id, wallet) = (run_id(&id)?, call.session.wallet_of(Some(&party)).await?);
    let run = wallet.joint_run(id).await?.ok_or(Error::UnknownRun(id))?;
    let (rows, notes) =
        content.map(|file| run.read_table(file.bytes(), &headings)).transpose()?.unzip();
    wallet.check_join(&run, rows.clone()).await?;
    Ok(Checked { wallet, run, rows, notes: notes.unwrap_or_default() })
}

/// It agrees to nothing.
pub async fn check(call: &Call, join: JoinRun) -> Result<RowsPreview> {
    let Checked { rows, notes, .. } = checked(call, join).await?;
    Ok(RowsPreview::new(&rows.unwrap_or_default(), notes))
}

/// The service then carries the wallet through the run, whether or not the page stays open.
pub async fn join(call: &Call, join: JoinRun) -> Result<JointRun> {
    let Checked { wallet, run, rows, .. } = checked(call, join).await?;
    joining::start(call.session.clone(), call.is_stopping.clone(), wallet, run.id(), rows);
    Ok((&run).into())
}

pub async fn decline(call: &Call, Id { id }: Id) -> Result<JointRun> {
    Ok((&call.session.wallet().await?.decline_run(run_id(&id)?).await?).into())
}

pub async fn pay(call: &Call, PayRun { payer, id, assume_new }: PayRun) -> Result<Payment> {
    let run = run_id(&id)?;
    let prepare = async {
        let wallet = call.session.wallet_of(Some(&payer)).await?;
        let order = wallet.run_order(run, "", assume_new).await?;
        Ok((wallet, order))
    };
    methods::send(
        call,
        (&id, IdOrigin::new(assume_new, false), Routing::default()),
        Wait::default(),
        prepare,
    )
    .await
}
