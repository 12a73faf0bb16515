//! Proving keys from a ceremony.

use super::{ProvingKey, file_hash};
use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::PathBuf,
};
use tacit_protocol::{Hash, StatementKind};

/// A folder of checked proving keys. Each file's name holds its verifying key's id, and its own hash.
#[derive(Clone, Debug)]
pub struct KeyStore(PathBuf);

fn prefix(kind: StatementKind, id: &Hash) -> String {
    format!("{}-{}-", kind.name(), hex::encode(id))
}

impl KeyStore {
    /// The keys in `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Keeps `key`, and mends a damaged copy of it.
    pub fn install(&self, key: &ProvingKey) -> io::Result<()> {
        let bytes = key.to_bytes();
        let name = prefix(key.verifying_key().kind, &key.id()) + &file_hash(&bytes) + ".key";
        fs::create_dir_all(&self.0)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(&bytes)?;
        file.persist(self.0.join(name))?;
        Ok(())
    }

    /// Whether a key for the verifying key `id` was installed. It may have been damaged since.
    pub fn has(&self, kind: StatementKind, id: &Hash) -> bool {
        let (mut files, prefix) =
            (fs::read_dir(&self.0).into_iter().flatten().flatten(), prefix(kind, id));
        files.any(|file| file.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()))
    }

    /// The proving key for the verifying key `id`, unless it is missing or damaged.
    pub fn load(&self, kind: StatementKind, id: &Hash) -> io::Result<Option<ProvingKey>> {
        let files = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            files => files?,
        };
        for file in files {
            let (file, prefix) = (file?, prefix(kind, id));
            let name = file.file_name();
            let pin =
                name.to_str().and_then(|name| name.strip_prefix(&prefix)?.strip_suffix(".key"));
            if let Some(pin) = pin
                && let bytes = fs::read(file.path())?
                && file_hash(&bytes) == pin
            {
                return Ok(ProvingKey::from_pinned_bytes(&bytes).filter(|key| key.id() == *id));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::KeyCache;

    #[test]
    fn a_key_is_found_by_its_id_until_it_is_damaged() {
        let (folder, kind) = (tempfile::tempdir().unwrap(), StatementKind::Withdraw);
        let key = KeyCache::from_environment().load(kind).unwrap();
        let store = KeyStore::at(folder.path().join("keys"));
        let has = |id| store.load(kind, &id).unwrap().is_some();
        assert!(!has(key.id()) && !store.has(kind, &key.id()));
        store.install(&key).unwrap();
        assert!(has(key.id()) && !has([0; 32]));
        assert!(store.has(kind, &key.id()) && !store.has(kind, &[0; 32]));

        let path = fs::read_dir(&store.0).unwrap().next().unwrap().unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(path, bytes).unwrap();
        assert!(!has(key.id()));
        store.install(&key).unwrap();
        assert!(has(key.id()));
    }
}
