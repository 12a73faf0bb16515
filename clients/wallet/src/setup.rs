//! Calls that move no money: registering, rekeying, naming delegates and creating an asset.

use crate::{
    Address, AssetInfo, Error, asset_name, error::Result, outbox::Outbox, prover::Prover,
    view::View,
};
use tacit_client::{Call, Lookup, Snapshot};
use tacit_protocol::{Asset, AssetTerms, Epoch, MAX_SIGNERS, Mandate};

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
    pub prover: &'a Prover,
}

impl Setup<'_> {
    pub async fn register(&self) -> Result<()> {
        self.publish_keys(0).await
    }

    pub async fn rekey(&self) -> Result<Epoch> {
        let at = self.view.chain.finalized().await?;
        let epochs = self.view.own_epochs(&at).await?.len() as Epoch;
        let epoch = Some(epochs).filter(|&count| count > 0).ok_or(Error::NotRegistered)?;
        self.publish_keys(epoch).await.map(|()| epoch)
    }

    async fn publish_keys(&self, epoch: Epoch) -> Result<()> {
        self.outbox
            .drive(async |round, state| {
                if self.view.own_epochs(&round.finalized).await?.len() > epoch as usize {
                    return Ok(Some(()));
                }
                let landed = round.best.account_keys(&self.view.address()).await?;
                if !round.is_preparing() && landed.is_none_or(|(it, _)| it.key.epoch < epoch) {
                    let overview = round.finalized.overview().await?;
                    let (keys, proof) =
                        self.prover.registration(&self.view.account, &overview, epoch).await?;
                    let call = match (epoch, self.view.keys().signers()) {
                        (0, None) => Call::Register { keys, proof },
                        (0, Some(signers)) => {
                            Call::RegisterJoint { keys, proof, signers: signers.clone() }
                        }
                        _ => Call::Rekey { keys, proof },
                    };
                    self.outbox.attempt(round, state, call, &[]).await?;
                }
                Ok(None)
            })
            .await
    }

    pub async fn set_delegate(&self, delegate: Address, wanted: Option<Mandate>) -> Result<()> {
        if delegate == self.view.address() {
            return Err(Error::Invalid("an account cannot be its own delegate".into()));
        }
        let (address, delegate, delay) = (delegate, Lookup::Id(delegate), 0);
        self.outbox
            .submit_until_final(async |at| {
                let all = at.delegates(&self.view.address()).await?;
                let held = Vec::from_iter(all.iter().filter(|it| it.0 == address).map(|it| it.1));
                if let Some(&mandate) = held.iter().find(|&&it| Some(it) != wanted) {
                    return Ok(Some(Call::RemoveDelegate { delegate, mandate, delay }));
                }
                let missing = wanted.filter(|_| held.is_empty());
                if missing.is_some() && all.len() >= MAX_SIGNERS as usize {
                    return Err(Error::Invalid(format!(
                        "an account has at most {} delegates",
                        all.len()
                    )));
                }
                Ok(missing.map(|mandate| Call::AddDelegate { delegate, mandate, delay }))
            })
            .await
    }

    pub async fn create_asset(&self, terms: &AssetTerms<Address>) -> Result<AssetInfo> {
        let namesake = async |at: &Snapshot<'_>| -> Result<_> {
            Ok(at.assets().await?.into_iter().find(|(_, asset)| asset.terms.name == terms.name))
        };
        self.outbox
            .drive(async |round, state| {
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
                self.view.own_reader(&round.finalized).await?;
                if let Some(auditor) = terms.auditor {
                    self.view.counterparty(&round.finalized, "auditor", auditor).await?;
                }
                let call = Call::CreateAsset { terms: terms.clone() };
                self.outbox.attempt(round, state, call, &[]).await.map(|()| None)
            })
            .await
    }
}
