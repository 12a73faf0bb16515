//! What an owner is shown before approving a list. Its lines get the checks of a payment file's.

use super::{Doubt, Files, Reason, earlier::is_transfer, lookalikes::Lookalikes};
use crate::{
    Address, Entry, Error, Kind, ListInfo, ListLine, ListName, ListStatus, Status,
    error::Result,
    lists::{Book, Lists},
};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, PoisonError},
};
use tacit_protocol::{Amount, Mandate};

/// How a line compares with what the account paid before.
#[derive(Clone, Debug)]
pub struct LineReview {
    /// The line.
    pub line: ListLine,
    /// The amount of the account's last payment to its payee in its asset. `None` if the payee is new.
    pub last_paid: Option<Amount>,
    /// The payments that it may repeat.
    pub doubts: Vec<Doubt>,
    /// Whether one of those has its ID, in another list that an owner has approved.
    pub(crate) has_twin: bool,
}

impl LineReview {
    /// Whether its payee was last paid another amount.
    pub fn is_changed(&self) -> bool {
        self.last_paid.is_some_and(|last| last != self.line.amount)
    }
}

/// How much of a list is new.
#[derive(Clone, Copy, Debug, Default)]
pub struct Novelty {
    /// The payees whom the account has not paid before.
    pub new_payees: usize,
    /// The lines to them.
    pub new: usize,
    /// The lines whose payees were last paid other amounts.
    pub changed: usize,
    /// The lines that may repeat other payments.
    pub doubtful: usize,
}

impl Novelty {
    fn of(lines: &[LineReview]) -> Self {
        let new = || lines.iter().filter(|it| it.last_paid.is_none());
        Self {
            new_payees: BTreeSet::from_iter(new().map(|it| it.line.payee)).len(),
            new: new().count(),
            changed: lines.iter().filter(|it| it.is_changed()).count(),
            doubtful: lines.iter().filter(|it| !it.doubts.is_empty()).count(),
        }
    }
}

/// The last review that was shown. A page asks again for every few lines, and making one reads them all.
#[derive(Default)]
pub struct ReviewCache(Mutex<Option<Arc<ListReview>>>);

/// A list, with all that its owners should weigh.
pub struct ListReview {
    /// The list.
    pub list: Arc<ListInfo>,
    /// Its lines, as they were given.
    pub lines: Vec<LineReview>,
    /// How many of them are new.
    pub novelty: Novelty,
    /// Those lines of the last list like it whose payees it lacks.
    pub dropped: Vec<ListLine>,
    /// The lines that approving it cancels.
    pub replaces: Vec<ListLine>,
    /// The delegates who can pay from the account without any approval.
    pub unbound: Vec<Address>,
    /// Why this wallet cannot see all the payments that a line may repeat.
    pub unseen: Option<String>,
    /// Why it must not be approved.
    pub fault: Option<String>,
}

impl ListReview {
    /// What its approver must accept, unless that is nothing.
    pub fn question(&self) -> Option<String> {
        let repeats = match self.novelty.doubtful {
            0 => None,
            1 => Some("a line resembles another payment".into()),
            count => Some(format!("{count} lines resemble other payments")),
        };
        repeats.or_else(|| self.unseen.clone())
    }
}

fn dropped(book: &Book, list: &ListInfo) -> Option<Vec<ListLine>> {
    // A change names what it cancels, and leaves the rest.
    list.stored.terms.replaces.is_empty().then_some(())?;
    let payees = BTreeSet::from_iter(list.lines.iter().map(|it| it.payee));
    let earlier = book.lists.iter().filter(|it| it.name < list.name && it.was_approved());
    let shared =
        |other: &&Arc<ListInfo>| other.lines.iter().filter(|it| payees.contains(&it.payee)).count();
    // Only a list that is mostly the same is its predecessor.
    let last = earlier.filter(|it| 2 * shared(it) > it.lines.len()).max_by_key(shared)?;
    let lines = last.lines_as_given().into_iter().filter(|it| !payees.contains(&it.payee));
    Some(lines.cloned().collect())
}

