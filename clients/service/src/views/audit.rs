//! What an asset's auditor reads.

use super::{
    payment::{Kind, Status},
    scalars::{Address, Amount, Time},
};
use schemars::JsonSchema;
use serde::Serialize;
use tacit_protocol::BlockNumber;
use tacit_wallet::{self as wallet, AssetInfo, asset_name};
use ts_rs::TS;

/// Every balance of an asset, and whether they add up.
#[derive(Serialize, TS, JsonSchema)]
pub struct AuditedBalances {
    pub asset: String,
    /// The final block that the balances are from.
    pub block: BlockNumber,
    /// That block's time.
    pub time: Time,
    pub accounts: Vec<AuditedAccount>,
    /// The sum of the accounts, or the words "over 64 bits" if no asset can have that much.
    pub total: Amount,
    /// The sum of the public balances.
    pub public: Amount,
    /// What was issued, less what was burnt.
    pub supply: Amount,
    /// Whether `total` and `public` add up to `supply`.
    pub conserved: bool,
}

/// One account's confidential balance.
#[derive(Serialize, TS, JsonSchema)]
pub struct AuditedAccount {
    pub address: Address,
    pub total: Amount,
    /// The part of the total that is paid in and not yet settled.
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
            time: Time::new(audit.time),
            accounts: audit.accounts.iter().map(account).collect(),
            total: total.map_or(Amount("over 64 bits".into()), |it| Amount::new(asset, it)),
            public: Amount::new(asset, audit.public),
            supply: Amount::new(asset, audit.supply),
            conserved: audit.is_conserved(),
        }
    }
}

/// A payment, as its auditor reads it.
#[derive(Serialize, TS, JsonSchema)]
pub struct AuditedPayment {
    /// Its ID on the chain.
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
    /// The issuer's reason, if it was forced.
    pub forced: Option<String>,
}

impl AuditedPayment {
    /// The titles of [`Self::cells`].
    pub const HEADER: [&str; 11] = [
        "TIME",
        "BLOCK",
        "KIND",
        "SENDER",
        "RECIPIENT",
        "AMOUNT",
        "STATUS",
        "REF",
        "MEMO",
        "FLAGS",
        "ID",
    ];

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

    /// Its row in a table.
    pub fn cells(&self) -> [String; 11] {
        let flags = [
            self.memo_unreadable.then(|| "memo unreadable".into()),
            self.swap.then(|| "swap".into()),
            self.circle.as_ref().map(|circle| format!("circle {circle}")),
            self.cycle.map(|cycle| format!("cycle {cycle}")),
            self.flagged.then(|| "lines do not add up".into()),
            self.forced.as_ref().map(|reason| format!("forced: {reason}")),
        ];
        [
            self.time.to_string(),
            self.block.map_or("null".into(), |block| block.to_string()),
            self.kind.to_string(),
            self.sender.to_string(),
            self.recipient.to_string(),
            self.amount.to_string(),
            self.status.to_string(),
            self.reference.clone(),
            self.memo.clone(),
            Vec::from_iter(flags.into_iter().flatten()).join("; "),
            self.id.clone(),
        ]
    }
}
