//! Making Groth16 proofs, under the proving key for the chain's verifying key.

use super::{ProofSystem, ProofTask};
use crate::{Error, Home, error::Result, files};
use async_trait::async_trait;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};
use tacit_circuits::keys::{KeyCache, KeyStore, ProvingKey};
use tacit_protocol::{Overview, Proof, StatementKind};

/// Proves with the keys that a home has installed and, for a development chain, the development keys. Each
/// is loaded on first use.
#[derive(Clone)]
pub struct Groth16 {
    home: Home,
    development: KeyCache,
    loaded: Arc<Mutex<BTreeMap<StatementKind, Arc<ProvingKey>>>>,
}

impl Home {
    fn key_store(&self) -> KeyStore {
        KeyStore::at(self.path().join("keys"))
    }

    /// Keeps a proving key from a ceremony, for this home's wallets.
    pub fn install_key(&self, key: &ProvingKey) -> Result<()> {
        files::create_folder(self.path())?;
        self.key_store().install(key).map_err(files::at(self.path()))
    }
}

impl Groth16 {
    pub fn of(home: &Home) -> Self {
        Self {
            home: home.clone(),
            development: KeyCache::from_environment(),
            loaded: Arc::default(),
        }
    }

    fn key(&self, kind: StatementKind, chain: &Overview) -> Result<Arc<ProvingKey>> {
        let missing = || Error::NoProvingKey(kind.name());
        let (_, id) = *chain.verifying_keys.iter().find(|key| key.0 == kind).ok_or_else(missing)?;
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(key) = loaded.get(&kind).filter(|key| key.id() == id) {
            return Ok(key.clone());
        }
        let key =
            match self.home.key_store().load(kind, &id).map_err(files::at(self.home.path()))? {
                None if chain.development => Some(self.development.load(kind)?),
                installed => installed,
            };
        let key = Arc::new(key.filter(|key| key.id() == id).ok_or_else(missing)?);
        loaded.insert(kind, key.clone());
        Ok(key)
    }
}

#[async_trait]
impl ProofSystem for Groth16 {
    fn can_prove(&self, kind: StatementKind, chain: &Overview) -> bool {
        let id = chain.verifying_keys.iter().find(|key| key.0 == kind);
        id.is_some_and(|(_, id)| chain.development || self.home.key_store().has(kind, id))
    }

    fn may_generate_key(&self, kind: StatementKind, chain: &Overview) -> bool {
        chain.development && !self.development.has(kind)
    }

    async fn prove(
        &self,
        kind: StatementKind,
        chain: &Overview,
        task: Box<dyn ProofTask>,
    ) -> Result<Proof> {
        let (system, chain) = (self.clone(), chain.clone());
        let proving =
            tokio::task::spawn_blocking(move || Ok(task.prove(&*system.key(kind, &chain)?)?));
        proving.await.unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
    }
}
