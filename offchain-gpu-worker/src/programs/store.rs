//! Blobs on disk, as `v1/OWNER/HASH`, with quotas and expiry. `v1/OWNER/member` holds the number of
//! the member whose share they count against.
//!
//! Nothing is synced: a blob is checked when it is read, and its owner can send it again. It is
//! hashed once in a process's life, and from then on a checksum in memory finds any damage. Owners share nothing, so none can learn what another has sent.

use super::{lock, user::User};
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
use tacit_protocol::{Hash, MemberId};

/// A blob that nobody has used for this long is deleted.
pub const EXPIRY: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// One user may take this fraction of the quota: one over this number.
const SHARES: u64 = 4;
/// What the smallest file takes on a disk, and so counts for.
const LEAST_BYTES: u64 = 4096;
const MEMBER_FILE: &str = "member";

pub type Owner = [u8; 32];

#[derive(Default)]
struct OwnerIndex {
    member: Option<MemberId>,
    bytes: u64,
    /// Each blob's last use, and its size.
    blobs: BTreeMap<Hash, (SystemTime, u64)>,
    /// The CRC-32 of each blob that this process has hashed.
    checksums: BTreeMap<Hash, u32>,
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
        self.checksums.remove(hash);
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
            let member = fs::read_to_string(index.path().join(MEMBER_FILE)).ok();
            indexes.entry(owner).or_default().member = member.and_then(|text| text.parse().ok());
            for (hash, file) in named(&index.path())? {
                let facts = file.metadata()?;
                indexes.entry(owner).or_default().add(hash, facts.modified()?, facts.len());
            }
        }
        Ok(Self { folder, quota, indexes: Mutex::new(indexes) })
    }

    fn folder_of(&self, owner: &Owner) -> PathBuf {
        self.folder.join(hex::encode(owner))
    }

    fn path(&self, owner: &Owner, hash: &Hash) -> PathBuf {
        self.folder_of(owner).join(hex::encode(hash))
    }

    /// Counts all of `owner`'s blobs against the share of `member`.
    pub fn assign(&self, owner: &Owner, member: MemberId) {
        let mut indexes = lock(&self.indexes);
        if indexes.entry(*owner).or_default().member.replace(member) != Some(member) {
            let folder = self.folder_of(owner);
            let written = fs::create_dir_all(&folder)
                .and_then(|()| fs::write(folder.join(MEMBER_FILE), member.to_string()));
            if let Err(error) = written {
                tracing::warn!("cannot note the member of {}: {error}", hex::encode(owner));
            }
        }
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
            Ok(bytes) if self.is_whole(owner, hash, &bytes) => return Ok(Some(bytes)),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => tracing::warn!("the blob {} was lost or damaged", hex::encode(hash)),
        }
        lock(&self.indexes).entry(*owner).and_modify(|index| self.delete(owner, index, hash));
        Ok(None)
    }

    fn is_whole(&self, owner: &Owner, hash: &Hash, bytes: &[u8]) -> bool {
        let checksum = crc32fast::hash(bytes);
        let known = lock(&self.indexes).get(owner).and_then(|it| it.checksums.get(hash).copied());
        let is_whole = known.map_or_else(|| blob_hash(bytes) == *hash, |known| known == checksum);
        if is_whole && let Some(index) = lock(&self.indexes).get_mut(owner) {
            index.checksums.insert(*hash, checksum);
        }
        is_whole
    }

    pub fn put(&self, owner: &Owner, bytes: &[u8]) -> io::Result<Hash> {
        let hash = blob_hash(bytes);
        self.put_hashed(owner, hash, bytes).map(|()| hash)
    }

    /// Keeps `bytes`, and deletes the stalest blobs of a user over its share, or of all if they
    /// are over the quota.
    pub fn put_hashed(&self, owner: &Owner, hash: Hash, bytes: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(self.folder.join("incoming"))?;
        file.write_all(bytes)?;
        let checksum = crc32fast::hash(bytes);

        let mut indexes = lock(&self.indexes);
        fs::create_dir_all(self.folder_of(owner))?;
        file.persist(self.path(owner, &hash))?;
        let index = indexes.entry(*owner).or_default();
        index.add(hash, SystemTime::now(), bytes.len() as u64);
        index.checksums.insert(hash, checksum);
        let user = User::new(*owner, index.member);
        let is_own = |owner: &Owner, index: &OwnerIndex| User::new(*owner, index.member) == user;
        loop {
            let total: u64 = indexes.values().map(|index| index.bytes).sum();
            let own = indexes.iter().filter(|(owner, index)| is_own(owner, index));
            let is_over_share =
                own.map(|(_, index)| index.bytes).sum::<u64>() * SHARES > self.quota;
            let liable = indexes.iter_mut().filter(|(owner, index)| {
                if is_over_share { is_own(owner, index) } else { total > self.quota }
            });
            let candidates =
                liable.filter_map(|(owner, index)| Some((index.least_recent()?, owner, index)));
            let Some(((_, least_recent), owner, index)) = candidates.min_by_key(|found| found.0)
            else {
                return Ok(());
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
            if index.blobs.is_empty() {
                // Whatever is left is found again at the next start.
                let _ = fs::remove_file(self.folder_of(owner).join(MEMBER_FILE));
                let _ = fs::remove_dir(self.folder_of(owner));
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

    fn put(&self, hash: Hash, bytes: Vec<u8>) -> io::Result<()> {
        self.0.put_hashed(&self.1, hash, &bytes)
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
    fn damage_is_found_in_a_blob_that_was_already_hashed() {
        let (folder, owner) = (tempfile::tempdir().unwrap(), &[1; 32]);
        let open = || Store::open(folder.path(), 1 << 20).unwrap();
        let (read, store) = (open().put(owner, b"whole").unwrap(), open());
        assert!(store.get(owner, &read).unwrap().is_some());
        for hash in [read, store.put(owner, b"other").unwrap()] {
            fs::write(store.path(owner, &hash), b"whale").unwrap();
            assert_eq!(store.get(owner, &hash).unwrap(), None);
        }
    }

    #[test]
    fn a_members_accounts_have_one_share_even_after_a_restart() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::open(folder.path(), 12 * LEAST_BYTES).unwrap();
        let store = open();
        store.assign(&[0; 32], 2);
        let hash = store.put(&[0; 32], b"blob").unwrap();
        for owner in 1..20 {
            let store = open();
            store.assign(&[owner; 32], 1);
            store.put(&[owner; 32], b"blob").unwrap();
        }
        let store = open();
        let held = (1..20).filter(|&owner| store.has(&[owner; 32], &hash)).count();
        assert!(held == 3 && store.has(&[0; 32], &hash));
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
