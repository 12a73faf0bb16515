//! Changing an asset's auditor.

use super::HANDOVER_INFO;
use crate::{Address, AssetInfo, Error, Wallet, asset_name, error::Result, memo};
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;

impl Wallet {
    /// The other assets that handing over `asset` would let `successor` read, because one key audits them too.
    pub async fn revealed_by_handover(
        &self,
        asset: &AssetInfo,
        successor: Address,
    ) -> Result<Vec<String>> {
        let at = self.client.finalized().await?;
        let own = |tenure: &&Tenure<Address>| tenure.auditor == self.address();
        let keys = Vec::from_iter(at.tenures(asset.id).await?.iter().filter(own).map(|it| it.key));
        let mut revealed = Vec::new();
        for (id, Asset { terms, .. }) in at.assets().await? {
            let is_unseen = |tenure: &Tenure<Address>| {
                keys.contains(&tenure.key)
                    && tenure.handover.as_ref().is_none_or(|it| it.successor != successor)
            };
            if id != asset.id && at.tenures(id).await?.iter().any(is_unseen) {
                revealed.push(asset_name(&terms));
            }
        }
        Ok(revealed)
    }

    /// As an auditor, gives `successor` the secrets of all its tenures of `asset`, and tells wallets to trust it.
    /// Those secrets also read this account's own money, and all else that the same keys audit.
    pub async fn hand_over(&self, asset: &AssetInfo, successor: Address) -> Result<()> {
        if successor == self.address() {
            return Err(Error::Invalid("the successor is this wallet itself".into()));
        }
        self.bring_about(async |at| {
            let tenures = at.tenures(asset.id).await?;
            let mut own =
                tenures.iter().zip(0..).filter(|(it, _)| it.auditor == self.address()).peekable();
            own.peek().ok_or_else(|| Error::NotAuditor(asset_name(&asset.terms)))?;
            // One to an earlier auditor is final, and the successor reaches it through that auditor's own.
            let stands = |it: &Handover<_>| {
                it.successor == successor
                    || tenures.iter().any(|other| other.auditor == it.successor)
            };
            let due = own.find(|(it, _)| !it.handover.as_ref().is_some_and(stands));
            let Some((tenure, number)) = due else { return Ok(None) };

            let secrets = self.keys.epoch(tenure.key.epoch)?.to_handover();
            let reader = self.counterparty(at, "successor", successor).await?.memo_key;
            let sealed = reader.and_then(|key| memo::wrap(&secrets, HANDOVER_INFO, &key));
            let sealed = sealed
                .ok_or_else(|| Error::Invalid("the successor's memo key is unusable".into()))?;
            let signature = self.vouch(&succession_message(
                &self.client.genesis(),
                asset.id,
                number,
                &successor,
            ))?;
            Ok(Some(Call::ledger(
                "hand_over",
                (asset.id, number, Handover { successor, sealed, signature }),
            )))
        })
        .await
    }

    /// Has `auditor` audit `asset` with its current key, and returns once that is final. Only an open
    /// development chain lets an issuer do this; on others it takes a motion.
    pub async fn set_auditor(&self, asset: &AssetInfo, auditor: Address) -> Result<()> {
        self.bring_about(async |at: &Snapshot<'_>| {
            self.check_issuer(at, asset).await?;
            let key = self.counterparty(at, "auditor", auditor).await?.name;
            let is_set = at
                .tenures(asset.id)
                .await?
                .last()
                .is_some_and(|it| (it.auditor, it.key) == (auditor, key));
            Ok((!is_set).then(|| Call::ledger("set_auditor", (asset.id, auditor))))
        })
        .await
    }
}
