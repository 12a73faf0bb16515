//! One run's bytes, and where they are kept.

use super::{Fault, passes::unread_inputs};
use crate::*;
use codec::DecodeAll;
use rayon::prelude::*;
use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};
use tacit_ckks::compute::{Header, Kind, Packed};
use tacit_protocol::Hash;

/// Keeps blobs under their [`blob_hash`].
pub trait Store: Send + Sync {
    /// The blob `hash`, if it is there and whole.
    fn get(&self, hash: &Hash) -> io::Result<Option<Vec<u8>>>;

    /// Keeps `bytes`, which have this `hash`.
    fn put(&self, hash: Hash, bytes: Vec<u8>) -> io::Result<()>;
}

/// A run whose manifest fits its program.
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

    /// The header of the blob at `position` among a run's inputs, if that is not seeded.
    pub(super) fn input_header(&self, position: usize) -> Header {
        let inputs = &self.program().inputs;
        let is_confidential = inputs[position % inputs.len()].is_confidential;
        let kind = if is_confidential { Kind::Ciphertext } else { Kind::Plaintext };
        Header { kind, level: self.parameters().top_level().into() }
    }

    /// Checks all of an input but its coefficients.
    fn check_input_header(&self, position: usize, bytes: &[u8]) -> Result<(), Fault> {
        let (Header { kind, level }, _) = Header::read(&self.parameters().context(), bytes)?;
        (Header { kind: kind.used_as(), level } == self.input_header(position))
            .then_some(())
            .ok_or(Fault::Malformed)
    }

    /// Reads a blob that stands at `position` among a run's inputs.
    pub fn read_input(&self, position: usize, bytes: &[u8]) -> Result<Packed, Fault> {
        self.check_input_header(position, bytes)?;
        Ok(Packed::from_bytes(&self.parameters().context(), bytes)?)
    }
}

impl Job {
    /// Reads the run's `manifest`. The blobs that it names are checked as they are evaluated, or here
    /// if they never are.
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
        let unread = unread_inputs(plan);
        job.check_inputs(plan, |input| unread.contains(&input)).map(|()| job)
    }

    /// Checks all the run's blobs. When a batch fails, this tells whether the run was the cause.
    pub fn check(&self, plan: &Plan) -> Result<(), Fault> {
        let keys = 0..self.manifest.keys.len();
        keys.into_par_iter().try_for_each(|at| check_coefficients(plan, &self.key(plan, at)?))?;
        self.check_inputs(plan, |_| true)
    }

    /// Checks each chunk of the program's inputs that `is_chosen`.
    fn check_inputs(&self, plan: &Plan, is_chosen: impl Fn(usize) -> bool) -> Result<(), Fault> {
        let positions = 0..self.manifest.inputs.len();
        let chosen = positions.filter(|at| is_chosen(at % plan.program().inputs.len()));
        let check = |at| check_coefficients(plan, &self.input(plan, at)?);
        Vec::from_iter(chosen).into_par_iter().try_for_each(check)
    }

    /// How many ciphertexts each of its columns has.
    pub fn chunks(&self) -> usize {
        self.shape.chunks as usize
    }

    fn blob(&self, hash: &Hash) -> Result<Vec<u8>, Fault> {
        self.store.get(hash)?.ok_or(Fault::Missing)
    }

    /// A key's blob, of which all but the coefficients are checked.
    pub(super) fn key(&self, plan: &Plan, at: usize) -> Result<Vec<u8>, Fault> {
        let (steps, level) = plan.keys().nth(at).ok_or(Fault::Malformed)?;
        let (kind, level) = (steps.map_or(Kind::Relinearisation, Kind::Rotation), level.into());
        let blob = self.blob(&self.manifest.keys[at])?;
        let (header, _) = Header::read(&plan.parameters().context(), &blob)?;
        ((header.kind.used_as(), header.level) == (kind, level))
            .then_some(blob)
            .ok_or(Fault::Malformed)
    }

    /// An input's blob, checked as far.
    pub(super) fn input(&self, plan: &Plan, at: usize) -> Result<Vec<u8>, Fault> {
        let blob = self.blob(&self.manifest.inputs[at])?;
        plan.check_input_header(at, &blob).map(|()| blob)
    }
}

fn check_coefficients(plan: &Plan, blob: &[u8]) -> Result<(), Fault> {
    let context = plan.parameters().context();
    let (header, body) = Header::read(&context, blob)?;
    Ok(header.check(&context, body)?)
}

type Blobs = BTreeMap<Hash, Arc<Vec<u8>>>;

/// A store in memory, for evaluating a run without a network.
#[derive(Clone, Default)]
pub struct MemoryStore(Arc<Mutex<Blobs>>);

impl MemoryStore {
    fn blobs(&self) -> MutexGuard<'_, Blobs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in `bundle`, and makes a [checked](Job::check) job of it.
    pub fn job(&self, plan: &Plan, bundle: &Bundle) -> Result<Job, Fault> {
        for (&hash, blob) in &bundle.blobs {
            self.blobs().entry(hash).or_insert_with(|| blob.clone().into());
        }
        let job = Job::new(plan, &bundle.parts, &bundle.manifest, Arc::new(self.clone()))?;
        job.check(plan).map(|()| job)
    }

    /// The blobs that `results` lists.
    pub fn all(&self, results: &ResultList) -> Result<Vec<Vec<u8>>, Fault> {
        results.blobs.iter().map(|hash| self.get(hash)?.ok_or(Fault::Missing)).collect()
    }
}

impl Store for MemoryStore {
    fn get(&self, hash: &Hash) -> io::Result<Option<Vec<u8>>> {
        // The lock is not held during the copy.
        let blob = self.blobs().get(hash).cloned();
        Ok(blob.map(|blob| blob.to_vec()))
    }

    fn put(&self, hash: Hash, bytes: Vec<u8>) -> io::Result<()> {
        self.blobs().entry(hash).or_insert(bytes.into());
        Ok(())
    }
}
