use serde::Serialize;
use serde_json::{Value, json};
use tacit_wallet::{
    Address, AssetInfo, Balance, Direction, Directory, Entry, Kind, Status, asset_name, chain_id,
    timestamp,
};

/// One of a wallet's payments.
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/user/cli.md describes the fields")]
pub struct Payment {
    pub id: String,
    pub chain_id: String,
    pub kind: Kind,
    pub direction: Direction,
    pub counterparty: Address,
    pub counterparty_name: Option<String>,
    pub amount: String,
    pub asset: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub memo_unreadable: bool,
    pub status: Status,
    pub time: String,
    pub block: Option<u32>,
    pub repeated: bool,
    pub forced: bool,
    pub swap: bool,
    pub return_of: Option<String>,
    pub returned_by: Option<String>,
}

impl Payment {
    /// `entry`, as the account `own` sees it.
    pub fn new(entry: &Entry, asset: &AssetInfo, own: &Address, directory: &Directory) -> Self {
        let ((direction, counterparty), memo) =
            (entry.seen_by(own), entry.memo.clone().unwrap_or_default());
        Self {
            id: entry.id(),
            chain_id: entry.chain_id(),
            kind: entry.kind,
            direction,
            counterparty,
            counterparty_name: directory.name(&counterparty).map(Into::into),
            amount: asset.format(entry.amount),
            asset: asset_name(&asset.terms),
            reference: memo.reference().into(),
            memo: memo.text().into(),
            memo_unreadable: entry.memo.is_none(),
            status: entry.status,
            time: timestamp(entry.time),
            block: entry.place.map(|(block, _)| block),
            repeated: false,
            forced: entry.is_forced(),
            swap: entry.links.is_swap,
            return_of: entry.links.return_of.as_ref().map(chain_id),
            returned_by: entry.links.returned_by.as_ref().map(chain_id),
        }
    }

    /// What marks it as more than a transfer, if anything.
    pub fn mark(&self) -> Option<&'static str> {
        let marks = [
            (self.forced, "forced transfer"),
            (self.swap, "swap"),
            (self.return_of.is_some(), "return"),
            (self.returned_by.is_some(), "returned"),
        ];
        marks.into_iter().find_map(|(holds, mark)| holds.then_some(mark))
    }
}

/// A wallet's money in `asset`.
pub fn balance(asset: &AssetInfo, balance: &Balance) -> Value {
    json!({
        "asset": asset_name(&asset.terms),
        "total": asset.format(balance.total),
        "spendable": asset.format(balance.spendable),
        "pending": asset.format(balance.pending),
        "public": asset.format(balance.public),
        "sending_frozen": balance.controls.freeze.sending,
        "receiving_frozen": balance.controls.freeze.receiving,
        "under_order": balance.controls.is_ordered,
    })
}
