//! A validator's secret keys, encrypted under the member's passphrase as its wallets are.
//!
//! Each key has a file, which is named for the key's use and its public half, as in the SDK's keystore.
//! The first release wrote the SDK's plain files. An encrypted one has `.json` after the same name.

use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    fs,
    io::{self, ErrorKind, PipeReader, Write},
    path::PathBuf,
};
use tacit_wallet::{Address, Home, Locked, Unopened, files};
use zeroize::Zeroizing;

const VERSION: u32 = 1;
/// A key signs blocks or votes. These are the SDK's names for the two.
pub const AURA: &str = "aura";
pub const GRANDPA: &str = "gran";
/// The pipe is filled before the node starts to read, so the keys must fit in it. Dozens of pairs do.
const PIPE_BYTES: usize = 8192;

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u32,
    has_passphrase: bool,
    secret: Locked,
}

/// An unlocked key.
struct Key {
    name: String,
    purpose: &'static str,
    /// In the SDK's notation.
    secret: Zeroizing<String>,
}

/// What the file `name` holds a key for, if it holds one.
fn purpose(name: &str) -> Option<&'static str> {
    let bytes = hex::decode(name).ok()?;
    [AURA, GRANDPA].into_iter().find(|it| bytes.len() == 36 && bytes.starts_with(it.as_bytes()))
}

/// The validator keys in one home: the current ones, and those that they replaced.
pub struct ValidatorKeystore {
    folder: PathBuf,
}

impl ValidatorKeystore {
    /// The keys of `home`, of which there may be none.
    pub fn of(home: &Home) -> Self {
        Self { folder: home.path().join("validator-keys") }
    }

