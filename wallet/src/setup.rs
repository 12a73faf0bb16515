//! Calls that move no money: registering, and creating an asset.

use crate::{Address, AssetInfo, Error, Wallet, asset_name, error::Result, outbox::Attempt};
use tacit_client::{Call, Snapshot};
use tacit_protocol::{Asset, AssetTerms};

impl Wallet {
    /// Publishes the wallet's keys, unless it has, and returns once that is final.
    pub async fn register(&self) -> Result<()> {
        let own = self.address();
        self.drive(async |round, run| {
            if self.reader(&round.finalized, &own).await?.is_some() {
                return Ok(Some(()));
            }
            if !round.is_preparing() && round.best.account_keys(&own).await?.is_none() {
                let call = self.build_registration(&round.best.overview().await?).await?;
                self.attempt(round, run, Attempt::new(call, round.finalized.block), None).await?;
            }
            Ok(None)
        })
        .await
    }

    /// Creates an asset, unless one with the same terms exists, and returns once that is final.
    /// Only a development chain lets a wallet do this.
    pub async fn create_asset(&self, terms: &AssetTerms<Address>) -> Result<AssetInfo> {
        let namesake = async |at: &Snapshot<'_>| -> Result<_> {
            Ok(at.assets().await?.into_iter().find(|(_, asset)| asset.terms.name == terms.name))
        };
        self.drive(async |round, run| {
            match namesake(&round.finalized).await? {
                Some((id, Asset { terms: found, .. })) if found == *terms => {
                    return Ok(Some(AssetInfo { id, terms: found }));
                }
                Some(_) => return Err(Error::AssetExists(asset_name(terms))),
                None if round.is_preparing() || namesake(&round.best).await?.is_some() => {
                    return Ok(None);
                }
                None => {}
            }
            self.own_reader(&round.best).await?;
            if let Some(auditor) = terms.auditor {
                self.counterparty(&round.best, "auditor", auditor).await?;
            }
            let attempt = Attempt::new(Call::create_asset(terms), round.finalized.block);
            self.attempt(round, run, attempt, None).await.map(|()| None)
        })
        .await
    }
}
