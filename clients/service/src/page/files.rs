//! Payment files. Paying one is a job that outlives its call, so that a reload can follow it.

use super::upload::Base64;
use crate::{
    failure::{Failure, Result},
    jobs::Job,
    registry::Call,
    views::FileReport,
};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use tacit_wallet::{CheckedFile, Decision, FileOptions, FilePayment, Routing, Status, Wallet};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct PaymentFile {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: Option<String>,
    content: Base64,
    /// For lines that name none.
    asset: Option<String>,
    /// Pays through no circle.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    direct: bool,
    /// The places of the lines whose payees its user was told are hidden.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    hidden: HashSet<String>,
    #[serde(flatten)]
    answers: FileAnswers,
}

/// The user's answers to a file's questions.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct FileAnswers {
    /// Also pays the lines that repeat or resemble an earlier payment, as the run of this name.
    again: Option<String>,
    /// Leaves those lines out.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    rest: bool,
    /// The places of single lines. This and `skip` win over every other answer.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pay: Vec<String>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    skip: Vec<String>,
    /// Pays each IBAN's contact, whatever the file calls it.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    accept_names: bool,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    assume_new: bool,
}

#[derive(Deserialize, Serialize, TS)]
pub struct JobName {
    job: String,
}

impl FileAnswers {
    pub fn options<'a>(&'a self, asset: Option<&'a str>) -> FileOptions<'a> {
        let &Self { ref again, rest, ref pay, ref skip, accept_names, assume_new } = self;
        let (again, routing) = (again.as_deref(), Routing::Private);
        FileOptions { asset, again, rest, pay, skip, accept_names, assume_new, routing }
    }
}

async fn checked(wallet: &Wallet, file: PaymentFile) -> Result<CheckedFile> {
    let PaymentFile { content, asset, direct, answers, .. } = file;
    let options =
        FileOptions { routing: Routing::new(None, direct)?, ..answers.options(asset.as_deref()) };
    Ok(wallet.check_file(content.bytes(), options).await?)
}

pub async fn check(call: &Call, file: PaymentFile) -> Result<FileReport> {
    Ok(checked(&*call.session.wallet().await?, file).await?.into())
}

/// Starts paying what is unpaid, unless that is under way, and answers at once.
pub async fn pay(call: &Call, mut file: PaymentFile) -> Result<JobName> {
    let wallet = call.session.wallet_of(file.payer.as_deref()).await?;
    let hidden = std::mem::take(&mut file.hidden);
    let mut file = checked(&wallet, file).await?;
    file.check_is_payable()?;
    let mut direct = file.payments.iter().filter(|it| it.is_unpaid() && it.circle.is_none());
    if direct.any(|it| hidden.contains(&it.line.place())) {
        return Err(Failure::input(
            "a payee has left its circle since the file was checked; check it again",
        ));
    }
    let due = Vec::from_iter(file.payments.iter().map(|it| {
        let order = it.order.as_ref().filter(|_| it.decision == Decision::Pay)?;
        Some((&order.id, it.payee, order.asset.id, order.amount, &it.line.reference, &it.line.memo))
    }));
    let payer = wallet.address();
    let name = hex::encode(tacit_protocol::hash("tacit/job/v1", &(payer, due)));

    let (jobs, statuses) =
        (call.session.jobs.clone(), file.payments.iter().map(|it| it.status.into()).collect());
    let answer = JobName { job: name.clone() };
    if jobs.start(&name, Job { payer, statuses, running: true, error: None }) {
        call.detach(async move || {
            let report = |position: usize, line: &FilePayment| {
                jobs.update(&name, |job| job.statuses[position] = line.status.into())
            };
            let outcome = wallet.pay_file(&mut file, Status::Settled, report).await;
            let error = outcome.err().map(|stop| file.explain(&stop));
            jobs.update(&name, |job| (job.running, job.error) = (false, error));
        });
    }
    Ok(answer)
}

pub async fn progress(call: &Call, JobName { job }: JobName) -> Result<Job> {
    let name = call.session.wallet_name().ok_or(Failure::Locked)?;
    let payer = call.session.home.keystore(&name)?.address();
    let found = call.session.jobs.get(&job).filter(|job| job.payer == payer);
    found.ok_or_else(|| {
        Failure::input("this file is not being paid; check it again to see what is left")
    })
}
