//! Changing an asset's auditor.

use super::{Auditor, HANDOVER_INFO};
use crate::{Address, AssetInfo, Error, asset_name, error::Result, memo};
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;

impl Auditor<'_> {
    pub async fn revealed_by_handover(
        &self,
        asset: &AssetInfo,
        successor: Address,
    ) -> Result<Vec<String>> {
        let at = self.view.chain.finalized().await?;
        let own = |tenure: &&Tenure<Address>| tenure.auditor == self.view.address();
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

    pub async fn hand_over(&self, asset: &AssetInfo, successor: Address) -> Result<()> {
        if successor == self.view.address() {
            return Err(Error::Invalid("the successor is this wallet itself".into()));
        }
        self.outbox
            .submit_until_final(async |at| {
                let tenures = at.tenures(asset.id).await?;
                let mut own = tenures
                    .iter()
                    .zip(0..)
                    .filter(|(it, _)| it.auditor == self.view.address())
                    .peekable();
                own.peek().ok_or_else(|| Error::NotAuditor(asset_name(&asset.terms)))?;
                // One to an earlier auditor is final, and the successor reaches it through that auditor's own.
                let stands = |it: &Handover<_>| {
                    it.successor == successor
                        || tenures.iter().any(|other| other.auditor == it.successor)
                };
                let due = own.find(|(it, _)| !it.handover.as_ref().is_some_and(stands));
                let Some((tenure, number)) = due else { return Ok(None) };

                let secrets = self.view.keys().epoch(tenure.key.epoch)?.to_handover();
                let last = self.view.chain.finalized().await?;
                let reader =
                    self.view.current_counterparty(at, &last, "successor", successor).await?;
                let sealed =
                    reader.memo_key.and_then(|key| memo::wrap(&secrets, HANDOVER_INFO, &key));
                let sealed = sealed
                    .ok_or_else(|| Error::Invalid("the successor's memo key is unusable".into()))?;
                let signature = self.view.account.endorse(&succession_message(
                    &self.view.chain.genesis(),
                    asset.id,
                    number,
                    &successor,
                ))?;
                let handover = Handover { successor, sealed, signature };
                Ok(Some(Call::HandOver { asset: asset.id, tenure: number, handover }))
            })
            .await
    }

    pub async fn set_auditor(&self, asset: &AssetInfo, auditor: Address) -> Result<()> {
        self.outbox
            .submit_until_final(async |at: &Snapshot<'_>| {
                self.view.check_issuer(at, asset).await?;
                let last = self.view.chain.finalized().await?;
                let key = self.view.current_counterparty(at, &last, "auditor", auditor).await?.name;
                let is_set = at
                    .tenures(asset.id)
                    .await?
                    .last()
                    .is_some_and(|it| (it.auditor, it.key) == (auditor, key));
                Ok((!is_set).then_some(Call::SetAuditor { asset: asset.id, auditor }))
            })
            .await
    }
}
