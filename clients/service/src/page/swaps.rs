//! Proposing, reading and accepting swaps.

use crate::{
    failure::{Failure, Result},
    methods::Download,
    registry::Call,
    upload::Base64,
    views,
};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tacit_protocol::Amount;
use tacit_wallet::{
    AssetInfo, Decimal, Document, IdOrigin, IdempotencyKey, Memo, Swap, SwapOffer, SwapRequest,
    SwapStatus, Wallet,
};
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub struct SwapLeg {
    amount: String,
    asset: String,
}

#[derive(Deserialize, TS)]
pub struct ProposeSwap {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: String,
    /// An address, or the name of a contact or a local wallet.
    party: String,
    give: SwapLeg,
    take: SwapLeg,
    #[serde(rename = "ref")]
    reference: String,
    /// How long the offer stands.
    seconds: u32,
}

#[derive(Deserialize, TS)]
pub struct OfferFile {
    content: Base64,
}

#[derive(Serialize, TS)]
pub struct CheckedOffer {
    swap: views::Swap,
    /// An estimate, from the blocks that are left.
    seconds_left: u64,
}

#[derive(Serialize, TS)]
pub struct NewOffer {
    offer: CheckedOffer,
    file: Download,
}

impl SwapLeg {
    async fn read(&self, wallet: &Wallet) -> Result<(AssetInfo, Amount)> {
        let asset = wallet.asset(&self.asset).await?;
        let amount = self.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
        Ok((asset, amount))
    }
}

async fn describe(wallet: &Wallet, swap: &Swap) -> Result<CheckedOffer> {
    let chain = wallet.client();
    let blocks_left = swap.expiry.saturating_sub(chain.final_block().await?.number);
    let seconds_left = chain.slot().saturating_mul(blocks_left).as_secs();
    Ok(CheckedOffer { swap: swap.into(), seconds_left })
}

pub async fn propose(call: &Call, propose: ProposeSwap) -> Result<NewOffer> {
    let ProposeSwap { payer, party, give, take, reference, seconds } = propose;
    if !(1..=SwapRequest::MAX_SECONDS).contains(&seconds) {
        return Err(Failure::input("an offer stands for a second at least, and a week at most"));
    }
    let wallet = call.session.wallet_of(Some(payer.as_str())).await?;
    let request = SwapRequest {
        id: IdempotencyKey::random(),
        id_origin: IdOrigin::Random,
        acceptor: call.session.home.payee(&party)?,
        gives: give.read(&wallet).await?,
        takes: take.read(&wallet).await?,
        memo: Memo::new(&reference, "")?,
        lifetime: Duration::from_secs(seconds.into()),
    };
    let offer = wallet.propose_swap(&request).await?;
    let text = offer.to_text();
    let swap = wallet.inspect_swap(offer).await?;
    let file = Download { file_name: format!("swap-offer-{}.json", swap.expiry), text };
    Ok(NewOffer { offer: describe(&wallet, &swap).await?, file })
}

pub async fn inspect(call: &Call, OfferFile { content }: OfferFile) -> Result<CheckedOffer> {
    let offer = SwapOffer::parse(content.bytes(), "the file")?;
    let wallet = call.session.wallet().await?;
    describe(&wallet, &wallet.inspect_swap(offer).await?).await
}

/// The offer names its acceptor and gives the payment its ID, so only that account pays, and only once.
pub async fn accept(call: &Call, OfferFile { content }: OfferFile) -> Result<views::Swap> {
    let offer = SwapOffer::parse(content.bytes(), "the file")?;
    let wallet = call.session.wallet().await?;
    let swap = wallet.inspect_swap(offer).await?;
    let _paying = call.session.idle.paying();
    wallet.accept_swap(&swap).await?;
    Ok(views::Swap { status: SwapStatus::Swapped, ..views::Swap::from(&swap) })
}
