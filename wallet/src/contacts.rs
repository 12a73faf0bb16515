//! Names for other people's accounts. All of a home's wallets share them.

use crate::{Address, Error, Home, error::Result, files};
use codec::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::fs::File;
use unicode_normalization::UnicodeNormalization;

const VERSION: u32 = 1;
/// As in an ISO 20022 party's name.
const MAX_NAME: usize = 140;

/// A name for an account.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
pub struct Contact {
    /// The name, which matches in any letter case and spacing.
    pub name: String,
    /// The account.
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    pub address: Address,
}

#[derive(Serialize, Deserialize)]
struct Book {
    version: u32,
    contacts: Vec<Contact>,
}

fn folded(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase().nfkc().collect()
}

impl Home {
    /// The contacts, by name.
    pub fn contacts(&self) -> Result<Vec<Contact>> {
        let book = files::read_json::<Book>(&self.path().join("contacts.json"), VERSION)?;
        Ok(book.map(|book| book.contacts).unwrap_or_default())
    }

    /// The contact `name`.
    pub fn contact(&self, name: &str) -> Result<Option<Contact>> {
        let name = folded(name);
        Ok(self.contacts()?.into_iter().find(|contact| folded(&contact.name) == name))
    }

    /// Adds `new`, unless it is there. A name never changes its account: remove it first.
    pub fn add_contact(&self, new: &Contact) -> Result<()> {
        let name = new.name.trim();
        let is_name = (1..=MAX_NAME).contains(&name.chars().count())
            && !name.contains(char::is_control)
            && tacit_client::address::parse(name).is_none();
        if !is_name {
            return Err(Error::Invalid(format!(
                "a contact's name is 1 to {MAX_NAME} characters, with no control characters, and is no address"
            )));
        }
        let taken = |address| Error::Invalid(format!("{name:?} stands for {address} already"));
        if self.has_wallet(name).unwrap_or(false) && self.keystore(name)?.address() != new.address {
            return Err(taken(self.keystore(name)?.address()));
        }
        self.change_contacts(|contacts| {
            match contacts.binary_search_by_key(&folded(name), |contact| folded(&contact.name)) {
                Ok(at) if contacts[at].address != new.address => {
                    return Err(taken(contacts[at].address));
                }
                Ok(_) => {}
                Err(at) => contacts.insert(at, Contact { name: name.into(), ..new.clone() }),
            }
            Ok(())
        })
    }

    /// Removes the contact `name`, and returns it.
    pub fn remove_contact(&self, name: &str) -> Result<Contact> {
        self.change_contacts(|contacts| {
            let found = contacts.extract_if(.., |it| folded(&it.name) == folded(name)).next();
            found.ok_or_else(|| Error::Invalid(format!("there is no contact named {name:?}")))
        })
    }

    fn change_contacts<T>(&self, change: impl FnOnce(&mut Vec<Contact>) -> Result<T>) -> Result<T> {
        files::create_folder(self.path())?;
        let path = self.path().join("contacts.lock");
        let _lock = File::create(&path)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(files::at(&path))?;
        let mut contacts = self.contacts()?;
        contacts.sort_by_cached_key(|contact| folded(&contact.name));
        let result = change(&mut contacts)?;
        files::write_json(
            &self.path().join("contacts.json"),
            &Book { version: VERSION, contacts },
        )?;
        Ok(result)
    }
}

#[cfg(test)]
#[test]
fn a_name_means_one_account_however_it_is_typed() {
    let folder = tempfile::tempdir().unwrap();
    let (home, [first, second]) = (Home::at(folder.path()), [[1; 32], [2; 32]].map(Address::from));
    let add = |name: &str, address| home.add_contact(&Contact { name: name.into(), address });
    add("Müller GmbH", first).unwrap();
    add("müller gmbh", first).unwrap();
    assert_eq!(home.payee(" MU\u{308}LLER\u{a0} GmbH").unwrap(), first);
    assert!(add("MÜLLER GMBH", second).unwrap_err().to_string().contains("stands for"));
    assert!(add(&first.to_string(), second).is_err() && add(" ", second).is_err());

    add("ann", second).unwrap();
    home.create_wallet("ann", &crate::Phrase::generate(), "").unwrap();
    assert!(home.payee("ann").unwrap_err().to_string().contains("both a wallet and"));
    assert_eq!(home.remove_contact("Ann").unwrap().address, second);
    assert_eq!(home.contacts().unwrap().len(), 1);
}
