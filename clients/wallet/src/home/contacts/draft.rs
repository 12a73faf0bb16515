//! Changes to the contacts that are not written yet, and the rules that each must follow.

use super::{Contact, Pin};
use crate::{Address, Error, Home, Iban, error::Result, spelling::folded};
use std::collections::HashMap;

/// As in an ISO 20022 party's name.
const MAX_NAME: usize = 140;

/// The contacts as they will be written. An addition that fails leaves them as they were.
pub struct Draft<'a> {
    home: &'a Home,
    /// The wallets' names, after their folded ones.
    wallets: Vec<(String, String)>,
    contacts: Vec<Contact>,
    /// Positions among them, by folded name.
    by_name: HashMap<String, usize>,
    by_iban: HashMap<Iban, usize>,
}

fn taken(name: &str, address: Address) -> Error {
    Error::Invalid(format!("{name:?} stands for {address} already"))
}

impl<'a> Draft<'a> {
    pub fn of(home: &'a Home) -> Result<Self> {
        let wallets = home.wallets()?.into_iter().map(|name| (folded(&name), name)).collect();
        let (by_name, by_iban) = Default::default();
        let mut draft = Self { home, wallets, contacts: home.contacts()?, by_name, by_iban };
        draft.index_all();
        Ok(draft)
    }

    fn index_all(&mut self) {
        self.by_name.clear();
        self.by_iban.clear();
        (0..self.contacts.len()).for_each(|at| self.index_one(at));
    }

    fn index_one(&mut self, at: usize) {
        let contact = &self.contacts[at];
        self.by_name.insert(folded(&contact.name), at);
        self.by_iban.extend(contact.iban.clone().map(|iban| (iban, at)));
    }

    pub fn named(&self, name: &str) -> Option<&Contact> {
        self.by_name.get(&folded(name)).map(|&at| &self.contacts[at])
    }

    /// Adds `new`, or what it has that its namesake lacks. Returns the contact as it is kept.
    pub fn add(&mut self, new: &Contact) -> Result<&Contact> {
        let name = new.name.trim();
        self.check_name(name, new.address)?;
        let mut contact =
            self.named(name).cloned().unwrap_or_else(|| Contact::new(name, new.address));
        if contact.address != new.address {
            return Err(taken(name, contact.address));
        }
        if let Some(iban) = &new.iban {
            let holder = self.by_iban.get(iban).map(|&at| &self.contacts[at]);
            if let Some(other) = holder.filter(|it| it.address != new.address) {
                return Err(Error::Invalid(format!(
                    "{iban} is the IBAN of {:?} already",
                    other.name
                )));
            }
            if let Some(old) = contact.iban.replace(iban.clone()).filter(|old| old != iban) {
                return Err(Error::Invalid(format!(
                    "{name:?} has the IBAN {old}; remove the contact first, or add the new IBAN under another name"
                )));
            }
        }
        new.key.map(|key| contact.pin(key)).transpose()?;

        let at = self.by_name.get(&folded(name)).copied().unwrap_or(self.contacts.len());
        match self.contacts.get_mut(at) {
            Some(kept) => *kept = contact,
            None => self.contacts.push(contact),
        }
        self.index_one(at);
        Ok(&self.contacts[at])
    }

    fn check_name(&self, name: &str, address: Address) -> Result<()> {
        if name.is_empty() {
            return Err(Error::Invalid("the contact has no name".into()));
        }
        let is_name = (1..=MAX_NAME).contains(&name.chars().count())
            && !name.contains(char::is_control)
            && tacit_client::address::parse(name).is_none();
        if !is_name {
            return Err(Error::Invalid(format!(
                "a contact's name is 1 to {MAX_NAME} characters, with no control characters, and is no address"
            )));
        }
        let key = folded(name);
        for (_, wallet) in self.wallets.iter().filter(|wallet| wallet.0 == key) {
            let own = self.home.keystore(wallet)?.address();
            if own != address {
                return Err(taken(name, own));
            }
        }
        Ok(())
    }

    pub(super) fn pin(&mut self, account: &Address, served: Pin) -> Result<()> {
        let mut own = self.contacts.iter_mut().filter(|contact| contact.address == *account);
        own.try_for_each(|contact| contact.pin(served))
    }

    pub(super) fn remove(&mut self, name: &str) -> Result<Contact> {
        let at = self.by_name.get(&folded(name)).copied();
        let at = at.ok_or_else(|| Error::Invalid(format!("there is no contact named {name:?}")))?;
        let removed = self.contacts.remove(at);
        self.index_all();
        Ok(removed)
    }

    /// The contacts, by name.
    pub(super) fn finish(mut self) -> Vec<Contact> {
        self.contacts.sort_by_cached_key(|contact| folded(&contact.name));
        self.contacts
    }
}
