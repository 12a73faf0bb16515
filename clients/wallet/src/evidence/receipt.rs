//! Receipts. One holds the one-time key of a payment's memo, which opens that payment and no other. One
//! for a line of a cycle holds that line's salt instead.

use super::{
    Evidence, archived,
    cleared::{InCycle, Shown, find_slot, slot_of},
};
use crate::{
    Address, Decimal, Document, Entry, Error, Kind, Memo,
    asset::asset_at,
    asset_name,
    document::check_chain,
    error::Result,
    lines::Line,
    memo::{Envelope, Opened},
    sealed::SealingKey,
    slot_id::circle_of,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cycle: Option<InCycle>,
}

impl Document for Receipt {
    const KIND: &str = "receipt";
}

/// The transfer `key` that `block` admitted, if there is one.
async fn find_by_record(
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

/// The same. To ask for the record of one slot in a circle would name it, so this proves the bundle by the record
/// of its first slot.
pub(super) async fn find(
    at: &Snapshot<'_>,
    chain: &dyn Chain,
    key: &PaymentKey<Address>,
    block: BlockNumber,
) -> Result<Option<(Payment<Address>, PaidTransfer)>> {
    if circle_of(&key.id).is_some()
        && let Some(bundle) = chain.bundle_with(&key.id, block).await?
    {
        let first = PaymentKey { id: bundle.slots[0].id, ..key.clone() };
        let position = bundle.slots.iter().position(|slot| slot.id == key.id);
        if let (Some((payment, PaidTransfer::Slot(proven, _))), Some(position)) =
            (find_by_record(at, chain, &first, block).await?, position)
            && *proven == bundle
        {
            let recipient = bundle.slots[position].recipient;
            return Ok(Some((
                Payment { recipient, ..payment },
                PaidTransfer::Slot(proven, position),
            )));
        }
    }
    find_by_record(at, chain, key, block).await
}

impl Particulars {
    /// Those of a `line` between two `parties`, in a `block` of this `time`.
    async fn new(
        at: &Snapshot<'_>,
        [sender, recipient]: [Address; 2],
        (asset, line): (AssetId, &Line),
        (block, time): (BlockNumber, u64),
    ) -> Result<Self> {
        let (asset, _) = asset_at(at, asset).await?;
        let (amount, asset) = (asset.format(line.amount), asset_name(&asset.terms));
        let (reference, memo) = (line.memo.reference().into(), line.memo.text().into());
        Ok(Self { sender, recipient, amount, asset, reference, memo, block, time })
    }

    async fn of_transfer(
        at: &Snapshot<'_>,
        sender: Address,
        payment: &Payment<Address>,
        opened: &Opened,
    ) -> Result<Self> {
        let line = Line { amount: opened.amount.value, memo: opened.memo.clone() };
        Self::new(
            at,
            [sender, payment.recipient],
            (payment.asset, &line),
            (payment.block, payment.time),
        )
        .await
    }
}

fn false_because(why: &str) -> Error {
    Error::Disproved(format!("the receipt is false: {why}"))
}

impl Receipt {
    /// Whether a proof covers its amount. That of one line of a cycle rests on the word of its two parties.
    pub fn is_proven(&self) -> bool {
        self.cycle.as_ref().is_none_or(InCycle::is_sum)
    }

    /// Fails unless a final block admitted the payment, with all that the receipt says of it.
    pub async fn check(&self, chain: &dyn Chain) -> Result<()> {
        check_chain::<Self>(&self.genesis, chain)?;
        let (stated, at) = (&self.payment, chain.finalized().await?);
        let actual = match &self.cycle {
            None => self.transfer(chain, &at).await?,
            Some(in_cycle) => self.cleared(chain, &at, in_cycle).await?,
        };
        match actual {
            _ if actual == *stated => Ok(()),
            _ if actual.amount != stated.amount => {
                Err(false_because("the payment has another amount"))
            }
            _ => {
                Err(false_because("the payment has another payee, asset, reference, memo or time"))
            }
        }
    }

    async fn transfer(&self, chain: &dyn Chain, at: &Snapshot<'_>) -> Result<Particulars> {
        let key = PaymentKey { sender: self.payment.sender, id: PaymentId(self.id) };
        let found = find(at, chain, &key, self.payment.block).await?;
        let (payment, transfer) =
            found.ok_or_else(|| false_because("its block holds no such payment"))?;
        let opened = Envelope::of_paid(&key, &transfer).open_with(SealingKey(self.key.into()));
        let opened = opened.ok_or_else(|| false_because("its key does not open the payment"))?;
        Particulars::of_transfer(at, key.sender, &payment, &opened).await
    }

    async fn cleared(
        &self,
        chain: &dyn Chain,
        at: &Snapshot<'_>,
        in_cycle: &InCycle,
    ) -> Result<Particulars> {
        let &Particulars { sender, recipient, block, ref amount, ref reference, ref memo, .. } =
            &self.payment;
        let slot = find_slot((chain, at), (in_cycle.number, block), &sender, &recipient).await?;
        let slot = slot.ok_or_else(|| false_because("its block settled no such cycle"))?;
        let (asset, _) = asset_at(at, slot.cycle.asset).await?;
        let absent = || false_because("its cycle holds no such payment");
        let amount = amount.parse::<Decimal>().and_then(|it| it.in_minor_units(&asset.terms));
        let (amount, memo) = amount.ok().zip(Memo::new(reference, memo).ok()).ok_or_else(absent)?;
        let (line, id) = (Line { amount, memo }, PaymentId(self.id));
        let shown = Shown { line, id, key: self.key, in_cycle: in_cycle.clone() };
        slot.holds(&sender, &shown)?.then_some(()).ok_or_else(absent)?;
        Particulars::new(at, [sender, recipient], (asset.id, &shown.line), (block, slot.time)).await
    }
}

impl Evidence<'_> {
    pub async fn receipt(&self, entry: &Entry) -> Result<Receipt> {
        let (view, at) = (self.view, self.view.chain.finalized().await?);
        let refuse = |why: &str| Error::Invalid(format!("this payment has no receipt: {why}"));
        let unreadable = || refuse("its sender's memo is unreadable");
        if entry.kind != Kind::Transfer {
            return Err(refuse("it is public"));
        }
        let (key, (block, _)) = (&entry.key, entry.place.ok_or_else(|| refuse("it is not paid"))?);
        let genesis = view.chain.genesis();
        if let Some(slot) = slot_of(view, &at, entry, block).await? {
            let Shown { line, id, key, in_cycle } =
                slot.show(view, entry).await?.ok_or_else(unreadable)?;
            let parties = [entry.key.sender, entry.recipient];
            let payment =
                Particulars::new(&at, parties, (entry.asset, &line), (block, slot.time)).await?;
            return Ok(Receipt { genesis, id: id.0, payment, key, cycle: Some(in_cycle) });
        }
        let (payment, transfer) =
            find(&at, &*view.chain, key, block).await?.ok_or(Error::Pruned(block))?;
        let opened =
            view.open_memo(&at, Envelope::of_paid(key, &transfer), view.role_in(key)).await?;
        let opened = opened.ok_or_else(unreadable)?;
        let payment = Particulars::of_transfer(&at, key.sender, &payment, &opened).await?;
        Ok(Receipt { genesis, id: key.id.0, payment, key: *opened.key.0, cycle: None })
    }
}
