//! Telling a retry of a list's run from a new run.

use super::identity::line_and_run;
use crate::{Entry, payment::FileRun};
use codec::{Decode, Encode};
use std::collections::BTreeSet;

/// For how long after its last step the same list, with no name, means the same run.
const RETRY_MILLIS: u64 = 60 * 60 * 1000;

/// What its payer decided for a run. Its encoding is part of the journal's format.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Decisions {
    pub name: Option<String>,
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
    /// Whether its payer named it now, and so means to pay what earlier runs paid.
    pub is_named: bool,
    /// When it began or its name was first used, if either has happened.
    began: Option<u64>,
    /// What was decided for it, if that was on this device.
    pub decisions: Option<Decisions>,
}

impl Run {
    /// The run of `list` that has this `name` or, without one, its latest if that is recent. `noted` are the
    /// list's runs on this device, and `earlier` the account's payments to its payees.
    pub fn find(
        list: [u8; 16],
        name: Option<String>,
        noted: Vec<Decisions>,
        earlier: &[Entry],
        now: u64,
    ) -> Self {
        let of_list = earlier.iter().filter_map(|entry| {
            entry
                .origin
                .run
                .as_ref()
                .filter(|run| run.list == list)
                .map(|run| (entry.time, &run.name))
        });
        let steps = Vec::from_iter(of_list.chain(noted.iter().map(|it| (it.time, &it.name))));
        let is_named = name.is_some();
        let recent =
            steps.iter().max().filter(|(time, _)| now.saturating_sub(*time) <= RETRY_MILLIS);
        let name = name.or_else(|| recent?.1.clone());
        let own_steps =
            steps.iter().filter(|step| *step.1 == name && (is_named || recent.is_some()));
        let began = own_steps.map(|step| step.0).min();
        let decisions = noted.iter().find(|it| it.name == name && began.is_some()).cloned();
        let mut run = Self {
            id: FileRun { list, name },
            is_retry: began.is_some(),
            is_named,
            began,
            decisions,
        };
        // A list that was mended on the way goes on under the same name.
        run.began =
            earlier.iter().filter(|it| run.shares_name(it)).map(|it| it.time).chain(began).min();
        run
    }

    /// Whether `entry`, which has the ID of one of the list's lines, was paid in this run.
    pub fn holds(&self, entry: &Entry) -> bool {
        match &entry.origin.run {
            Some(run) => self.is_retry && *run == self.id,
            // Without a note of its list, the name in its ID is all there is to go by.
            None => self.is_named && self.shares_name(entry),
        }
    }

    fn shares_name(&self, entry: &Entry) -> bool {
        let noted = entry.origin.run.as_ref().and_then(|run| run.name.as_deref());
        noted.or_else(|| line_and_run(entry.label.as_ref()?).1) == self.id.name.as_deref()
    }

    /// Whether its name says that a line is due though it looks like `entry`. A name says that of other runs'
    /// payments from before its own.
    pub fn name_overrules(&self, entry: &Entry) -> bool {
        let is_before = |began| !entry.is_unresolved() && entry.time <= began;
        self.is_named && !self.shares_name(entry) && self.began.is_none_or(is_before)
    }

    /// Whether its payer knew of `entry` when deciding on it.
    pub fn has_weighed(&self, entry: &Entry) -> bool {
        !entry.is_unresolved() && self.decisions.as_ref().is_some_and(|it| entry.time <= it.time)
    }
}
