//! Reading freezes, orders, changes of keys, and who may act for an account.

use crate::{Address, Error, Snapshot};
use tacit_ckks::ledger::PublicKey;
use tacit_protocol::*;

impl Snapshot<'_> {
    /// What an asset's officers have done to an account.
    pub async fn controls(&self, account: &Address, asset: AssetId) -> Result<Controls, Error> {
        self.call("ControlsApi_controls", (account, asset)).await
    }

    /// The open order against an account.
    pub async fn order(
        &self,
        account: &Address,
        asset: AssetId,
    ) -> Result<Option<ForcedOrder<Address>>, Error> {
        self.call("ControlsApi_order", (account, asset)).await
    }

    /// An asset's auditors, oldest first.
    pub async fn tenures(&self, asset: AssetId) -> Result<Vec<Tenure<Address>>, Error> {
        self.call("ControlsApi_tenures", asset).await
    }

    /// One of an account's key sets.
    pub async fn key_set(
        &self,
        account: &Address,
        epoch: Epoch,
    ) -> Result<Option<(AccountKeys, PublicKey)>, Error> {
        self.call("ControlsApi_key_set", (account, epoch)).await
    }

    /// Where each of an account's key sets after the first took effect.
    pub async fn rekeys(&self, account: &Address) -> Result<Rekeys, Error> {
        self.call("ControlsApi_rekeys", account).await
    }

    /// Who owns a joint account, as the node has it.
    pub async fn signers(&self, account: &Address) -> Result<Option<Signers<Address>>, Error> {
        self.call("ControlsApi_signers", account).await
    }

    /// The next [`HOLDERS_PER_QUERY`] holdings in an asset.
    pub async fn holders(
        &self,
        asset: AssetId,
        after: Option<Address>,
    ) -> Result<Vec<(Address, Holding)>, Error> {
        self.call("ControlsApi_holders", (asset, after)).await
    }

    /// The part of an asset's supply that is in public balances.
    pub async fn public_supply(&self, asset: AssetId) -> Result<Amount, Error> {
        self.call("ControlsApi_public_supply", asset).await
    }

    /// An account's delegates.
    pub async fn delegates(&self, account: &Address) -> Result<Vec<(Address, Mandate)>, Error> {
        self.call("CustodyApi_delegates", account).await
    }

    /// Where a joint account's call stands. `None` if the `call_data` is no call.
    pub async fn approvals(
        &self,
        account: &Address,
        call_data: &[u8],
    ) -> Result<Option<Approvals<Address>>, Error> {
        self.call("CustodyApi_approvals", (account, call_data)).await
    }
}
