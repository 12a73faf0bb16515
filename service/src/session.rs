//! The wallet that a service holds, and its connection.

use crate::{
    Identity, Settings,
    failure::{Failure, Result},
    page::{Jobs, Traffic},
};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tacit_client::address;
use tacit_wallet::{AssetInfo, Client, Directory, Error, Home, Wallet};

#[derive(Default)]
struct State {
    identity: Option<Identity>,
    /// The nodes to use in place of the home's own.
    nodes: Vec<String>,
    client: Option<Client>,
    wallet: Option<Arc<Wallet>>,
}

pub struct Session {
    pub home: Home,
    patience: Option<std::time::Duration>,
    state: Mutex<State>,
    pub jobs: Jobs,
    pub traffic: tokio::sync::Mutex<Traffic>,
}

impl Session {
    pub fn new(Settings { home, nodes, patience }: Settings, identity: Option<Identity>) -> Self {
        let state = Mutex::new(State { identity, nodes, ..State::default() });
        Self { home, patience, state, jobs: Jobs::default(), traffic: Default::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn wallet_name(&self) -> Option<String> {
        self.state().identity.as_ref().map(|identity| identity.name.clone())
    }

    /// Unlocks a wallet or, with none, forgets its keys. Calls under way finish with those that they have.
    pub fn set_identity(&self, identity: Option<Identity>) {
        let mut state = self.state();
        (state.identity, state.wallet) = (identity, None);
    }

    /// The first node's URL, if there is a network.
    pub fn first_node(&self) -> Result<Option<String>> {
        let given = self.state().nodes.first().cloned();
        Ok(given.or(self.home.nodes()?.into_iter().next()))
    }

    /// Makes `node` the home's, if it is on the home's network.
    pub async fn connect(&self, node: String) -> Result<()> {
        let mut nodes = vec![node];
        let client = self.home.connect(&nodes).await?;
        nodes.extend(
            self.home.nodes()?.into_iter().filter(|other| *other != nodes[0]).collect::<Vec<_>>(),
        );
        self.home.set_network(&nodes, client.genesis())?;
        let mut state = self.state();
        (state.nodes, state.client, state.wallet) = (Vec::new(), None, None);
        Ok(())
    }

    /// After a lost network, the next call connects anew: the home may name other nodes by then.
    pub fn note(&self, failure: &Failure) {
        if matches!(failure, Failure::Wallet(Error::Client(tacit_client::Error::Unreachable(_)))) {
            let mut state = self.state();
            (state.client, state.wallet) = (None, None);
        }
    }

    pub async fn client(&self) -> Result<Client> {
        let (client, nodes) = {
            let state = self.state();
            (state.client.clone(), state.nodes.clone())
        };
        if let Some(client) = client {
            return Ok(client);
        }
        let client = self.home.connect(&nodes).await?;
        Ok(self.state().client.get_or_insert(client).clone())
    }

    pub async fn wallet(&self) -> Result<Arc<Wallet>> {
        self.wallet_name().ok_or(Failure::Locked)?;
        let client = self.client().await?;
        let mut state = self.state();
        if let Some(wallet) = &state.wallet {
            return Ok(wallet.clone());
        }
        let Identity { name, keys, agent } = state.identity.clone().ok_or(Failure::Locked)?;
        let patience = self.patience.unwrap_or_else(|| tacit_wallet::default_patience(&client));
        let wallet =
            Wallet::open_as(&self.home, &name, keys, agent, client)?.with_patience(patience);
        Ok(state.wallet.insert(wallet.into()).clone())
    }

    /// The wallet, unless a call means another `payer`: a second tab may have unlocked this one since.
    pub async fn wallet_of(&self, payer: Option<&str>) -> Result<Arc<Wallet>> {
        let wallet = self.wallet().await?;
        let is_meant = payer.is_none_or(|payer| address::parse(payer) == Some(wallet.address()));
        is_meant.then_some(wallet).ok_or(Failure::Locked)
    }

    /// The wallet, and the asset `name`.
    pub async fn wallet_in(&self, name: &str) -> Result<(Arc<Wallet>, AssetInfo)> {
        let wallet = self.wallet().await?;
        let asset = wallet.asset(name).await?;
        Ok((wallet, asset))
    }

    pub fn directory(&self) -> Result<Directory> {
        Ok(Directory::of(&self.home)?)
    }
}
