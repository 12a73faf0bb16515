//! Payment files. Paying one is a job that outlives its call, so that any caller can follow it.

use super::{
    paging::page,
    paying::{budget, check_may_pay},
    reading::Download,
    scheduled::list_options,
};
use crate::{
    failure::{Failure, Result},
    jobs::{FileJob, Job},
    registry::{Call, Nothing},
    upload::Base64,
    views::{FileLine, FileReport, Time},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    sync::Arc,
};
use tacit_banking::Original;
use tacit_wallet::{
    Address, CheckedFile, Decision, Error, FileOptions, FilePayment, Routing, Status, Stop, Wallet,
};
use ts_rs::TS;

const MAX_FILE_NAME: usize = 255;

/// The file is CSV, TSV, xlsx or pain.001. Each of its lines is paid at most once, however often it is sent.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PaymentFile {
    /// If the unlocked wallet has another address, the call fails as `locked`.
    payer: Option<String>,
    content: Base64,
    /// What to call it in the list of jobs.
    file_name: Option<String>,
    /// For lines that name none.
    asset: Option<String>,
    /// Pays through no circle.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    direct: bool,
    /// The places of lines that must go through a circle, as a check has said. Nothing is paid if one cannot.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    hidden: HashSet<String>,
    /// Keeps the lines for later days in a list, which pays each on its day. A token's list waits for an owner.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    schedule: bool,
    /// Who alone may send the lines of any list that it needs. By default its approvers may.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    senders: Vec<String>,
    #[serde(flatten)]
    answers: FileAnswers,
}

/// The user's answers to a file's questions.
#[derive(Deserialize, TS, JsonSchema)]
#[ts(optional_fields)]
pub struct FileAnswers {
    /// Also pays the lines that repeat or resemble an earlier payment, as the run of this name.
    again: Option<String>,
    /// Leaves those lines out.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    rest: bool,
    /// The places of single lines to pay. This and `skip` win over every other answer.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pay: Vec<String>,
    /// The places of single lines to leave out.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    skip: Vec<String>,
    /// Pays each IBAN's contact, whatever the file calls it.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    accept_names: bool,
    /// Answers a report's `unseen`: no line was paid in the history that the wallet cannot see.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    assume_new: bool,
}

/// Gives a job's progress, and a page of its lines.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct FileJobQuery {
    job: String,
    /// How many lines to pass over.
    offset: Option<usize>,
    /// The most lines to give: 100 by default, and up to 1,000.
    limit: Option<usize>,
}

/// Reports on a job as pain.002.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JobName {
    job: String,
}

/// A job, and a page of its lines.
#[derive(Serialize, TS, JsonSchema)]
pub struct FileJobPage {
    #[serde(flatten)]
    job: FileJob,
    /// In the file's order, with those that are left out.
    payments: Vec<FileLine>,
}

impl FileAnswers {
    pub fn options<'a>(&'a self, asset: Option<&'a str>) -> FileOptions<'a> {
        let &Self { ref again, rest, ref pay, ref skip, accept_names, assume_new } = self;
        let again = again.as_deref();
        FileOptions {
            asset,
            again,
            rest,
            pay,
            skip,
            accept_names,
            assume_new,
            ..FileOptions::default()
        }
    }
}

async fn checked(call: &Call, file: &PaymentFile) -> Result<(Arc<Wallet>, CheckedFile)> {
    if file.file_name.as_ref().is_some_and(|name| name.chars().count() > MAX_FILE_NAME) {
        return Err(Failure::input(format_args!(
            "a file's name has at most {MAX_FILE_NAME} characters"
        )));
    }
    let wallet = call.session.wallet_of(file.payer.as_deref()).await?;
    let routing = Routing::new(None, file.direct)?;
    let list = list_options(call, file.file_name.as_deref().unwrap_or_default(), &file.senders)?;
    let options = FileOptions {
        routing,
        schedule: file.schedule,
        list: Some(&list),
        ..file.answers.options(file.asset.as_deref())
    };
    let checked = wallet.check_file(file.content.bytes(), options).await?;
    Ok((wallet, checked))
}

pub async fn check(call: &Call, file: PaymentFile) -> Result<FileReport> {
    Ok(checked(call, &file).await?.1.into())
}

