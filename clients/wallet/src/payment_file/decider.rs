//! What a line's payer must be asked, and what the answers decide. Nothing here guesses.

use super::{
    Decision, Doubt, FilePayment,
    answers::Answers,
    identity::line_and_run,
    lookalikes::{Lookalikes, Reason},
    run::Run,
};
use crate::{
    AssetInfo, Entry, Error, IdempotencyKey, Status, calendar::Zone, error::Result, time::timestamp,
};

/// What the wallet knows of a line's ID.
pub enum IdUse {
    Free,
    Used(Box<Entry>),
    /// It was paid, in a block that the node has pruned.
    Unread,
}

fn id_of(entry: &Entry) -> Option<&str> {
    entry.idempotency_key.as_ref().map(IdempotencyKey::significant)
}

fn line_of(entry: &Entry) -> Option<&str> {
    entry.idempotency_key.as_ref().map(|idempotency_key| line_and_run(idempotency_key).0)
}

/// Decides the lines of one list.
pub struct LineDecider<'a> {
    pub run: &'a Run,
    pub lookalikes: &'a Lookalikes,
    pub answers: &'a Answers<'a>,
    pub zone: Zone,
}

impl LineDecider<'_> {
    /// Gives `payment`, which is to be `wanted` in `asset`, its doubts, its decision and its status. An error is a
    /// problem of its line.
    pub fn assess(
        &self,
        payment: &mut FilePayment,
        wanted: &Entry,
        asset: &AssetInfo,
        id: IdUse,
    ) -> Result<()> {
        let has_own_id = payment.line.id.is_some();
        let used = match id {
            IdUse::Used(entry) if has_own_id && !entry.has_content_of(wanted) => {
                return Err(Error::IdConflict(wanted.id()));
            }
            IdUse::Used(entry) => Some(entry),
            IdUse::Free => None,
            IdUse::Unread => {
                let message = Error::Unchecked(wanted.id()).to_string();
                payment.doubts.push(Doubt { reason: Reason::Unchecked, message, earlier: None });
                None
            }
        };
        // No line is paid before its execution date, so one that was may be a new payment like an old one.
        let is_due_later = |entry: &Entry| {
            !has_own_id && payment.line.due.is_some_and(|due| self.zone.day(entry.time) < due)
        };
        match &used {
            Some(entry) if self.run.holds(entry) && !is_due_later(entry) => {
                payment.doubts.clear();
                payment.show(entry);
                return Ok(());
            }
            Some(entry) => {
                payment.doubts.retain(|doubt| doubt.reason != Reason::Name);
                // A named run may have paid the line again since.
                let later = self.lookalikes.like(wanted).into_iter().find(|(_, it)| {
                    !has_own_id && line_of(it) == line_of(wanted) && it.time > entry.time
                });
                payment.doubts.extend(later.map(|(reason, it)| Doubt::about(reason, it, asset)));
                payment.doubts.push(Doubt::about(Reason::Same, entry, asset));
            }
            None => {
                let alike = self.lookalikes.like(wanted).into_iter();
                payment
                    .doubts
                    .extend(alike.map(|(reason, entry)| Doubt::about(reason, entry, asset)));
            }
        }

        payment.decision = self.decide(payment, wanted);
        let is_unchecked = payment.doubts.iter().any(|doubt| doubt.reason == Reason::Unchecked);
        match (payment.decision, used) {
            (Decision::Pay, _) if is_unchecked => return Err(Error::Unchecked(wanted.id())),
            (Decision::Pay, Some(entry)) if !has_own_id && entry.status >= Status::Paid => {
                return Err(Error::Invalid(format!(
                    "this line was paid at {}; to pay it once more, give the run a new name (--again NAME)",
                    timestamp(entry.time)
                )));
            }
            (decision, Some(entry)) if has_own_id || decision == Decision::Pay => {
                payment.show(&entry)
            }
            (Decision::LeaveOut, _) => {
                let earlier = payment.doubts.iter().filter_map(|doubt| doubt.earlier.as_ref());
                let same = earlier
                    .filter(|it| it.status >= Status::Paid && self.run.is_answered_by(it))
                    .find(|it| line_of(it) == line_of(wanted));
                if let Some(entry) = same.cloned() {
                    payment.show(&entry);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// What the payer's answers, now or earlier in this run, make of a line's doubts.
    fn decide(&self, payment: &FilePayment, wanted: &Entry) -> Decision {
        let (run, answers) = (self.run, self.answers.options);
        let is_wanted = self.answers.pays(&payment.line);
        let line = line_of(wanted).unwrap_or_default();
        let was_left_out = run.decisions.as_ref().is_some_and(|it| it.left_out.contains(line));
        if self.answers.skips(&payment.line) || (was_left_out && !is_wanted) {
            return Decision::LeaveOut;
        }
        if is_wanted {
            return Decision::Pay;
        }
        let answer = |doubt: &Doubt| match (doubt.reason, &doubt.earlier) {
            (Reason::Name, _) if answers.accept_names || run.decisions.is_some() => Decision::Pay,
            (Reason::Name, _) => Decision::Undecided,
            (_, Some(earlier)) if run.name_overrules(earlier) => Decision::Pay,
            // Nobody else would finish it, and its ID is paid only once.
            (_, Some(it)) if answers.rest && it.is_unresolved() && id_of(it) == id_of(wanted) => {
                Decision::Pay
            }
            _ if answers.rest => Decision::LeaveOut,
            (_, Some(earlier)) if run.has_weighed(earlier) => Decision::Pay,
            _ => Decision::Undecided,
        };
        let is_any =
            |decision: &Decision| payment.doubts.iter().any(|doubt| answer(doubt) == *decision);
        [Decision::LeaveOut, Decision::Undecided].into_iter().find(is_any).unwrap_or(Decision::Pay)
    }
}
