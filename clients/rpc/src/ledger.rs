//! Reading the ledger at one block.

use crate::{
    Address, Error, Final, LEDGER, Limits, Snapshot,
    storage::{Key, key, required},
};

use futures::future::{try_join, try_join4};
use tacit_ckks::ledger::{CellCiphertext, PaymentCiphertext, PublicKey};
use tacit_protocol::*;

/// The most pending terms whose ciphertexts one request fetches: under 2 MB.
const TERMS_AT_ONCE: u32 = 128;

fn payment_key(payment: &PaymentKey<Address>) -> Key {
    key(LEDGER, "Payments").blake2(payment)
}

impl Snapshot<'_> {
    /// The block's time, in milliseconds since 1970.
    pub async fn time(&self) -> Result<u64, Error> {
        Ok(self.value(key("Timestamp", "Now")).await?.unwrap_or(0))
    }

    /// How many of `account`'s extrinsics have run.
    pub async fn nonce(&self, account: &Address) -> Result<u32, Error> {
        Ok(self.value(key("System", "Account").blake2(account)).await?.unwrap_or(0))
    }

    /// The chain's settings and load.
    pub async fn overview(&self) -> Result<Overview, Error> {
        let switches = vec![key("ZkVerifier", "Development"), key(LEDGER, "Recheck")];
        let accepted = StatementKind::ALL.map(|kind| key("ZkVerifier", "Accepted").twox(kind));
        let (switches, accepted, pending_terms, limits) = try_join4(
            self.values::<bool>(switches),
            self.values::<Hash>(accepted.into()),
            self.value(key(LEDGER, "Load")),
            self.chain.limits(),
        )
        .await?;
        let Limits { id_window, max_spendable_terms, max_pending_terms } = limits;
        let keys = StatementKind::ALL.into_iter().zip(accepted);
        Ok(Overview {
            development: switches[0].unwrap_or(false),
            recheck: switches[1].unwrap_or(true),
            verifying_keys: keys.filter_map(|(kind, id)| Some((kind, id?))).collect(),
            id_window,
            max_spendable_terms,
            max_pending_terms,
            pending_terms: pending_terms.unwrap_or(0),
        })
    }

    /// Whether the chain takes proofs of a statement under the verifying key `id`.
    pub async fn accepts(&self, kind: StatementKind, id: Hash) -> Result<bool, Error> {
        let versions: Option<(Hash, Option<(Hash, BlockNumber)>)> =
            self.value(key("ZkVerifier", "Accepted").twox(kind)).await?;
        Ok(versions.is_some_and(|(current, previous)| {
            current == id
                || previous.is_some_and(|(it, last)| it == id && self.block.number <= last)
        }))
    }

    /// Every asset.
    pub async fn assets(&self) -> Result<Vec<(AssetId, Asset<Address>)>, Error> {
        let count: AssetId = self.value(key(LEDGER, "CounterForAssets")).await?.unwrap_or(0);
        // A forged best block could name any count.
        let ids = 0..count.min(AssetId::from(u16::MAX));
        let assets = self.values(ids.map(|id| key(LEDGER, "Assets").twox(id)).collect()).await?;
        (0..).zip(assets).map(|(id, asset)| Ok((id, required(asset)?))).collect()
    }

    /// An account's current keys, if it has registered.
    pub async fn account_keys(
        &self,
        account: &Address,
    ) -> Result<Option<(AccountKeys, PublicKey)>, Error> {
        match self.value(key(LEDGER, "CurrentEpoch").blake2(account)).await? {
            Some(epoch) => self.key_set(account, epoch).await,
            None => Ok(None),
        }
    }

    /// An account's state in an asset.
    pub async fn holding(&self, account: &Address, asset: AssetId) -> Result<Holding, Error> {
        Ok(self
            .value(key(LEDGER, "Holdings").twox(asset).blake2(account))
            .await?
            .unwrap_or_default())
    }

    /// An account's public balance.
    pub async fn public_balance(&self, account: &Address, asset: AssetId) -> Result<Amount, Error> {
        Ok(self.value(key("Assets", "Account").blake2(asset).blake2(account)).await?.unwrap_or(0))
    }

    /// A cell, without its ciphertext.
    pub async fn cell_record(&self, id: &CellId<Address>) -> Result<Option<Cell>, Error> {
        self.value(key(LEDGER, "Cells").blake2(id)).await
    }

    /// A payment within the ID window.
    pub async fn payment(
        &self,
        key: &PaymentKey<Address>,
    ) -> Result<Option<Payment<Address>>, Error> {
        self.value(payment_key(key)).await
    }

    /// Of an account's [`ENTRIES_PER_QUERY`] payments from the number `from`, those within the ID
    /// window.
    pub async fn activity(
        &self,
        account: &Address,
        asset: AssetId,
        from: u64,
    ) -> Result<Vec<(u64, PaymentKey<Address>, Payment<Address>)>, Error> {
        let end = self.holding(account, asset).await?.activity;
        let numbers = from..end.min(from.saturating_add(ENTRIES_PER_QUERY));
        let entry = |number| key(LEDGER, "Activity").blake2((account, asset, number));
        let keys = self.values::<PaymentKey<Address>>(numbers.clone().map(entry).collect()).await?;
        let listed =
            Vec::from_iter(numbers.zip(keys).filter_map(|(number, key)| Some((number, key?))));
        let payments =
            self.values(listed.iter().map(|(_, key)| payment_key(key)).collect()).await?;
        let whole = |((number, key), payment)| Ok((number, key, required(payment)?));
        listed.into_iter().zip(payments).map(whole).collect()
    }

    /// The executor set, and the batches that await it.
    pub async fn batches(&self) -> Result<(ExecutorSet, Vec<Batch>), Error> {
        let open = self.value(key("Executors", "OpenBatches")).await?;
        Ok((self.executors().await?, open.unwrap_or_default()))
    }

    /// The executor set.
    pub async fn executors(&self) -> Result<ExecutorSet, Error> {
        Ok(self.value(key("Executors", "Set")).await?.unwrap_or_default())
    }

    /// What to compute for an open batch, on the node's word.
    pub async fn work(&self, batch: BatchId) -> Result<Option<Work>, Error> {
        self.call("LedgerApi_work", batch).await
    }
}

