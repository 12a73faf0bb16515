//! Comparing a file's lines with the payments that the account has made.

use super::{
    CheckedFile, Decision, FilePayment, Files,
    answers::Answers,
    checked::list_digest,
    decider::{IdUse, LineDecider},
    identity::{in_run, line_and_run},
    lookalikes::Lookalikes,
    run::{Decisions, Run},
    whole_file,
};
use crate::{
    Entry, Kind, Order, Status, calendar::Zone, error::Result, indexer::Unseen, journal::Fact,
    lists::Book, routing::Routes, time::timestamp,
};
use std::{cmp::Reverse, collections::BTreeSet};
use tacit_protocol::{Epoch, PaymentId};

impl Files<'_> {
    /// Finds the list's run, and weighs each line against the account's history.
    pub(super) async fn compare(
        &self,
        mut payments: Vec<FilePayment>,
        (name, answers): (Option<String>, &Answers<'_>),
        routes: Routes,
        book: &Book,
    ) -> Result<CheckedFile> {
        let (journal, own) = (&self.outbox.journal, self.view.address());
        let (_lock, at) = self.outbox.lock_and_sync().await?;
        let (time, epoch) = (at.time().await?, at.rekeys(&own).await?.len() as Epoch);
        let payees = BTreeSet::from_iter(payments.iter().filter_map(|it| it.payee));
        let mut earlier = journal.in_doubt_elsewhere(&at.block)?;
        earlier.retain(|entry| payees.contains(&entry.recipient));
        earlier.extend(self.listed_entries(book, &payees)?);
        let elsewhere = BTreeSet::from_iter(earlier.iter().map(|entry| entry.key.id));
        for payee in &payees {
            earlier.extend(journal.entries_between(&own, payee)?);
        }
        earlier.retain(is_transfer);
        // Whichever clock is wrong, the later one errs toward asking.
        let (list, now) = (list_digest(&payments), time.max(self.outbox.clock.now()));
        let run = Run::find((list, name), answers.options, &self.noted_runs(&list)?, &earlier, now);
        let unfinished = run.unfinished(&earlier, payments.len());

        let unseen = self.unseen(&payments)?;
        let payees = BTreeSet::from_iter(earlier.iter().map(|entry| entry.recipient));
        let mut uses = Vec::with_capacity(payments.len());
        for payment in &mut payments {
            let is_derived = payment.line.id.is_none();
            if let Some((order, name)) =
                payment.order.as_mut().zip(run.id.name.as_ref()).filter(|_| is_derived)
            {
                order.id = in_run(order.id.clone(), name);
            }
            // A derived ID can only have been paid to the line's own payee.
            let may_be_used = !is_derived
                || unseen.is_some()
                || payment.payee.is_some_and(|it| payees.contains(&it));
            uses.push(match payment.order.as_ref().filter(|_| may_be_used) {
                Some(order) => self.use_of(order, epoch, unseen.is_some())?,
                None => IdUse::Free,
            });
        }

        // Another signer's attempt at one of these very IDs, or a list's line, cannot be paid as well.
        let ids = payments.iter().filter_map(|it| Some(it.order.as_ref()?.id.significant()));
        let ids = BTreeSet::from_iter(ids);
        earlier.retain(|entry| {
            !elsewhere.contains(&entry.key.id)
                || entry.idempotency_key.as_ref().is_none_or(|it| !ids.contains(it.significant()))
        });
        let (lookalikes, mut problems) = (lookalikes(earlier, &uses, &run, time), Vec::new());
        let zone = Zone::of(&self.view.home)?;
        let has_used_id = uses.iter().any(|it| !matches!(it, IdUse::Free));
        let decider = LineDecider { run: &run, lookalikes: &lookalikes, answers, zone };
        for (payment, id) in payments.iter_mut().zip(uses) {
            let Some(order) = &payment.order else { continue };
            let (wanted, asset) = (self.wanted(order)?, order.asset.clone());
            if let Err(problem) = decider.assess(payment, &wanted, &asset, id) {
                problems.push(payment.line.remark(problem.to_string()));
            }
        }

        let is_answered = |until| run.decisions.as_ref().is_some_and(|it| until <= it.time);
        let cannot_tell =
            self.cannot_tell(&payments, unseen.filter(|it| !is_answered(it.until)), &run)?;
        let open = journal.open_entries()?.into_iter().map(|entry| entry.key.id).collect();
        Ok(CheckedFile {
            warnings: Vec::from_iter(
                summary(&payments, &run).into_iter().chain(unfinished).map(whole_file),
            ),
            decisions: new_decisions(&payments, &run, cannot_tell.is_some(), time),
            unseen: cannot_tell.filter(|_| !answers.options.assume_new),
            seen: (journal.last_cursor()?, open),
            cancellations: self.outbox.cancellations()?,
            time,
            is_sound: false,
            has_used_id,
            list_options: answers.options.list.cloned().unwrap_or_default(),
            zone,
            payments,
            problems,
            run,
            routes,
            budgets: Default::default(),
        })
    }

    pub(super) fn noted_runs(&self, list: &[u8; 16]) -> Result<Vec<Decisions>> {
        let journal = &self.outbox.journal;
        Ok(journal.fact(&Fact::FileRuns(journal.keyed_hash(list)))?.unwrap_or_default())
    }

    /// The entry that `order` would have, for comparing with others.
    pub fn wanted(&self, order: &Order) -> Result<Entry> {
        order.entry(self.view.address(), PaymentId([0; 32]), 0)
    }

    fn use_of(&self, order: &Order, epoch: Epoch, has_gaps: bool) -> Result<IdUse> {
        let indexer = &self.outbox.indexer;
        Ok(match indexer.find(epoch, &order.id)?.filter(|entry| entry.status != Status::Failed) {
            Some(entry) => IdUse::Used(
                Entry {
                    idempotency_key: entry.idempotency_key.clone().or(Some(order.id.clone())),
                    ..entry
                }
                .into(),
            ),
            None if has_gaps && indexer.is_unread(epoch, &order.id)? => IdUse::Unread,
            None => IdUse::Free,
        })
    }

    /// When the account may have made payments in the file's assets that the journal lacks.
    fn unseen(&self, payments: &[FilePayment]) -> Result<Option<Unseen>> {
        let assets =
            BTreeSet::from_iter(payments.iter().filter_map(|it| Some(it.order.as_ref()?.asset.id)));
        let spans: Result<Vec<_>> =
            assets.into_iter().map(|it| self.outbox.indexer.unseen(it, Kind::Transfer)).collect();
        Ok(spans?.into_iter().flatten().reduce(Unseen::and))
    }

    /// Why the wallet cannot tell whether the lines that are still open were paid before, if it cannot.
    fn cannot_tell(
        &self,
        payments: &[FilePayment],
        unseen: Option<Unseen>,
        run: &Run,
    ) -> Result<Option<String>> {
        let payees = BTreeSet::from_iter(
            payments.iter().filter(|it| it.is_unpaid()).filter_map(|it| it.payee),
        );
        let why = match unseen {
            _ if payees.is_empty() => None,
            Some(unseen) => Some(unseen.to_string()),
            None if run.decisions.is_some() => None,
            None => self.outbox.indexer.foreign_ids(&payees)?,
        };
        Ok(why.map(|why| {
            format!("this wallet cannot tell whether any of these was paid before: {why}")
        }))
    }
}

