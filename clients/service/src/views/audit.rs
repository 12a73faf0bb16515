//! What an asset's auditor reads.

use super::{
    payment::{Kind, Status},
    scalars::{Address, Amount, Time},
};
use serde::Serialize;
use tacit_protocol::BlockNumber;
use tacit_wallet::{self as wallet, AssetInfo, asset_name};
use ts_rs::TS;

/// Every balance of an asset, and whether they add up.
#[derive(Serialize, TS)]
pub struct AuditedBalances {
    pub asset: String,
    pub block: BlockNumber,
    pub accounts: Vec<AuditedAccount>,
    /// The sum of the accounts, or the words "over 64 bits" if no asset can have that much.
    pub total: Amount,
    pub public: Amount,
    pub supply: Amount,
    pub conserved: bool,
}

#[derive(Serialize, TS)]
pub struct AuditedAccount {
    pub address: Address,
    pub total: Amount,
    pub pending: Amount,
}

impl AuditedBalances {
    pub fn new(asset: &AssetInfo, audit: &wallet::AuditedBalances) -> Self {
        let account = |it: &wallet::AuditedAccount| AuditedAccount {
            address: it.address.into(),
            total: Amount::new(asset, it.total),
            pending: Amount::new(asset, it.pending),
        };
        let total = audit.total().try_into();
        Self {
            asset: asset_name(&asset.terms),
            block: audit.block,
            accounts: audit.accounts.iter().map(account).collect(),
            total: total.map_or(Amount("over 64 bits".into()), |it| Amount::new(asset, it)),
            public: Amount::new(asset, audit.public),
            supply: Amount::new(asset, audit.supply),
            conserved: audit.is_conserved(),
        }
    }
}

/// A payment, as its auditor reads it.
#[derive(Serialize, TS)]
pub struct AuditedPayment {
    pub id: String,
    pub time: Time,
    pub block: Option<BlockNumber>,
    pub kind: Kind,
    pub sender: Address,
    pub recipient: Address,
    pub amount: Amount,
    pub status: Status,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub memo_unreadable: bool,
    pub swap: bool,
    pub circle: Option<String>,
    pub cycle: Option<u64>,
    /// It is the proven sum of a cycle's lines, which did not add up to it.
    pub flagged: bool,
    /// The issuer's reason.
    pub forced: Option<String>,
}

impl AuditedPayment {
    pub fn new(asset: &AssetInfo, payment: &wallet::AuditedPayment) -> Self {
        let wallet::AuditedPayment { entry, is_swap, forced } = payment;
        let memo = entry.memo.clone().unwrap_or_default();
        Self {
            id: entry.chain_id(),
            time: Time::new(entry.time),
            block: entry.place.map(|(block, _)| block),
            kind: entry.kind.into(),
            sender: entry.key.sender.into(),
            recipient: entry.recipient.into(),
            amount: Amount::new(asset, entry.amount),
            status: entry.status.into(),
            reference: memo.reference().into(),
            memo: memo.text().into(),
            memo_unreadable: entry.memo.is_none(),
            swap: *is_swap,
            circle: entry.circle().map(Into::into),
            cycle: entry.cycle(),
            flagged: entry.is_flagged(),
            forced: forced.clone(),
        }
    }
}
