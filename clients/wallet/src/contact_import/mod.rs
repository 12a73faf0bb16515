//! Adding contacts from a table: all of them, or none.

mod table;
#[cfg(test)]
mod tests;

use crate::{
    Address, Client, Contact, Directory, Error, Home, Iban, Pin, error::Result, home::Draft,
    spelling::folded,
};
use futures::{StreamExt, TryStreamExt, stream};
use hex::FromHex;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use tacit_protocol::Hash;

/// Requests to a node at once.
const AT_ONCE: usize = 16;

/// What importing does with one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ContactOutcome {
    /// It adds a contact.
    New,
    /// It gives a contact an IBAN or a key that the contact lacks.
    Updated,
    /// The contacts, or an earlier line, have all that it says.
    Unchanged,
    /// It cannot be imported, for this cause, and so keeps the whole file out.
    Conflict(String),
}

/// One line of a table of contacts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ContactLine {
    /// Its number in the file, from 1.
    pub line: u32,
    /// The name, as the file has it.
    pub name: String,
    /// The account, unless a cell of the line cannot be read.
    pub address: Option<Address>,
    /// The IBAN, likewise.
    pub iban: Option<Iban>,
    /// What importing does with it.
    pub outcome: ContactOutcome,
}

impl ContactLine {
    /// Why it cannot be imported, if it cannot.
    pub fn conflict(&self) -> Option<&str> {
        if let ContactOutcome::Conflict(cause) = &self.outcome { Some(cause) } else { None }
    }
}

/// A table of contacts, read for one home.
pub struct ContactFile {
    home: Home,
    rows: Vec<Row>,
    /// The keys that a node has served.
    keys: BTreeMap<Address, Pin>,
    /// What was left out of the file.
    pub notes: Vec<String>,
}

struct Row {
    line: u32,
    name: String,
    details: std::result::Result<Details, String>,
}

struct Details {
    address: Address,
    iban: Option<Iban>,
    key_hash: Option<Hash>,
}

impl Details {
    fn parse(directory: &Directory, address: &str, iban: &str, key_hash: &str) -> Result<Self> {
        if address.is_empty() {
            return Err(Error::Invalid("the address is missing".into()));
        }
        let iban = (!iban.is_empty()).then(|| iban.parse::<Iban>());
        let key_hash =
            (!key_hash.is_empty()).then(|| Hash::from_hex(key_hash.trim_start_matches("0x")));
        let no_hash = |_| Error::Invalid("a key hash is 64 hexadecimal digits".into());
        Ok(Self {
            address: directory.payee(address)?,
            iban: iban.transpose().map_err(|why| Error::Invalid(why.to_string()))?,
            key_hash: key_hash.transpose().map_err(no_hash)?,
        })
    }

    /// Whether it asks for a key that the contact of its name has not pinned.
    fn has_new_hash(&self, known: Option<&Contact>) -> bool {
        self.key_hash.is_some() && self.key_hash != known.and_then(|it| it.key).map(|key| key.hash)
    }
}

impl ContactFile {
    /// Reads a CSV, TSV or xlsx file with the columns `name` and `address`, and perhaps `iban` and `key hash`.
    pub fn read(home: &Home, bytes: &[u8]) -> Result<Self> {
        let (rows, notes) = table::read(bytes).map_err(|why| Error::Table(why.to_string()))?;
        let directory = Directory::of(home)?;
        let parse = |table::Cells { line, cells: [name, address, iban, key_hash] }| {
            let details = Details::parse(&directory, &address, &iban, &key_hash);
            Row { line, name, details: details.map_err(|why| why.to_string()) }
        };
        let rows = rows.into_iter().map(parse).collect();
        Ok(Self { home: home.clone(), rows, keys: BTreeMap::new(), notes })
    }

    /// The accounts of the lines that pass `test`, which also gets the contact of the line's name.
    fn accounts(
        &self,
        test: impl Fn(&Details, Option<&Contact>) -> bool,
    ) -> Result<BTreeSet<Address>> {
        let contacts = self.home.contact_index()?;
        let accounts = self.rows.iter().filter_map(|row| {
            let details = row.details.as_ref().ok()?;
            test(details, contacts.named(&row.name)).then_some(details.address)
        });
        Ok(accounts.collect())
    }