impl Final<'_> {
    /// Each of these payments, if it is within the ID window.
    pub async fn payments(
        &self,
        keys: &[PaymentKey<Address>],
    ) -> Result<Vec<Option<Payment<Address>>>, Error> {
        self.values(keys.iter().map(payment_key).collect()).await
    }

    /// A cell and its ciphertext.
    pub async fn cell(
        &self,
        id: &CellId<Address>,
    ) -> Result<Option<(Cell, CellCiphertext)>, Error> {
        let Some(cell) = self.cell_record(id).await? else { return Ok(None) };
        let ciphertext = self.value(key(LEDGER, "CellCiphertexts").blake2(id)).await?;
        Ok(Some((cell, ciphertext.unwrap_or_default())))
    }

    /// The sum of all the pending terms of `cell`.
    pub async fn pending_sum(
        &self,
        id: &CellId<Address>,
        cell: &Cell,
    ) -> Result<CellCiphertext, Error> {
        let mut sum = CellCiphertext::default();
        for from in (cell.applied..cell.terms).step_by(TERMS_AT_ONCE as usize) {
            let positions = from..cell.terms.min(from.saturating_add(TERMS_AT_ONCE));
            let keys = positions.map(|at| key(LEDGER, "Terms").blake2(id).twox(at)).collect();
            let terms = self.values(keys).await?.into_iter().map(required);
            let mut builder = WorkBuilder::default();
            builder.add_job(sum, terms.collect::<Result<Vec<Term<Address>>, _>>()?);
            let ciphertexts = self.ciphertexts(builder.ciphertext_keys()).await?;
            sum = required(builder.finish(ciphertexts).evaluate().and_then(|mut it| it.pop()))?;
        }
        Ok(sum)
    }

    async fn ciphertexts(
        &self,
        keys: &[CiphertextKey<Address>],
    ) -> Result<Vec<PaymentCiphertext>, Error> {
        let (mut transfers, mut bundles) = (Vec::new(), Vec::new());
        for name in keys {
            match name {
                CiphertextKey::Transfer(it) => {
                    transfers.push(key(LEDGER, "PaymentCiphertexts").blake2(it))
                }
                CiphertextKey::Bundle(it) => bundles.push(key(LEDGER, "BundleTotals").blake2(it)),
            }
        }
        let (transfers, bundles) = try_join(self.values(transfers), self.values(bundles)).await?;
        let (mut transfers, mut bundles) = (transfers.into_iter(), bundles.into_iter());
        let next = |name: &CiphertextKey<Address>| match name {
            CiphertextKey::Transfer(_) => transfers.next()?,
            CiphertextKey::Bundle(_) => bundles.next()?.map(PaymentCiphertext::of_total),
        };
        keys.iter().map(next).map(required).collect()
    }
}
