//! Standing orders. Each is a list with one line for each of its days in the coming year.

use super::{Book, Draft, DraftLine, ListInfo, ListLine, ListOptions, ListStatus, Lists};
use crate::{
    Action, Address, AssetInfo, Error, Frequency, IdempotencyKey, ListName, Memo, Order, Routing,
    calendar::{Day, Zone},
    error::Result,
    list_format::{Instruction, ListedCircle, Standing},
    routing::Routes,
    view::check_controls,
};
use chrono::{Days, NaiveDate};
use std::sync::Arc;
use tacit_protocol::Amount;

/// How far ahead a list has lines.
pub(super) const HORIZON: Days = Days::new(365);
/// What its lines' IDs leave of an ID's length.
const MAX_ID: usize = 100;

/// What a user asks to have paid again and again.
#[derive(Clone, Debug)]
pub struct NewStandingOrder<'a> {
    /// Its ID. The default follows from the rest, so asking twice makes one order.
    pub id: Option<IdempotencyKey>,
    /// Who is paid.
    pub payee: Address,
    /// The asset.
    pub asset: AssetInfo,
    /// Minor units of it.
    pub amount: Amount,
    /// What the payee is told each time.
    pub memo: Memo,
    /// How often.
    pub every: Frequency,
    /// Its first day.
    pub first: NaiveDate,
    /// The last day on which it may pay.
    pub until: Option<NaiveDate>,
    /// Whether it goes through a circle.
    pub routing: Routing<'a>,
}

/// A standing order, as one of its lists has it.
#[derive(Clone, Debug)]
pub struct StandingOrder {
    /// Its ID.
    pub id: IdempotencyKey,
    /// That list.
    pub list: ListName,
    /// Where that stands.
    pub status: ListStatus,
    /// How often it pays.
    pub every: Frequency,
    /// Its first day.
    pub first: NaiveDate,
    /// The last day on which it may pay.
    pub until: Option<NaiveDate>,
    /// That list's next payment or, if it has none, its last.
    pub next: ListLine,
}

impl ListInfo {
    pub(super) fn standing(&self) -> Option<&Standing> {
        self.content.as_ref()?.standing.as_ref()
    }

    /// The last day of its standing order that it, or a list before it, has decided on.
    pub(super) fn last_day(&self) -> Option<NaiveDate> {
        let through = self.content.as_ref().filter(|it| it.standing.is_some())?.through;
        self.lines.iter().filter_map(|it| it.due).chain(through.map(|it| it.0)).max()
    }

    /// The standing order that its lines come from, if they do.
    pub fn standing_order(&self) -> Option<StandingOrder> {
        let Standing { id, every, first, until, .. } = self.standing()?.clone();
        let next = self.open_lines().min_by_key(|it| it.start).or(self.lines.last())?.clone();
        let (list, status) = (self.name, self.status);
        Some(StandingOrder {
            id,
            list,
            status,
            every,
            first: first.0,
            until: until.map(|it| it.0),
            next,
        })
    }
}

impl Book {
    pub(super) fn lists_of(&self, order: &IdempotencyKey) -> impl Iterator<Item = &Arc<ListInfo>> {
        self.lists
            .iter()
            .filter(|it| it.standing().is_some_and(|it| it.id.significant() == order.significant()))
    }

    /// Those of them that have a line left to pay. One can stay open for the sake of a missed line alone.
    pub(super) fn paying_lists_of(
        &self,
        order: &IdempotencyKey,
    ) -> impl Iterator<Item = &Arc<ListInfo>> {
        self.lists_of(order).filter(|it| it.open_lines().next().is_some())
    }

    /// The open payments of `order` that were changed singly. Each is in a list of its own.
    pub(super) fn moved_lines_of<'a>(
        &'a self,
        order: &'a IdempotencyKey,
    ) -> impl Iterator<Item = &'a ListLine> {
        let listed = self.lists_of(order).filter_map(|it| Some(&it.standing()?.id));
        let spellings = Vec::from_iter(listed.chain([order]).map(IdempotencyKey::as_str));
        self.open_lines().filter(|it| it.standing_order.is_none()).filter(move |line| {
            line.id.as_str().rsplit_once('/').is_some_and(|(id, day)| {
                spellings.contains(&id)
                    && day.parse().is_ok_and(|it: NaiveDate| it.to_string() == day)
            })
        })
    }

    /// The standing order whose days `list` holds, or one of whose days it changes.
    pub(crate) fn order_of<'a>(&'a self, list: &'a ListInfo) -> Option<&'a IdempotencyKey> {
        match &list.lines[..] {
            [line] if self.lines_with(&line.id).any(|it| list.replaces(it)) => {
                self.lines_with(&line.id).find_map(|it| it.standing_order.as_ref())
            }
            _ => list.standing().map(|it| &it.id),
        }
    }

    /// The standing orders that may yet pay, by their next days. One whose change waits for approvals is there twice.
    pub fn standing_orders(&self) -> Vec<StandingOrder> {
        let mut orders = Vec::<StandingOrder>::new();
        for order in
            self.lists.iter().filter(|it| it.is_open()).filter_map(|it| it.standing_order())
        {
            // A renewal goes on where an older list ends.
            if order.next.status.is_open()
                && orders.iter().all(|it| (&it.id, it.status) != (&order.id, order.status))
            {
                orders.push(order);
            }
        }
        orders.sort_by_key(|it| it.next.start);
        orders
    }
}