impl Files<'_> {
    /// A review for display. It holds for as long as its book does.
    pub async fn show_list(
        &self,
        lists: Lists<'_>,
        name: ListName,
        cache: &ReviewCache,
    ) -> Result<Arc<ListReview>> {
        let (list, unbound) =
            (self.shelf().book().await?.list(name)?.clone(), self.unbound().await?);
        let cache = || cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current =
            |it: &Arc<ListReview>| Arc::ptr_eq(&it.list, &list) && it.unbound == unbound;
        if let Some(review) = cache().clone().filter(is_current) {
            return Ok(review);
        }
        let review = self.review_list(lists, name).await?;
        Ok(cache().insert(review.into()).clone())
    }

    async fn unbound(&self) -> Result<Vec<Address>> {
        let delegates = self.view.chain.finalized().await?.delegates(&self.view.address()).await?;
        Ok(delegates.into_iter().filter(|it| it.1 == Mandate::Pay).map(|it| it.0).collect())
    }

    async fn review_list(&self, lists: Lists<'_>, name: ListName) -> Result<ListReview> {
        let (book, own) = (self.shelf().book().await?, self.view.address());
        let list = book.list(name)?.clone();
        let is_waiting = list.status == ListStatus::Waiting;
        let fault = match is_waiting {
            true => lists.check_sound(&book, &list).await.err(),
            false => None,
        };
        let fault =
            fault.map(
                |error| if let Error::Unapprovable(_, why) = error { Ok(why) } else { Err(error) },
            );
        let replaces = book
            .lists
            .iter()
            .flat_map(|it| &it.lines)
            .filter(|it| list.replaces(it))
            .cloned()
            .collect();

        let ids = BTreeSet::from_iter(list.lines.iter().map(|it| it.id.significant()));
        let (payees, mut earlier) =
            (BTreeSet::from_iter(list.lines.iter().map(|it| it.payee)), Vec::new());
        for payee in &payees {
            earlier.extend(self.outbox.journal.entries_between(&own, payee)?);
        }
        let until = if is_waiting { u64::MAX } else { list.stored.prepared_at };
        earlier.retain(|it| is_transfer(it) && it.status >= Status::Paid && it.time <= until);
        earlier.sort_by_key(|it| Reverse(it.time));
        let last_paid = BTreeMap::from_iter(
            earlier.iter().rev().map(|it| ((it.recipient, it.asset), it.amount)),
        );
        earlier.extend(self.listed_entries(&book, &payees)?);
        let order = book.order_of(&list).map(|it| format!("{}/", it.as_str()));
        let is_its_own = |entry: &Entry| {
            entry.idempotency_key.as_ref().is_some_and(|id| {
                ids.contains(id.significant())
                    || order.as_ref().is_some_and(|it| id.as_str().starts_with(it))
            })
        };
        let mut lookalikes = Lookalikes::default();
        for entry in earlier.into_iter().filter(|it| is_waiting && !is_its_own(it)) {
            lookalikes.add(entry, false, book.time);
        }

        // Only the owner can tell which of the two lists is the honest one. To refuse would let a copy block any list.
        let twins = book.rivals(&list, |it| is_waiting && it.stored.approvers().next().is_some());
        let twin = |other: &ListName| Doubt {
            reason: Reason::Same,
            message: format!("{other} has this payment too, and an owner has approved that list"),
            earlier: None,
        };

        let mut lines = Vec::new();
        for line in list.lines_as_given() {
            let alike = lookalikes.like(&self.wanted(&line.order())?).into_iter();
            let alike = alike.map(|(reason, entry)| Doubt::about(reason, entry, &line.asset));
            let doubts = twins.get(line.id.significant()).map(twin).into_iter().chain(alike);
            let doubts = doubts.filter(|_| line.status.is_open()).collect();
            lines.push(LineReview {
                line: line.clone(),
                last_paid: last_paid.get(&(line.payee, line.asset.id)).copied(),
                doubts,
                has_twin: twins.contains_key(line.id.significant()),
            });
        }
        let mut unseen = None;
        for total in list.totals.iter().filter(|_| is_waiting) {
            unseen = unseen.or(self.outbox.indexer.unseen(total.asset.id, Kind::Transfer)?);
        }
        Ok(ListReview {
            dropped: dropped(&book, &list).unwrap_or_default(),
            unbound: self.unbound().await?,
            novelty: Novelty::of(&lines),
            unseen: unseen.map(|why| {
                format!("this wallet cannot tell whether a line was paid before: {why}")
            }),
            fault: fault.transpose()?,
            list,
            lines,
            replaces,
        })
    }

    /// Approves a list, unless it has a fault, or a question that the owner has not accepted.
    pub async fn approve_list(
        &self,
        lists: Lists<'_>,
        name: ListName,
        accepts_doubts: bool,
    ) -> Result<()> {
        let (review, book) = (self.review_list(lists, name).await?, self.shelf().book().await?);
        let has_answered =
            review.list.stored.votes.iter().any(|it| Some(it.owner) == book.role.signer);
        if review.list.status != ListStatus::Waiting && !has_answered {
            let why = match review.list.status {
                ListStatus::Rejected => "was rejected",
                ListStatus::Withdrawn => "was withdrawn",
                ListStatus::Lapsed => "has lapsed",
                _ => "waits for no approval",
            };
            return Err(Error::NotPayable(name, why));
        } else if let Some(why) = review.fault.clone().filter(|_| !has_answered) {
            return Err(Error::Unapprovable(name, why));
        } else if let Some(question) =
            review.question().filter(|_| !accepts_doubts && !has_answered)
        {
            return Err(Error::DoubtfulList(name, question));
        }
        lists.add_approval(&book, &review.list).await
    }
}
