//! One version of the contacts, arranged for looking them up.

use super::Contact;
use crate::{
    Address, Iban,
    spelling::{self, folded, searchable},
};
use std::{
    collections::{BTreeMap, HashMap},
    sync::OnceLock,
};

/// A shorter text would start many addresses and IBANs by chance.
const LEAST_CODE_LENGTH: usize = 4;

#[derive(Default)]
pub struct ContactIndex {
    /// By their folded names.
    contacts: Vec<Contact>,
    /// Those names.
    names: Vec<String>,
    by_address: BTreeMap<Address, Vec<usize>>,
    by_iban: HashMap<Iban, Address>,
    /// By each of the two keys of their names' spelling. Few commands need this, or the next.
    by_spelling: OnceLock<[HashMap<String, Vec<Address>>; 2]>,
    texts: OnceLock<Vec<Texts>>,
}

/// What a search looks at in one contact.
struct Texts {
    name: String,
    address: String,
    iban: String,
}

impl ContactIndex {
    pub fn new(contacts: Vec<Contact>) -> Self {
        let mut named = Vec::from_iter(contacts.into_iter().map(|it| (folded(&it.name), it)));
        named.sort_by_cached_key(|(name, _)| name.clone());
        let mut index = Self::default();
        for (at, (name, contact)) in named.into_iter().enumerate() {
            index.by_address.entry(contact.address).or_default().push(at);
            index.by_iban.extend(contact.iban.clone().map(|iban| (iban, contact.address)));
            index.names.push(name);
            index.contacts.push(contact);
        }
        index
    }

    pub fn all(&self) -> &[Contact] {
        &self.contacts
    }

    pub fn named(&self, name: &str) -> Option<&Contact> {
        let name = folded(name);
        let at = self.names.partition_point(|other| *other <= name).checked_sub(1)?;
        (self.names[at] == name).then(|| &self.contacts[at])
    }

    /// The contacts that name `account`.
    pub fn of<'a>(
        &'a self,
        account: &Address,
    ) -> impl DoubleEndedIterator<Item = &'a Contact> + use<'a> {
        let positions = self.by_address.get(account).map(Vec::as_slice).unwrap_or_default();
        positions.iter().map(move |&at| &self.contacts[at])
    }

    pub fn holder(&self, iban: &Iban) -> Option<Address> {
        self.by_iban.get(iban).copied()
    }

    /// The accounts whose names have `key` at that `level` of [`spelling::keys`].
    pub fn spelt(&self, level: usize, key: &str) -> &[Address] {
        let maps = self.by_spelling.get_or_init(|| {
            let mut maps = <[HashMap<String, Vec<Address>>; 2]>::default();
            for contact in &self.contacts {
                for (map, key) in maps.iter_mut().zip(spelling::keys(&contact.name)) {
                    map.entry(key).or_default().push(contact.address);
                }
            }
            maps
        });
        maps[level].get(key).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn find(&self, search: &str, after: Option<&str>, most: usize) -> Vec<Contact> {
        let after = after.map(folded);
        let start = after.map_or(0, |after| self.names.partition_point(|name| *name <= after));
        let (words, code) = (searchable(search), String::from_iter(search.split_whitespace()));
        let capitals = code.to_uppercase();
        let is_found = |Texts { name, address, iban }: &Texts| {
            words.split_whitespace().all(|word| name.contains(word))
                || (code.len() >= LEAST_CODE_LENGTH
                    && (address.starts_with(&code) || iban.starts_with(&capitals)))
        };
        let found = (start..self.contacts.len())
            .filter(|&at| code.is_empty() || is_found(&self.texts()[at]));
        found.take(most).map(|at| self.contacts[at].clone()).collect()
    }

    fn texts(&self) -> &[Texts] {
        let texts = |contact: &Contact| Texts {
            name: searchable(&contact.name),
            address: contact.address.to_string(),
            iban: contact.iban.as_ref().map(Iban::to_string).unwrap_or_default(),
        };
        self.texts.get_or_init(|| self.contacts.iter().map(texts).collect()).as_slice()
    }
}

#[cfg(test)]
#[test]
fn a_search_finds_names_addresses_and_ibans_a_page_at_a_time() {
    let iban = "DE89370400440532013000".parse().ok();
    let index = ContactIndex::new(vec![
        Contact::new("Zoë Müller", [1; 32].into()),
        Contact { iban, ..Contact::new("müller GmbH", [2; 32].into()) },
        Contact::new("Ann", [3; 32].into()),
    ]);
    let find = |search: &str, after: Option<&str>, most| {
        Vec::from_iter(index.find(search, after, most).into_iter().map(|contact| contact.name))
    };
    assert_eq!(find("", None, 2), ["Ann", "müller GmbH"]);
    assert_eq!(find("", Some("MÜLLER GMBH"), 2), ["Zoë Müller"]);
    assert_eq!(find("mueller", None, 9), ["müller GmbH", "Zoë Müller"]);
    assert_eq!(find("muller zoe", None, 9), ["Zoë Müller"]);
    assert_eq!(find("de89 3704", None, 9), ["müller GmbH"]);
    assert_eq!(find(&Address::from([3; 32]).to_string(), None, 9), ["Ann"]);
    assert!(find("5", None, 9).is_empty());
}
