//! Reading the ledger at one block.

use crate::{Address, Block, Chain, Error};
use codec::{Decode, DecodeAll, Encode};
use tacit_ckks::ledger::{CellCiphertext, PublicKey};
use tacit_protocol::*;

/// The storage key of `Timestamp::Now`.
const TIMESTAMP_NOW: [[u8; 16]; 2] = [
    0xf0c365c3cf59d671eb72da0e7a4113c4_u128.to_be_bytes(),
    0x9f1f0515f462cdcf84e0f1d6045dfcbb_u128.to_be_bytes(),
];

/// The ledger as one block left it.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) chain: &'a dyn Chain,
    /// That block.
    pub block: Block,
}

impl dyn Chain {
    /// The ledger at the best block, which a fork may still undo.
    pub async fn best(&self) -> Result<Snapshot<'_>, Error> {
        Ok(Snapshot { chain: self, block: self.best_block().await? })
    }

    /// The ledger at the last final block.
    pub async fn finalized(&self) -> Result<Snapshot<'_>, Error> {
        Ok(Snapshot { chain: self, block: self.final_block().await? })
    }

    /// The ledger at the final block `number`, whose state the node may have pruned. `None` if no such
    /// block is final.
    pub async fn at(&self, number: BlockNumber) -> Result<Option<Snapshot<'_>>, Error> {
        if number > self.final_block().await?.number {
            return Ok(None);
        }
        self.at_final(number).await.map(Some)
    }

    /// The same, for a block that is known to be final.
    pub async fn at_final(&self, number: BlockNumber) -> Result<Snapshot<'_>, Error> {
        let hash = self.block_hash(number).await?;
        let hash =
            hash.ok_or_else(|| Error::Unreachable(format!("the node lacks block {number}")))?;
        Ok(Snapshot { chain: self, block: Block { number, hash } })
    }
}

impl Snapshot<'_> {
    /// Calls any method of the runtime API.
    pub async fn call<T: Decode>(&self, method: &str, arguments: impl Encode) -> Result<T, Error> {
        let answer = self.chain.state_call(self.block.hash, method, arguments.encode()).await?;
        T::decode_all(&mut &answer[..])
            .map_err(|_| Error::Incompatible(format!("answer to {method}")))
    }

    /// The block's time, in milliseconds since 1970.
    pub async fn time(&self) -> Result<u64, Error> {
        let bytes = self.chain.storage(self.block.hash, TIMESTAMP_NOW.as_flattened()).await?;
        bytes.map_or(Ok(0), |it| {
            u64::decode_all(&mut &it[..]).map_err(|_| Error::Incompatible("time".into()))
        })
    }

    /// How many of `account`'s extrinsics have run.
    pub async fn nonce(&self, account: &Address) -> Result<u32, Error> {
        self.call("AccountNonceApi_account_nonce", account).await
    }

    /// The chain's settings and load.
    pub async fn overview(&self) -> Result<Overview, Error> {
        self.call("LedgerApi_overview", ()).await
    }

    /// Every asset.
    pub async fn assets(&self) -> Result<Vec<(AssetId, Asset<Address>)>, Error> {
        self.call("LedgerApi_assets", ()).await
    }

    /// An account's current keys, if it has registered.
    pub async fn account_keys(
        &self,
        account: &Address,
    ) -> Result<Option<(AccountKeys, PublicKey)>, Error> {
        self.call("LedgerApi_account_keys", account).await
    }

    /// An account's state in an asset.
    pub async fn holding(&self, account: &Address, asset: AssetId) -> Result<Holding, Error> {
        self.call("LedgerApi_holding", (account, asset)).await
    }

    /// An account's public balance.
    pub async fn public_balance(&self, account: &Address, asset: AssetId) -> Result<Amount, Error> {
        self.call("LedgerApi_public_balance", (account, asset)).await
    }

    /// A cell and its ciphertext.
    pub async fn cell(
        &self,
        id: &CellId<Address>,
    ) -> Result<Option<(Cell, CellCiphertext)>, Error> {
        self.call("LedgerApi_cell", id).await
    }

    /// The sum of all the pending terms of `cell`.
    pub async fn pending_sum(
        &self,
        id: &CellId<Address>,
        cell: &Cell,
    ) -> Result<CellCiphertext, Error> {
        let mut sum = CellCiphertext::default();
        for from in (cell.applied..cell.terms).step_by(TERMS_PER_QUERY as usize) {
            let part: Option<CellCiphertext> =
                self.call("LedgerApi_pending_sum", (id, from)).await?;
            sum.merge(&part.ok_or_else(|| Error::Incompatible("pending terms".into()))?);
        }
        Ok(sum)
    }

    /// A payment within the ID window.
    pub async fn payment(
        &self,
        key: &PaymentKey<Address>,
    ) -> Result<Option<Payment<Address>>, Error> {
        self.call("LedgerApi_payment", key).await
    }

    /// Of an account's [`ENTRIES_PER_QUERY`] payments from the number `from`, those within the ID
    /// window.
    pub async fn activity(
        &self,
        account: &Address,
        asset: AssetId,
        from: u64,
    ) -> Result<Vec<(u64, PaymentKey<Address>, Payment<Address>)>, Error> {
        self.call("LedgerApi_activity", (account, asset, from)).await
    }

    /// The executor set, and the batches that await it.
    pub async fn batches(&self) -> Result<(ExecutorSet, Vec<Batch>), Error> {
        self.call("LedgerApi_batches", ()).await
    }

    /// What to compute for an open batch.
    pub async fn work(&self, batch: BatchId) -> Result<Option<Work>, Error> {
        self.call("LedgerApi_work", batch).await
    }
}
