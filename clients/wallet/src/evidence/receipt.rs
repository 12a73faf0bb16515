//! Receipts. One holds the one-time key of a payment's memo, which opens that payment and no other.

use super::{Evidence, archived};
use crate::{
    Address, Client, Document, Entry, Error, Kind,
    asset::asset_at,
    asset_name,
    document::check_chain,
    error::Result,
    memo::{Envelope, Opened},
    sealed::SealingKey,
};
use serde::{Deserialize, Serialize};
use tacit_client::{Chain, PaidTransfer, Snapshot, address};
use tacit_protocol::*;

/// What a receipt says of its payment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Particulars {
    /// Who paid.
    #[serde(deserialize_with = "address::deserialize")]
    pub sender: Address,
    /// Who was paid.
    #[serde(deserialize_with = "address::deserialize")]
    pub recipient: Address,
    /// In the asset's units.
    pub amount: String,
    /// The asset's name.
    pub asset: String,
    /// The sender's reference.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The sender's text.
    pub memo: String,
    /// The block that admitted it.
    pub block: BlockNumber,
    /// That block's time, in milliseconds since 1970.
    pub time: u64,
}

/// One payment, and the key that shows it to be so.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    #[serde(with = "hex")]
    genesis: Hash,
    #[serde(with = "hex")]
    id: Hash,
    /// What it says. Nothing of that is known until [`Self::check`] succeeds.
    pub payment: Particulars,
    #[serde(with = "hex")]
    key: [u8; 32],
}

impl Document for Receipt {
    const KIND: &str = "receipt";
}

/// The transfer `key` that `block` admitted, if there is one.
pub(super) async fn find(
    at: &Snapshot<'_>,
    chain: &dyn Chain,
    key: &PaymentKey<Address>,
    block: BlockNumber,
) -> Result<Option<(Payment<Address>, PaidTransfer)>> {
    let is_it = |payment: &Payment<Address>| {
        payment.block == block && matches!(payment.movement, Movement::Transfer(_))
    };
    let mut found = at.payment(key).await?.filter(is_it);
    if found.is_none() {
        found = archived(chain, block).await?.payment(key).await?.filter(is_it);
    }
    let Some(payment) = found else { return Ok(None) };
    let transfer = chain.transfer(&key.id, &payment).await?.ok_or(Error::Pruned(block))?;
    Ok(Some((payment, transfer)))
}

async fn particulars(
    at: &Snapshot<'_>,
    sender: Address,
    payment: &Payment<Address>,
    opened: &Opened,
) -> Result<Particulars> {
    let (asset, _) = asset_at(at, payment.asset).await?;
    Ok(Particulars {
        sender,
        recipient: payment.recipient,
        amount: asset.format(opened.amount.value),
        asset: asset_name(&asset.terms),
        reference: opened.memo.reference().into(),
        memo: opened.memo.text().into(),
        block: payment.block,
        time: payment.time,
    })
}

impl Receipt {
    /// Fails unless a final block admitted the payment, with all that the receipt says of it.
    pub async fn check(&self, client: &Client) -> Result<()> {
        check_chain::<Self>(&self.genesis, client)?;
        let (stated, at) = (&self.payment, client.finalized().await?);
        let key = PaymentKey { sender: stated.sender, id: PaymentId(self.id) };
        let false_because = |why: &str| Error::Disproved(format!("the receipt is false: {why}"));
        let found = find(&at, client, &key, stated.block).await?;
        let (payment, transfer) =
            found.ok_or_else(|| false_because("its block holds no such payment"))?;
        let opened = Envelope::of_paid(&key, &transfer).open_with(SealingKey(self.key.into()));
        let opened = opened.ok_or_else(|| false_because("its key does not open the payment"))?;
        match particulars(&at, key.sender, &payment, &opened).await? {
            actual if actual == *stated => Ok(()),
            actual if actual.amount != stated.amount => {
                Err(false_because("the payment has another amount"))
            }
            _ => {
                Err(false_because("the payment has another payee, asset, reference, memo or time"))
            }
        }
    }
}

impl Evidence<'_> {
    pub async fn receipt(&self, entry: &Entry) -> Result<Receipt> {
        let at = self.view.chain.finalized().await?;
        let refuse = |why: &str| Error::Invalid(format!("this payment has no receipt: {why}"));
        if entry.kind != Kind::Transfer {
            return Err(refuse("it is public"));
        }
        let (key, (block, _)) = (&entry.key, entry.place.ok_or_else(|| refuse("it is not paid"))?);
        let (payment, transfer) =
            find(&at, &*self.view.chain, key, block).await?.ok_or(Error::Pruned(block))?;
        let opened = self
            .view
            .open_memo(&at, Envelope::of_paid(key, &transfer), self.view.role_in(key))
            .await?;
        let opened = opened.ok_or_else(|| refuse("its sender's memo is unreadable"))?;
        let payment = particulars(&at, key.sender, &payment, &opened).await?;
        Ok(Receipt {
            genesis: self.view.chain.genesis(),
            id: key.id.0,
            payment,
            key: *opened.key.0,
        })
    }
}
