//! What an owner does with a list: checking and approving it, rejecting it, or cancelling lines.

use super::{Book, LineStatus, ListInfo, ListLine, ListStatus, Lists, store::Note};
use crate::{
    Address, CircleInfo, Error, IdempotencyKey, ListName, Proposal, error::Result,
    list_format::Payable,
};
use std::collections::{BTreeMap, HashMap, HashSet};
use tacit_client::{Call, Snapshot};
use tacit_protocol::LineSet;

fn unsound(list: &ListInfo, why: impl Into<String>) -> Error {
    Error::Unapprovable(list.name, why.into())
}

impl Lists<'_> {
    /// The lines of `list` with their tree, if they are the ones that the chain would let it pay.
    pub(super) fn payable(&self, list: &ListInfo) -> Result<Payable> {
        let stored = &list.stored;
        let content =
            list.content.clone().ok_or_else(|| match stored.uploaded < stored.terms.bytes {
                true => unsound(list, "its preparer has not sent all of it"),
                false => unsound(list, "its lines cannot be read"),
            })?;
        let payable = Payable::new(content, self.shelf.view.keys(), stored.epoch)?;
        let is_as_shown =
            (payable.root(), payable.expiry()) == (stored.terms.root, stored.terms.expiry);
        is_as_shown
            .then_some(payable)
            .ok_or_else(|| unsound(list, "it would pay other lines than it shows"))
    }

    /// Fails unless `list` pays what it shows, and none of that is paid already or can be under another list.
    pub async fn check_sound(&self, book: &Book, list: &ListInfo) -> Result<()> {
        let (content, own) = (self.payable(list)?.content, self.shelf.view.address());
        let at = self.shelf.view.chain.finalized().await?;
        for listed in &content.circles {
            let circle = at.circle(listed.id).await?.map(|it| CircleInfo::from((listed.id, it)));
            if circle.is_none_or(|it| {
                it.check_is_usable_by(own).is_err() || it.listed_by(own) != *listed
            }) {
                return Err(unsound(
                    list,
                    format!("the circle {} has other members now", listed.name),
                ));
            }
        }

        // Of two lists with the same line, the older has the right, unless the newer has more than its preparer's word,
        // or has this owner's. The older may have been unreadable when that was given.
        let has_right = |other: &ListInfo| {
            let counts =
                |it: &Address| *it != other.stored.preparer || Some(*it) == book.role.signer;
            let is_backed = other.stored.approvers().any(counts);
            other.name < list.name || is_backed || other.was_approved()
        };
        let rivals = book.rivals(list, has_right);
        for line in list.lines.iter().filter(|it| list.stored.has_open(it.at)) {
            let id = line.id.as_str();
            if self.is_used(book, &line.id)? {
                return Err(unsound(list, format!("its payment {id:?} was made already")));
            } else if let Some(other) = rivals.get(line.id.significant()) {
                return Err(unsound(list, format!("its payment {id:?} is in {other} too")));
            }
        }
        let is_gone = |(id, lines): &(u64, LineSet)| {
            let old = book.list(ListName(*id)).ok().filter(|it| it.is_open());
            old.is_none_or(|old| lines.iter().any(|line| !old.stored.has_open(line)))
        };
        match !list.was_approved() && list.stored.terms.replaces.iter().any(is_gone) {
            true => {
                Err(unsound(list, "a payment that it replaces was made or cancelled meanwhile"))
            }
            false => Ok(()),
        }
    }

    /// Approves a list that has passed [`Self::check_sound`], and returns once that is final.
    pub async fn add_approval(&self, book: &Book, list: &ListInfo) -> Result<()> {
        let (owner, account) = (book.role.check_is_owner()?, self.shelf.view.address());
        let (name, terms) = (list.name, list.stored.terms.digest());
        let next = async |at: &Snapshot<'_>| {
            let stored =
                at.list(&account, name.0).await?.ok_or(Error::NotPayable(name, "was withdrawn"))?;
            match stored.votes.iter().find(|it| it.owner == owner) {
                Some(vote) if vote.rejected_at.is_some() => Err(Error::NotPayable(
                    name,
                    "was rejected by this owner, who cannot take that back",
                )),
                Some(_) => Ok(None),
                None if stored.end.is_some() => Err(Error::NotPayable(name, "is closed")),
                None => Ok(Some(Call::ApproveList { account, list: name.0, terms })),
            }
        };
        self.shelf.outbox.submit_until_final(next).await
    }

    /// [`Self::reject`], for a user who names one list.
    pub async fn reject_named(&self, name: ListName) -> Result<()> {
        let (book, list) = self.named(name).await?;
        book.check_may_end(&list)?;
        self.reject(name).await
    }

    /// As an owner, rejects a list; as its preparer, withdraws one that was never approved.
    pub(super) async fn reject(&self, name: ListName) -> Result<()> {
        let ((book, list), account) = (self.named(name).await?, self.shelf.view.address());
        let is_preparer = book.role.signer == Some(list.stored.preparer);
        let signer = match is_preparer && list.status != ListStatus::Approved {
            true => list.stored.preparer,
            false => book.role.check_is_owner()?,
        };
        let next = async |at: &Snapshot<'_>| {
            let open = at.list(&account, name.0).await?.filter(|it| it.end.is_none());
            let is_due = open.is_some_and(|it| {
                it.votes.iter().all(|it| it.owner != signer || it.rejected_at.is_none())
            });
            Ok(is_due.then_some(Call::RejectList { account, list: name.0 }))
        };
        self.shelf.outbox.submit_until_final(next).await
    }

    /// Votes to strike out those `lines` of a list that are still open.
    pub(super) async fn strike(&self, book: &Book, name: ListName, lines: &LineSet) -> Result<()> {
        let (owner, account) = (book.role.check_is_owner()?, self.shelf.view.address());
        let next = async |at: &Snapshot<'_>| {
            let (stored, time) = (at.list(&account, name.0).await?, at.time().await?);
            let Some(stored) = stored.filter(|it| it.end_at(time, book.epoch).is_none()) else {
                return Ok(None);
            };
            let votes = at.strike_votes(&[name.0]).await?.concat();
            let has_voted = |line| votes.iter().any(|it| it.0 == owner && it.1.contains(line));
            let lines = LineSet::from_iter(
                lines.iter().filter(|&it| stored.has_open(it) && !has_voted(it)),
            );
            Ok((lines.count() > 0).then_some(Call::StrikeLines { account, list: name.0, lines }))
        };
        self.shelf.outbox.submit_until_final(next).await
    }

    /// Cancels the lines with these `ids`, or votes to. One that was missed stops being a problem. Returns each as it
    /// stands once that is final.
    pub async fn cancel(&self, ids: &[IdempotencyKey]) -> Result<Vec<ListLine>> {
        self.try_carry_over().await?;
        let (book, wanted) = (
            self.shelf.book().await?,
            HashSet::<&str>::from_iter(ids.iter().map(|it| it.significant())),
        );
        let all = book.lists.iter().flat_map(|it| &it.lines);
        let lines = Vec::from_iter(all.filter(|it| wanted.contains(it.id.significant())));
        let found = HashSet::<&str>::from_iter(lines.iter().map(|it| it.id.significant()));
        if let Some(id) = ids.iter().find(|it| !found.contains(it.significant())) {
            return Err(Error::UnknownLine(id.as_str().into()));
        }
        let by_list = |is_meant: fn(&ListLine) -> bool| {
            let mut sets = BTreeMap::<_, LineSet>::new();
            lines
                .iter()
                .filter(|it| is_meant(it))
                .for_each(|it| sets.entry(it.list).or_default().extend([it.at]));
            sets
        };
        let open = by_list(|it| it.status.is_open());
        for (&name, lines) in &open {
            let list = book.list(name)?;
            if list.open_lines().all(|it| lines.contains(it.at)) {
                book.check_may_end(list)?;
            }
        }
        for (name, lines) in open {
            self.strike(&book, name, &lines).await?;
        }
        for (list, lines) in
            by_list(|it| matches!(it.status, LineStatus::Missed | LineStatus::Unknown))
        {
            self.shelf.note(Note { list, lines, failure: None }, &book.names()).await?;
        }
        // Of several lines with one ID, the user must hear of one that is paid, or else may yet be.
        let (book, mut outcomes) = (self.shelf.book().await?, HashMap::new());
        let rank = |it: &ListLine| {
            (
                matches!(it.status, LineStatus::Paid | LineStatus::Superseded),
                it.status.is_open(),
                it.list,
            )
        };
        for line in book
            .lists
            .iter()
            .flat_map(|it| &it.lines)
            .filter(|it| wanted.contains(it.id.significant()))
        {
            let best = outcomes.entry(line.id.significant()).or_insert(line);
            *best = std::cmp::max_by_key(*best, line, |it| rank(it));
        }
        let mut lines =
            Vec::from_iter(ids.iter().filter_map(|id| outcomes.remove(id.significant()).cloned()));
        // A list that replaced it may have paid it, and ended before this wallet read that list.
        for line in lines.iter_mut().filter(|it| it.status == LineStatus::Cancelled) {
            if self.is_used(&book, &line.id)? {
                line.status = LineStatus::Superseded;
            }
        }
        Ok(lines)
    }

    /// Says that `list` needs its owners, and writes the proposal by which `joint approve` can name it.
    pub async fn awaits_approval(&self, list: &ListInfo) -> Error {
        let (view, name) = (self.shelf.view, list.name);
        let (account, terms) = (view.address(), list.stored.terms.digest());
        let keep = async {
            let call_data =
                view.chain.call_data(Call::ApproveList { account, list: name.0, terms }).await?;
            let proposal = Proposal { genesis: view.chain.genesis(), account, call_data };
            proposal.keep(&self.shelf.outbox.locks.0.join("proposals"), &name.to_string())
        };
        keep.await.map_or_else(|why| why, |file| Error::AwaitsApproval(name, file))
    }
}
