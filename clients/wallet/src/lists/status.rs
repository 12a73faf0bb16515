//! Working out where a list and each of its lines stand, from a final block and the journal.

use super::{LineStatus, ListInfo, ListLine, ListStatus, ListTotal, store::Note};
use crate::{
    Address, AssetInfo, Entry, Error, Kind, ListName,
    error::Result,
    list_format::{Content, Line},
    outbox::Outbox,
};
use std::{collections::BTreeMap, sync::Arc};
use tacit_protocol::{Amount, Epoch, LineSet, List, ListEnd};

/// How long a line may be payable before it counts as late.
const GRACE_MILLIS: u64 = 60 * 60 * 1000;

/// The state against which lists are judged.
pub struct Judge<'a> {
    pub outbox: &'a Outbox,
    pub assets: &'a [AssetInfo],
    pub notes: &'a [Note],
    /// The time of the final block, up to which the journal is read.
    pub time: u64,
    pub epoch: Epoch,
}

/// A list as it was read.
pub struct Source {
    pub name: ListName,
    pub stored: List<Address>,
    pub content: Option<Arc<Content>>,
    /// Whether the chain has forgotten it, so that it has ended whatever the journal's copy says.
    pub is_forgotten: bool,
    /// If so, a time by which it had ended.
    pub ended_by: u64,
    pub strike_votes: Vec<(Address, LineSet)>,
}

impl Source {
    fn late_from(&self, start: u64) -> u64 {
        start
            .max(self.stored.approved_at.unwrap_or(self.stored.prepared_at))
            .saturating_add(GRACE_MILLIS)
    }

    /// The moments at which one of its statuses can change with no call.
    pub fn turning_points(&self) -> impl Iterator<Item = u64> {
        let lines = self.content.iter().flat_map(|content| {
            let times = |line| (content.start_of(line), content.end_of(line));
            content.lines.iter().map(times)
        });
        let points =
            lines.flat_map(|(start, end)| [start, self.late_from(start), end.saturating_add(1)]);
        points.chain([self.stored.deadline().saturating_add(1)])
    }
}

fn is_payment_of(entry: &Entry, Line { pays, .. }: &Line) -> bool {
    (entry.kind, entry.recipient, entry.asset, entry.amount)
        == (Kind::Transfer, pays.payee, pays.asset, pays.amount)
}

