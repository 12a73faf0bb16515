//! A cycle, as one participant sees it.

use super::{Clearer, Clearing};
use crate::{
    Address, AssetInfo, Directory, Error,
    error::Result,
    outbox::Round,
    view::{Debt, Numbered},
};
use std::time::Duration;
use tacit_protocol::{Amount, CycleFailure, CycleId, CycleOutcome, Participant};

/// What one participant owes and is owed in a cycle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NetPosition {
    /// The sum of its own row.
    pub owes: Amount,
    /// The sum of its slots in the others' rows.
    pub owed: Amount,
    /// How many lines it pays.
    pub lines_out: usize,
    /// How many lines pay it.
    pub lines_in: usize,
    /// Those whose lines to it do not add up to their slot. Only the sum is booked.
    pub disputed: Vec<Address>,
}

impl NetPosition {
    pub(crate) fn of<'a>(own: Address, debts: impl IntoIterator<Item = &'a Debt>) -> Result<Self> {
        let mut position = Self::default();
        for debt in debts {
            let (sum, lines) = match debt {
                _ if debt.sender == own => (&mut position.owes, &mut position.lines_out),
                _ if debt.recipient == own => (&mut position.owed, &mut position.lines_in),
                _ => continue,
            };
            *sum = sum
                .checked_add(debt.sum)
                .ok_or_else(|| Error::Untrusted("rows above their cap".into()))?;
            *lines += debt.lines.as_ref().map_or(usize::from(debt.sum > 0), |it| it.lines.len());
            if debt.recipient == own && debt.lines.is_none() {
                position.disputed.push(debt.sender);
            }
        }
        Ok(position)
    }

    /// By how much the cycle changes its balance.
    pub fn net(&self) -> i128 {
        i128::from(self.owed) - i128::from(self.owes)
    }

    /// The money that it needs.
    pub fn needs(&self) -> Amount {
        self.owes.saturating_sub(self.owed)
    }
}

/// A cycle at a final block.
#[derive(Clone, Debug)]
pub struct CycleReport {
    /// Its number.
    pub cycle: CycleId,
    /// Its circle's name.
    pub circle: String,
    /// Its asset.
    pub asset: AssetInfo,
    /// Who takes part, and how far each has come.
    pub participants: Vec<Participant<Address>>,
    /// About how long it stays open.
    pub time_left: Duration,
    /// `None` while it is open.
    pub outcome: Option<CycleOutcome>,
    /// This account's position, once every row is in.
    pub position: Option<NetPosition>,
    /// By how much its funds fall short of what it needs.
    pub shortfall: Amount,
    /// How many of its file's lines are not paid, once the cycle has ended.
    pub unpaid: usize,
    /// Whether it had settled before this call.
    pub is_repeat: bool,
    /// Why this wallet ended it, if it did so unasked.
    pub stale: Option<String>,
}

impl CycleReport {
    /// Whether the money has moved.
    pub fn is_settled(&self) -> bool {
        matches!(self.outcome, Some(CycleOutcome::Settled(..)))
    }

    /// Those because of whom it failed.
    pub fn missing(&self) -> Vec<Address> {
        let Some(CycleOutcome::Failed(_, who)) = self.outcome else { return Vec::new() };
        let all = self.participants.iter().enumerate();
        all.filter(|(index, _)| who.contains(*index)).map(|(_, it)| it.account).collect()
    }

    /// Why it failed, if it did, with the `names` of those who were missing.
    pub fn failure(&self, names: &Directory) -> Option<String> {
        let Some(CycleOutcome::Failed(why, _)) = self.outcome else { return None };
        let who =
            Vec::from_iter(self.missing().iter().map(|it| names.name_or_address(it))).join(", ");
        Some(match (why, &self.stale) {
            (CycleFailure::Abandoned, Some(stale)) => {
                format!("this wallet ended it, because {stale}")
            }
            (CycleFailure::Abandoned, None) => format!("{who} ended it"),
            (CycleFailure::RowsMissing, _) => format!("no row came in time from {who}"),
            (CycleFailure::Unconfirmed, _) => format!("no confirmation came in time from {who}"),
            (CycleFailure::Barred, _) if who.is_empty() => {
                "a participant was frozen, unapproved or suspended".into()
            }
            (CycleFailure::Barred, _) => {
                format!("a freeze, an order or a suspension stopped {who}")
            }
            (CycleFailure::Rekeyed, _) => format!("the keys of {who} changed"),
            (CycleFailure::AuditorChanged, _) => "the asset's auditor changed".into(),
        })
    }
}

impl Clearer<'_> {
    /// The report of an account that has these `funds`.
    pub(super) fn report(
        &self,
        clearing: &Clearing,
        round: &Round<'_>,
        (id, cycle): Numbered<'_>,
        funds: Amount,
    ) -> Result<CycleReport> {
        let position = clearing
            .debts
            .as_ref()
            .map(|it| NetPosition::of(self.view.address(), it))
            .transpose()?;
        let needs =
            position.as_ref().filter(|_| cycle.outcome.is_none()).map_or(0, NetPosition::needs);
        let lines = clearing.file.iter().flat_map(|file| &file.payments);
        Ok(CycleReport {
            cycle: id,
            circle: clearing.circle.name.clone(),
            asset: clearing.asset.clone(),
            participants: cycle.participants.to_vec(),
            time_left: self.view.chain.slot()
                * cycle.deadline.saturating_sub(round.finalized.block.number),
            outcome: cycle.outcome,
            position,
            shortfall: needs.saturating_sub(funds),
            unpaid: lines.filter(|it| it.is_unpaid()).count(),
            is_repeat: clearing.is_repeat,
            stale: None,
        })
    }
}
