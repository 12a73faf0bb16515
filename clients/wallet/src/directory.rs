//! A home's contacts and wallets, to turn names into addresses and back.

use crate::{
    Address, Error, Home, Iban,
    error::Result,
    home::{ContactIndex, MAX_NAME},
    spelling::{self, folded},
};
use std::{collections::BTreeMap, sync::Arc};
use tacit_client::address;

/// The accounts that a home had names for at one moment.
#[derive(Default)]
pub struct Directory {
    /// By their exact names, since two may differ only in case.
    wallets: BTreeMap<String, Address>,
    /// The one name that each wallet's account is shown by.
    wallet_names: BTreeMap<Address, String>,
    /// Each wallet's account, after the two keys of its name's spelling.
    wallet_spellings: Vec<([String; 2], Address)>,
    contacts: Arc<ContactIndex>,
}

impl Directory {
    /// Reads `home`'s. That takes no longer for many contacts, once `home` has read them.
    pub fn of(home: &Home) -> Result<Self> {
        let mut directory = Self { contacts: home.contact_index()?, ..Self::default() };
        let wallets = home.wallets()?.into_iter();
        let mut wallets =
            Vec::from_iter(wallets.filter_map(|name| Some((home.keystore(&name).ok()?, name))));
        // A view-only copy goes by the name of the wallet that it views.
        wallets.sort_by_key(|(keystore, _)| !keystore.is_view_only());
        for (keystore, name) in wallets {
            directory.wallet_spellings.push((spelling::keys(&name), keystore.address()));
            directory.wallets.insert(name.clone(), keystore.address());
            directory.wallet_names.insert(keystore.address(), name);
        }
        Ok(directory)
    }

    /// The name of the wallet or the contact that has `address`. Of several, it is always the same one.
    pub fn name(&self, address: &Address) -> Option<&str> {
        let contact = || self.contacts.of(address).next_back().map(|contact| &contact.name);
        self.wallet_names.get(address).or_else(contact).map(String::as_str)
    }

    /// That name, or else the address.
    pub fn name_or_address(&self, address: &Address) -> String {
        self.name(address).map_or_else(|| address.to_string(), Into::into)
    }

    pub(crate) fn iban(&self, address: &Address) -> Option<&Iban> {
        self.contacts.of(address).rev().find_map(|contact| contact.iban.as_ref())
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
        match self.find(payee.trim())?.map(|named| vec![named]).or_else(|| self.spelt_like(payee)) {
            Some(named) if !named.contains(&holder) => Err(Error::Invalid(format!(
                "the IBAN {iban} is that of {:?}, not of {payee:?}",
                self.name_or_address(&holder)
            ))),
            named => Ok((holder, named.is_some())),
        }
    }

    /// The accounts whose names are spelt like `name`: with its legal form if there are any, and else without.
    fn spelt_like(&self, name: &str) -> Option<Vec<Address>> {
        let keys = spelling::keys(name).into_iter().enumerate();
        keys.filter(|(_, key)| !key.is_empty()).find_map(|(level, key)| {
            let wallets = self.wallet_spellings.iter().filter(|(keys, _)| keys[level] == key);
            let mut found = Vec::from_iter(wallets.map(|(_, address)| *address));
            found.extend_from_slice(self.contacts.spelt(level, &key));
            (!found.is_empty()).then_some(found)
        })
    }

    fn holder(&self, iban: &Iban) -> Result<Address> {
        self.contacts.holder(iban).ok_or_else(|| {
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
        match (wallet, self.contacts.named(payee).map(|contact| &contact.address)) {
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
