//! The folder that holds wallets and settings.

mod contacts;
mod finality;
mod time_zone;

pub use contacts::{Contact, Pin};
pub(crate) use contacts::{ContactIndex, Draft};
pub use time_zone::parse_time_zone;

use crate::{
    Address, Client, Error, Keys, Keystore, Phrase, error::Result, files, spelling::folded,
};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};
use tacit_protocol::Hash;

const SETTINGS_VERSION: u32 = 1;
/// Shorter than any address, so that a payee is never both.
pub(crate) const MAX_NAME: usize = 40;

#[derive(Serialize, Deserialize)]
struct Settings {
    version: u32,
    nodes: Vec<String>,
    /// Pinned at the first connection.
    #[serde(with = "hex")]
    genesis: Hash,
}

/// The folder that holds wallets and settings. It is created on the first write.
#[derive(Clone, Debug)]
pub struct Home(PathBuf, Arc<contacts::ContactCache>);

fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}

impl Home {
    /// The home at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into(), Arc::default())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The folder of the wallet `name`.
    pub fn wallet_folder(&self, name: &str) -> Result<PathBuf> {
        if !is_name(name) {
            return Err(Error::Invalid(format!(
                "a wallet's name is up to {MAX_NAME} letters, digits, dashes, dots and underscores, \
                 and starts with a letter or digit"
            )));
        }
        Ok(self.0.join("wallets").join(name))
    }

    fn keystore_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.wallet_folder(name)?.join("keystore.json"))
    }

    /// Whether there is a wallet `name`. An error if no wallet could be so named.
    pub fn has_wallet(&self, name: &str) -> Result<bool> {
        Ok(self.keystore_path(name)?.exists())
    }

    /// Stores `phrase` as the wallet `name`. It never replaces a wallet.
    pub fn create_wallet(&self, name: &str, phrase: &Phrase, passphrase: &str) -> Result<Keystore> {
        self.store_wallet(name, &Keys::new(phrase), passphrase)
    }

    /// The same, for any `keys`.
    pub fn store_wallet(&self, name: &str, keys: &Keys, passphrase: &str) -> Result<Keystore> {
        self.check_name_is_free(name, &keys.address())?;
        Keystore::create(self.keystore_path(name)?, keys, passphrase)?
            .ok_or_else(|| Error::WalletExists(name.into()))
    }

    /// Fails if a wallet `name` for `address` would make a contact's name mean two accounts.
    pub(crate) fn check_name_is_free(&self, name: &str, address: &Address) -> Result<()> {
        let contacts = self.contacts().unwrap_or_default();
        match contacts.iter().find(|it| folded(&it.name) == folded(name) && it.address != *address)
        {
            Some(contact) => Err(Error::Invalid(format!(
                "{:?} is a contact, with another address; choose another name",
                contact.name
            ))),
            None => Ok(()),
        }
    }

    /// The wallet `name`.
    pub fn keystore(&self, name: &str) -> Result<Keystore> {
        Keystore::open(self.keystore_path(name)?)?.ok_or_else(|| Error::UnknownWallet(name.into()))
    }

    /// The wallets' names, sorted.
    pub fn wallets(&self) -> Result<Vec<String>> {
        let folder = self.0.join("wallets");
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(files::at(&folder))?,
        };
        let mut names: Vec<_> =
            entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        names.retain(|name| self.has_wallet(name).unwrap_or(false));
        names.sort();
        Ok(names)
    }

    fn settings_path(&self) -> PathBuf {
        self.0.join("settings.json")
    }

    /// Makes `nodes`, on the chain `genesis`, this home's network.
    pub fn set_network(&self, nodes: &[String], genesis: Hash) -> Result<()> {
        let settings = Settings { version: SETTINGS_VERSION, nodes: nodes.into(), genesis };
        files::write_json(&self.settings_path(), &settings)
    }

    /// The genesis hash of this home's network, if it has one.
    pub fn genesis(&self) -> Result<Option<Hash>> {
        let settings: Option<Settings> = files::read_json(&self.settings_path(), SETTINGS_VERSION)?;
        Ok(settings.map(|settings| settings.genesis))
    }

    /// The URLs of this home's nodes.
    pub fn nodes(&self) -> Result<Vec<String>> {
        let settings: Option<Settings> = files::read_json(&self.settings_path(), SETTINGS_VERSION)?;
        Ok(settings.map(|settings| settings.nodes).unwrap_or_default())
    }

    /// Connects to `nodes` or, if there are none, to the home's own. The first network that a home
    /// meets becomes its own, and nodes of any other are refused.
    pub async fn connect(&self, nodes: &[String]) -> Result<Client> {
        let settings: Option<Settings> = files::read_json(&self.settings_path(), SETTINGS_VERSION)?;
        match settings {
            Some(own) => {
                let nodes = if nodes.is_empty() { &own.nodes } else { nodes };
                self.follow(nodes, self.trust(own.genesis)?).await
            }
            None if nodes.is_empty() => Err(Error::NoNetwork),
            None => {
                let client = self.follow(nodes, Default::default()).await?;
                self.set_network(nodes, client.genesis())?;
                Ok(client)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_inside_the_home_and_is_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let create = |name| {
            home.create_wallet(name, &Phrase::generate(), "").map(|keystore| keystore.address())
        };
        for name in ["", "..", "../x", "a/b", ".hidden", "-flag", "a b", "a\n"] {
            assert!(matches!(create(name), Err(Error::Invalid(_))), "{name}");
        }
        let address = create("Zoë.2").unwrap();
        assert!(matches!(create("Zoë.2"), Err(Error::WalletExists(_))));
        assert_eq!(home.wallets().unwrap(), ["Zoë.2"]);
        assert_eq!(home.payee("Zoë.2").unwrap(), address);
        assert_eq!(home.payee(&format!(" {address} ")).unwrap(), address);
    }

    #[test]
    fn a_mistyped_address_is_told_from_an_unknown_name() {
        let cause = |payee| Home::at("no-such-home").payee(payee).unwrap_err().to_string();
        assert!(cause("5DfhGyQdFobKM8NsWvEeAKk5EQQgYe9AydgJ7rMB6E1EqRzW").contains("mistyped"));
        assert!(cause("5DfhGyQdFobKM8NsWvEeAKk5EQQgYe9AydgJ7rMB6E1EqRz").contains("mistyped"));
        assert!(cause("mallory").contains("unknown payee") && cause("").contains("unknown payee"));
    }
}
