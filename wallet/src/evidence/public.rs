//! What every node holds of a payment.

use super::receipt::find;
use crate::{Address, Entry, Error, Kind, Wallet, error::Result};
use tacit_client::Block;
use tacit_protocol::Transfer;

/// A payment's place in the chain, and its bytes there.
pub struct PublicRecord {
    /// The block that admitted it.
    pub block: Block,
    /// Its call, if it is confidential.
    pub transfer: Option<Transfer<Address>>,
}

impl Wallet {
    /// Reads `entry` back from its block.
    pub async fn public_record(&self, entry: &Entry) -> Result<PublicRecord> {
        let (number, _) = entry
            .place
            .ok_or_else(|| Error::Invalid("no final block holds this payment".into()))?;
        let (block, mut transfer) = (self.client.at_final(number).await?.block, None);
        if entry.kind == Kind::Transfer {
            let found =
                find(&self.client.finalized().await?, &self.client, &entry.key, number).await?;
            transfer = Some(found.ok_or(Error::Pruned(number))?.1);
        }
        Ok(PublicRecord { block, transfer })
    }
}