impl Judge<'_> {
    fn end(&self, list: &Source) -> Option<ListEnd> {
        match list.is_forgotten {
            // A later rekey is not why it ended.
            true => list.stored.end_at(self.time, list.stored.epoch).or(Some(ListEnd::Rejected)),
            false => list.stored.end_at(self.time, self.epoch),
        }
    }

    pub fn list(&self, list: Source) -> Result<ListInfo> {
        let asset = |line: &Line| self.assets.iter().find(|it| it.id == line.pays.asset);
        let content =
            list.content.clone().filter(|it| it.lines.iter().all(|line| asset(line).is_some()));
        let (mut lines, mut totals) = (Vec::new(), BTreeMap::new());
        if let Some(content) = &content {
            for ((line, at), asset) in
                content.lines.iter().zip(0..).filter_map(|it| Some((it, asset(it.0)?)))
            {
                let line = self.line(&list, content, (at, line), asset)?;
                let empty = || ListTotal { asset: asset.clone(), all: (0, 0), open: (0, 0) };
                let total = totals.entry(asset.id).or_insert_with(empty);
                let add =
                    |(count, sum): (usize, Amount)| (count + 1, sum.saturating_add(line.amount));
                total.all = add(total.all);
                total.open = if line.status.is_open() { add(total.open) } else { total.open };
                lines.push(line);
            }
        }
        let is_done = |it: &ListLine| {
            matches!(it.status, LineStatus::Paid | LineStatus::Superseded | LineStatus::Cancelled)
        };
        let status = match self.end(&list) {
            None if list.stored.is_approved() => ListStatus::Approved,
            None => ListStatus::Waiting,
            Some(ListEnd::Finished) => ListStatus::Finished,
            // This wallet did not see how it ended.
            Some(_) if list.is_forgotten && list.stored.end.is_none() => {
                if lines.iter().all(is_done) { ListStatus::Finished } else { ListStatus::Lapsed }
            }
            Some(ListEnd::Rejected) => ListStatus::Rejected,
            Some(ListEnd::Withdrawn) => ListStatus::Withdrawn,
            Some(ListEnd::Lapsed | ListEnd::Rekeyed) => ListStatus::Lapsed,
        };
        let Source { name, stored, is_forgotten, .. } = list;
        Ok(ListInfo {
            name,
            status,
            stored,
            lines,
            totals: totals.into_values().collect(),
            content,
            is_forgotten,
        })
    }

    fn line(
        &self,
        list: &Source,
        content: &Content,
        (at, line): (u32, &Line),
        asset: &AssetInfo,
    ) -> Result<ListLine> {
        let paid = self.outbox.indexer.find_paid(self.epoch, &line.id)?;
        let note = self.notes.iter().find(|it| it.list == list.name && it.lines.contains(at));
        let failure = note.and_then(|it| Some(it.failure.as_ref()?.1.as_str()));
        let (status, problem) = self.status(list, content, (at, line), paid.as_ref(), failure)?;
        let is_dismissed = note.is_some_and(|it| it.failure.is_none());
        let voters = list.strike_votes.iter().filter(|it| status.is_open() && it.1.contains(at));
        Ok(ListLine {
            list: list.name,
            at,
            position: line.position,
            id: line.id.clone(),
            payee: line.pays.payee,
            asset: asset.clone(),
            amount: line.pays.amount,
            memo: line.pays.memo.clone(),
            circle: content.circle_of(line).map(|it| it.name.clone()),
            due: line.due.map(|it| it.day.0),
            start: content.start_of(line),
            standing_order: content.standing.as_ref().map(|it| it.id.clone()),
            status,
            payment: paid
                .filter(|_| matches!(status, LineStatus::Paid | LineStatus::Superseded))
                .map(|it| (it.status, it.time)),
            problem: problem.filter(|_| !is_dismissed),
            cancelled_by: voters.map(|it| it.0).collect(),
        })
    }

    fn status(
        &self,
        list: &Source,
        content: &Content,
        (at, line): (u32, &Line),
        paid: Option<&Entry>,
        failure: Option<&str>,
    ) -> Result<(LineStatus, Option<String>)> {
        use LineStatus::*;
        let (stored, indexer, start) = (&list.stored, &self.outbox.indexer, content.start_of(line));
        let (end, is_sent) = (self.end(list), stored.sent.contains(at));
        let is_stale = list.is_forgotten && stored.end.is_none() && !stored.struck.contains(at);
        let is_taken_out = stored.struck.contains(at)
            || matches!(end, Some(ListEnd::Rejected | ListEnd::Withdrawn))
                && !(is_stale && start <= list.ended_by);
        // Through a circle, a line can be sent without its payee's slot.
        let may_be_unseen = (is_sent || is_stale)
            && indexer.unseen(line.pays.asset, Kind::Transfer)?.is_some_and(|it| it.until >= start);
        let missed = |why: &str| (Missed, Some(format!("it was not paid, because {why}")));
        Ok(match paid {
            Some(_) if is_sent => (Paid, None),
            Some(entry) if is_payment_of(entry, line) => {
                (if is_stale { Paid } else { Superseded }, None)
            }
            _ if is_sent && line.circle.is_none() => (Paid, None),
            None if may_be_unseen && indexer.is_unread(self.epoch, &line.id)? => (Paid, None),
            None if may_be_unseen => {
                (Unknown, Some("only an archive node can tell whether it was paid".into()))
            }
            _ if is_sent => missed("its payee could not be paid when it was sent"),
            _ if is_taken_out => (Cancelled, None),
            Some(_) => (Missed, Some(Error::IdConflict(line.id.as_str().into()).to_string())),
            _ if end == Some(ListEnd::Rekeyed) => missed("the account has new keys"),
            _ if end.is_some() && stored.approved_at.is_none() => {
                missed("it was not approved in time")
            }
            _ if end.is_some() || self.time > content.end_of(line) => {
                missed(failure.unwrap_or("nobody sent it within 14 days"))
            }
            _ if !stored.is_approved() => {
                let is_late = line.due.is_some() && self.time >= list.late_from(start);
                (Waiting, is_late.then(|| "its day has come, and it lacks approvals".into()))
            }
            _ if self.time < start => (Scheduled, None),
            _ if failure.is_some() => (Late, failure.map(Into::into)),
            _ if self.time >= list.late_from(start) => {
                (Late, Some("it is due, and none of its senders' wallets has sent it".into()))
            }
            _ => (Due, None),
        })
    }
}
