use serde_json::{Value, json};
use tacit_protocol::{Amount, Freeze};
use tacit_wallet::{
    Address, AssetInfo, AuditedAccount, AuditedBalances, AuditedPayment, Funds, Particulars,
    Standing, asset_name, timestamp,
};

/// Every balance of `asset`, and whether they add up.
pub fn audited_balances(asset: &AssetInfo, audit: &AuditedBalances) -> Value {
    let account = |it: &AuditedAccount| json!({ "address": it.address, "total": asset.format(it.total), "pending": asset.format(it.pending) });
    json!({
        "asset": asset_name(&asset.terms),
        "block": audit.block,
        "accounts": Vec::from_iter(audit.accounts.iter().map(account)),
        "total": Amount::try_from(audit.total()).map_or("over 64 bits".into(), |it| asset.format(it)),
        "public": asset.format(audit.public),
        "supply": asset.format(audit.supply),
        "conserved": audit.is_conserved(),
    })
}

/// A payment, as its auditor reads it.
pub fn audited_payment(asset: &AssetInfo, payment: &AuditedPayment) -> Value {
    let AuditedPayment { entry, is_swap, forced } = payment;
    let memo = entry.memo.clone().unwrap_or_default();
    json!({
        "time": timestamp(entry.time),
        "block": entry.place.map(|(block, _)| block),
        "kind": entry.kind,
        "sender": entry.key.sender,
        "recipient": entry.recipient,
        "amount": asset.format(entry.amount),
        "status": entry.status,
        "ref": memo.reference(),
        "memo": memo.text(),
        "memo_unreadable": entry.memo.is_none(),
        "swap": is_swap,
        "forced": forced,
        "id": entry.chain_id(),
    })
}

/// What a sound receipt shows.
pub fn evidence_of_payment(payment: &Particulars) -> Value {
    let mut json = json!(payment);
    json["time"] = timestamp(payment.time).into();
    json
}

/// What a sound proof of funds shows.
pub fn evidence_of_funds(funds: &Funds, standing: Standing) -> Value {
    let mut json = json!(funds);
    json["time"] = timestamp(standing.time).into();
    json["has_inbox"] = standing.has_inbox.into();
    json["current"] = standing.is_current.into();
    json
}

/// What the issuer of `asset` has frozen of `account`.
pub fn freeze(asset: &AssetInfo, account: Address, freeze: Freeze) -> Value {
    json!({
        "address": account,
        "asset": asset_name(&asset.terms),
        "sending_frozen": freeze.sending,
        "receiving_frozen": freeze.receiving,
    })
}
