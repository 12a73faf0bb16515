//! Reading a balance from the chain's current state.

use crate::{AssetInfo, Error, Wallet, error::Result, note};
use tacit_circuits::Opening;
use tacit_ckks::ledger::CellCiphertext;
use tacit_client::{Address, Snapshot};
use tacit_protocol::*;

/// A wallet's money in one asset, in minor units, as of the last final block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Balance {
    /// All that it owns confidentially.
    pub total: Amount,
    /// The part that it can pay without a refresh.
    pub spendable: Amount,
    /// The part that is paid in and not yet settled.
    pub pending: Amount,
    /// Its public balance, which is no part of the total.
    pub public: Amount,
}

/// The value of an inbox, with its pending credits and without.
#[derive(Default)]
pub struct Inbox {
    pub total: Amount,
    pub settled: Amount,
}

/// No honest node can serve this, since an asset's supply fits 64 bits.
pub fn sum(left: Amount, right: Amount) -> Result<Amount> {
    left.checked_add(right).ok_or_else(|| Error::Untrusted("a balance above any supply".into()))
}

impl Wallet {
    /// The wallet's balance in `asset`.
    pub async fn balance(&self, asset: &AssetInfo) -> Result<Balance> {
        let at = self.client.finalized().await?;
        let public = at.public_balance(&self.address(), asset.id).await?;
        let Some(own) = self.reader(&at, &self.address()).await? else {
            return Ok(Balance { public, ..Balance::default() });
        };
        let holding = at.holding(&self.address(), asset.id).await?;
        let allowance =
            self.open_allowance(own.name.epoch, &holding.allowance, holding.note.as_ref())?.value;

        let (id, mut spendable) = (self.cell_id(asset.id, Slot::Spendable), allowance);
        if let Some((cell, mut ciphertext)) = at.cell(&id).await? {
            ciphertext.merge(&at.pending_sum(&id, &cell).await?);
            self.decrypt_cell(&ciphertext, cell.epochs.owner, Some(allowance))?;
            if cell.terms >= at.overview().await?.max_spendable_terms {
                spendable = 0;
            }
        }
        let inbox = self.inbox(&at, asset.id, &holding).await?;
        let pending = inbox.total.saturating_sub(inbox.settled);
        Ok(Balance { total: sum(allowance, inbox.total)?, spendable, pending, public })
    }

    pub(crate) fn cell_id(&self, asset: AssetId, slot: Slot) -> CellId<Address> {
        CellId { owner: self.address(), asset, slot }
    }

    pub(crate) fn open_allowance(
        &self,
        epoch: Epoch,
        allowance: &Scalar,
        note: Option<&Note>,
    ) -> Result<Opening> {
        note::open(&self.keys.note(epoch), allowance, note).ok_or_else(|| {
            Error::Untrusted("an allowance that this wallet's note does not open".into())
        })
    }

    pub(crate) async fn inbox(
        &self,
        at: &Snapshot<'_>,
        asset: AssetId,
        holding: &Holding,
    ) -> Result<Inbox> {
        let mut inbox = Inbox::default();
        for page in holding.oldest_page..=holding.open_page {
            let id = self.cell_id(asset, Slot::Page(page));
            let Some((cell, mut ciphertext)) = at.cell(&id).await? else { break };
            let value = |ciphertext: &CellCiphertext| {
                self.decrypt_cell(ciphertext, cell.epochs.owner, None)
            };
            inbox.settled = sum(inbox.settled, value(&ciphertext)?)?;
            ciphertext.merge(&at.pending_sum(&id, &cell).await?);
            inbox.total = sum(inbox.total, value(&ciphertext)?)?;
        }
        Ok(inbox)
    }
}
