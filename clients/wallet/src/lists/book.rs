//! All of an account's recent lists at one final block.

use super::{
    LineStatus, ListInfo, ListLine, ListStatus, Role, Shelf,
    day_sums::{DaySums, day_sums},
    status::{Judge, Source},
    store::Index,
};
use crate::{
    Address, Error, IdempotencyKey, ListName, calendar::Zone, error::Result, journal::Fact,
    time::DAY_MILLIS,
};
use chrono::NaiveDate;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    sync::{Arc, Mutex, PoisonError},
};
use tacit_client::Final;
use tacit_protocol::{Epoch, Hash, LineSet, List, ListId, hash};

/// For how long after its end a list is still shown.
const SHOWN_MILLIS: u64 = 90 * DAY_MILLIS;

/// An account's lists that are open, or that ended in the last 90 days.
pub struct Book {
    /// Those lists, oldest first.
    pub lists: Vec<Arc<ListInfo>>,
    /// What the wallet's signer is to the account.
    pub role: Role,
    /// The day that it is for the company.
    pub today: NaiveDate,
    /// How many of the [`Self::upcoming`] lines have a problem. They come first.
    pub problems: usize,
    /// A list's sender who lately left a note that the wallet could not read, and when the wallet replaced it.
    pub spoilt_note: Option<(Address, u64)>,
    /// Each of those lines, as a position in `lists` and one in that list's lines.
    upcoming: Vec<(usize, usize)>,
    pub(super) sums: DaySums,
    /// The time of its block. A later block's book is the same until the next moment in `holds_until`.
    pub(crate) time: u64,
    pub(crate) epoch: Epoch,
    holds_until: u64,
}

/// The last book, with a digest of all that it was made from. Making one reads every line.
#[derive(Default)]
pub struct BookCache(Mutex<Option<(Hash, Arc<Book>)>>);

impl Book {
    /// The list of this `name`.
    pub fn list(&self, name: ListName) -> Result<&Arc<ListInfo>> {
        self.lists.iter().find(|it| it.name == name).ok_or(Error::UnknownList(name))
    }

    /// The lines that are still to be paid or that have a problem: the latter first, and then by their days.
    pub fn upcoming(&self) -> impl ExactSizeIterator<Item = &ListLine> {
        self.upcoming.iter().map(|&(list, line)| &self.lists[list].lines[line])
    }

    /// Its lists: those that wait for approvals, and then the others, each with the newest first.
    pub fn waiting_first(&self) -> Vec<&ListInfo> {
        let mut lists = Vec::from_iter(self.lists.iter().rev().map(|it| &**it));
        lists.sort_by_key(|it| it.status != ListStatus::Waiting);
        lists
    }

    /// A `line` of an earlier book, as this one has it.
    pub fn latest<'a>(&'a self, line: &'a ListLine) -> &'a ListLine {
        self.list(line.list).ok().and_then(|it| it.lines.get(line.at as usize)).unwrap_or(line)
    }

    /// The lines that a list may yet pay.
    pub(crate) fn open_lines(&self) -> impl Iterator<Item = &ListLine> {
        self.upcoming().filter(|it| it.status.is_open())
    }

    /// Those of them for which `is_meant` holds, by ID. Where several share one, an approved list's comes first,
    /// and then the oldest.
    pub(crate) fn listed(&self, is_meant: impl Fn(&ListLine) -> bool) -> HashMap<&str, &ListLine> {
        let mut lines = Vec::from_iter(self.open_lines().filter(|it| is_meant(it)));
        lines.sort_by_key(|it| Reverse((it.status == LineStatus::Waiting, it.list)));
        lines.into_iter().map(|it| (it.id.significant(), it)).collect()
    }

    /// The IDs that `list` does not replace and that are open in another list for which `is_meant` holds, each with
    /// that list.
    pub(crate) fn rivals(
        &self,
        list: &ListInfo,
        is_meant: impl Fn(&ListInfo) -> bool,
    ) -> HashMap<&str, ListName> {
        let others = self.lists.iter().filter(|it| it.name != list.name && is_meant(it));
        let lines = others.flat_map(|it| it.open_lines()).filter(|it| !list.replaces(it));
        lines.map(|it| (it.id.significant(), it.list)).collect()
    }

    /// The lines that have this `id`, in the order of their lists.
    pub(crate) fn lines_with(
        &self,
        id: &IdempotencyKey,
    ) -> impl DoubleEndedIterator<Item = &ListLine> {
        self.lists
            .iter()
            .flat_map(|it| &it.lines)
            .filter(|it| it.id.significant() == id.significant())
    }

    pub(super) fn names(&self) -> Vec<ListName> {
        self.lists.iter().map(|it| it.name).collect()
    }
}

