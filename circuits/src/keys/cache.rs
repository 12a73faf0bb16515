//! Generates the development keys once, and keeps them on disk.

use crate::{
    keys::ProvingKey,
    samples::{self, with_sample},
};
use std::{
    env, fs,
    io::{self, Write},
    path::PathBuf,
};
use tacit_protocol::StatementKind;

/// The BLAKE2b-256 hash of each statement's key file, which holds the verifying key too.
const fn pin(kind: StatementKind) -> &'static str {
    match kind {
        StatementKind::Register => {
            "7697f9c28296e60cb44520b18239bfd9c93eff2e06b26b6ff10468e88d4c5a79"
        }
        StatementKind::Transfer => {
            "17b8c6685f26bd9a994931884af373ff6086ceed17c8840f1e85bc195dfb8771"
        }
        StatementKind::Refresh => {
            "1803e96abe68eadcc9705b3369593ba7240883be6a5e4a6405e26084a3ade4cc"
        }
        StatementKind::Withdraw => {
            "2039f21874d1a378dbae3d4192db1b89e52fb31ac2ea065fb87877dad7eebbe2"
        }
        StatementKind::Disclose => {
            "6c8b6493c82dacb551f6f03b2f4d82cd189c6d1bce2463364f5ba2656147b4c3"
        }
        StatementKind::SmallBundle => {
            "84db9a4a6bd1c2df82787d7c0a40b8697ede132ab372fa98cd7e907e72f3e803"
        }
        StatementKind::LargeBundle => {
            "1712ab9bb48c701eff40f8c74cc46e1381189da8025df5255c00295777b1a95c"
        }
    }
}

/// Why a development key could not be had.
#[derive(Debug, thiserror::Error)]
pub enum CacheError {
    /// The cache's folder cannot be written.
    #[error("cannot keep proving keys in {0:?} (set TACIT_CACHE to move them): {1}")]
    Io(PathBuf, #[source] io::Error),
    /// A circuit changed and its pin did not.
    #[error("the {name} key does not match its pin: its hash is {hash}")]
    Unpinned {
        /// The statement.
        name: &'static str,
        /// The hash of the key's file.
        hash: String,
    },
}

/// A folder of development keys, which it generates when they are missing or damaged.
#[derive(Clone, Debug)]
pub struct KeyCache(PathBuf);

impl KeyCache {
    /// Keeps keys in `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Keeps keys under `$TACIT_CACHE`, or else `~/.cache/tacit`.
    pub fn from_environment() -> Self {
        let default = || env::home_dir().unwrap_or_default().join(".cache/tacit");
        Self(env::var_os("TACIT_CACHE").map_or_else(default, PathBuf::from).join("keys"))
    }

    /// Whether [`Self::load`] will find a file for `kind`, and so take no seconds to make one.
    pub fn has(&self, kind: StatementKind) -> bool {
        self.path(kind).exists()
    }

    /// The proving key of `kind`, checked against its pin.
    pub fn load(&self, kind: StatementKind) -> Result<ProvingKey, CacheError> {
        if let Some(key) = self.read(kind) {
            return Ok(key);
        }
        let failed = |error| CacheError::Io(self.0.clone(), error);
        let _one_generator = self.lock().map_err(failed)?;
        if let Some(key) = self.read(kind) {
            return Ok(key);
        }
        let key = generate(kind);
        let bytes = key.to_bytes();
        let hash = file_hash(&bytes);
        if hash != pin(kind) {
            return Err(CacheError::Unpinned { name: kind.name(), hash });
        }
        self.write(kind, &bytes).map_err(failed)?;
        Ok(key)
    }

    fn path(&self, kind: StatementKind) -> PathBuf {
        self.0.join(format!("{}-{:.16}.key", kind.name(), pin(kind)))
    }

    fn lock(&self) -> io::Result<fs::File> {
        fs::create_dir_all(&self.0)?;
        let file = fs::File::create(self.0.join("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn read(&self, kind: StatementKind) -> Option<ProvingKey> {
        let bytes = fs::read(self.path(kind)).ok()?;
        let is_pinned = file_hash(&bytes) == pin(kind);
        is_pinned.then(|| ProvingKey::from_pinned_bytes(&bytes))?
    }

    fn write(&self, kind: StatementKind, bytes: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(bytes)?;
        file.persist(self.path(kind))?;
        Ok(())
    }
}

/// The BLAKE2b-256 hash of a key's file, in hex.
pub fn file_hash(bytes: &[u8]) -> String {
    hex::encode(blake2b_simd::Params::new().hash_length(32).hash(bytes))
}

fn generate(kind: StatementKind) -> ProvingKey {
    with_sample!(kind, ProvingKey::generate, &mut super::development::randomness())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_circuit_still_gives_its_pinned_keys() {
        let folder = tempfile::tempdir().unwrap();
        let loaded = StatementKind::ALL.map(|kind| KeyCache::at(folder.path()).load(kind));
        let errors: Vec<_> = loaded.iter().filter_map(|key| key.as_ref().err()).collect();
        assert!(errors.is_empty(), "{errors:#?}");
        for key in loaded.into_iter().flatten() {
            let key = key.verifying_key();
            assert!(crate::keys::development::contains(key) && key.is_valid());
        }
    }

    #[test]
    fn a_damaged_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, kind) = (KeyCache::at(folder.path()), StatementKind::Withdraw);
        let sound = cache.load(kind).unwrap().to_bytes();
        let mut damaged = sound.clone();
        *damaged.last_mut().unwrap() ^= 1;
        fs::write(cache.path(kind), damaged).unwrap();
        assert!(cache.load(kind).unwrap().to_bytes() == sound);
        assert!(fs::read(cache.path(kind)).unwrap() == sound);
    }
}
