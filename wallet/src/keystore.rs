//! The file that holds a wallet's phrase, encrypted under a key from Argon2id.

use crate::{
    Address, Error, Keys, Phrase,
    error::Result,
    files::{create_json, read_json, write_json},
    sealed::SealingKey,
};
use argon2::{Algorithm, Argon2, Params, Version};
use rand::{Rng, rngs::OsRng};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

const VERSION: u32 = 1;
/// RFC 9106's second recommendation: 64 MiB, three passes, four lanes.
const COST: Cost = Cost { memory_kib: 64 * 1024, passes: 3, lanes: 4 };
/// Stretching an empty passphrase would protect nothing.
const NO_COST: Cost = Cost { memory_kib: 8, passes: 1, lanes: 1 };
/// A damaged file must not take the machine's memory or time.
const MAX_COST: Cost = Cost { memory_kib: 2 * 1024 * 1024, passes: 32, lanes: 64 };

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Cost {
    memory_kib: u32,
    passes: u32,
    lanes: u32,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u32,
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    address: Address,
    has_passphrase: bool,
    argon2id: Cost,
    #[serde(with = "hex")]
    salt: [u8; 16],
    /// The phrase's entropy, sealed with the address as its context.
    #[serde(with = "hex")]
    sealed: Vec<u8>,
}

/// `None` if the cost is out of bounds.
fn stretch(
    passphrase: &str,
    Cost { memory_kib, passes, lanes }: Cost,
    salt: &[u8],
) -> Option<SealingKey> {
    let is_bounded =
        memory_kib <= MAX_COST.memory_kib && passes <= MAX_COST.passes && lanes <= MAX_COST.lanes;
    let params = is_bounded.then(|| Params::new(memory_kib, passes, lanes, None))?.ok()?;
    // Keyboards differ in how they encode one accented letter.
    let passphrase = Zeroizing::new(passphrase.nfkd().collect::<String>());
    let mut key = Zeroizing::new([0; 32]);
    let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
    argon2.hash_password_into(passphrase.as_bytes(), salt, &mut *key).ok()?;
    Some(SealingKey(key))
}

impl Contents {
    fn new(phrase: &Phrase, passphrase: &str) -> Self {
        let (address, has_passphrase) = (Keys::new(phrase).address(), !passphrase.is_empty());
        let (argon2id, salt): (_, [u8; 16]) =
            (if has_passphrase { COST } else { NO_COST }, OsRng.r#gen());
        let key = stretch(passphrase, argon2id, &salt).expect("our own costs are in bounds");
        let sealed = key.seal(&phrase.entropy(), &address.0);
        Self { version: VERSION, address, has_passphrase, argon2id, salt, sealed }
    }
}

/// A locked wallet.
pub struct Keystore {
    path: PathBuf,
    contents: Contents,
}

impl Keystore {
    /// Writes a new keystore. `None` if the file exists, which is left as it is.
    pub(crate) fn create(path: PathBuf, phrase: &Phrase, passphrase: &str) -> Result<Option<Self>> {
        let contents = Contents::new(phrase, passphrase);
        Ok(create_json(&path, &contents)?.then_some(Self { path, contents }))
    }

    pub(crate) fn open(path: PathBuf) -> Result<Option<Self>> {
        Ok(read_json(&path, VERSION)?.map(|contents| Self { path, contents }))
    }

    /// The wallet's address.
    pub fn address(&self) -> Address {
        self.contents.address
    }

    /// Whether unlocking needs a passphrase. If not, any is accepted.
    pub fn has_passphrase(&self) -> bool {
        self.contents.has_passphrase
    }

    /// The wallet's keys.
    pub fn unlock(&self, passphrase: &str) -> Result<Keys> {
        Ok(Keys::new(&self.phrase(passphrase)?))
    }

    /// Replaces the passphrase, in one atomic write. An empty `new` removes it.
    pub fn change_passphrase(&mut self, old: &str, new: &str) -> Result<()> {
        let contents = Contents::new(&self.phrase(old)?, new);
        write_json(&self.path, &contents)?;
        self.contents = contents;
        Ok(())
    }

    fn phrase(&self, passphrase: &str) -> Result<Phrase> {
        let Contents { address, has_passphrase, argon2id, salt, sealed, .. } = &self.contents;
        let damaged = |why: &str| Error::Damaged(self.path.clone(), why.into());
        let key = stretch(if *has_passphrase { passphrase } else { "" }, *argon2id, salt);
        match key
            .ok_or_else(|| damaged("its Argon2id cost is out of bounds"))?
            .open(sealed, &address.0)
        {
            Some(entropy) => {
                Phrase::from_entropy(&entropy).ok_or_else(|| damaged("it holds no phrase"))
            }
            None if *has_passphrase => Err(Error::WrongPassphrase),
            None => Err(damaged("it fails its authentication")),
        }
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
    fn a_damaged_or_newer_file_is_named_as_such() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let path = home.create_wallet("a", &Phrase::generate(), "").unwrap().path;
        let sound = fs::read_to_string(&path).unwrap();
        for (text, cause) in [
            (sound[..50].to_string(), "is damaged"),
            (sound.replace("\"version\": 1", "\"version\": 2"), "needs a newer Tacit"),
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