    /// Whether a line has a key hash that only [`Self::check_key_hashes`] can confirm.
    pub fn has_key_hashes(&self) -> Result<bool> {
        Ok(!self.accounts(Details::has_new_hash)?.is_empty())
    }

    /// Asks for the keys whose hashes the file gives. Without that, their lines are conflicts.
    pub async fn check_key_hashes(&mut self, client: &Client) -> Result<()> {
        let accounts = self.accounts(Details::has_new_hash)?;
        self.fetch(client, accounts).await
    }

    /// Asks for the keys of the new contacts. Without that, each is pinned when its contact is first paid.
    pub async fn fetch_new_keys(&mut self, client: &Client) -> Result<()> {
        let accounts = self.accounts(|_, known| known.is_none())?;
        self.fetch(client, accounts).await
    }

    async fn fetch(&mut self, client: &Client, mut accounts: BTreeSet<Address>) -> Result<()> {
        accounts.retain(|account| !self.keys.contains_key(account));
        let ask = async |account: Address| match Pin::of(client, &account).await {
            // Nobody can pay such an account, which is no reason to keep the others out.
            Err(Error::Untrusted(_)) => Ok(None),
            served => served.map(|key| key.map(|key| (account, key))),
        };
        let served = stream::iter(accounts).map(&ask).buffered(AT_ONCE);
        let served: Vec<_> = served.try_collect().await?;
        self.keys.extend(served.into_iter().flatten());
        Ok(())
    }

    /// What importing would do with each line.
    pub fn preview(&self) -> Result<Vec<ContactLine>> {
        self.apply(&mut Draft::of(&self.home)?)
    }

    /// Imports every line in one write, and says what became of each. If one is a conflict, it fails and changes nothing.
    pub fn import(&self) -> Result<Vec<ContactLine>> {
        self.home.change_contacts(|draft| {
            let lines = self.apply(draft)?;
            Self::check(&lines).map(|()| lines)
        })
    }

    /// Fails with the first conflict among `lines`.
    pub fn check(lines: &[ContactLine]) -> Result<()> {
        let mut conflicts = lines.iter().filter_map(|it| Some((it.line, it.conflict()?)));
        conflicts.next().map_or(Ok(()), |(line, cause)| {
            Err(Error::Invalid(format!("no contact was imported, because of line {line}: {cause}")))
        })
    }

    fn apply(&self, draft: &mut Draft<'_>) -> Result<Vec<ContactLine>> {
        let (mut lines, mut first_lines) = (Vec::new(), HashMap::new());
        for Row { line, name, details } in &self.rows {
            let first = *first_lines.entry(folded(name)).or_insert(*line);
            let added = details.as_ref().map_err(|why| Error::Invalid(why.clone()));
            let outcome = match added.and_then(|details| self.add(draft, name, details)) {
                Err(why @ (Error::Invalid(_) | Error::Untrusted(_) | Error::OldKey(_))) => {
                    let again = (first != *line && !name.is_empty())
                        .then(|| format!(" (line {first} has this name too)"));
                    ContactOutcome::Conflict(format!("{why}{}", again.unwrap_or_default()))
                }
                outcome => outcome?,
            };
            let details = details.as_ref().ok();
            lines.push(ContactLine {
                line: *line,
                name: name.clone(),
                address: details.map(|it| it.address),
                iban: details.and_then(|it| it.iban.clone()),
                outcome,
            });
        }
        Ok(lines)
    }

    fn add(&self, draft: &mut Draft<'_>, name: &str, details: &Details) -> Result<ContactOutcome> {
        let (address, known) = (details.address, draft.named(name).cloned());
        let (served, has_new_hash) =
            (self.keys.get(&address).copied(), details.has_new_hash(known.as_ref()));
        if has_new_hash && served.map(|key| key.hash) != details.key_hash {
            return Err(Error::Invalid(format!(
                "{address} has no key with that hash on this network"
            )));
        }
        let key = served.filter(|_| has_new_hash || known.is_none());
        let new = Contact { iban: details.iban.clone(), key, ..Contact::new(name, address) };
        let kept = draft.add(&new)?;
        Ok(match known {
            None => ContactOutcome::New,
            Some(known) if known == *kept => ContactOutcome::Unchanged,
            Some(_) => ContactOutcome::Updated,
        })
    }
}