/// The lines of `order` on those of its days in the coming year for which `is_wanted` holds.
pub(super) fn lines(
    order: &Standing,
    today: NaiveDate,
    circle: Option<&ListedCircle>,
    is_wanted: impl Fn(NaiveDate) -> bool,
) -> Result<Vec<DraftLine>> {
    let days = order.days().take_while(|day| *day <= today + HORIZON).filter(|day| is_wanted(*day));
    let line = |day| {
        let (id, due) = (order.id_on(day), Some(order.zone.due(day)?));
        Ok(DraftLine { id, pays: order.pays.clone(), due, circle: circle.cloned() })
    };
    days.map(line).collect()
}

impl Lists<'_> {
    /// Prepares `new`, unless it exists, and approves it if the account is not joint.
    pub async fn add_standing_order(
        &self,
        new: NewStandingOrder<'_>,
        mut options: ListOptions,
    ) -> Result<StandingOrder> {
        let NewStandingOrder { id, payee, asset, amount, memo, every, first, until, routing } = new;
        let (view, book, refuse) =
            (self.shelf.view, self.shelf.book().await?, |why: String| Err(Error::Invalid(why)));
        let pays = Instruction { payee, asset: asset.id, amount, memo: memo.clone() };
        let id =
            id.unwrap_or_else(|| IdempotencyKey::derived("order", &(&pays, every, Day(first))));
        if id.as_str().chars().count() > MAX_ID {
            return refuse(format!("a standing order's ID has at most {MAX_ID} characters"));
        }
        let (until, zone) = (until.map(Day), Zone::of(&view.home)?);
        let order = Standing { id: id.clone(), pays, every, first: Day(first), until, zone };
        let mut existing = book.paying_lists_of(&id).peekable();
        let is_new = existing.peek().is_none();
        if let Some(other) = existing.find(|it| {
            it.standing().is_some_and(|it| *it != Standing { zone: it.zone, ..order.clone() })
        }) {
            return Err(Error::ListedOtherwise(id.as_str().into(), other.name));
        } else if is_new && first < book.today {
            return refuse(format!("the first day, {first}, has passed"));
        }

        let (at, own) = (view.chain.finalized().await?, view.address());
        let routes = Routes::read(&at, own, routing).await?;
        let template = Order {
            id: id.clone(),
            asset: asset.clone(),
            amount,
            action: Action::Pay { payee, memo },
        };
        let circle =
            DraftLine::new(own, &template, None, routes.circle_for(&asset, payee)?)?.circle;
        // To ask about one member of a circle would name it.
        if circle.is_none() {
            view.counterparty(&at, "payee", payee).await?;
            check_controls(&at, &asset, None, Some(payee)).await?;
        }
        // To repeat the command must not bring back a day that was cancelled.
        let is_open =
            |day| book.lists_of(&id).flat_map(|it| it.open_lines()).any(|it| it.due == Some(day));
        let lines = lines(&order, book.today, circle.as_ref(), |day| is_new || is_open(day))?;
        if options.title.is_empty() {
            let texts = [order.pays.memo.reference(), order.pays.memo.text()];
            let purpose = texts.into_iter().find(|it| !it.is_empty()).map(|it| format!(": {it}"));
            options.title = format!("Standing order{}", purpose.unwrap_or_default());
        }
        let names = self
            .ensure(&Draft { options, standing: Some(order), lines, ..Draft::default() })
            .await?;
        let book = self.shelf.book().await?;
        let made = names.into_iter().find_map(|name| book.list(name).ok()?.standing_order());
        made.ok_or_else(|| {
            Error::Invalid("that order has no payment to make in the coming year".into())
        })
    }

    /// Rejects every list of the standing order `id`. Returns those that still may pay, for want of other owners.
    pub async fn cancel_standing_order(&self, id: &IdempotencyKey) -> Result<Vec<StandingOrder>> {
        self.try_carry_over().await?;
        let book = self.shelf.book().await?;
        if book.lists_of(id).next().is_none() {
            // Its lists may have ended before this wallet read them.
            return Err(match book.moved_lines_of(id).next() {
                Some(line) => Error::StillListed(line.id.as_str().into(), line.list),
                None => Error::UnknownStandingOrder(id.as_str().into()),
            });
        }
        // A list that a rekey has closed must end too, or it would be carried over.
        for list in book.lists_of(id).filter(|it| it.stored.end.is_none()) {
            self.reject(list.name).await?;
        }
        let moved = Vec::from_iter(book.moved_lines_of(id).map(|it| it.id.clone()));
        if book.role.is_owner && !moved.is_empty() {
            self.cancel(&moved).await?;
        }
        let book = self.shelf.book().await?;
        let mut left = book.standing_orders();
        left.retain(|it| it.id.significant() == id.significant());
        // One rejection can close the order's lists, where such a line needs the threshold.
        let order = book.lists_of(id).last().and_then(|it| it.standing_order());
        if let Some((order, line)) =
            order.zip(book.moved_lines_of(id).next()).filter(|_| left.is_empty())
        {
            let status = book.list(line.list)?.status;
            left.push(StandingOrder { list: line.list, status, next: line.clone(), ..order });
        }
        Ok(left)
    }
}
