//! A payment, as its sender or its recipient sees it.

use super::scalars::{Address, Amount, Time};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;
use tacit_wallet::{self as wallet, AssetInfo, Directory, Entry, asset_name, chain_id};
use ts_rs::TS;

/// One of a wallet's payments.
#[derive(Serialize, TS, JsonSchema)]
pub struct Payment {
    /// The sender's own ID if this wallet knows it, and else `chain_id`.
    pub id: String,
    pub chain_id: String,
    pub kind: Kind,
    pub direction: Direction,
    pub counterparty: Address,
    /// A contact's or a local wallet's.
    pub counterparty_name: Option<String>,
    pub amount: Amount,
    pub asset: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub memo_unreadable: bool,
    pub status: Status,
    pub time: Time,
    pub block: Option<u32>,
    /// It was paid before this call, which moved nothing. A caller's own retry counts too.
    pub repeated: bool,
    pub forced: bool,
    pub swap: bool,
    /// The name of the circle that it went through, or was cleared in.
    pub circle: Option<String>,
    /// The cycle that cleared it.
    pub cycle: Option<u64>,
    /// It is the proven sum of a cycle's lines, which did not add up to it.
    pub flagged: bool,
    /// The `chain_id` of the payment that this one sends back.
    pub return_of: Option<String>,
    /// The `chain_id` of this payment's return, which has not failed but may not be paid yet.
    pub returned_by: Option<String>,
    /// Whether it is exactly what the joint run that it cites says is owed. Null if this wallet knows of no such debt.
    pub matches_run: Option<bool>,
}

impl Payment {
    /// `entry`, as the account `own` sees it.
    pub fn new(
        entry: &Entry,
        asset: &AssetInfo,
        own: &wallet::Address,
        directory: &Directory,
    ) -> Self {
        let ((direction, counterparty), memo) =
            (entry.seen_by(own), entry.memo.clone().unwrap_or_default());
        Self {
            id: entry.id(),
            chain_id: entry.chain_id(),
            kind: entry.kind.into(),
            direction: direction.into(),
            counterparty: counterparty.into(),
            counterparty_name: directory.name(&counterparty).map(Into::into),
            amount: Amount::new(asset, entry.amount),
            asset: asset_name(&asset.terms),
            reference: memo.reference().into(),
            memo: memo.text().into(),
            memo_unreadable: entry.memo.is_none(),
            status: entry.status.into(),
            time: Time::new(entry.time),
            block: entry.place.map(|(block, _)| block),
            repeated: false,
            forced: entry.is_forced(),
            swap: entry.links.is_swap,
            circle: entry.circle().map(Into::into),
            cycle: entry.cycle(),
            flagged: entry.is_flagged(),
            return_of: entry.links.return_of.as_ref().map(chain_id),
            returned_by: entry.links.returned_by.as_ref().map(chain_id),
            matches_run: entry.links.matches_run,
        }
    }

    /// What marks it as more than a transfer, if anything.
    pub fn mark(&self) -> Option<&'static str> {
        let marks = [
            (self.forced && matches!(self.kind, Kind::Deposit), "forced deposit"),
            (self.forced, "forced transfer"),
            (self.swap, "swap"),
            (self.return_of.is_some(), "return"),
            (self.returned_by.is_some(), "returned"),
            (self.flagged, "cleared, flagged"),
            (self.matches_run == Some(false), "not as its run says"),
            (self.matches_run == Some(true), "as its run says"),
            (self.cycle.is_some(), "cleared"),
        ];
        marks.into_iter().find_map(|(holds, mark)| holds.then_some(mark))
    }
}

#[derive(Clone, Copy, Serialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Failed,
    Unsent,
    Submitted,
    Paid,
    Settled,
}

impl From<wallet::Status> for Status {
    fn from(status: wallet::Status) -> Self {
        match status {
            wallet::Status::Failed => Self::Failed,
            wallet::Status::Unsent => Self::Unsent,
            wallet::Status::Submitted => Self::Submitted,
            wallet::Status::Paid => Self::Paid,
            wallet::Status::Settled => Self::Settled,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Serialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Transfer,
    Issue,
    Deposit,
    Withdrawal,
    Burn,
}

impl From<wallet::Kind> for Kind {
    fn from(kind: wallet::Kind) -> Self {
        match kind {
            wallet::Kind::Transfer => Self::Transfer,
            wallet::Kind::Issue => Self::Issue,
            wallet::Kind::Deposit => Self::Deposit,
            wallet::Kind::Withdrawal => Self::Withdrawal,
            wallet::Kind::Burn => Self::Burn,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Serialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    In,
    Out,
}

impl From<wallet::Direction> for Direction {
    fn from(direction: wallet::Direction) -> Self {
        match direction {
            wallet::Direction::In => Self::In,
            wallet::Direction::Out => Self::Out,
        }
    }
}
