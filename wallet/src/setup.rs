//! Calls that move no money: registering, rekeying, refreshing and creating an asset.

use crate::{
    Address, AssetInfo, Error, Wallet, asset_name,
    error::Result,
    outbox::Attempt,
    position::{Need, Position},
};
use tacit_client::{Call, Snapshot};
use tacit_protocol::{Asset, AssetTerms, Epoch};

impl Wallet {
    /// Publishes the wallet's keys, unless it has, and returns once that is final.
    pub async fn register(&self) -> Result<()> {
        self.publish_keys(0).await
    }

    /// Replaces the wallet's keys with the next ones from its phrase, and returns their epoch once that is
    /// final. View-only copies read nothing that comes later.
    pub async fn rekey(&self) -> Result<Epoch> {
        let epochs = self.own_epochs(&self.client.finalized().await?).await?.len() as Epoch;
        let epoch = Some(epochs).filter(|&count| count > 0).ok_or(Error::NotRegistered)?;
        self.publish_keys(epoch).await.map(|()| epoch)
    }

    async fn publish_keys(&self, epoch: Epoch) -> Result<()> {
        let has_them = async |at: &Snapshot<'_>| {
            self.own_epochs(at).await.map(|all| all.len() > epoch as usize)
        };
        self.drive(async |round, run| {
            if has_them(&round.finalized).await? {
                return Ok(Some(()));
            }
            if !round.is_preparing() && !has_them(&round.best).await? {
                let (keys, proof) =
                    self.build_registration(&round.best.overview().await?, epoch).await?;
                let call = match (epoch, self.keys.signers()) {
                    (0, None) => Call::register(&keys, &proof),
                    (0, Some(signers)) => Call::ledger("register_joint", (keys, proof, signers)),
                    _ => Call::ledger("rekey", (keys, proof)),
                };
                self.attempt(round, run, Attempt::new(call, round.finalized.block), None).await?;
            }
            Ok(None)
        })
        .await
    }

    /// Makes all that the wallet has received in `asset` spendable, and returns once that is final. It also
    /// replaces an allowance whose note someone with the account's keys has spoilt.
    pub async fn refresh(&self, asset: &AssetInfo) -> Result<()> {
        let mut last_page = None;
        self.drive(async |round, run| {
            let from = Position::of(self.own_cells(asset.id), round, asset, true).await?;
            let need = Need::Pages(*last_page.get_or_insert(from.holding.open_page));
            let is_ready = from.make_ready(round, run, asset, need).await?.is_some();
            let seq = round.finalized.holding(&self.address(), asset.id).await?.seq;
            Ok((is_ready && seq == from.holding.seq).then_some(()))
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
