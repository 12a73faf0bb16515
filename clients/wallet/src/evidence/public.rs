//! What every node holds of a payment.

use super::{Evidence, cleared::slot_of, receipt::find};
use crate::{Entry, Error, Kind, error::Result};
use tacit_client::{Block, PaidTransfer};

/// A payment's place in the chain, and its bytes there.
pub struct PublicRecord {
    /// The block that admitted it.
    pub block: Block,
    /// Its call, if it is confidential. For a line of a cycle, the slot that has the line.
    pub transfer: Option<PaidTransfer>,
}

impl Evidence<'_> {
    pub async fn public_record(&self, entry: &Entry) -> Result<PublicRecord> {
        let (number, _) = entry
            .place
            .ok_or_else(|| Error::Invalid("no final block holds this payment".into()))?;
        let (block, mut transfer) = (self.view.chain.at_final(number).await?.block, None);
        if entry.kind == Kind::Transfer {
            let at = self.view.chain.finalized().await?;
            transfer = Some(match slot_of(self.view, &at, entry, number).await? {
                Some(slot) => PaidTransfer::Slot(slot.row.bundle.into(), slot.at),
                None => {
                    find(&at, &*self.view.chain, &entry.key, number)
                        .await?
                        .ok_or(Error::Pruned(number))?
                        .1
                }
            });
        }
        Ok(PublicRecord { block, transfer })
    }
}
