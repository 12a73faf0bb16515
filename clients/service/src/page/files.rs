//! Payment files. Paying one is a job that outlives its call, so that a reload can follow it.

use crate::{
    failure::{Failure, Result},
    jobs::Job,
    registry::Call,
    views::FileReport,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tacit_client::depot::Blob;
use tacit_wallet::{CheckedFile, Decision, FileOptions, FilePayment, Status, Wallet};

#[derive(Deserialize)]
pub struct File {
    payer: Option<String>,
    content: Blob,
    asset: Option<String>,
    again: Option<String>,
    #[serde(default)]
    rest: bool,
    #[serde(default)]
    pay: Vec<String>,
    #[serde(default)]
    skip: Vec<String>,
    #[serde(default)]
    accept_names: bool,
    #[serde(default)]
    assume_new: bool,
}

#[derive(Deserialize)]
pub struct JobName {
    job: String,
}

async fn checked(wallet: &Wallet, file: File) -> Result<CheckedFile> {
    let File { content, asset, again, rest, pay, skip, accept_names, assume_new, .. } = file;
    let (asset, again) = (asset.as_deref(), again.as_deref());
    let options =
        FileOptions { asset, again, rest, pay: &pay, skip: &skip, accept_names, assume_new };
    Ok(wallet.check_file(&content.0, options).await?)
}

pub async fn check(call: &Call, file: File) -> Result<FileReport> {
    Ok(checked(&*call.session.wallet().await?, file).await?.into())
}

pub async fn pay(call: &Call, file: File) -> Result<Value> {
    let wallet = call.session.wallet_of(file.payer.as_deref()).await?;
    let mut file = checked(&wallet, file).await?;
    file.check_is_payable()?;
    let due = Vec::from_iter(file.payments.iter().map(|it| {
        let order = it.order.as_ref().filter(|_| it.decision == Decision::Pay)?;
        Some((&order.id, it.payee, order.asset.id, order.amount, &it.line.reference, &it.line.memo))
    }));
    let payer = wallet.address();
    let name = hex::encode(tacit_protocol::hash("tacit/job/v1", &(payer, due)));

    let (jobs, statuses) =
        (call.session.jobs.clone(), file.payments.iter().map(|it| it.status).collect());
    let answer = json!({ "job": name });
    if jobs.start(&name, Job { payer, statuses, running: true, error: None }) {
        call.detach(async move || {
            let report = |position: usize, line: &FilePayment| {
                jobs.update(&name, |job| job.statuses[position] = line.status)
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
