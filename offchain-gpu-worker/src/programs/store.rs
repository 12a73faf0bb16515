//! Blobs on disk, as `v1/OWNER/HASH`, with quotas and expiry.
//!
//! Nothing is synced: a blob is checked against its name when it is read, and its owner can send it
//! again. Owners share nothing, so none can learn what another has sent.

use super::lock;
use hex::FromHex;
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};
use tacit_programs::{blob_hash, execution};
use tacit_protocol::Hash;

/// A blob that nobody has used for this long is deleted.
pub const EXPIRY: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// One owner may take this fraction of the quota: one over this number.
const SHARES: u64 = 4;
/// What the smallest file takes on a disk, and so counts for.
const LEAST_BYTES: u64 = 4096;

pub type Owner = [u8; 32];

#[derive(Default)]
struct OwnerIndex {
    bytes: u64,
    /// Each blob's last use, and its size.
    blobs: BTreeMap<Hash, (SystemTime, u64)>,
}

impl OwnerIndex {
    fn add(&mut self, hash: Hash, used: SystemTime, bytes: u64) {
        self.remove(&hash);
        self.bytes += bytes.max(LEAST_BYTES);
        self.blobs.insert(hash, (used, bytes.max(LEAST_BYTES)));
    }

    fn least_recent(&self) -> Option<(SystemTime, Hash)> {
        self.blobs.iter().map(|(&hash, &(used, _))| (used, hash)).min()
    }

    fn remove(&mut self, hash: &Hash) {
        self.bytes -= self.blobs.remove(hash).map_or(0, |(_, bytes)| bytes);
    }
}

pub struct Store {
    folder: PathBuf,
    quota: u64,
    indexes: Mutex<BTreeMap<Owner, OwnerIndex>>,
}

/// The entries of `folder` whose names are 32 bytes in hex.
fn named(folder: &Path) -> io::Result<Vec<([u8; 32], fs::DirEntry)>> {
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?.into_iter();
    let name = |entry: &fs::DirEntry| FromHex::from_hex(entry.file_name().as_encoded_bytes()).ok();
    Ok(entries.filter_map(|entry| Some((name(&entry)?, entry))).collect())
}

impl Store {
    pub fn open(folder: &Path, quota: u64) -> io::Result<Self> {
        let (folder, mut indexes) = (folder.join("v1"), BTreeMap::<_, OwnerIndex>::new());
        // Whatever is in there was cut short.
        let _ = fs::remove_dir_all(folder.join("incoming"));
        fs::create_dir_all(folder.join("incoming"))?;
        for (owner, index) in named(&folder)? {
            for (hash, file) in named(&index.path())? {
                let facts = file.metadata()?;
                indexes.entry(owner).or_default().add(hash, facts.modified()?, facts.len());
            }
        }
        Ok(Self { folder, quota, indexes: Mutex::new(indexes) })
    }

    fn path(&self, owner: &Owner, hash: &Hash) -> PathBuf {
        self.folder.join(hex::encode(owner)).join(hex::encode(hash))
    }

    pub fn has(&self, owner: &Owner, hash: &Hash) -> bool {
        lock(&self.indexes).get(owner).is_some_and(|index| index.blobs.contains_key(hash))
    }

    /// Counts a blob as just used, if it is here.
    pub fn renew(&self, owner: &Owner, hash: &Hash) {
        let (mut indexes, now) = (lock(&self.indexes), SystemTime::now());
        if let Some((used, _)) = indexes.get_mut(owner).and_then(|index| index.blobs.get_mut(hash))
        {
            *used = now;
            // At worst, it expires early after a restart.
            let _ = File::open(self.path(owner, hash)).and_then(|file| file.set_modified(now));
        }
    }

    pub fn get(&self, owner: &Owner, hash: &Hash) -> io::Result<Option<Vec<u8>>> {
        if !self.has(owner, hash) {
            return Ok(None);
        }
        match fs::read(self.path(owner, hash)) {
            Ok(bytes) if blob_hash(&bytes) == *hash => return Ok(Some(bytes)),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => tracing::warn!("the blob {} was lost or damaged", hex::encode(hash)),
        }
        lock(&self.indexes).entry(*owner).and_modify(|index| self.delete(owner, index, hash));
        Ok(None)
    }