fn job_name(payer: Address, file: &CheckedFile) -> String {
    let due = Vec::from_iter(file.payments.iter().map(|it| {
        let order = it.order.as_ref().filter(|_| it.decision == Decision::Pay)?;
        Some((&order.id, it.payee, order.asset.id, order.amount, &it.line.reference, &it.line.memo))
    }));
    hex::encode(tacit_protocol::hash("tacit/job/v1", &(payer, due)))
}

/// Starts paying what is unpaid, unless that is under way, and answers at once.
pub async fn pay(call: &Call, given: PaymentFile) -> Result<FileJob> {
    check_may_pay(&call.caller)?;
    let (wallet, mut file) = checked(call, &given).await?;
    let (payer, jobs) = (wallet.address(), call.session.jobs.clone());
    let name = job_name(payer, &file);
    // Before the refusals, which would say that nothing moves.
    if let Some(running) = jobs.read(payer, &name, Job::view).filter(|job| job.running) {
        return Ok(running);
    }
    file.check_is_payable()?;
    let mut direct = file.payments.iter().filter(|it| it.is_unpaid() && it.circle.is_none());
    if direct.any(|it| given.hidden.contains(&it.line.place())) {
        return Err(Failure::input(
            "a payee has left its circle since the file was checked; check it again",
        ));
    }
    let mut budgets = BTreeMap::new();
    for total in file.totals().iter().filter(|total| total.unpaid.0 > 0) {
        budgets.extend(budget(&call.caller, &total.asset)?.map(|it| (total.asset.id, it)));
    }
    wallet.limit_file(&mut file, budgets)?;

    let job = Job {
        name: name.clone(),
        payer,
        original: Original::read(given.content.bytes()),
        file_name: given.file_name,
        asset: given.asset,
        direct: given.direct,
        started: Time::new(chrono::Utc::now().timestamp_millis().unsigned_abs()),
        file: file.clone(),
        running: true,
        error: None,
    };
    let answer = job.view();
    if jobs.start(job) {
        call.detach(async move || {
            let report = |position: usize, line: &FilePayment| {
                jobs.update(&name, |job| job.file.payments[position] = line.clone())
            };
            let outcome = wallet.pay_file(&mut file, Status::Settled, report).await;
            // Its lines say which lists they wait in.
            let is_listed = |stop: &Stop| {
                matches!(stop.error, Error::AwaitsApproval(..) | Error::LeftToSenders(_))
            };
            let error =
                outcome.err().filter(|stop| !is_listed(stop)).map(|stop| file.explain(&stop));
            jobs.update(&name, |job| (job.running, job.error) = (false, error));
        });
    }
    Ok(answer)
}

/// The unlocked wallet's address. It asks no node, so that a job can be followed through an outage.
fn payer(call: &Call) -> Result<Address> {
    let name = call.session.wallet_name().ok_or(Failure::Locked)?;
    Ok(call.session.home.keystore(&name)?.address())
}

fn read_job<T>(call: &Call, name: &str, read: impl FnOnce(&Job) -> T) -> Result<T> {
    call.session.jobs.read(payer(call)?, name, read).ok_or_else(|| {
        Failure::input("this file is not being paid; check it again to see what is left")
    })
}

pub async fn jobs(call: &Call, _: Nothing) -> Result<Vec<FileJob>> {
    Ok(call.session.jobs.list(payer(call)?))
}

pub async fn progress(
    call: &Call,
    FileJobQuery { job, offset, limit }: FileJobQuery,
) -> Result<FileJobPage> {
    read_job(call, &job, |job| {
        let lines = page(job.file.payments.iter(), offset, limit)?;
        Ok(FileJobPage { job: job.view(), payments: lines.cloned().map(Into::into).collect() })
    })?
}

fn status_report(file_name: Option<&str>, text: String) -> Download {
    let stem = file_name.and_then(|name| Path::new(name).file_stem()?.to_str());
    Download { file_name: format!("{}.pain.002.xml", stem.unwrap_or("status")), text }
}

pub async fn status(call: &Call, given: PaymentFile) -> Result<Download> {
    let (_, file) = checked(call, &given).await?;
    let text = file.status_report(&Original::read(given.content.bytes()), None)?;
    Ok(status_report(given.file_name.as_deref(), text))
}

pub async fn job_status(call: &Call, JobName { job }: JobName) -> Result<Download> {
    read_job(call, &job, |job| -> Result<Download> {
        let text = job.file.status_report(&job.original, job.error.as_deref())?;
        Ok(status_report(job.file_name.as_deref(), text))
    })?
}
