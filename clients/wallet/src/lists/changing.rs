//! Lists that take the place of others: after a change, and after a rekey.

use super::{
    Book, Draft, DraftLine, LineStatus, ListInfo, ListLine, ListOptions, Lists, StandingOrder,
    standing,
};
use crate::{
    CircleInfo, Decimal, Error, IdempotencyKey, Memo,
    calendar::{Day, Zone},
    error::Result,
    list_format::{Instruction, ListedCircle, Standing},
};
use chrono::NaiveDate;
use std::collections::HashSet;
use tacit_protocol::{LineSet, ListId};

/// What is to be different in a line or a standing order. The rest stays.
#[derive(Clone, Default)]
pub struct Change {
    /// The amount.
    pub amount: Option<Decimal>,
    /// The reference.
    pub reference: Option<String>,
    /// The memo's text.
    pub text: Option<String>,
    /// A line's day, or the last day on which a standing order may pay.
    pub day: Option<NaiveDate>,
    /// Leaves the change waiting, even where the wallet's own approval is all that it needs.
    pub leaves_approval: bool,
}

impl Change {
    fn apply(&self, ListLine { payee, asset, amount, memo, .. }: &ListLine) -> Result<Instruction> {
        let amount =
            self.amount.as_ref().map_or(Ok(*amount), |it| it.in_minor_units(&asset.terms))?;
        let reference = self.reference.as_deref().unwrap_or(memo.reference());
        let memo = Memo::new(reference, self.text.as_deref().unwrap_or(memo.text()))?;
        Ok(Instruction { payee: *payee, asset: asset.id, amount, memo })
    }
}

impl Draft {
    /// An empty one with the title, the senders and the run of `list`.
    pub(super) fn after(list: &ListInfo) -> Self {
        let (title, senders) = (list.title().into(), list.stored.terms.senders.to_vec());
        let run = list.content.as_ref().and_then(|it| it.run.clone());
        Self {
            options: ListOptions { title, senders, leaves_approval: false },
            run,
            ..Self::default()
        }
    }
}

/// Those lines of an open `list` that the chain would let it pay, and for which `is_meant` holds.
fn replaceable(list: &ListInfo, is_meant: impl Fn(&ListLine) -> bool) -> Option<(ListId, LineSet)> {
    let lines = list
        .lines
        .iter()
        .filter(|it| list.is_open() && list.stored.has_open(it.at) && is_meant(it));
    Some((list.name.0, LineSet::from_iter(lines.map(|it| it.at)))).filter(|it| it.1.count() > 0)
}

