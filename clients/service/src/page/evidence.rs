//! What the network sees of a payment, and checking what others show.

use crate::{
    failure::{Failure, Result},
    methods::Id,
    registry::Call,
    views,
};
use codec::Encode;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;
use tacit_client::depot::Blob;
use tacit_wallet::{Document, FundsProof, PublicRecord, Receipt, asset_name, timestamp};

const SHOWN_BYTES: usize = 48;
const MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Deserialize)]
pub struct Evidence {
    content: Blob,
    challenge: Option<String>,
}

fn glimpse(value: &impl Encode) -> Value {
    let bytes = value.encode();
    json!({ "bytes": bytes.len(), "start": hex::encode(&bytes[..bytes.len().min(SHOWN_BYTES)]) })
}

pub async fn public_view(call: &Call, Id { id }: Id) -> Result<Value> {
    let wallet = call.session.wallet().await?;
    let (entry, asset) = wallet.payment(&id).await?;
    let PublicRecord { block, transfer } = wallet.public_record(&entry).await?;
    let sealed = transfer.map(|transfer| {
        json!({
            "ciphertext": glimpse(&transfer.ciphertext),
            "memo": glimpse(&transfer.memo),
            "commitment": hex::encode(transfer.amount_commitment.bytes()),
        })
    });
    Ok(json!({
        "chain_id": entry.chain_id(),
        "sender": entry.key.sender,
        "recipient": entry.recipient,
        "asset": asset_name(&asset.terms),
        "block": block.number,
        "block_hash": format!("0x{}", hex::encode(block.hash)),
        "time": timestamp(entry.time),
        "public_amount": sealed.is_none().then(|| asset.format(entry.amount)),
        "sealed": sealed,
    }))
}

pub async fn check(
    call: &Call,
    Evidence { content: Blob(bytes), challenge }: Evidence,
) -> Result<Value> {
    let client = call.session.client().await?;
    let (kind, mut json) = if let Ok(proof) = FundsProof::parse(&bytes, "the file") {
        let challenge = challenge.filter(|challenge| !challenge.trim().is_empty());
        let challenge = challenge
            .ok_or_else(|| Failure::input("a proof of funds needs the challenge that you chose"))?;
        (
            "funds",
            views::evidence_of_funds(
                &proof.funds,
                proof.check(&client, &challenge, MAX_AGE).await?,
            ),
        )
    } else {
        let receipt = Receipt::parse(&bytes, "the file")?;
        receipt.check(&client).await?;
        ("receipt", views::evidence_of_payment(&receipt.payment))
    };
    json["kind"] = kind.into();
    Ok(json)
}
