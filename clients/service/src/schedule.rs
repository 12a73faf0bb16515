//! Taking part in a circle's cycles at set times, with nobody there to ask.

use crate::{
    failure::{Failure, Result},
    session::Session,
};
use chrono::{DateTime, Days, NaiveTime, Utc};
use std::{path::PathBuf, time::Duration};
use tacit_protocol::Amount;
use tacit_wallet::{Clearing, CycleReport, CycleTerms, Decimal, FileOptions, FilePayment, Wallet};

/// The clock may be set, or the machine may sleep, during a wait.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

/// When a service clears, and what it may pay.
pub struct Schedule {
    /// The circle's name.
    pub circle: String,
    /// The times of day, in UTC.
    pub times: Vec<NaiveTime>,
    /// The payment file that it reads each time.
    pub file: Option<PathBuf>,
    /// The most by which one cycle may lower the balance. Without it, none may.
    pub net_limit: Option<Decimal>,
}

fn next_time(times: &[NaiveTime], after: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let days = [after.date_naive(), after.date_naive() + Days::new(1)];
    let all = days
        .into_iter()
        .flat_map(|day| times.iter().map(move |&time| day.and_time(time).and_utc()));
    all.filter(|time| *time > after).min()
}

impl Schedule {
    /// Fails if the wallet could not take part as things stand.
    pub(crate) async fn check(&self, wallet: &Wallet) -> Result<()> {
        let clearing = wallet.check_clearing(&self.circle, None, FileOptions::default()).await?;
        self.limit(&clearing).map(drop)
    }

    fn limit(&self, Clearing { asset, .. }: &Clearing) -> Result<Amount> {
        Ok(self.net_limit.as_ref().map_or(Ok(0), |it| it.in_minor_units(&asset.terms))?)
    }

    pub(crate) async fn follow(&self, session: &Session, log: &dyn Fn(String)) {
        while let Some(time) = next_time(&self.times, Utc::now()) {
            while let Ok(left) = (time - Utc::now()).to_std() {
                tokio::time::sleep(left.min(LONGEST_SLEEP)).await;
            }
            if let Err(failure) = self.clear(session, log).await {
                session.disconnect_after(&failure);
                log(format!(
                    "error: clearing in {}: {}",
                    self.circle,
                    Failure::into_error(failure)
                ));
            }
        }
    }

    /// Takes part in one cycle and, if that fails because of others, in one more without them.
    async fn clear(&self, session: &Session, log: &dyn Fn(String)) -> Result<()> {
        let (wallet, mut terms) = (session.wallet().await?, CycleTerms::default());
        loop {
            let report = self.take_part(&wallet, &terms, log).await?;
            let (names, missing) = (session.directory().unwrap_or_default(), report.missing());
            let position = report.position.clone().unwrap_or_default();
            let outcome =
                report.failure(&names).map(|why| format!("failed: {why}")).unwrap_or_else(|| {
                    let (out, unpaid) = (position.lines_out, report.unpaid);
                    format!(
                        "settled, with {out} lines out, {} in, and {unpaid} left for later",
                        position.lines_in
                    )
                });
            log(format!("cycle {} of {} {outcome}", report.cycle, self.circle));
            let can_go_without = terms.without.is_empty()
                && (1..report.participants.len() - 1).contains(&missing.len())
                && !missing.contains(&wallet.address());
            // A repeat is the cycle in which the service last stopped, and not the one that is due.
            if !report.is_repeat && !can_go_without {
                return Ok(());
            }
            terms.without.extend(missing);
        }
    }

    async fn take_part(
        &self,
        wallet: &Wallet,
        terms: &CycleTerms,
        log: &dyn Fn(String),
    ) -> Result<CycleReport> {
        let mut clearing = self.checked(wallet, log).await?;
        let report = wallet.enter_cycle(&mut clearing, terms, |_| {}).await?;
        let needs = report.position.as_ref().map_or(0, |it| it.needs());
        Ok(match report.outcome {
            Some(_) => report,
            None if needs <= self.limit(&clearing)? => {
                wallet.confirm_cycle(&mut clearing, |_| {}).await?
            }
            None => {
                let stale = Some("its net is above the service's limit".into());
                CycleReport { stale, ..wallet.abandon_cycle(&mut clearing).await? }
            }
        })
    }

    /// With the file's lines that are beyond doubt. If it has none or cannot be paid, the others must not wait for
    /// that, so it is then without a file.
    async fn checked(&self, wallet: &Wallet, log: &dyn Fn(String)) -> Result<Clearing> {
        let options = FileOptions { rest: true, ..FileOptions::default() };
        if let Some(path) = &self.file {
            let complain =
                |why: String| log(format!("error: nothing of {} is paid: {why}", path.display()));
            if let Ok(bytes) = tacit_banking::read(path).map_err(|why| complain(why.to_string())) {
                let clearing = wallet.check_clearing(&self.circle, Some(&bytes), options).await?;
                let file = clearing.file.as_ref().expect("it was given one");
                let is_left_out = |it: &&FilePayment| !it.is_unpaid() && it.paid_before.is_none();
                if let count @ 1.. = file.payments.iter().filter(is_left_out).count() {
                    log(format!(
                        "warning: {count} lines of {} resemble earlier payments, and are left out",
                        path.display()
                    ));
                }
                match file.check_is_payable() {
                    Ok(()) if file.payments.iter().any(FilePayment::is_unpaid) => {
                        return Ok(clearing);
                    }
                    Ok(()) => {}
                    // The reason may quote an amount, which a log must not hold.
                    Err(_) => {
                        complain(format!("`tacit clear {} FILE --dry-run` shows why", self.circle))
                    }
                }
            }
        }
        Ok(wallet.check_clearing(&self.circle, None, options).await?)
    }
}

#[cfg(test)]
#[test]
fn the_next_time_is_later_today_or_else_tomorrow() {
    let times = ["16:00", "09:30"].map(|it| it.parse().unwrap());
    let next = |now: &str| next_time(&times, now.parse().unwrap()).unwrap().to_rfc3339();
    assert_eq!(next("2027-01-31T09:29:59Z"), "2027-01-31T09:30:00+00:00");
    assert_eq!(next("2027-01-31T09:30:00Z"), "2027-01-31T16:00:00+00:00");
    assert_eq!(next("2027-01-31T23:00:00Z"), "2027-02-01T09:30:00+00:00");
}
