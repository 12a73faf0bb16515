//! Gathers evidence against validators, for the blocks that this node authors.

use crate::client::Client;
use codec::{Decode, Encode};
use futures::StreamExt;
use pallet_validators::{Evidence, slot_of};
use sc_client_api::BlockchainEvents;
use sc_transaction_pool_api::{LocalTransactionPool, error::Error};
use schnellru::{ByLength, LruMap};
use sp_api::ProvideRuntimeApi;
use sp_consensus_aura::{AuraApi, sr25519::AuthorityId};
use sp_core::H256;
use sp_runtime::OpaqueExtrinsic;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tacit_runtime::{AccountId, Header, OpaqueBlock as Block};

/// Long enough for the largest set of validators to give this node several turns.
const KEPT_FOR: Duration = Duration::from_secs(120);
const WATCHED_SLOTS: u32 = 1024;

type ByKey = BTreeMap<[u8; 32], (Instant, Evidence)>;

/// The latest evidence against each key, so that one validator's flood displaces none against another.
#[derive(Clone, Default)]
pub struct Equivocations(Arc<Mutex<ByKey>>);

impl Equivocations {
    fn lock(&self) -> MutexGuard<'_, ByKey> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, evidence: Evidence) {
        let (key, _) = evidence.charge();
        if self.lock().insert(key, (Instant::now(), evidence)).is_none() {
            tracing::warn!("the validator with the key {} has equivocated", AccountId::new(key));
        }
    }

    pub fn recent(&self) -> Vec<Evidence> {
        let mut all = self.lock();
        all.retain(|_, (seen, _)| seen.elapsed() < KEPT_FOR);
        all.values().map(|(_, evidence)| evidence.clone()).collect()
    }

    /// Looks for two blocks in one slot among all that are imported. Aura itself only logs them.
    pub async fn watch_blocks(self, client: Arc<Client>) {
        let mut imports = client.every_import_notification_stream();
        let mut by_slot = LruMap::<u64, Header>::new(ByLength::new(WATCHED_SLOTS));
        while let Some(import) = imports.next().await {
            let Some(slot) = slot_of(&import.header).map(u64::from) else { continue };
            let Some(first) = by_slot.get_or_insert(slot, || import.header.clone()) else {
                continue;
            };
            if *first != import.header {
                let authors: Vec<AuthorityId> =
                    client.runtime_api().authorities(first.parent_hash).unwrap_or_default();
                let author = authors.get(slot as usize % authors.len().max(1));
                let evidence = author.map(|author| Evidence::Blocks {
                    author: author.clone().into_inner().0,
                    headers: [first.clone(), import.header.clone()].into(),
                });
                evidence.into_iter().filter(|it| it.verify().is_some()).for_each(|it| self.add(it));
            }
        }
    }
}

/// GRANDPA reports two votes by having the runtime submit them to a pool, which this stands in for.
impl LocalTransactionPool for Equivocations {
    type Block = Block;
    type Error = Error;
    type Hash = ();

    fn submit_local(&self, _: H256, report: OpaqueExtrinsic) -> Result<(), Error> {
        let evidence = report
            .using_encoded(|mut bytes| Evidence::decode(&mut &Vec::<u8>::decode(&mut bytes)?[..]));
        self.add(evidence.or(Err(Error::ImmediatelyDropped))?);
        Ok(())
    }
}
