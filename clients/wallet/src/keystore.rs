//! The file that holds a wallet's secrets, under its passphrase.

use crate::{
    Address, Error, Keys, Phrase,
    error::Result,
    files::{create_json, read_json, write_json},
    passphrase::{Locked, Unopened},
};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// It seals a phrase's entropy.
const ORDINARY: u32 = 1;
/// It seals the encoded keys of a joint or a view-only wallet.
const ANY: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u32,
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    address: Address,
    has_passphrase: bool,
    is_view_only: bool,
    /// Its context is the address.
    #[serde(flatten)]
    secret: Locked,
}

impl Contents {
    fn new(keys: &Keys, passphrase: &str) -> Self {
        let (version, plain) = match keys.signer().and(keys.phrase()) {
            Ok(phrase) => (ORDINARY, phrase.entropy()),
            Err(_) => (ANY, keys.to_bytes()),
        };
        Self {
            version,
            address: keys.address(),
            has_passphrase: !passphrase.is_empty(),
            is_view_only: keys.is_view_only(),
            secret: Locked::new(&plain, &keys.address().0, passphrase),
        }
    }
}

/// A locked wallet.
pub struct Keystore {
    path: PathBuf,
    contents: Contents,
}

impl Keystore {
    /// Writes a new keystore. `None` if the file exists, which is left as it is.
    pub(crate) fn create(path: PathBuf, keys: &Keys, passphrase: &str) -> Result<Option<Self>> {
        let contents = Contents::new(keys, passphrase);
        Ok(create_json(&path, &contents)?.then_some(Self { path, contents }))
    }

    pub(crate) fn open(path: PathBuf) -> Result<Option<Self>> {
        Ok(read_json(&path, ANY)?.map(|contents| Self { path, contents }))
    }

    /// The wallet's address.
    pub fn address(&self) -> Address {
        self.contents.address
    }

    /// Whether unlocking needs a passphrase. If not, any is accepted.
    pub fn has_passphrase(&self) -> bool {
        self.contents.has_passphrase
    }

    /// Whether the wallet only reads.
    pub fn is_view_only(&self) -> bool {
        self.contents.is_view_only
    }

    /// Whether it is a joint account's wallet, and more than a view-only copy of one.
    pub fn is_joint(&self) -> bool {
        self.contents.version == ANY && !self.contents.is_view_only
    }

    /// The wallet's keys.
    pub fn unlock(&self, passphrase: &str) -> Result<Keys> {
        let Contents { version, address, has_passphrase, secret, .. } = &self.contents;
        let damaged = |why: &str| Error::Damaged(self.path.clone(), why.into());
        let plain = secret.open(&address.0, if *has_passphrase { passphrase } else { "" });
        let plain = plain.map_err(|why| match why {
            Unopened::TooCostly => damaged("its Argon2id cost is out of bounds"),
            Unopened::Inauthentic if *has_passphrase => Error::WrongPassphrase,
            Unopened::Inauthentic => damaged("it fails its authentication"),
        })?;
        let keys = match *version {
            ANY => Keys::from_bytes(&plain),
            _ => Phrase::from_entropy(&plain).as_ref().map(Keys::new),
        };
        keys.filter(|keys| keys.address() == *address).ok_or_else(|| damaged("it holds no keys"))
    }

    /// Replaces the passphrase, in one atomic write. An empty `new` removes it.
    pub fn change_passphrase(&mut self, old: &str, new: &str) -> Result<()> {
        let contents = Contents::new(&self.unlock(old)?, new);
        write_json(&self.path, &contents)?;
        self.contents = contents;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::*;
    use std::fs;

    #[test]
    fn only_the_current_passphrase_unlocks() {
        let (folder, phrase) = (tempfile::tempdir().unwrap(), Phrase::generate());
        let (home, address) = (Home::at(folder.path()), Keys::new(&phrase).address());
        let mut keystore = home.create_wallet("a", &phrase, "caf\u{e9}").unwrap();
        let unlock =
            |passphrase| home.keystore("a").unwrap().unlock(passphrase).map(|keys| keys.address());
        assert_eq!(unlock("cafe\u{301}").unwrap(), address);
        assert!(matches!(unlock("cafe"), Err(Error::WrongPassphrase)));
        assert!(matches!(keystore.change_passphrase("", "new"), Err(Error::WrongPassphrase)));

        keystore.change_passphrase("caf\u{e9}", "new").unwrap();
        assert!(matches!(unlock("caf\u{e9}"), Err(Error::WrongPassphrase)));
        assert_eq!(unlock("new").unwrap(), address);
        let file = fs::read_to_string(&keystore.path).unwrap();
        assert!(!file.contains(&hex::encode(phrase.entropy())) && !file.contains(&*phrase.words()));
    }

    #[test]
    fn a_locked_wallet_tells_whether_it_is_joint() {
        let folder = tempfile::tempdir().unwrap();
        let (home, phrase) = (Home::at(folder.path()), Phrase::generate());
        let joint = Keys::joint(&phrase, 2, &[[1u8; 32], [2; 32]].map(Address::from)).unwrap();
        let is_joint = |name, keys: &Keys| home.store_wallet(name, keys, "").unwrap().is_joint();
        assert!(is_joint("joint", &joint));
        assert!(!is_joint("own", &Keys::new(&phrase)));
        assert!(!is_joint("copy", &joint.view(0).unwrap()));
    }

    #[test]
    fn a_damaged_or_newer_file_is_named_as_such() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let path = home.create_wallet("a", &Phrase::generate(), "").unwrap().path;
        let sound = fs::read_to_string(&path).unwrap();
        for (text, cause) in [
            (sound[..50].to_string(), "is damaged"),
            (sound.replace("\"version\": 1", "\"version\": 3"), "needs a newer Tacit"),
            (sound.replace("\"memory_kib\": 8", "\"memory_kib\": 4000000000"), "out of bounds"),
            (sound.replace("\"passes\": 1", "\"passes\": 2"), "fails its authentication"),
        ] {
            fs::write(&path, text).unwrap();
            let error = home.keystore("a").and_then(|keystore| keystore.unlock("")).err().unwrap();
            assert!(error.to_string().contains(cause), "{error}");
        }
        fs::write(&path, format!("\u{feff}{}", sound.replace('\n', "\r\n"))).unwrap();
        assert!(home.keystore("a").unwrap().unlock("").is_ok());
    }
}