    /// Keeps `bytes`, and deletes the stalest blobs of an owner over its share, or of all if they
    /// are over the quota.
    pub fn put(&self, owner: &Owner, bytes: &[u8]) -> io::Result<Hash> {
        let mut file = tempfile::NamedTempFile::new_in(self.folder.join("incoming"))?;
        file.write_all(bytes)?;
        fs::create_dir_all(self.folder.join(hex::encode(owner)))?;
        let hash = blob_hash(bytes);

        let mut indexes = lock(&self.indexes);
        file.persist(self.path(owner, &hash))?;
        indexes.entry(*owner).or_default().add(hash, SystemTime::now(), bytes.len() as u64);
        loop {
            let total: u64 = indexes.values().map(|index| index.bytes).sum();
            let is_over_share = indexes[owner].bytes * SHARES > self.quota;
            let liable = indexes.iter_mut().filter(|(other, _)| {
                if is_over_share { *other == owner } else { total > self.quota }
            });
            let candidates =
                liable.filter_map(|(owner, index)| Some((index.least_recent()?, owner, index)));
            let Some(((_, least_recent), owner, index)) = candidates.min_by_key(|found| found.0)
            else {
                return Ok(hash);
            };
            self.delete(owner, index, &least_recent);
        }
    }

    /// Deletes the blobs that have expired by `now`.
    pub fn sweep(&self, now: SystemTime) {
        lock(&self.indexes).retain(|owner, index| {
            let expired = index.blobs.iter().filter(|(_, (used, _))| *used + EXPIRY <= now);
            for hash in Vec::from_iter(expired.map(|blob| *blob.0)) {
                self.delete(owner, index, &hash);
            }
            !index.blobs.is_empty()
        });
    }

    fn delete(&self, owner: &Owner, index: &mut OwnerIndex, hash: &Hash) {
        index.remove(hash);
        match fs::remove_file(self.path(owner, hash)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                tracing::warn!("cannot delete the blob {}: {error}", hex::encode(hash));
            }
            _ => {}
        }
    }
}

/// One owner's part of a store.
pub struct Owned(pub Arc<Store>, pub Owner);

impl execution::Store for Owned {
    fn get(&self, hash: &Hash) -> io::Result<Option<Vec<u8>>> {
        self.0.get(&self.1, hash)
    }

    fn put(&self, bytes: &[u8]) -> io::Result<Hash> {
        self.0.put(&self.1, bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blob_outlasts_a_restart_but_not_damage_or_its_expiry() {
        let (folder, owner) = (tempfile::tempdir().unwrap(), &[1; 32]);
        let open = || Store::open(folder.path(), 1 << 20).unwrap();
        let [whole, damaged] = [b"whole", b"other"].map(|bytes| open().put(owner, bytes).unwrap());
        let store = open();
        fs::write(store.path(owner, &damaged), b"oth").unwrap();
        assert_eq!(store.get(owner, &damaged).unwrap(), None);
        assert!(!store.has(owner, &damaged) && !store.has(&[2; 32], &whole));

        store.sweep(SystemTime::now() + EXPIRY / 2);
        assert_eq!(store.get(owner, &whole).unwrap().unwrap(), b"whole");
        store.sweep(SystemTime::now() + EXPIRY);
        assert!(!store.has(owner, &whole) && !open().has(owner, &whole));
    }

    #[test]
    fn the_stalest_blobs_make_way_within_a_share_and_within_the_quota() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), 12 * LEAST_BYTES).unwrap();
        let held = |owner: u8| {
            Vec::from_iter((0..9).filter(|&at| store.has(&[owner; 32], &blob_hash(&[at]))))
        };
        store.put(&[0; 32], &[0]).unwrap();
        for at in 0..9 {
            store.put(&[1; 32], &[at]).unwrap();
            store.renew(&[1; 32], &blob_hash(&[0]));
        }
        assert_eq!((held(0), held(1)), (vec![0], vec![0, 7, 8]));

        (2..11).for_each(|owner| _ = store.put(&[owner; 32], &[0]).unwrap());
        assert_eq!((held(0), held(1), held(10)), (vec![], vec![0, 7, 8], vec![0]));
    }
}
