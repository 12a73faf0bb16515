//! Circles, and clearing. Taking part in a cycle is a job that outlives its call, so that a reload can follow it.

use crate::{
    cycle_jobs::{CycleJob, CycleJobs, CycleStage, JobKey},
    failure::{Failure, Result},
    methods::FileAnswers,
    registry::Call,
    upload::Base64,
    views::{Circle, Cycle, FileReport},
};
use serde::Deserialize;
use std::time::Duration;
use tacit_protocol::CycleId;
use tacit_wallet::{
    Address, CircleInfo, Clearing, CycleReport, CycleTerms, Directory, Error, Wallet,
};
use ts_rs::TS;

/// How often a job that waits for its user's answer looks again.
const POLL: Duration = Duration::from_millis(250);

#[derive(Deserialize, TS)]
pub struct NewCircle {
    name: String,
    asset: String,
    /// The other members, each as a payee is named.
    members: Vec<String>,
}

#[derive(Deserialize, TS)]
pub struct CircleName {
    circle: String,
}

/// A circle as its user saw it. Its name may have passed to another since.
#[derive(Deserialize, TS)]
pub struct CircleInvitation {
    circle: String,
    members: Vec<String>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Clear {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: Option<String>,
    circle: String,
    /// A payment file, unless the member has nothing to pay.
    content: Option<Base64>,
    /// Members who are not to take part.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    without: Vec<String>,
    #[serde(flatten)]
    answers: FileAnswers,
}

/// The user's answer to the position that was shown for `cycle`.
#[derive(Deserialize, TS)]
pub struct CycleAnswer {
    circle: String,
    cycle: CycleId,
    confirm: bool,
}

fn accounts(call: &Call, names: &[String]) -> Result<Vec<Address>> {
    let directory = call.session.directory()?;
    names.iter().map(|name| Ok(directory.payee(name)?)).collect()
}

async fn view(wallet: &Wallet, circle: CircleInfo) -> Result<Circle> {
    Ok(Circle::all(wallet, &[circle]).await?.remove(0))
}

pub async fn create(call: &Call, NewCircle { name, asset, members }: NewCircle) -> Result<Circle> {
    let (others, (wallet, asset)) =
        (accounts(call, &members)?, call.session.wallet_in(&asset).await?);
    view(&wallet, wallet.create_circle(&name, &asset, &others, None).await?).await
}

pub async fn join(
    call: &Call,
    CircleInvitation { circle, members }: CircleInvitation,
) -> Result<Circle> {
    let wallet = call.session.wallet().await?;
    let circle = wallet.circle(&circle).await?;
    if !circle.members.iter().map(Address::to_string).eq(members) {
        return Err(Failure::input("that circle now has other members; look at it again"));
    }
    view(&wallet, wallet.join_circle(&circle).await?).await
}

pub async fn leave(call: &Call, CircleName { circle }: CircleName) -> Result<()> {
    let wallet = call.session.wallet().await?;
    Ok(wallet.leave_circle(&wallet.circle(&circle).await?).await?)
}

async fn checked(
    wallet: &Wallet,
    Clear { circle, content, answers, .. }: &Clear,
) -> Result<Clearing> {
    Ok(wallet
        .check_clearing(circle, content.as_ref().map(Base64::bytes), answers.options(None))
        .await?)
}

pub async fn check(call: &Call, clear: Clear) -> Result<FileReport> {
    let file = checked(&*call.session.wallet().await?, &clear).await?.file;
    file.map(Into::into).ok_or_else(|| Failure::input("there is no file to check"))
}

/// Starts taking part, and answers at once.
pub async fn clear(call: &Call, clear: Clear) -> Result<()> {
    let wallet = call.session.wallet_of(clear.payer.as_deref()).await?;
    let mut clearing = checked(&wallet, &clear).await?;
    clearing.file.iter().try_for_each(|file| file.check_is_payable())?;
    let terms = CycleTerms { without: accounts(call, &clear.without)?, lifetime: None };
    let (jobs, names) = (call.session.cycle_jobs.clone(), call.session.directory()?);
    let key = (wallet.address(), clearing.circle.name.clone());
    if !jobs.start(&key) {
        return Err(Failure::input("this wallet is in a cycle of that circle already"));
    }
    call.detach(async move || {
        let outcome = take_part(&wallet, &mut clearing, &terms, (&jobs, &key), &names).await;
        jobs.update(&key, |job| {
            job.stage = CycleStage::Ended;
            match outcome {
                Ok(report) => job.cycle = Some(Cycle::new(&report, &names)),
                Err(error) => job.error = Some(error.to_string()),
            }
        });
    });
    Ok(())
}

async fn take_part(
    wallet: &Wallet,
    clearing: &mut Clearing,
    terms: &CycleTerms,
    (jobs, key): (&CycleJobs, &JobKey),
    names: &Directory,
) -> std::result::Result<CycleReport, Error> {
    let show = |report: &CycleReport| {
        _ = jobs.update(key, |job| job.cycle = Some(Cycle::new(report, names)))
    };
    loop {
        let report = wallet.enter_cycle(clearing, terms, show).await?;
        if report.outcome.is_some() {
            return Ok(report);
        }
        show(&report);
        let stage = jobs.update(key, |job| {
            if job.stage == CycleStage::Entering {
                job.stage = CycleStage::Asking;
            }
            job.stage
        });
        match stage {
            Some(CycleStage::Confirming) => return wallet.confirm_cycle(clearing, show).await,
            Some(CycleStage::Declining) => return wallet.abandon_cycle(clearing).await,
            _ => tokio::time::sleep(POLL).await,
        }
    }
}

fn job_key(call: &Call, circle: String) -> Result<JobKey> {
    let name = call.session.wallet_name().ok_or(Failure::Locked)?;
    Ok((call.session.home.keystore(&name)?.address(), circle))
}

/// Null if the wallet has not cleared in that circle since the service started.
pub async fn progress(call: &Call, CircleName { circle }: CircleName) -> Result<Option<CycleJob>> {
    Ok(call.session.cycle_jobs.get(&job_key(call, circle)?))
}

pub async fn answer(
    call: &Call,
    CycleAnswer { circle, cycle, confirm }: CycleAnswer,
) -> Result<()> {
    let answered = call.session.cycle_jobs.update(&job_key(call, circle)?, |job| {
        let is_asked = job.stage == CycleStage::Asking
            && job.cycle.as_ref().is_some_and(|it| it.cycle == cycle);
        is_asked.then(|| {
            job.stage = if confirm { CycleStage::Confirming } else { CycleStage::Declining }
        })
    });
    answered.flatten().ok_or_else(|| Failure::input("that cycle no longer waits for an answer"))
}