    /// Whether it holds no key.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.names()?.is_empty())
    }

    /// Whether any key needs a passphrase.
    pub fn has_passphrase(&self) -> Result<bool> {
        self.any_key(|name| self.is_encrypted(name))
    }

    /// Whether any key can be read without a passphrase.
    pub fn is_exposed(&self) -> Result<bool> {
        self.any_key(|name| Ok(self.folder.join(name).exists() || !self.is_encrypted(name)?))
    }

    /// Fails unless `passphrase` opens every key that needs one.
    pub fn check(&self, passphrase: &str) -> Result<()> {
        self.unlock(&[passphrase]).map(drop)
    }

    /// Encrypts every key under `new`, and deletes its plain file. If that is interrupted, the same call
    /// finishes it.
    pub fn change_passphrase(&self, old: &str, new: &str) -> Result<()> {
        for Key { name, secret, .. } in self.unlock(&[old, new])? {
            self.write(&name, &secret, new)?;
            let plain = self.folder.join(&name);
            if plain.exists() {
                fs::remove_file(&plain).map_err(files::at(&plain))?;
            }
        }
        Ok(())
    }

    /// A pipe that holds the unlocked keys, for the standard input of `tacit-node --keys-from-stdin`.
    pub fn pipe(&self, passphrase: &str) -> Result<PipeReader> {
        let mut text = Zeroizing::new(String::with_capacity(PIPE_BYTES));
        for Key { purpose, secret, .. } in self.unlock(&[passphrase])? {
            text.extend([purpose, " ", secret.as_str(), "\n"]);
        }
        if text.len() > PIPE_BYTES {
            return Err(Error::Invalid(format!(
                "{:?} holds too many keys; move out those that motions have replaced",
                self.folder
            )));
        }
        let fill = || -> io::Result<PipeReader> {
            let (reader, mut writer) = io::pipe()?;
            writer.write_all(text.as_bytes()).map(|()| reader)
        };
        fill().map_err(files::at(&self.folder))
    }

    /// Keeps a new key, whose public half is `key`.
    pub(crate) fn add(
        &self,
        purpose: &str,
        key: &Address,
        seed: &[u8; 32],
        passphrase: &str,
    ) -> Result<()> {
        let secret = Zeroizing::new(["0x", Zeroizing::new(hex::encode(seed)).as_str()].concat());
        self.write(&(hex::encode(purpose) + &hex::encode(key.0)), &secret, passphrase)
    }

    fn names(&self) -> Result<BTreeSet<String>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(BTreeSet::new()),
            entries => entries.map_err(files::at(&self.folder))?,
        };
        let mut names = BTreeSet::new();
        for entry in entries {
            let file = entry.map_err(files::at(&self.folder))?.file_name();
            let name = file.to_str().map(|file| file.strip_suffix(".json").unwrap_or(file));
            names.extend(name.filter(|name| purpose(name).is_some()).map(String::from));
        }
        Ok(names)
    }

    fn any_key(&self, test: impl Fn(&str) -> Result<bool>) -> Result<bool> {
        self.names()?.iter().try_fold(false, |found, name| Ok(found || test(name)?))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.json"))
    }

    fn contents(&self, name: &str) -> Result<Option<Contents>> {
        files::read_json(&self.path(name), VERSION)
    }

    fn is_encrypted(&self, name: &str) -> Result<bool> {
        Ok(self.contents(name)?.is_some_and(|contents| contents.has_passphrase))
    }

    fn write(&self, name: &str, secret: &str, passphrase: &str) -> Result<()> {
        let secret = Locked::new(secret.as_bytes(), name.as_bytes(), passphrase);
        let contents =
            Contents { version: VERSION, has_passphrase: !passphrase.is_empty(), secret };
        files::write_json(&self.path(name), &contents)
    }

    /// Every key, each opened with the first of `passphrases` that fits it.
    fn unlock(&self, passphrases: &[&str]) -> Result<Vec<Key>> {
        let mut keys = Vec::new();
        for name in self.names()? {
            let Some(purpose) = purpose(&name) else { continue };
            let secret = match self.contents(&name)? {
                Some(contents) => self.decrypt(&name, &contents, passphrases)?,
                None => self.read_plain(&name)?,
            };
            keys.push(Key { name, purpose, secret });
        }
        Ok(keys)
    }

    fn decrypt(
        &self,
        name: &str,
        contents: &Contents,
        passphrases: &[&str],
    ) -> Result<Zeroizing<String>> {
        let damaged = |why: &str| Error::Damaged(self.path(name), why.into());
        let candidates: &[&str] = if contents.has_passphrase { passphrases } else { &[""] };
        for passphrase in candidates {
            match contents.secret.open(name.as_bytes(), passphrase) {
                Ok(plain) => {
                    return files::decode_text(&plain).ok_or_else(|| damaged("it holds no key"));
                }
                Err(Unopened::TooCostly) => {
                    return Err(damaged("its Argon2id cost is out of bounds"));
                }
                Err(Unopened::Inauthentic) => {}
            }
        }
        Err(match contents.has_passphrase {
            true => Error::WrongPassphrase,
            false => damaged("it fails its authentication"),
        })
    }

    fn read_plain(&self, name: &str) -> Result<Zeroizing<String>> {
        let path = self.folder.join(name);
        let json = Zeroizing::new(fs::read(&path).map_err(files::at(&path))?);
        // Serde's own message could quote the secret.
        let secret = serde_json::from_slice::<String>(&json).map(Zeroizing::new);
        secret.map_err(|_| Error::Damaged(path, "it holds no key".into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piped(keys: &ValidatorKeystore, passphrase: &str) -> Result<String> {
        Ok(io::read_to_string(keys.pipe(passphrase)?).unwrap())
    }

    fn on_disk(keys: &ValidatorKeystore) -> String {
        let entries = fs::read_dir(&keys.folder).unwrap();
        entries.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
    }

    #[test]
    fn only_the_current_passphrase_unlocks() {
        let folder = tempfile::tempdir().unwrap();
        let (keys, seed) =
            (ValidatorKeystore::of(&Home::at(folder.path())), hex::encode([7u8; 32]));
        assert!(keys.is_empty().unwrap());
        keys.add(AURA, &[1; 32].into(), &[7; 32], "old").unwrap();
        assert!(!on_disk(&keys).contains(&seed) && !keys.is_exposed().unwrap());
        assert!(matches!(keys.change_passphrase("", "new"), Err(Error::WrongPassphrase)));

        // As if a change of passphrase had stopped between the two keys.
        keys.add(GRANDPA, &[2; 32].into(), &[7; 32], "new").unwrap();
        keys.change_passphrase("old", "new").unwrap();
        assert!(matches!(piped(&keys, "old"), Err(Error::WrongPassphrase)));
        assert_eq!(piped(&keys, "new").unwrap(), format!("aura 0x{seed}\ngran 0x{seed}\n"));
    }

    #[test]
    fn the_first_release_s_plain_keys_open_and_are_deleted_once_encrypted() {
        let folder = tempfile::tempdir().unwrap();
        let (keys, seed) =
            (ValidatorKeystore::of(&Home::at(folder.path())), hex::encode([7u8; 32]));
        let plain = keys.folder.join(hex::encode(GRANDPA) + &hex::encode([1u8; 32]));
        files::create_secret(&plain, format!("\"0x{seed}\"").as_bytes()).unwrap();
        assert!(keys.is_exposed().unwrap() && !keys.has_passphrase().unwrap());
        assert_eq!(piped(&keys, "").unwrap(), format!("gran 0x{seed}\n"));

        keys.change_passphrase("new", "new").unwrap();
        assert!(!plain.exists() && !on_disk(&keys).contains(&seed));
        assert!(!keys.is_exposed().unwrap() && keys.has_passphrase().unwrap());
        assert_eq!(piped(&keys, "new").unwrap(), format!("gran 0x{seed}\n"));
    }
}
