//! The tokens that let programs call one wallet's service. Only their hashes are kept.

use rand::{Rng, rngs::OsRng};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use std::{collections::BTreeMap, path::PathBuf};
use subtle::ConstantTimeEq;
use tacit_wallet::{Error, Home, files};
use zeroize::Zeroizing;

const VERSION: u32 = 1;
const MAX_NAME: usize = 40;

/// What a caller shows.
pub struct Secret(Zeroizing<String>);

/// A secret's SHA-256. A secret is 256 random bits, so it needs no salt.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Digest(#[serde(with = "hex")] [u8; 32]);

impl Secret {
    pub(crate) fn random() -> Self {
        Self(hex::encode(OsRng.r#gen::<[u8; 32]>()).into())
    }

    /// Its text.
    pub fn expose(&self) -> &str {
        &self.0
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest(Sha256::digest(self.expose()).into())
    }
}

impl Digest {
    pub fn is_of(&self, shown: &str) -> bool {
        self.0.ct_eq(&Sha256::digest(shown)).into()
    }
}

/// What one token allows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// The token's name.
    pub name: String,
    /// By asset, the most that it may pay in one day of UTC, in the asset's units. It may pay no other.
    pub daily_limits: BTreeMap<String, String>,
    /// Whether it may audit the assets that the wallet audits, and approve holders of those that it issues.
    #[serde(default)]
    pub officer: bool,
}

#[derive(Serialize, Deserialize)]
struct Token {
    #[serde(flatten)]
    grant: Grant,
    sha256: Digest,
}

#[derive(Serialize, Deserialize)]
struct TokenFile {
    version: u32,
    tokens: Vec<Token>,
}

/// Fails unless `name` is plain enough for a log. `what` says whose name it is.
pub(crate) fn check_name(what: &str, name: &str) -> Result<(), Error> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if !is_plain || !(1..=MAX_NAME).contains(&name.len()) {
        return Err(Error::Invalid(format!(
            "a {what}'s name is 1 to {MAX_NAME} letters, digits, dashes, dots and underscores"
        )));
    }
    Ok(())
}

/// One wallet's tokens. A change holds from the next call on.
pub struct Tokens(PathBuf);

impl Tokens {
    /// Those of the wallet `name`.
    pub fn of(home: &Home, name: &str) -> Result<Self, Error> {
        home.keystore(name)?;
        Ok(Self(home.wallet_folder(name)?.join("tokens.json")))
    }

    fn read(&self) -> Result<Vec<Token>, Error> {
        Ok(files::read_json::<TokenFile>(&self.0, VERSION)?
            .map(|file| file.tokens)
            .unwrap_or_default())
    }

    fn change<T>(
        &self,
        change: impl FnOnce(&mut Vec<Token>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _lock = files::lock(&self.0.with_extension("lock"))?;
        let mut tokens = self.read()?;
        let result = change(&mut tokens)?;
        files::write_json(&self.0, &TokenFile { version: VERSION, tokens }).map(|()| result)
    }

    /// What each allows, oldest first.
    pub fn list(&self) -> Result<Vec<Grant>, Error> {
        Ok(self.read()?.into_iter().map(|token| token.grant).collect())
    }

    /// Makes a token. Its secret cannot be shown again.
    pub fn add(&self, grant: Grant) -> Result<Secret, Error> {
        check_name("token", &grant.name)?;
        self.change(|tokens| {
            if tokens.iter().any(|token| token.grant.name == grant.name) {
                return Err(Error::Invalid(format!(
                    "a token named {:?} exists already",
                    grant.name
                )));
            }
            let secret = Secret::random();
            tokens.push(Token { grant, sha256: secret.digest() });
            Ok(secret)
        })
    }

    /// Revokes the token `name`, and returns what it allowed.
    pub fn remove(&self, name: &str) -> Result<Grant, Error> {
        self.change(|tokens| {
            let found = tokens.extract_if(.., |token| token.grant.name == name).next();
            found
                .map(|token| token.grant)
                .ok_or_else(|| Error::Invalid(format!("there is no token named {name:?}")))
        })
    }

    /// What the secret `shown` allows, if it is a token's.
    pub(crate) fn grant_of(&self, shown: &str) -> Result<Option<Grant>, Error> {
        Ok(self
            .read()?
            .into_iter()
            .find(|token| token.sha256.is_of(shown))
            .map(|token| token.grant))
    }
}

#[cfg(test)]
#[test]
fn a_token_holds_until_it_is_removed_and_its_secret_is_not_kept() {
    let folder = tempfile::tempdir().unwrap();
    let tokens = Tokens(folder.path().join("tokens.json"));
    let daily_limits = [("EUR".into(), "5.00".into())].into();
    let grant = Grant { name: "erp".into(), daily_limits, officer: false };
    let secret = tokens.add(grant.clone()).unwrap();
    assert!(tokens.add(grant.clone()).is_err_and(|it| it.to_string().contains("exists already")));
    assert!(!std::fs::read_to_string(&tokens.0).unwrap().contains(secret.expose()));
    assert_eq!(tokens.grant_of(secret.expose()).unwrap(), Some(grant));
    assert_eq!(tokens.grant_of(&secret.expose()[1..]).unwrap(), None);
    tokens.remove("erp").unwrap();
    assert_eq!(tokens.grant_of(secret.expose()).unwrap(), None);
}
