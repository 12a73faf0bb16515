use serde::Serialize;
use serde_json::{Value, json};
use tacit_wallet::{
    Address, AssetInfo, Balance, Direction, Directory, Entry, Kind, Status, asset_name, timestamp,
};

/// One of a wallet's payments.
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/cli.md describes the fields")]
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
        }
    }

    /// Whether each of the lower-case `words` is in its text, or starts its amount, its ID or its counterparty.
    pub(crate) fn mentions(&self, words: &str) -> bool {
        let name = self.counterparty_name.as_deref().unwrap_or_default();
        let text = [name, &self.reference, &self.memo].join("\n").to_lowercase();
        // Hex and SS58 hold most short words by chance.
        let is_start = |word: &str, of: &str| of.to_lowercase().starts_with(word);
        words.split_whitespace().all(|word| {
            text.contains(word)
                || self.amount.starts_with(&word.replace(',', "."))
                || (word.len() > 3
                    && [&self.id, &self.chain_id, &self.counterparty.to_string()]
                        .iter()
                        .any(|it| is_start(word, it)))
        })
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
