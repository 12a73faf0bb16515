//! Giving a running network its wallets and assets. Every step can be repeated.

use crate::{
    Devnet, Error, Network, Programs, State,
    launch::{connect, wait_for},
    wallets::keys,
};
use tacit_protocol::{Amount, AssetName, AssetTerms};
use tacit_wallet::Wallet;

const WALLETS: [&str; 5] = ["issuer", "auditor", "alice", "bob", "carol"];
const ASSETS: [(&str, u8); 2] = [("EUR", 2), ("JPY", 0)];

impl Devnet {
    pub(crate) async fn make_ready(
        &self,
        programs: &Programs,
        state: &State,
        report: &impl Fn(&str),
    ) -> Result<Network, Error> {
        let mut executors = Vec::new();
        for member in &state.executors {
            let status =
                wait_for(member, async || tacit_executor::status(&member.url).await).await?;
            executors.push((member.clone(), status.device));
        }
        let client = connect(&state.validators[0]).await?;
        let urls = Vec::from_iter(state.validators.iter().map(|validator| validator.url.clone()));
        self.home.set_network(&urls, client.genesis())?;

        self.upgrade(programs, state, report).await?;

        // The assets come last, so with them there is nothing left to do.
        let assets = async { client.finalized().await?.assets().await }.await;
        let assets = assets.map_err(tacit_wallet::Error::from)?;
        let exists =
            |name: &str| assets.iter().any(|(_, asset)| *asset.terms.name == name.as_bytes());
        if !ASSETS.iter().all(|(name, _)| exists(name)) {
            report("registering wallets and creating assets");
            self.populate().await?;
        }

        // Every validator must show what was just made, and finality must be moving.
        let reached = client.finalized().await.map_err(tacit_wallet::Error::from)?.block.number;
        for validator in &state.validators {
            let client = connect(validator).await?;
            wait_for(validator, async || {
                (client.finalized().await.ok()?.block.number > reached).then_some(())
            })
            .await?;
        }
        Ok(Network { validators: state.validators.clone(), executors })
    }

    async fn populate(&self) -> Result<(), tacit_wallet::Error> {
        let client = self.home.connect(&[]).await?;
        let open = |name| Wallet::open(&self.home, name, keys(&self.home, name)?, client.clone());
        let wallets = WALLETS.into_iter().map(open).collect::<Result<Vec<_>, _>>()?;
        futures::future::try_join_all(wallets.iter().map(Wallet::register)).await?;

        let (issuer, auditor) = (&wallets[0], &wallets[1]);
        for (name, decimals) in ASSETS {
            let terms = AssetTerms {
                name: AssetName::truncate_from(name.into()),
                decimals,
                issuer: issuer.address(),
                cap: Amount::MAX,
                auditor: Some(auditor.address()),
            };
            issuer.create_asset(&terms).await?;
        }
        Ok(())
    }
}
