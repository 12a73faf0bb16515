//! Names for other people's accounts. All of a home's wallets share them.

mod cache;
mod draft;
mod index;

pub(crate) use cache::ContactCache;
pub(crate) use draft::Draft;
pub(crate) use index::ContactIndex;

use crate::{Address, Error, Home, Iban, error::Result, files};
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, path::PathBuf, sync::Arc};
use tacit_protocol::{Epoch, Hash, KeyRef};

const VERSION: u32 = 1;

/// A name for an account.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    /// The name, which matches in any letter case and spacing.
    pub name: String,
    /// The account.
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    pub address: Address,
    /// What payment files call it.
    pub iban: Option<Iban>,
    /// The key that it was last seen with. Only a later one that the account has signed replaces it.
    pub key: Option<Pin>,
}

/// One of an account's keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    /// How many keys the account had before.
    pub epoch: Epoch,
    /// The key's hash.
    #[serde(with = "hex")]
    pub hash: Hash,
}

impl Pin {
    /// Whether `served` is a later key of `account`'s than this one. It fails unless it is that, or the same.
    pub(crate) fn gives_way_to(self, served: Self, account: &Address) -> Result<bool> {
        match self.epoch.cmp(&served.epoch) {
            Ordering::Less => Ok(true),
            Ordering::Equal if self == served => Ok(false),
            Ordering::Equal => {
                Err(Error::Untrusted(format!("another key for {account} than before")))
            }
            Ordering::Greater => Err(Error::OldKey(*account)),
        }
    }
}

impl From<KeyRef> for Pin {
    fn from(KeyRef { epoch, hash }: KeyRef) -> Self {
        Self { epoch, hash }
    }
}

impl Contact {
    /// One with no IBAN, whose key is pinned when it is first paid.
    pub fn new(name: &str, address: Address) -> Self {
        Self { name: name.trim().into(), address, iban: None, key: None }
    }