impl Lists<'_> {
    /// The circle of `line`, with the members that it has now. A hidden payment never becomes a direct one.
    pub(super) async fn circle_now(
        &self,
        list: &ListInfo,
        line: &ListLine,
    ) -> Result<Option<ListedCircle>> {
        let listed = list.content.as_ref().and_then(|it| it.circle_of(&it.lines[line.at as usize]));
        let (Some(listed), own) = (listed, self.shelf.view.address()) else { return Ok(None) };
        let found = self.shelf.view.chain.finalized().await?.circle(listed.id).await?;
        let circle = CircleInfo::from((
            listed.id,
            found.ok_or_else(|| Error::UnknownCircle(listed.name.clone()))?,
        ));
        circle.check_is_usable_by(own)?;
        circle.check_has(line.payee).map(|()| Some(circle.listed_by(own)))
    }

    /// Prepares a list with the line `id` as it is to be. The chain strikes out the old line in the step that approves
    /// the new one, and refuses that step if the old one was paid.
    pub async fn change(&self, id: &IdempotencyKey, change: &Change) -> Result<ListLine> {
        self.try_carry_over().await?;
        let book = self.shelf.book().await?;
        let was_approved = |it: &ListLine| book.list(it.list).is_ok_and(|it| it.was_approved());
        let old = book.lines_with(id).max_by_key(|it| (it.status.is_open(), was_approved(it)));
        let old = old.ok_or_else(|| Error::UnknownLine(id.as_str().into()))?;
        if !old.status.is_open() && old.status != LineStatus::Missed {
            return Err(Error::Invalid(format!(
                "the payment {:?} is {}, and cannot be changed",
                id.as_str(),
                old.status
            )));
        }
        let list = book.list(old.list)?;
        let due = match (change.day, &list.content) {
            (Some(day), _) if day < book.today => {
                return Err(Error::Invalid(format!("{day} has passed")));
            }
            (Some(day), _) => Some(Zone::of(&self.shelf.view.home)?.due(day)?),
            (None, Some(content)) if old.start > book.time => content.lines[old.at as usize].due,
            (None, _) => None,
        };
        let line = DraftLine {
            id: old.id.clone(),
            pays: change.apply(old)?,
            due,
            circle: self.circle_now(list, old).await?,
        };
        let mut draft = Draft::after(list);
        // A change must not approve what its author may never have seen, such as a line that a token prepared.
        draft.options.leaves_approval = change.leaves_approval || !list.was_approved();
        let is_as_wanted = old.status.is_open()
            && line.pays.memo == old.memo
            && line.check_is(old, book.time).is_ok();
        draft.replaces = match is_as_wanted {
            true => list.stored.terms.replaces.to_vec(),
            false => book
                .lists
                .iter()
                .filter(|it| it.was_approved() == list.was_approved())
                .filter_map(|it| replaceable(it, |it| it.id.significant() == id.significant()))
                .collect(),
        };
        draft.lines.push(line);
        self.ensure(&draft).await?;
        let book = self.shelf.book().await?;
        book.lines_with(id).next_back().cloned().ok_or(Error::Unconfirmed)
    }

    /// The same, for all of a standing order's payments that are still open. Days that were cancelled stay so.
    pub async fn change_standing_order(
        &self,
        id: &IdempotencyKey,
        change: &Change,
    ) -> Result<StandingOrder> {
        self.try_carry_over().await?;
        let (book, unknown) =
            (self.shelf.book().await?, || Error::UnknownStandingOrder(id.as_str().into()));
        let was_approved = book.paying_lists_of(id).any(|it| it.was_approved());
        let (lists, waiting): (Vec<_>, Vec<_>) =
            book.paying_lists_of(id).partition(|it| it.was_approved() == was_approved);
        let latest = lists.last().ok_or_else(unknown)?;
        let (old, sample) = (latest.standing().ok_or_else(unknown)?, &latest.lines[0]);
        let order = Standing {
            pays: change.apply(sample)?,
            until: change.day.map(Day).or(old.until),
            ..old.clone()
        };
        if order == *old {
            return latest.standing_order().ok_or_else(unknown);
        }
        let is_after_its_end = |it: &&ListLine| change.day.is_some_and(|end| it.due > Some(end));
        if let Some(line) = book.moved_lines_of(id).find(is_after_its_end) {
            return Err(Error::StillListed(line.id.as_str().into(), line.list));
        }
        let open = lists.iter().flat_map(|it| it.open_lines());
        let last = lists.iter().filter_map(|it| it.last_day()).max();
        let open = HashSet::<NaiveDate>::from_iter(open.filter_map(|it| it.due));
        let circle = self.circle_now(latest, sample).await?;
        let is_wanted = |day| open.contains(&day) || Some(day) > last && day >= book.today;
        let mut draft = Draft {
            lines: standing::lines(&order, book.today, circle.as_ref(), is_wanted)?,
            through: last.map(|day| Day(order.until.map_or(day, |until| until.0.min(day)))),
            ..Draft::after(latest)
        };
        if draft.lines.is_empty() {
            return Err(Error::Invalid(
                "that leaves the order no payment to make: cancel it".into(),
            ));
        }
        // A missed payment is still owed, and must keep its warning.
        let is_replaced = |it: &ListLine| it.status != LineStatus::Missed;
        draft.replaces = lists.iter().filter_map(|it| replaceable(it, is_replaced)).collect();
        // What such a list lacks must not go in one of its own, which would replace the whole order.
        for list in waiting {
            if list.standing() != Some(&order)
                || list.stored.terms.replaces[..] != draft.replaces[..]
            {
                return Err(Error::OrderUndecided(id.as_str().into(), list.name));
            }
            draft.lines.retain(|new| list.lines.iter().any(|it| it.id == new.id));
        }
        draft.standing = Some(order);
        draft.options.leaves_approval = change.leaves_approval || !was_approved;
        let name = self.ensure(&draft).await?.pop_last().ok_or(Error::Unconfirmed)?;
        self.named(name).await?.1.standing_order().ok_or_else(unknown)
    }

    /// Prepares anew, under the account's present keys, what approved lists had left to pay when a rekey closed them.
    pub async fn carry_over(&self) -> Result<()> {
        let (book, mut outcome) = (self.shelf.book().await?, Ok(()));
        for list in book.lists.iter().filter(|it| it.stored.end.is_none() && !it.is_forgotten) {
            if book.role.is_owner && list.stored.epoch != book.epoch && list.stored.is_approved() {
                outcome = outcome.and(self.carry(&book, list).await);
            }
        }
        outcome
    }

    async fn carry(&self, book: &Book, list: &ListInfo) -> Result<()> {
        let Some(content) = &list.content else { return Ok(()) };
        let through = list.last_day().map(Day);
        let mut draft = Draft { standing: content.standing.clone(), through, ..Draft::after(list) };
        for (shown, line) in list.lines.iter().zip(&content.lines) {
            let is_left = shown.status == LineStatus::Missed
                && list.stored.has_open(shown.at)
                && shown.problem.is_some()
                && book.time < content.end_of(line);
            if is_left && !self.is_used(book, &line.id)? {
                let (id, pays) = (line.id.clone(), line.pays.clone());
                let circle = self.circle_now(list, shown).await?;
                draft.lines.push(DraftLine { id, pays, due: line.due, circle });
            }
        }
        self.ensure(&draft).await?;
        self.reject(list.name).await
    }

    /// The same, before a change. A list that cannot be carried over shows its lines as missed, and holds up no other.
    pub(super) async fn try_carry_over(&self) -> Result<()> {
        self.carry_over().await.or_else(|why| if why.is_transient() { Err(why) } else { Ok(()) })
    }
}