/// A line that was missed is no longer a problem once a later list has its ID. One that was never approved is none
/// either if it is a change or a copy, since the approved line stands, or if it is a renewal's later day.
fn upcoming(lists: &[Arc<ListInfo>], time: u64) -> Vec<(usize, usize)> {
    let approved = || lists.iter().filter(|it| it.was_approved());
    let standing = approved().flat_map(|it| &it.lines);
    let standing = standing.filter(|it| it.status.is_open() || it.payment.is_some());
    let standing = HashSet::<&str>::from_iter(standing.map(|it| it.id.significant()));
    let (mut later, mut found) = (HashSet::new(), Vec::new());
    for (at, list) in lists.iter().enumerate().rev() {
        let mut replaced = list.stored.terms.replaces.iter();
        let is_change =
            replaced.any(|(id, _)| lists.iter().all(|it| it.name.0 != *id || it.was_approved()));
        let is_renewal =
            list.standing().is_some() && approved().any(|it| it.standing() == list.standing());
        for (position, line) in list.lines.iter().enumerate() {
            let id = line.id.significant();
            let is_void = !list.was_approved()
                && (is_change
                    || is_renewal && line.start > time
                    || line.status == LineStatus::Cancelled
                    || standing.contains(id));
            let is_latest = !is_void && later.insert(id);
            if line.status.is_open() || is_latest && line.problem.is_some() {
                found.push((
                    (line.problem.is_none(), line.start, at, line.position),
                    (at, position),
                ));
            }
        }
    }
    found.sort_unstable();
    found.into_iter().map(|it| it.1).collect()
}

type StrikeVotes = BTreeMap<ListId, Vec<(Address, LineSet)>>;

impl Shelf<'_> {
    /// The book of the last final block.
    pub async fn book(&self) -> Result<Arc<Book>> {
        let (journal, own) = (&self.outbox.journal, self.view.address());
        // Most accounts have no list, and need no lock.
        let start = self.view.chain.finalized().await?;
        let is_empty = !journal.has_fact(&Fact::Lists)? && start.lists(&own).await?.is_empty();
        let (_lock, at) = match is_empty {
            true => (None, start),
            false => self.outbox.lock_and_sync().await.map(|(lock, at)| (Some(lock), at))?,
        };
        let (on_chain, time) = (at.lists(&own).await?, at.time().await?);
        let open = Vec::from_iter(on_chain.iter().filter(|it| it.1.end.is_none()).map(|it| it.0));
        let votes = StrikeVotes::from_iter(open.iter().copied().zip(at.strike_votes(&open).await?));
        let (role, epoch) =
            (Role::read(&self.view.account, &at).await?, at.rekeys(&own).await?.len() as Epoch);
        let today = Zone::of(&self.view.home)?.day(time.max(self.outbox.clock.now()));
        let spoilt_note = journal.fact::<(Address, u64)>(&Fact::SpoiltNote)?;
        let spoilt_note = spoilt_note.filter(|it| time < it.1.saturating_add(SHOWN_MILLIS));

        let local = (journal.list_notes()?, journal.last_cursor()?.to_string(), today.to_string());
        let source = (&on_chain, &votes, epoch, role.mandate, role.is_owner, spoilt_note, local);
        let digest = hash("tacit/book/v1", &source);
        let cache = || self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current =
            |(made_of, book): &(Hash, Arc<Book>)| *made_of == digest && time < book.holds_until;
        if let Some((_, book)) = cache().clone().filter(is_current) {
            return Ok(book);
        }

        let mut index = if is_empty { Index::new() } else { self.store(&at, &on_chain).await? };
        index.retain(|_, end| time < end.saturating_add(SHOWN_MILLIS));
        let (lists, holds_until) = self.judge(&at, index, &on_chain, votes).await?;
        let upcoming = upcoming(&lists, time);
        let lines = || upcoming.iter().map(|&(list, line)| &lists[list].lines[line]);
        let (problems, sums) =
            (lines().filter(|it| it.problem.is_some()).count(), day_sums(lines(), today));
        let book = Book {
            lists,
            role,
            today,
            problems,
            spoilt_note,
            upcoming,
            sums,
            time,
            epoch,
            holds_until,
        };
        Ok(cache().insert((digest, book.into())).1.clone())
    }

    /// Every list that this wallet has ever read, oldest first.
    pub async fn all(&self) -> Result<Vec<Arc<ListInfo>>> {
        let (_lock, at) = self.outbox.lock_and_sync().await?;
        let on_chain = at.lists(&self.view.address()).await?;
        let index = self.store(&at, &on_chain).await?;
        Ok(self.judge(&at, index, &on_chain, StrikeVotes::new()).await?.0)
    }

    /// The lists of `index`, and the next moment at which time alone changes one.
    async fn judge(
        &self,
        at: &Final<'_>,
        index: Index,
        on_chain: &[(ListId, List<Address>)],
        mut votes: StrikeVotes,
    ) -> Result<(Vec<Arc<ListInfo>>, u64)> {
        let (journal, time) = (&self.outbox.journal, at.time().await?);
        let assets = if index.is_empty() { Vec::new() } else { self.view.assets().await? };
        let (notes, epoch) =
            (journal.list_notes()?, at.rekeys(&self.view.address()).await?.len() as Epoch);
        let judge = Judge { outbox: self.outbox, assets: &assets, notes: &notes, time, epoch };
        let (mut lists, mut next) = (Vec::new(), u64::MAX);
        for (id, ended_by) in index {
            let Some(stored) = journal.list(id)? else { continue };
            let source = Source {
                name: ListName(id),
                stored,
                content: journal.list_content(id)?.map(Arc::new),
                is_forgotten: on_chain.binary_search_by_key(&id, |it| it.0).is_err(),
                ended_by,
                strike_votes: votes.remove(&id).unwrap_or_default(),
            };
            next = source.turning_points().filter(|&point| point > time).fold(next, u64::min);
            lists.push(judge.list(source)?.into());
        }
        Ok((lists, next))
    }
}