    /// Takes on `served`, unless it has pinned a key that rules that out.
    fn pin(&mut self, served: Pin) -> Result<()> {
        self.key.map(|pinned| pinned.gives_way_to(served, &self.address)).transpose()?;
        self.key = Some(served);
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct ContactsFile {
    version: u32,
    contacts: Vec<Contact>,
}

impl Home {
    fn contacts_path(&self) -> PathBuf {
        self.path().join("contacts.json")
    }

    /// The contacts, which are read again only if their file has changed.
    pub(crate) fn contact_index(&self) -> Result<Arc<ContactIndex>> {
        let path = self.contacts_path();
        self.1.get(&path, || {
            let file = files::read_json::<ContactsFile>(&path, VERSION)?;
            Ok(ContactIndex::new(file.map(|file| file.contacts).unwrap_or_default()))
        })
    }

    /// The contacts, by name.
    pub fn contacts(&self) -> Result<Vec<Contact>> {
        Ok(self.contact_index()?.all().to_vec())
    }

    /// Up to `most` contacts, by name, from `after` a name on. Each has all the words of `search` in its name, or
    /// has an address or an IBAN that starts with `search`.
    pub fn find_contacts(
        &self,
        search: &str,
        after: Option<&str>,
        most: usize,
    ) -> Result<Vec<Contact>> {
        Ok(self.contact_index()?.find(search, after, most))
    }

    /// Adds `new`, or what it has that its namesake lacks, and returns the contact as it is kept. A name never
    /// changes its account or its IBAN: remove it first.
    pub fn add_contact(&self, new: &Contact) -> Result<Contact> {
        self.change_contacts(|draft| draft.add(new).cloned())
    }

    /// Fails if a contact has pinned another key for `account` than `served`, and else has them all pin it.
    pub(crate) fn pin_contacts(&self, account: &Address, served: Pin) -> Result<()> {
        if self.contact_index()?.of(account).all(|contact| contact.key == Some(served)) {
            return Ok(());
        }
        self.change_contacts(|draft| draft.pin(account, served))
    }

    /// Removes the contact `name`, and returns it.
    pub fn remove_contact(&self, name: &str) -> Result<Contact> {
        self.change_contacts(|draft| draft.remove(name))
    }

    /// Makes all of `change` in one write or, if it fails, none of it.
    pub(crate) fn change_contacts<T>(
        &self,
        change: impl FnOnce(&mut Draft<'_>) -> Result<T>,
    ) -> Result<T> {
        let _lock = files::lock(&self.path().join("contacts.lock"))?;
        let mut draft = Draft::of(self)?;
        let result = change(&mut draft)?;
        let contacts = draft.finish();
        if contacts != self.contact_index()?.all() {
            files::write_json(&self.contacts_path(), &ContactsFile { version: VERSION, contacts })?;
        }
        Ok(result)
    }
}

#[cfg(test)]
#[test]
fn a_name_means_one_account_however_it_is_typed() {
    let folder = tempfile::tempdir().unwrap();
    let (home, [first, second]) = (Home::at(folder.path()), [[1; 32], [2; 32]].map(Address::from));
    let add = |name: &str, address| home.add_contact(&Contact::new(name, address));
    add("Müller GmbH", first).unwrap();
    add("müller gmbh", first).unwrap();
    assert_eq!(home.payee(" MU\u{308}LLER\u{a0} GmbH").unwrap(), first);
    assert!(add("MÜLLER GMBH", second).unwrap_err().to_string().contains("stands for"));
    assert!(add(&first.to_string(), second).is_err() && add(" ", second).is_err());

    add("ann", second).unwrap();
    let create = || home.create_wallet("Ann", &crate::Phrase::generate(), "").map(drop);
    assert!(create().unwrap_err().to_string().contains("is a contact"));
    assert_eq!(home.remove_contact("Ann").unwrap().address, second);
    create().unwrap();
    assert!(add("ANN", second).unwrap_err().to_string().contains("stands for"));
    assert_eq!(home.contacts().unwrap().len(), 1);
}

#[cfg(test)]
#[test]
fn an_iban_means_one_account_and_a_pin_moves_only_forward() {
    let folder = tempfile::tempdir().unwrap();
    let (home, [first, second]) = (Home::at(folder.path()), [[1; 32], [2; 32]].map(Address::from));
    let add = |name, address, iban: &str| {
        home.add_contact(&Contact { iban: iban.parse().ok(), ..Contact::new(name, address) })
    };
    let (german, british) = ("DE89 3704 0044 0532 0130 00", "GB82WEST12345698765432");
    add("supplier", first, "").unwrap();
    add("supplier", first, german).unwrap();
    assert_eq!(add("supplier", first, "").unwrap().iban, Some(german.parse().unwrap()));
    assert!(add("supplier", first, british).unwrap_err().to_string().contains("has the IBAN"));
    assert!(add("other", second, german).unwrap_err().to_string().contains("is the IBAN of"));

    let pin = |epoch, byte| home.pin_contacts(&first, Pin { epoch, hash: [byte; 32] });
    pin(0, 1).and(pin(0, 1)).unwrap();
    assert!(matches!(pin(0, 2), Err(Error::Untrusted(_))));
    pin(1, 2).unwrap();
    assert!(matches!(pin(0, 1), Err(Error::OldKey(_))));
    assert_eq!(home.contacts().unwrap()[0].key, Some(Pin { epoch: 1, hash: [2; 32] }));
}

#[cfg(test)]
#[test]
fn contacts_are_read_once_until_another_process_changes_them() {
    let folder = tempfile::tempdir().unwrap();
    let [home, other] = [Home::at(folder.path()), Home::at(folder.path())];
    assert_eq!(home.contacts().unwrap(), []);
    for byte in 1..=3 {
        other.add_contact(&Contact::new("supplier", [byte; 32].into())).unwrap();
        assert_eq!(home.payee("supplier").unwrap(), Address::from([byte; 32]));
        assert!(Arc::ptr_eq(&home.contact_index().unwrap(), &home.contact_index().unwrap()));
        other.remove_contact("supplier").unwrap();
    }
    std::fs::write(home.contacts_path(), "{").unwrap();
    assert!(matches!(home.contacts(), Err(Error::Damaged(..))));
}
