//! Lists and their lines, as a wallet's user sees them.

use crate::{
    Action, Address, AssetInfo, Error, IdempotencyKey, ListName, Memo, Order, Status,
    list_format::Content,
};
use chrono::NaiveDate;
use serde::Serialize;
use std::{fmt, sync::Arc};
use tacit_protocol::{Amount, LineSet, List, ListId};

/// Where a list stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ListStatus {
    /// It does not have enough approvals.
    Waiting,
    /// It has, and pays each line on its day.
    Approved,
    /// Every line was sent or cancelled.
    Finished,
    /// Its owners rejected it.
    Rejected,
    /// Its preparer took it back.
    Withdrawn,
    /// Its time ran out, or the account has new keys.
    Lapsed,
}

/// Where a line stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LineStatus {
    /// Its list does not have enough approvals.
    Waiting,
    /// Its day has not come.
    Scheduled,
    /// It can be paid now.
    Due,
    /// It should have been paid by now, and still can be.
    Late,
    /// Its list has paid it.
    Paid,
    /// Its ID was paid in another way, so its list does not pay it.
    Superseded,
    /// The owners took it out, and it was not paid.
    Cancelled,
    /// It was not paid, and its list can no longer pay it.
    Missed,
    /// Its list can no longer pay it, and this wallet lacks the history that would show whether it did.
    Unknown,
}

impl LineStatus {
    /// Whether its list may yet pay it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::Scheduled | Self::Due | Self::Late)
    }

    /// Whether its list may pay it now.
    pub fn is_payable(self) -> bool {
        matches!(self, Self::Due | Self::Late)
    }
}

impl fmt::Display for ListStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for LineStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One payment of a list.
#[derive(Clone, Debug)]
pub struct ListLine {
    /// That list.
    pub list: ListName,
    /// Its position there, as the chain counts.
    pub(crate) at: u32,
    /// Its position among the lines as they were given.
    pub position: u32,
    /// Its ID.
    pub id: IdempotencyKey,
    /// Who is paid.
    pub payee: Address,
    /// The asset.
    pub asset: AssetInfo,
    /// Minor units of it.
    pub amount: Amount,
    /// What the payee is told.
    pub memo: Memo,
    /// The name of the circle that it goes through.
    pub circle: Option<String>,
    /// Its day, unless it is due once its list is approved.
    pub due: Option<NaiveDate>,
    /// When it can first be paid, in milliseconds since 1970.
    pub start: u64,
    /// The ID of the standing order that it belongs to.
    pub standing_order: Option<IdempotencyKey>,
    /// Where it stands.
    pub status: LineStatus,
    /// How far its payment has come and when it was admitted, if the journal has it as paid.
    pub payment: Option<(Status, u64)>,
    /// Why it needs someone's attention, if it does.
    pub problem: Option<String>,
    /// The owners who have voted to cancel it, while it is open.
    pub cancelled_by: Vec<Address>,
}

impl ListLine {
    pub(crate) fn is_among(&self, sets: &[(ListId, LineSet)]) -> bool {
        sets.iter().any(|(id, set)| *id == self.list.0 && set.contains(self.at))
    }

    /// Whether it should have been paid by now.
    pub(crate) fn is_owed(&self) -> bool {
        self.status.is_payable() || self.status == LineStatus::Missed
    }

    /// Says that it was not.
    pub(crate) fn unpaid(&self) -> Error {
        let (id, why) = (self.id.as_str().into(), self.problem.clone());
        let why = why.unwrap_or_else(|| self.status.to_string());
        match self.status {
            LineStatus::Missed => Error::Missed(id, why),
            _ => Error::Unpaid(id, why),
        }
    }

    pub(crate) fn order(&self) -> Order {
        let action = Action::Pay { payee: self.payee, memo: self.memo.clone() };
        Order { id: self.id.clone(), asset: self.asset.clone(), amount: self.amount, action }
    }
}

/// A list's lines in one asset.
#[derive(Clone, Debug)]
pub struct ListTotal {
    /// That asset.
    pub asset: AssetInfo,
    /// How many there are, and their sum in minor units.
    pub all: (usize, Amount),
    /// The same, of those that the list may yet pay.
    pub open: (usize, Amount),
}

/// One of the account's lists.
pub struct ListInfo {
    /// Its name.
    pub name: ListName,
    /// Where it stands.
    pub status: ListStatus,
    /// What the chain has of it, or had when this wallet last looked.
    pub stored: List<Address>,
    /// Its lines. It has none if this wallet could not read them.
    pub lines: Vec<ListLine>,
    /// Their sums.
    pub totals: Vec<ListTotal>,
    pub(crate) content: Option<Arc<Content>>,
    /// Whether the chain has forgotten it, so that it has ended whatever `stored` says.
    pub(crate) is_forgotten: bool,
}

impl ListInfo {
    /// What its preparer calls it. Escape it for display.
    pub fn title(&self) -> &str {
        self.content.as_ref().map_or("", |it| &it.title)
    }

    /// Whether it may yet pay.
    pub fn is_open(&self) -> bool {
        matches!(self.status, ListStatus::Waiting | ListStatus::Approved)
    }

    /// Whether it was approved and left lines unpaid, which nothing else shows since this wallet never read them.
    pub fn has_lapsed_unread(&self) -> bool {
        let is_unread = self.lines.is_empty() && self.was_approved();
        is_unread && self.status == ListStatus::Lapsed
    }

    /// Fails if a line that is due could not be paid.
    pub fn check_is_paid_up(&self) -> Result<(), Error> {
        let unpaid = self.lines.iter().find(|it| it.is_owed() && it.problem.is_some());
        unpaid.map_or(Ok(()), |it| Err(it.unpaid()))
    }

    /// Its lines in the order in which they were given.
    pub fn lines_as_given(&self) -> Vec<&ListLine> {
        let mut lines = Vec::from_iter(&self.lines);
        lines.sort_by_key(|it| it.position);
        lines
    }

    /// Whether it ever had enough approvals. Until then, its lines are only its preparer's word.
    pub(crate) fn was_approved(&self) -> bool {
        self.stored.approved_at.is_some()
    }

    /// Whether approving it strikes out `line`.
    pub(crate) fn replaces(&self, line: &ListLine) -> bool {
        line.is_among(&self.stored.terms.replaces)
    }

    pub(crate) fn open_lines(&self) -> impl Iterator<Item = &ListLine> {
        self.lines.iter().filter(|it| it.status.is_open())
    }
}
