//! Reading freezes, approved holders, orders, changes of keys, and who may act for an account.

use crate::{
    Address, Error, LEDGER, Snapshot,
    storage::{Key, decode, key, required},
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

fn approval_rule_key(asset: AssetId) -> Key {
    key(LEDGER, "ApprovalRequired").twox(asset)
}

fn approved_holders_key(asset: AssetId) -> Key {
    key(LEDGER, "ApprovedHolders").twox(asset)
}

fn restrictions_key(asset: AssetId) -> Key {
    key(LEDGER, "Restrictions").twox(asset)
}

impl Snapshot<'_> {
    /// What an asset's officers have done to an account.
    pub async fn controls(&self, account: &Address, asset: AssetId) -> Result<Controls, Error> {
        let keys = [
            restrictions_key(asset).blake2(account),
            approval_rule_key(asset),
            approved_holders_key(asset).blake2(account),
        ];
        // One request, since a wallet makes it for every payee.
        let values = self.chain.storage(self.block.hash, &keys.map(Vec::from)).await?;
        let [stored, rule, approval]: [Option<Vec<u8>>; 3] = required(values.try_into().ok())?;
        let mut controls: Controls = stored.as_deref().map(decode).transpose()?.unwrap_or_default();
        if rule.is_some() && approval.is_none() {
            let found: Option<Asset<Address>> =
                self.value(key(LEDGER, "Assets").twox(asset)).await?;
            controls.is_unapproved = required(found)?.terms.issuer != *account;
        }
        Ok(controls)
    }

    /// Whether only approved accounts can be paid in an asset.
    pub async fn requires_approval(&self, asset: AssetId) -> Result<bool, Error> {
        Ok(self.value::<()>(approval_rule_key(asset)).await?.is_some())
    }

    /// Whether an asset's issuer has approved each of `accounts`.
    pub async fn are_approved(
        &self,
        accounts: &[Address],
        asset: AssetId,
    ) -> Result<Vec<bool>, Error> {
        self.are_in(approved_holders_key(asset), accounts).await
    }

    /// Whether each of `accounts` has registered.
    pub async fn are_registered(&self, accounts: &[Address]) -> Result<Vec<bool>, Error> {
        self.are_in(key(LEDGER, "CurrentEpoch"), accounts).await
    }

    async fn are_in(&self, map: Key, accounts: &[Address]) -> Result<Vec<bool>, Error> {
        let keys = accounts.iter().map(|account| map.clone().blake2(account)).collect();
        Ok(self.values::<()>(keys).await?.iter().map(Option::is_some).collect())
    }

    /// The next [`HOLDERS_PER_QUERY`] accounts that an asset's issuer has approved.
    pub async fn approved_holders(
        &self,
        asset: AssetId,
        after: Option<Address>,
    ) -> Result<Vec<Address>, Error> {
        let entries = self.entries(approved_holders_key(asset), after, HOLDERS_PER_QUERY).await?;
        Ok(entries.into_iter().map(|(account, ())| account).collect())
    }

    /// The accounts against which an order in `asset` is open.
    pub async fn under_order(&self, asset: AssetId) -> Result<Vec<Address>, Error> {
        let (mut owners, mut after) = (Vec::new(), None);
        loop {
            let page: Vec<(Address, Controls)> =
                self.entries(restrictions_key(asset), after, HOLDERS_PER_QUERY).await?;
            owners.extend(page.iter().filter(|it| it.1.is_ordered).map(|it| it.0));
            after = page.get(HOLDERS_PER_QUERY - 1).map(|last| last.0);
            if after.is_none() {
                return Ok(owners);
            }
        }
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
