//! Reading freezes, orders, changes of keys, and who may act for an account.

use crate::{
    Address, Error, LEDGER, Snapshot,
    storage::{key, required},
};
use codec::Decode;
use tacit_ckks::ledger::PublicKey;
use tacit_protocol::*;

/// `pallet-multisig`'s record of a call that waits for approvals.
#[derive(Decode)]
struct Waiting {
    opened: Place,
    _deposit: u64,
    first: Address,
    approvers: Vec<Address>,
}

impl Snapshot<'_> {
    /// What an asset's officers have done to an account.
    pub async fn controls(&self, account: &Address, asset: AssetId) -> Result<Controls, Error> {
        let controls = self.value(key(LEDGER, "Restrictions").twox(asset).blake2(account)).await?;
        Ok(controls.unwrap_or_default())
    }

    /// The open order against an account.
    pub async fn order(
        &self,
        account: &Address,
        asset: AssetId,
    ) -> Result<Option<ForcedOrder<Address>>, Error> {
        let order = self.value(key(LEDGER, "Orders").blake2(account).twox(asset)).await?;
        Ok(order.map(|(_issuer, order): (Address, _)| order))
    }

    /// An asset's auditors, oldest first.
    pub async fn tenures(&self, asset: AssetId) -> Result<Vec<Tenure<Address>>, Error> {
        let latest: Option<KeyRef> = self.value(key(LEDGER, "AuditKeys").twox(asset)).await?;
        let numbers = 0..latest.map_or(0, |it| it.epoch.min(MAX_EPOCHS) + 1);
        let keys = numbers.map(|number| key(LEDGER, "Tenures").twox(asset).twox(number));
        Ok(self.values(keys.collect()).await?.into_iter().map_while(|tenure| tenure).collect())
    }

    /// One of an account's key sets.
    pub async fn key_set(
        &self,
        account: &Address,
        epoch: Epoch,
    ) -> Result<Option<(AccountKeys, PublicKey)>, Error> {
        let keys = self.value(key(LEDGER, "KeySets").blake2(account).twox(epoch)).await?;
        let Some(keys): Option<AccountKeys> = keys else { return Ok(None) };
        let ledger_key =
            self.value(key("ZkVerifier", "LedgerKeys").identity(keys.key.hash)).await?;
        Ok(Some((keys, required(ledger_key)?)))
    }

    /// Where each of an account's key sets after the first took effect.
    pub async fn rekeys(&self, account: &Address) -> Result<Rekeys, Error> {
        Ok(self.value(key(LEDGER, "RekeyedAt").blake2(account)).await?.unwrap_or_default())
    }

    /// Who owns a joint account.
    pub async fn signers(&self, account: &Address) -> Result<Option<Signers<Address>>, Error> {
        self.value(key(LEDGER, "JointOwners").blake2(account)).await
    }

    /// The next [`HOLDERS_PER_QUERY`] holdings in an asset.
    pub async fn holders(
        &self,
        asset: AssetId,
        after: Option<Address>,
    ) -> Result<Vec<(Address, Holding)>, Error> {
        self.entries(key(LEDGER, "Holdings").twox(asset), after, HOLDERS_PER_QUERY).await
    }

    /// The part of an asset's supply that is in public balances.
    pub async fn public_supply(&self, asset: AssetId) -> Result<Amount, Error> {
        let details = self.value(key("Assets", "Asset").blake2(asset)).await?;
        Ok(details.map_or(0, |(_officers, supply): ([Address; 4], Amount)| supply))
    }

    /// An account's delegates.
    pub async fn delegates(&self, account: &Address) -> Result<Vec<(Address, Mandate)>, Error> {
        let all: Option<Vec<(Address, Mandate, BlockNumber)>> =
            self.value(key("Proxy", "Proxies").twox(account)).await?;
        Ok(all
            .into_iter()
            .flatten()
            .map(|(delegate, mandate, _delay)| (delegate, mandate))
            .collect())
    }

    /// Where a joint account's call stands. `None` if the `call_data` is no call.
    pub async fn approvals(
        &self,
        account: &Address,
        call_data: &[u8],
    ) -> Result<Option<Approvals<Address>>, Error> {
        // Only the weight is on the node's word, and with a false one the chain refuses the approval.
        let said = self.call("CustodyApi_approvals", (account, call_data)).await?;
        let Some(Approvals::<Address> { weight, .. }) = said else { return Ok(None) };
        let hash = sp_crypto_hashing::blake2_256(call_data);
        let waiting = self.value(key("Multisig", "Multisigs").twox(account).blake2(hash)).await?;
        let (opened, approvers) =
            waiting.map(|it: Waiting| ((it.opened, it.first), it.approvers)).unzip();
        Ok(Some(Approvals { hash, weight, opened, approvers: approvers.unwrap_or_default() }))
    }
}
