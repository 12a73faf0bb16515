//! A home's contacts and wallets, read once, to turn names into addresses and back.

use crate::{
    Address, Error, Home, Iban,
    error::Result,
    home::MAX_NAME,
    spelling::{self, folded},
};
use std::collections::{BTreeMap, HashMap};
use tacit_client::address;

/// The accounts that a home has names for.
#[derive(Default)]
pub struct Directory {
    /// By their exact names, since two may differ only in case.
    wallets: BTreeMap<String, Address>,
    /// By their folded names.
    contacts: HashMap<String, Address>,
    /// By each of the two keys of their names' spelling.
    by_spelling: [HashMap<String, Vec<Address>>; 2],
    by_iban: HashMap<Iban, Address>,
    names: BTreeMap<Address, String>,
    ibans: BTreeMap<Address, Iban>,
}

impl Directory {
    /// Reads `home`'s.
    pub fn of(home: &Home) -> Result<Self> {
        let mut directory = Self::default();
        for contact in home.contacts()? {
            directory.contacts.insert(folded(&contact.name), contact.address);
            directory.add_name(contact.address, contact.name);
            if let Some(iban) = contact.iban {
                directory.by_iban.insert(iban.clone(), contact.address);
                directory.ibans.insert(contact.address, iban);
            }
        }
        let wallets = home.wallets()?.into_iter();
        let mut wallets =
            Vec::from_iter(wallets.filter_map(|name| Some((home.keystore(&name).ok()?, name))));
        // A view-only copy goes by the name of the wallet that it views.
        wallets.sort_by_key(|(keystore, _)| !keystore.is_view_only());
        for (keystore, name) in wallets {
            directory.wallets.insert(name.clone(), keystore.address());
            directory.add_name(keystore.address(), name);
        }
        Ok(directory)
    }

    fn add_name(&mut self, address: Address, name: String) {
        for (map, key) in self.by_spelling.iter_mut().zip(spelling::keys(&name)) {
            map.entry(key).or_default().push(address);
        }
        self.names.insert(address, name);
    }

    /// The one name that each account is shown by.
    pub fn names(&self) -> &BTreeMap<Address, String> {
        &self.names
    }

    /// The name of the contact or the wallet that has `address`.
    pub fn name(&self, address: &Address) -> Option<&str> {
        self.names.get(address).map(String::as_str)
    }

    /// That name, or else the address.
    pub fn name_or_address(&self, address: &Address) -> String {
        self.name(address).map_or_else(|| address.to_string(), Into::into)
    }

    pub(crate) fn iban(&self, address: &Address) -> Option<&Iban> {
        self.ibans.get(address)
    }

    /// The address that `payee` stands for: an SS58 address, the name of a contact or a local wallet, or a
    /// contact's IBAN.
    pub fn payee(&self, payee: &str) -> Result<Address> {
        let payee = payee.trim();
        if let Some(address) = self.find(payee)? {
            return Ok(address);
        }
        if let Ok(iban) = payee.parse() {
            return self.holder(&iban);
        }
        Err(Error::Invalid(if payee.len() > MAX_NAME && !payee.contains(' ') {
            format!("the address {payee:?} is mistyped: it fails the SS58 checksum")
        } else {
            format!("unknown payee {payee:?}: it is not an address, a contact or a local wallet")
        }))
    }

    /// The same, where a file may give an `iban` too, and whether `payee` is a name of that account. It must not
    /// be another's, however it is spelt.
    pub(crate) fn payee_with(&self, payee: &str, iban: Option<&Iban>) -> Result<(Address, bool)> {
        let Some(iban) = iban.filter(|iban| payee.parse().ok().as_ref() != Some(*iban)) else {
            return Ok((self.payee(payee)?, true));
        };
        // An invoice with a known name and a new IBAN is how payments get diverted.
        let holder = self.holder(iban).or_else(|unknown| address::parse(payee).ok_or(unknown))?;
        let spelt = || {
            let mut keys = self.by_spelling.iter().zip(spelling::keys(payee));
            keys.find_map(|(map, key)| map.get(&key).filter(|_| !key.is_empty())).cloned()
        };
        match self.find(payee.trim())?.map(|named| vec![named]).or_else(spelt) {
            Some(named) if !named.contains(&holder) => Err(Error::Invalid(format!(
                "the IBAN {iban} is that of {:?}, not of {payee:?}",
                self.name_or_address(&holder)
            ))),
            named => Ok((holder, named.is_some())),
        }
    }

    fn holder(&self, iban: &Iban) -> Result<Address> {
        self.by_iban.get(iban).copied().ok_or_else(|| {
            Error::Invalid(format!("no contact has the IBAN {iban}; add one with `tacit contact add NAME ADDRESS --iban {iban}`"))
        })
    }

    fn find(&self, payee: &str) -> Result<Option<Address>> {
        let (name, exact) = (folded(payee), self.wallets.get(payee));
        let ambiguous =
            |what| Err(Error::Invalid(format!("{payee:?} is {what}; give the address")));
        let mut alike =
            self.wallets.iter().filter(|it| exact.is_none() && folded(it.0) == name).map(|it| it.1);
        let wallet = exact.or_else(|| alike.next());
        if alike.any(|other| Some(other) != wallet) {
            return ambiguous("the name of several wallets, in different letter cases");
        }
        match (wallet, self.contacts.get(&name)) {
            (Some(wallet), Some(contact)) if wallet != contact => {
                ambiguous("both a wallet and another account's contact")
            }
            (wallet, contact) => Ok(wallet.or(contact).copied().or_else(|| address::parse(payee))),
        }
    }
}

#[cfg(test)]
#[test]
fn an_iban_decides_and_a_known_name_must_agree_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let (home, [first, second]) = (Home::at(folder.path()), [[1; 32], [2; 32]].map(Address::from));
    let [known, unknown] =
        ["DE89370400440532013000", "GB82WEST12345698765432"].map(|it| it.parse::<Iban>().unwrap());
    home.add_contact(&crate::Contact {
        iban: Some(known.clone()),
        ..crate::Contact::new("supplier", first)
    })
    .unwrap();
    home.add_contact(&crate::Contact::new("landlord", second)).unwrap();
    let wallet = home.create_wallet("payroll", &crate::Phrase::generate(), "").unwrap();
    let directory = Directory::of(&home).unwrap();
    let cause = |payee, iban| directory.payee_with(payee, Some(iban)).unwrap_err().to_string();

    assert_eq!(directory.payee("de89 3704 0044 0532 0130 00").unwrap(), first);
    assert_eq!(directory.payee("PAYROLL").unwrap(), wallet.address());
    assert_eq!(directory.payee_with("Supplier Ltd", Some(&known)).unwrap(), (first, true));
    assert_eq!(
        directory.payee_with("DE89370400440532013000", Some(&known)).unwrap(),
        (first, true)
    );
    assert_eq!(directory.payee_with("Other Ltd", Some(&known)).unwrap(), (first, false));
    assert!(cause("Ländlord GmbH", &known).contains("is that of \"supplier\""));
    assert!(cause("landlord", &known).contains("is that of \"supplier\""));
    assert!(cause("supplier", &unknown).contains("no contact has the IBAN"));
}

impl Home {
    /// The address that `payee` stands for: an SS58 address, or the name of a contact or a local wallet.
    pub fn payee(&self, payee: &str) -> Result<Address> {
        Directory::of(self)?.payee(payee)
    }
}
