//! What became of each line of a file, as pain.002.
//!
//! Accounting software offers to pay a rejected line again. So a line that may still be paid is never called rejected.

use super::{CheckedFile, Decision, FilePayment, Reason, identity::line_and_run};
use crate::{Entry, Status, error::Result};
use std::collections::HashMap;
use tacit_banking::{Original, Outcome, StatusReport};

/// The most characters of a problem that are repeated for every other line.
const MAX_REPEATED: usize = 400;

impl CheckedFile {
    /// The outcome of each line, as ISO 20022 pain.002. `original` is read from the same bytes as this file, and
    /// `stop` says why paying it stopped, if it did.
    pub fn status_report(&self, original: &Original, stop: Option<&str>) -> Result<String> {
        let created = chrono::Utc::now();
        let list = hex::encode(self.run.id.list);
        let is_untouched = self.is_untouched();
        let unpaid = |why: &str| match is_untouched && !self.problems.is_empty() {
            true => Outcome::Rejected(why.into()),
            false => Outcome::Pending(why.into()),
        };
        let of_file = match self.problems.first() {
            Some(problem) => format!("the file has a problem: {:.MAX_REPEATED$}", problem.message),
            None => "it is not paid yet".into(),
        };
        let problems = HashMap::<_, _>::from_iter(
            self.problems.iter().rev().map(|problem| (problem.line, &problem.message)),
        );
        let lines = self.payments.iter().map(|payment| {
            let why = problems.get(&Some(payment.line.line)).copied().unwrap_or(&of_file);
            (&payment.line, self.outcome(payment, stop).unwrap_or_else(|| unpaid(why)))
        });
        let report = StatusReport {
            id: format!("{}-{list:.16}", created.format("%Y%m%d%H%M%S%3f")),
            created,
            original,
            table_id: list,
            lines: lines.collect(),
            unread: Outcome::Pending(of_file.clone()),
        };
        Ok(report.write()?)
    }

    /// Whether it is sure that none of its lines was ever sent.
    fn is_untouched(&self) -> bool {
        let is_new = |it: &FilePayment| {
            it.order.is_some()
                && it.status == Status::Unsent
                && it.list.is_none()
                && it.doubts.iter().all(|doubt| doubt.reason == Reason::Name)
        };
        !self.is_retry()
            && !self.has_used_id
            && self.unseen.is_none()
            && self.payments.iter().all(is_new)
    }

    /// The payment by which the list's latest run made this line, where the check asks whether to make it again.
    fn made_before<'a>(&self, payment: &'a FilePayment) -> Option<&'a Entry> {
        let line = line_and_run(&payment.order.as_ref()?.id).0;
        let has_own_id = payment.line.id.is_some();
        let is_this_line = |entry: &&Entry| {
            // One that was made before the line's execution date is an earlier file's.
            let is_in_time = payment.line.due.is_none_or(|due| due <= self.zone.day(entry.time));
            entry.idempotency_key.as_ref().is_some_and(|id| line_and_run(id).0 == line)
                && (has_own_id || (is_in_time && self.run.is_answered_by(entry)))
        };
        payment.doubts.iter().filter_map(|doubt| doubt.earlier.as_ref()).find(is_this_line)
    }

    /// `None` for a line that only waits for the file to be paid.
    fn outcome(&self, payment: &FilePayment, stop: Option<&str>) -> Option<Outcome> {
        let status = match payment.decision {
            Decision::Pay => Some(payment.status).filter(|status| *status != Status::Unsent),
            _ => self.made_before(payment).map(|entry| entry.status),
        };
        if let Some(list) = payment.list.filter(|_| status < Some(Status::Paid)) {
            return Some(Outcome::Pending(format!(
                "it waits in {list}, for approvals or for its day"
            )));
        }
        let doubt = payment.doubts.iter().find(|doubt| doubt.reason != Reason::Name);
        Some(match (status, payment.decision, doubt) {
            (Some(Status::Settled), ..) => Outcome::Settled,
            (Some(Status::Paid), ..) => Outcome::Accepted,
            (Some(Status::Failed), ..) => Outcome::Rejected(stop.unwrap_or("it failed").into()),
            (Some(_), ..) => Outcome::Pending("it is on its way, and may still be paid".into()),
            (None, Decision::LeaveOut, None) => Outcome::Rejected("its payer left it out".into()),
            (None, Decision::LeaveOut, Some(doubt)) if doubt.reason == Reason::Cancelled => {
                Outcome::Rejected(doubt.message.clone())
            }
            (None, Decision::LeaveOut, Some(doubt)) if doubt.reason != Reason::Unchecked => {
                Outcome::Duplicate(doubt.message.clone())
            }
            (None, Decision::LeaveOut | Decision::Undecided, Some(doubt)) => {
                Outcome::Pending(doubt.message.clone())
            }
            _ => return None,
        })
    }
}
