//! A list, and what its owners have said of it.

use super::scalars::{Address, Amount, Time};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;
use tacit_wallet::{self as wallet, Directory, ListInfo, Role, asset_name};
use ts_rs::TS;

/// Only a list that is `waiting` for approvals, or `approved`, may yet pay.
#[derive(Clone, Copy, Serialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ListStatus {
    Waiting,
    Approved,
    Finished,
    Rejected,
    Withdrawn,
    Lapsed,
}

/// An account, with its name here if it has one.
#[derive(Serialize, TS, JsonSchema)]
pub struct Person {
    pub address: Address,
    pub name: Option<String>,
}

/// A rejection takes back an earlier approval.
#[derive(Serialize, TS, JsonSchema)]
pub struct ListVote {
    pub owner: Person,
    pub approved_at: Option<Time>,
    pub rejected_at: Option<Time>,
}

/// What is `open` may yet be paid.
#[derive(Serialize, TS, JsonSchema)]
pub struct ListSum {
    pub asset: String,
    pub payments: usize,
    pub total: Amount,
    pub open_payments: usize,
    pub open: Amount,
}

/// Payments that the account's owners approve together.
#[derive(Serialize, TS, JsonSchema)]
pub struct ListSummary {
    /// Its name, such as `list-7`.
    pub list: String,
    /// What its preparer calls it.
    pub title: String,
    pub status: ListStatus,
    pub preparer: Person,
    pub prepared_at: Time,
    /// When it lapses, if it is open and its status stays as it is.
    pub lapses_at: Option<Time>,
    /// How many approvals it has, and how many it needs.
    pub approvals: usize,
    pub threshold: u16,
    pub votes: Vec<ListVote>,
    /// Who alone may send its payments. If it names nobody, its approvers may.
    pub senders: Vec<Person>,
    pub lines: u32,
    /// Empty if this wallet has not read its lines.
    pub totals: Vec<ListSum>,
    /// Whether it waits for this wallet's signer to approve it.
    pub can_approve: bool,
    /// Whether that signer can reject it, or withdraw it as its preparer.
    pub can_reject: bool,
}

impl From<wallet::ListStatus> for ListStatus {
    fn from(status: wallet::ListStatus) -> Self {
        match status {
            wallet::ListStatus::Waiting => Self::Waiting,
            wallet::ListStatus::Approved => Self::Approved,
            wallet::ListStatus::Finished => Self::Finished,
            wallet::ListStatus::Rejected => Self::Rejected,
            wallet::ListStatus::Withdrawn => Self::Withdrawn,
            wallet::ListStatus::Lapsed => Self::Lapsed,
        }
    }
}

impl fmt::Display for ListStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Person {
    pub fn new(address: &wallet::Address, names: &Directory) -> Self {
        Self { address: (*address).into(), name: names.name(address).map(Into::into) }
    }
}

impl fmt::Display for Person {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name} ({})", self.address),
            None => write!(f, "{}", self.address),
        }
    }
}

impl ListSummary {
    pub fn new(list: &ListInfo, role: &Role, names: &Directory) -> Self {
        let stored = &list.stored;
        let votes = stored.votes.iter().map(|it| ListVote {
            owner: Person::new(&it.owner, names),
            approved_at: it.approved_at.map(Time::new),
            rejected_at: it.rejected_at.map(Time::new),
        });
        let totals = list.totals.iter().map(|it| ListSum {
            asset: asset_name(&it.asset.terms),
            payments: it.all.0,
            total: Amount::new(&it.asset, it.all.1),
            open_payments: it.open.0,
            open: Amount::new(&it.asset, it.open.1),
        });
        Self {
            list: list.name.to_string(),
            title: list.title().into(),
            status: list.status.into(),
            preparer: Person::new(&stored.preparer, names),
            prepared_at: Time::new(stored.prepared_at),
            lapses_at: list.is_open().then(|| Time::new(stored.deadline())),
            approvals: stored.approvers().count(),
            threshold: stored.threshold,
            votes: votes.collect(),
            senders: stored.terms.senders.iter().map(|it| Person::new(it, names)).collect(),
            lines: stored.terms.lines,
            totals: totals.collect(),
            can_approve: role.may_approve(list),
            can_reject: role.may_reject(list),
        }
    }
}
