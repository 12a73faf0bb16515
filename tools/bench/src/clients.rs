//! The clients: their keys, and the trapdoors that stand in for their provers.

use crate::{
    Error,
    trapdoor::{Folded, Trapdoor},
};
use rayon::prelude::*;
use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tacit_circuits::{Shape, keys::KeyCache, party::Party};
use tacit_ckks::ledger::PublicKey;
use tacit_client::{Address, Keypair};
use tacit_protocol::*;

const SIMULATED: [StatementKind; 4] = [
    StatementKind::Transfer,
    StatementKind::Refresh,
    StatementKind::Withdraw,
    StatementKind::LargeBundle,
];

/// A ledger key, folded for each slot of each statement.
pub struct Reader {
    pub name: KeyRef,
    pub key: PublicKey,
    pub folded: BTreeMap<(StatementKind, usize), Folded>,
}

pub struct Client {
    pub signer: Keypair,
    pub address: Address,
    pub key_id: Scalar,
    pub reader: Reader,
    party: Mutex<Party<Address>>,
}

impl Client {
    pub fn party(&self) -> MutexGuard<'_, Party<Address>> {
        self.party.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Clients {
    pub trapdoors: BTreeMap<StatementKind, Trapdoor>,
    /// The assets have no auditor, which costs a node the same as having one.
    pub auditor: Reader,
    pub all: Vec<Client>,
    pub by_address: BTreeMap<Address, usize>,
    by_key: BTreeMap<Hash, usize>,
}

fn reader(trapdoors: &BTreeMap<StatementKind, Trapdoor>, key: PublicKey) -> Reader {
    let slots =
        SIMULATED.iter().flat_map(|&kind| (0..Shape::of(kind).keys).map(move |at| (kind, at)));
    let folded = slots.map(|(kind, at)| ((kind, at), trapdoors[&kind].fold(at, &key.0))).collect();
    Reader { name: KeyRef { epoch: 0, hash: key_hash(&key) }, key, folded }
}

impl Clients {
    pub fn new() -> Result<Self, Error> {
        let trapdoor = |&kind: &StatementKind| {
            let key = KeyCache::from_environment().load(kind)?;
            Ok((kind, Trapdoor::of(key.verifying_key()).ok_or(Error::NoTrapdoor)?))
        };
        let trapdoors = SIMULATED.par_iter().map(trapdoor).collect::<Result<_, Error>>()?;
        let auditor = reader(&trapdoors, PublicKey::nobody());
        Ok(Self { trapdoors, auditor, all: Vec::new(), by_address: [].into(), by_key: [].into() })
    }

    /// Makes clients until there are `count`.
    pub fn grow(&mut self, count: usize) {
        let client = |number: usize| {
            let seed = hash("tacit/bench-client/v1", &(number as u64));
            let signer = Keypair::from_secret_key(seed).expect("any 32 bytes are a seed");
            let address = signer.public_key().to_account_id();
            let party = Party::new(address, number as u64);
            let Registration { key, key_id, .. } = party.registration();
            Client {
                signer,
                address,
                key_id,
                reader: reader(&self.trapdoors, key),
                party: party.into(),
            }
        };
        let new: Vec<Client> = (self.all.len()..count).into_par_iter().map(client).collect();
        for client in new {
            self.by_address.insert(client.address, self.all.len());
            self.by_key.insert(client.reader.name.hash, self.all.len());
            self.all.push(client);
        }
    }

    pub fn reader(&self, key: &Hash) -> &Reader {
        self.by_key.get(key).map_or(&self.auditor, |&number| &self.all[number].reader)
    }
}
