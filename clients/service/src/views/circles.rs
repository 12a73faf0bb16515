//! A circle, and a cycle as a participant or the auditor sees it.

use super::scalars::{Address, Amount};
use schemars::JsonSchema;
use serde::Serialize;
use tacit_protocol::{BlockNumber, CycleId};
use tacit_wallet::{self as wallet, AssetInfo, CircleInfo, CycleReport, Directory, asset_name};
use ts_rs::TS;

/// A fixed list of accounts, among which a payment hides its payee.
#[derive(Serialize, TS, JsonSchema)]
pub struct Circle {
    pub name: String,
    pub asset: String,
    pub members: Vec<Address>,
    /// The members who have not agreed yet.
    pub invited: Vec<Address>,
    pub active: bool,
    /// Whether this wallet has agreed to be in it.
    pub joined: bool,
    /// The bytes that a cycle has for the lines from one member to another.
    pub line_bytes: u32,
}

fn addresses(accounts: &[wallet::Address]) -> Vec<Address> {
    accounts.iter().copied().map(Into::into).collect()
}

impl Circle {
    pub fn new(circle: &CircleInfo, asset: &AssetInfo, own: &wallet::Address) -> Self {
        Self {
            name: circle.name.clone(),
            asset: asset_name(&asset.terms),
            members: addresses(&circle.members),
            invited: addresses(&circle.invited),
            active: circle.is_active(),
            joined: circle.members.contains(own) && !circle.invited.contains(own),
            line_bytes: circle.line_bytes,
        }
    }

    /// Each of `circles`, as the `wallet` sees it.
    pub async fn all(
        wallet: &wallet::Wallet,
        circles: &[CircleInfo],
    ) -> Result<Vec<Self>, wallet::Error> {
        let assets = wallet.assets().await?;
        let view = |circle: &CircleInfo| {
            let asset = assets.iter().find(|asset| asset.id == circle.asset);
            let asset =
                asset.ok_or_else(|| wallet::Error::UnknownAsset(format!("#{}", circle.asset)))?;
            Ok(Self::new(circle, asset, &wallet.address()))
        };
        circles.iter().map(view).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum CycleStatus {
    Open,
    Settled,
    Failed,
}

#[derive(Clone, Serialize, TS)]
pub struct Participant {
    pub address: Address,
    pub name: Option<String>,
    pub has_row: bool,
    pub has_confirmed: bool,
}

/// What the rows of a cycle say of one participant, whether or not the cycle settles.
#[derive(Clone, Serialize, TS)]
pub struct Position {
    pub owes: Amount,
    pub owed: Amount,
    /// `owed` less `owes`, with a minus sign if it pays.
    pub net: Amount,
    /// The money that it needs.
    pub needs: Amount,
    /// The money that it would have needed besides, to pay gross.
    pub saved: Amount,
    pub lines_out: usize,
    pub lines_in: usize,
    /// Those whose lines to it do not add up. Only their sum is booked.
    pub disputed: Vec<Address>,
}

impl Position {
    pub fn new(position: &wallet::NetPosition, asset: &AssetInfo) -> Self {
        let &wallet::NetPosition { owes, owed, lines_out, lines_in, ref disputed } = position;
        let sign = if owes > owed { "-" } else { "" };
        Self {
            owes: Amount::new(asset, owes),
            owed: Amount::new(asset, owed),
            net: Amount(format!("{sign}{}", asset.format(owes.abs_diff(owed)))),
            needs: Amount::new(asset, position.needs()),
            saved: Amount::new(asset, owes.min(owed)),
            lines_out,
            lines_in,
            disputed: addresses(disputed),
        }
    }
}

/// One round of clearing. `paid`, `received` and `net` are what has moved, so they are zero unless it has settled.
#[derive(Clone, Serialize, TS)]
pub struct Cycle {
    pub cycle: CycleId,
    pub circle: String,
    pub asset: String,
    pub status: CycleStatus,
    pub paid: Amount,
    pub received: Amount,
    pub net: Amount,
    /// Null until every row is in.
    pub position: Option<Position>,
    /// By how much the wallet's funds fall short, if they do.
    pub shortfall: Option<Amount>,
    pub participants: Vec<Participant>,
    /// About how long it stays open.
    pub seconds_left: u64,
    /// Why it failed, in words.
    pub reason: Option<String>,
    /// Those because of whom it failed.
    pub missing: Vec<Address>,
    /// How many of the file's lines are not paid.
    pub unpaid: usize,
    /// It had settled before this call, which moved nothing.
    pub repeated: bool,
}

impl Cycle {
    pub fn new(report: &CycleReport, names: &Directory) -> Self {
        let (asset, is_settled) = (&report.asset, report.is_settled());
        let moved = report.position.clone().filter(|_| is_settled).unwrap_or_default();
        let Position { owes: paid, owed: received, net, .. } = Position::new(&moved, asset);
        let participant = |it: &tacit_protocol::Participant<_>| Participant {
            address: Address::from(it.account),
            name: names.name(&it.account).map(Into::into),
            has_row: it.row.is_some(),
            has_confirmed: it.confirmed.is_some(),
        };
        Self {
            cycle: report.cycle,
            circle: report.circle.clone(),
            asset: asset_name(&asset.terms),
            status: match report.outcome {
                None => CycleStatus::Open,
                Some(_) if is_settled => CycleStatus::Settled,
                Some(_) => CycleStatus::Failed,
            },
            paid,
            received,
            net,
            position: report.position.as_ref().map(|it| Position::new(it, asset)),
            shortfall: (report.shortfall > 0).then(|| Amount::new(asset, report.shortfall)),
            participants: report.participants.iter().map(participant).collect(),
            seconds_left: if report.outcome.is_none() { report.time_left.as_secs() } else { 0 },
            reason: report.failure(names),
            missing: addresses(&report.missing()),
            unpaid: report.unpaid,
            repeated: report.is_repeat,
        }
    }
}

/// A cycle that has ended, as its auditor reads it.
#[derive(Serialize)]
pub struct AuditedCycle {
    pub cycle: CycleId,
    pub circle: String,
    pub block: BlockNumber,
    pub status: CycleStatus,
    pub positions: Vec<AuditedPosition>,
}

#[derive(Serialize)]
pub struct AuditedPosition {
    pub address: Address,
    pub has_row: bool,
    #[serde(flatten)]
    pub position: Position,
}

impl AuditedCycle {
    pub fn new(asset: &AssetInfo, cycle: &wallet::AuditedCycle) -> Self {
        let position = |it: &wallet::AuditedPosition| AuditedPosition {
            address: it.account.into(),
            has_row: it.has_row,
            position: Position::new(&it.position, asset),
        };
        Self {
            cycle: cycle.cycle,
            circle: cycle.circle.clone(),
            block: cycle.block,
            status: if cycle.is_settled { CycleStatus::Settled } else { CycleStatus::Failed },
            positions: cycle.positions.iter().map(position).collect(),
        }
    }
}

impl std::fmt::Display for CycleStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
