//! One run's bytes, and where they are kept.

use super::Fault;
use crate::*;
use codec::DecodeAll;
use rayon::prelude::*;
use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};
use tacit_ckks::compute::{Kind, Packed};
use tacit_protocol::Hash;

/// Keeps blobs under their [`blob_hash`].
pub trait Store: Send + Sync {
    /// The blob `hash`, if it is there and whole.
    fn get(&self, hash: &Hash) -> io::Result<Option<Vec<u8>>>;

    /// Keeps `bytes`, and returns their hash.
    fn put(&self, bytes: &[u8]) -> io::Result<Hash>;
}

/// A run whose bytes were all there, and are what its program takes.
#[derive(Clone)]
pub struct Job {
    pub(super) shape: Shape,
    pub(super) manifest: Manifest,
    pub(super) store: Arc<dyn Store>,
}

impl Plan {
    /// Reads the manifest of a run with these `parts`, unless it has other lengths than the run's.
    pub fn manifest(&self, parts: &[u32], bytes: &[u8]) -> Option<Manifest> {
        let inputs = self.parameters().shape(parts).chunks as usize * self.program().inputs.len();
        let manifest = Manifest::decode_all(&mut &bytes[..]).ok()?;
        (manifest.keys.len() == self.keys().count() && manifest.inputs.len() == inputs)
            .then_some(manifest)
    }

    /// Reads a blob that stands at `position` among a run's inputs.
    pub fn read_input(&self, position: usize, bytes: &[u8]) -> Result<Packed, Fault> {
        let (inputs, parameters) = (&self.program().inputs, self.parameters());
        let packed = Packed::from_bytes(&parameters.context(), bytes)?;
        let fits = match packed.kind() {
            Kind::Plaintext => !inputs[position % inputs.len()].is_confidential,
            Kind::Ciphertext | Kind::SeededCiphertext => {
                inputs[position % inputs.len()].is_confidential
            }
            _ => false,
        };
        (fits && packed.level() == parameters.top_level().into())
            .then_some(packed)
            .ok_or(Fault::Malformed)
    }
}

impl Job {
    /// Checks all the bytes of the run with this `manifest`, so that none can fail a whole batch.
    pub fn new(
        plan: &Plan,
        parts: &[u32],
        manifest: &Hash,
        store: Arc<dyn Store>,
    ) -> Result<Self, Fault> {
        plan.admit(parts).map_err(|_| Fault::Malformed)?;
        let bytes = store.get(manifest)?.ok_or(Fault::Missing)?;
        let manifest = plan.manifest(parts, &bytes).ok_or(Fault::Malformed)?;
        let job = Self { shape: plan.parameters().shape(parts), manifest, store };
        (0..job.manifest.keys.len()).try_for_each(|at| job.key(plan, at).map(drop))?;
        (0..job.manifest.inputs.len())
            .into_par_iter()
            .try_for_each(|at| job.input(plan, at).map(drop))?;
        Ok(job)
    }

    fn blob(&self, hash: &Hash) -> Result<Vec<u8>, Fault> {
        self.store.get(hash)?.ok_or(Fault::Missing)
    }

    pub(super) fn key(&self, plan: &Plan, at: usize) -> Result<Packed, Fault> {
        let (steps, level) = plan.keys().nth(at).ok_or(Fault::Malformed)?;
        let key =
            Packed::from_bytes(&plan.parameters().context(), &self.blob(&self.manifest.keys[at])?)?;
        let fits = key.kind() == steps.map_or(Kind::Relinearisation, Kind::Rotation);
        (fits && key.level() == level.into()).then_some(key).ok_or(Fault::Malformed)
    }

    pub(super) fn input(&self, plan: &Plan, at: usize) -> Result<Packed, Fault> {
        plan.read_input(at, &self.blob(&self.manifest.inputs[at])?)
    }
}

/// A store in memory, for evaluating a run without a network.
#[derive(Clone, Default)]
pub struct MemoryStore(Arc<Mutex<BTreeMap<Hash, Vec<u8>>>>);

impl MemoryStore {
    fn blobs(&self) -> MutexGuard<'_, BTreeMap<Hash, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in `bundle`, and makes a job of it.
    pub fn job(&self, plan: &Plan, bundle: &Bundle) -> Result<Job, Fault> {
        self.blobs().extend(bundle.blobs.clone());
        Job::new(plan, &bundle.parts, &bundle.manifest, Arc::new(self.clone()))
    }

    /// The blobs that `results` lists.
    pub fn all(&self, results: &ResultList) -> Result<Vec<Vec<u8>>, Fault> {
        results.blobs.iter().map(|hash| self.get(hash)?.ok_or(Fault::Missing)).collect()
    }
}

impl Store for MemoryStore {
    fn get(&self, hash: &Hash) -> io::Result<Option<Vec<u8>>> {
        Ok(self.blobs().get(hash).cloned())
    }

    fn put(&self, bytes: &[u8]) -> io::Result<Hash> {
        let hash = blob_hash(bytes);
        self.blobs().insert(hash, bytes.into());
        Ok(hash)
    }
}
