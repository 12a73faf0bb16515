//! Names for other people's accounts. All of a home's wallets share them.

use crate::{Address, Error, Home, Iban, error::Result, files, spelling::folded};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use tacit_protocol::{Epoch, Hash, KeyRef};

const VERSION: u32 = 1;
/// As in an ISO 20022 party's name.
const MAX_NAME: usize = 140;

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

    /// Takes on `served`, unless it has pinned that already.
    fn pin(&mut self, served: Pin) -> Result<bool> {
        let is_new =
            self.key.map_or(Ok(true), |pinned| pinned.gives_way_to(served, &self.address))?;
        self.key = Some(served);
        Ok(is_new)
    }
}

#[derive(Serialize, Deserialize)]
struct ContactsFile {
    version: u32,
    contacts: Vec<Contact>,
}

impl Home {
    /// The contacts, by name.
    pub fn contacts(&self) -> Result<Vec<Contact>> {
        let file = files::read_json::<ContactsFile>(&self.path().join("contacts.json"), VERSION)?;
        Ok(file.map(|file| file.contacts).unwrap_or_default())
    }

    /// Adds `new`, or what it has that its namesake lacks, and returns the contact as it is kept. A name never
    /// changes its account or its IBAN: remove it first.
    pub fn add_contact(&self, new: &Contact) -> Result<Contact> {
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
        for wallet in self.wallets()?.iter().filter(|wallet| folded(wallet) == folded(name)) {
            let address = self.keystore(wallet)?.address();
            if address != new.address {
                return Err(taken(address));
            }
        }
        self.change_contacts(|contacts| {
            if let Some(iban) = &new.iban
                && let Some(other) = contacts.iter().find(|it| it.iban == new.iban && it.address != new.address)
            {
                return Err(Error::Invalid(format!("{iban} is the IBAN of {:?} already", other.name)));
            }
            let found = contacts.binary_search_by_key(&folded(name), |contact| folded(&contact.name));
            let at = found.unwrap_or_else(|at| {
                contacts.insert(at, Contact::new(name, new.address));
                at
            });
            let contact = &mut contacts[at];
            if contact.address != new.address {
                return Err(taken(contact.address));
            }
            match (&contact.iban, &new.iban) {
                (Some(old), Some(new)) if old != new => {
                    return Err(Error::Invalid(format!(
                        "{name:?} has the IBAN {old}; remove the contact first, or add the new IBAN under another name"
                    )));
                }
                (None, iban) => contact.iban.clone_from(iban),
                _ => {}
            }
            new.key.map(|key| contact.pin(key)).transpose()?;
            Ok(contact.clone())
        })
    }

    /// Fails if a contact has pinned another key for `account` than `served`, and else has them all pin it.
    pub(crate) fn pin_contacts(&self, account: &Address, served: Pin) -> Result<()> {
        let pin_all = |contacts: &mut Vec<Contact>| {
            let mut own = contacts.iter_mut().filter(|contact| contact.address == *account);
            own.try_fold(false, |is_changed, contact| Ok(contact.pin(served)? || is_changed))
        };
        if pin_all(&mut self.contacts()?)? {
            self.change_contacts(pin_all)?;
        }
        Ok(())
    }

    /// Removes the contact `name`, and returns it.
    pub fn remove_contact(&self, name: &str) -> Result<Contact> {
        self.change_contacts(|contacts| {
            let found = contacts.extract_if(.., |it| folded(&it.name) == folded(name)).next();
            found.ok_or_else(|| Error::Invalid(format!("there is no contact named {name:?}")))
        })
    }

    fn change_contacts<T>(&self, change: impl FnOnce(&mut Vec<Contact>) -> Result<T>) -> Result<T> {
        let _lock = files::lock(&self.path().join("contacts.lock"))?;
        let mut contacts = self.contacts()?;
        contacts.sort_by_cached_key(|contact| folded(&contact.name));
        let result = change(&mut contacts)?;
        files::write_json(
            &self.path().join("contacts.json"),
            &ContactsFile { version: VERSION, contacts },
        )?;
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
