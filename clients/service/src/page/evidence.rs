//! What the network sees of a payment, proving one's funds, and checking what others show.

use crate::{
    failure::{Failure, Result},
    methods::{Download, Id},
    registry::Call,
    upload::Base64,
    views::{Address, Amount, FundsEvidence, PaymentEvidence, Time},
};
use codec::Encode;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, time::Duration};
use tacit_client::PaidTransfer;
use tacit_protocol::BlockNumber;
use tacit_wallet::{Decimal, Document, FundsProof, PublicRecord, Receipt, asset_name};
use ts_rs::TS;

const SHOWN_BYTES: usize = 48;
const MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct EvidenceFile {
    content: Base64,
    /// What the verifier of a proof of funds chose.
    challenge: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct ProveFunds {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    owner: String,
    amount: String,
    asset: String,
    /// Proves that the account can spend that and no more.
    exact: bool,
    /// What the verifier chose.
    challenge: String,
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Evidence {
    Receipt(PaymentEvidence),
    Funds(FundsEvidence),
}

/// What any node knows of a payment.
#[derive(Serialize, TS)]
pub struct PublicView {
    chain_id: String,
    sender: Address,
    /// The payee or, in a circle or a cycle, all the accounts that have a slot.
    recipients: Vec<Address>,
    circle: Option<String>,
    cycle: Option<u64>,
    asset: String,
    block: BlockNumber,
    block_hash: String,
    time: Time,
    /// Only for kinds other than a transfer.
    public_amount: Option<Amount>,
    /// Only for a transfer.
    sealed: Option<Sealed>,
}

/// What a transfer holds in place of its amount and its memo.
#[derive(Serialize, TS)]
pub struct Sealed {
    ciphertext: Excerpt,
    memo: Excerpt,
    commitment: String,
}

#[derive(Serialize, TS)]
pub struct Excerpt {
    bytes: usize,
    /// The first bytes, in hex.
    start: String,
}

fn excerpt(value: &impl Encode) -> Excerpt {
    let bytes = value.encode();
    Excerpt { bytes: bytes.len(), start: hex::encode(&bytes[..bytes.len().min(SHOWN_BYTES)]) }
}

pub async fn public_view(call: &Call, Id { id }: Id) -> Result<PublicView> {
    let wallet = call.session.wallet().await?;
    let (entry, asset) = wallet.payment(&id).await?;
    let PublicRecord { block, transfer } = wallet.public_record(&entry).await?;
    let mut recipients = BTreeSet::from([entry.recipient]);
    if let Some(PaidTransfer::Slot(bundle, _)) =
        transfer.as_ref().filter(|_| entry.circle().is_some())
    {
        recipients.extend(bundle.slots.iter().map(|slot| slot.recipient));
    }
    let sealed = transfer.map(|transfer| {
        let ciphertext = match &transfer {
            PaidTransfer::Single(it) => excerpt(&it.ciphertext),
            PaidTransfer::Slot(it, at) => excerpt(&(&it.slots[*at].ciphertext, &it.total.c1)),
        };
        let (memo, commitment) = transfer.memo();
        Sealed { ciphertext, memo: excerpt(memo), commitment: hex::encode(commitment.bytes()) }
    });
    Ok(PublicView {
        chain_id: entry.chain_id(),
        sender: entry.key.sender.into(),
        recipients: recipients.into_iter().map(Into::into).collect(),
        circle: entry.circle().map(Into::into),
        cycle: entry.cycle(),
        asset: asset_name(&asset.terms),
        block: block.number,
        block_hash: format!("0x{}", hex::encode(block.hash)),
        time: Time::new(entry.time),
        public_amount: sealed.is_none().then(|| Amount::new(&asset, entry.amount)),
        sealed,
    })
}

pub async fn prove_funds(call: &Call, wanted: ProveFunds) -> Result<Download> {
    let ProveFunds { owner, amount, asset, exact, challenge } = wanted;
    let wallet = call.session.wallet_of(Some(owner.as_str())).await?;
    let asset = wallet.asset(&asset).await?;
    let amount = amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
    let proof = wallet.prove_funds(&asset, amount, exact, &challenge).await?;
    let file_name = format!("proof-of-funds-{}.json", proof.funds.block);
    Ok(Download { file_name, text: proof.to_text() })
}

/// False evidence is an error.
pub async fn check(
    call: &Call,
    EvidenceFile { content, challenge }: EvidenceFile,
) -> Result<Evidence> {
    let client = call.session.client().await?;
    if let Ok(proof) = FundsProof::parse(content.bytes(), "the file") {
        let challenge = challenge.filter(|challenge| !challenge.trim().is_empty());
        let challenge = challenge
            .ok_or_else(|| Failure::input("a proof of funds needs the challenge that you chose"))?;
        let standing = proof.check(&client, &challenge, MAX_AGE).await?;
        Ok(Evidence::Funds(FundsEvidence::new(proof.funds, standing)))
    } else {
        let receipt = Receipt::parse(content.bytes(), "the file")?;
        receipt.check(&client).await?;
        Ok(Evidence::Receipt(receipt.into()))
    }
}
