//! Telling a retry of a list's run from a new run.

use super::{FileOptions, identity::line_and_run};
use crate::{Entry, file_run::FileRun};
use codec::{Decode, Encode};
use std::collections::BTreeSet;

/// For how long after its last step the same list, with no name, means the same run.
const RETRY_MILLIS: u64 = 60 * 60 * 1000;

/// What its payer decided for a run. Its encoding is part of the journal's format.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Decisions {
    pub name: Option<String>,
    pub pays_all: bool,
    /// The time of the last block whose payments they took into account.
    pub time: u64,
    pub left_out: BTreeSet<String>,
}

/// The run that paying a list now would belong to.
#[derive(Clone, Debug)]
pub struct Run {
    pub id: FileRun,
    /// Whether it has begun already.
    pub is_retry: bool,
    /// Whether its payer named it now.
    is_named: bool,
    /// Whether its name stands for the wish to pay what earlier runs paid.
    is_due_again: bool,
    /// When it began or its name was first used, if either has happened.
    began: Option<u64>,
    /// The name of the list's latest run, if it has had one.
    latest: Option<Option<String>>,
    /// What was decided for it, if that was on this device.
    pub decisions: Option<Decisions>,
}

fn name_of(entry: &Entry) -> Option<&str> {
    let noted = entry.origin.run.as_ref().and_then(|run| run.name.as_deref());
    noted.or_else(|| line_and_run(entry.idempotency_key.as_ref()?).1)
}

impl Run {
    /// The run of `list` that has this `name` or, without one, its latest if that is recent. `noted` are the
    /// list's runs on this device, and `earlier` the account's payments to its payees.
    pub fn find(
        (list, name): ([u8; 16], Option<String>),
        answers: FileOptions<'_>,
        noted: &[Decisions],
        earlier: &[Entry],
        now: u64,
    ) -> Self {
        let of_list = earlier.iter().filter_map(|entry| {
            let run = entry.origin.run.as_ref().filter(|run| run.list == list)?;
            Some((entry.time, &run.name))
        });
        let steps = Vec::from_iter(of_list.chain(noted.iter().map(|it| (it.time, &it.name))));
        let (is_named, latest) = (name.is_some(), steps.iter().max());
        let recent = latest.filter(|(time, _)| now.saturating_sub(*time) <= RETRY_MILLIS);
        let name = name.or_else(|| recent?.1.clone());
        let own_steps =
            steps.iter().filter(|step| *step.1 == name && (is_named || recent.is_some()));
        let began = own_steps.map(|step| step.0).min();
        let decisions = noted.iter().find(|it| it.name == name && began.is_some()).cloned();

        // A list that was mended on the way goes on under the same name.
        let under_name = earlier.iter().filter(|it| name_of(it) == name.as_deref());
        let first = under_name.min_by_key(|it| it.time);
        // Before runs were noted, every name paid all.
        let paid_all = first.map(|it| it.origin.run.as_ref().is_none_or(|run| run.pays_all));
        let paid_all = paid_all.or(decisions.as_ref().map(|it| it.pays_all));
        let means_all = is_named && !answers.rest;
        let pays_all = name.is_some() && paid_all.unwrap_or(means_all && answers.skip.is_empty());
        Self {
            id: FileRun { list, name, pays_all },
            is_retry: began.is_some(),
            is_named,
            is_due_again: means_all || pays_all,
            began: first.map(|it| it.time).into_iter().chain(began).min(),
            latest: latest.map(|step| step.1.clone()),
            decisions,
        }
    }

    /// Whether `entry`, which has the ID of one of the list's lines, was paid in this run.
    pub fn holds(&self, entry: &Entry) -> bool {
        match &entry.origin.run {
            Some(run) => self.is_retry && run.is(&self.id),
            // Without a note of its list, the name in its ID is all there is to go by.
            None => self.is_named && self.shares_name(entry),
        }
    }

    fn shares_name(&self, entry: &Entry) -> bool {
        name_of(entry) == self.id.name.as_deref()
    }

    /// Whether its name says that a line is due though it looks like `entry`. A name says that of other runs'
    /// payments from before its own.
    pub fn name_overrules(&self, entry: &Entry) -> bool {
        let is_before = |began| !entry.is_unresolved() && entry.time <= began;
        self.is_due_again && !self.shares_name(entry) && self.began.is_none_or(is_before)
    }

    /// Whether its payer knew of `entry` when deciding on it.
    pub fn has_weighed(&self, entry: &Entry) -> bool {
        !entry.is_unresolved() && self.decisions.as_ref().is_some_and(|it| entry.time <= it.time)
    }

    /// Whether a line that is left out can be shown as paid by `entry`. Last month's payment must not stand in for
    /// one that this month's run has yet to make.
    pub fn is_answered_by(&self, entry: &Entry) -> bool {
        match (&self.id.name, &self.latest) {
            (None, None) => true,
            (None, Some(latest)) => name_of(entry) == latest.as_deref(),
            (Some(_), _) => self.shares_name(entry),
        }
    }

    /// Points to the list's latest run, if this is another and that has made fewer than `all` of its payments.
    pub fn unfinished(&self, earlier: &[Entry], all: usize) -> Option<String> {
        let name = self.latest.clone().flatten().filter(|_| self.id.name.is_none())?;
        let run = FileRun { name: Some(name.clone()), ..self.id.clone() };
        let is_of_run = |entry: &&Entry| entry.origin.run.as_ref().is_some_and(|it| it.is(&run));
        let sent = earlier.iter().filter(is_of_run).count();
        (sent < all).then(|| {
            format!("this list's last run, {name:?}, sent {sent} of its {all} payments; only that name finishes it (--again NAME)")
        })
    }
}