pub(super) fn is_transfer(entry: &Entry) -> bool {
    entry.kind == Kind::Transfer && entry.status != Status::Failed && !entry.is_forced()
}

/// The `earlier` payments that are not the run's own. Those that nobody has answered for come first, so that a
/// line is asked about if there is any.
fn lookalikes(mut earlier: Vec<Entry>, uses: &[IdUse], run: &Run, now: u64) -> Lookalikes {
    let own = BTreeSet::from_iter(uses.iter().filter_map(|id| match id {
        IdUse::Used(entry) if run.holds(entry) => Some(entry.key.id),
        _ => None,
    }));
    earlier.retain(|entry| !own.contains(&entry.key.id));
    earlier
        .sort_by_cached_key(|it| (run.name_overrules(it), run.has_weighed(it), Reverse(it.time)));
    let mut lookalikes = Lookalikes::default();
    for entry in earlier {
        let is_of_list = entry.origin.run.as_ref().is_some_and(|it| it.list == run.id.list);
        lookalikes.add(entry, is_of_list, now);
    }
    lookalikes
}

/// What to note of the run, unless it sends nothing or decides nothing new: a note counts as a step.
fn new_decisions(
    payments: &[FilePayment],
    run: &Run,
    assumes_new: bool,
    time: u64,
) -> Option<Decisions> {
    let left_out = payments.iter().filter(|it| it.decision == Decision::LeaveOut);
    let left_out =
        left_out.filter_map(|it| Some(line_and_run(&it.order.as_ref()?.id).0.to_owned())).collect();
    let due = Vec::from_iter(payments.iter().filter(|it| it.is_unpaid()));
    let mut earlier =
        due.iter().flat_map(|it| &it.doubts).filter_map(|doubt| doubt.earlier.as_ref());
    let is_new = run.decisions.as_ref().is_none_or(|old| old.left_out != left_out)
        || assumes_new
        || earlier.any(|entry| !run.has_weighed(entry));
    (is_new && !due.is_empty()).then(|| Decisions {
        name: run.id.name.clone(),
        pays_all: run.id.pays_all,
        time,
        left_out,
    })
}

/// Says what was paid before, and is not paid again.
fn summary(payments: &[FilePayment], run: &Run) -> Option<String> {
    let times = Vec::from_iter(payments.iter().filter_map(|it| it.paid_before));
    let (count, all, last) = (times.len(), payments.len(), timestamp(*times.iter().max()?));
    let name = run
        .id
        .name
        .as_ref()
        .filter(|_| run.is_retry)
        .map(|name| format!("this is the run {name:?}: "));
    Some(format!(
        "{}{count} of the {all} payments were made before, the last at {last}, and are not made again",
        name.unwrap_or_default()
    ))
}
