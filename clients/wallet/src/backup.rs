//! A wallet in one encrypted file: its keys, its journals, and the home's contacts and time zone.

use crate::{
    Contact, Document, Error, Home, Keys, Keystore, Wallet,
    calendar::Zone,
    error::Result,
    files, journal,
    passphrase::{Locked, Unopened},
};
use codec::{Decode, DecodeAll, Encode};
use serde::{Deserialize, Serialize};
use std::fs;
use zeroize::Zeroizing;

const CONTEXT: &[u8] = b"tacit/backup/v1";

/// A wallet under a passphrase of its own.
#[derive(Serialize, Deserialize)]
pub struct Backup(Locked);

impl Document for Backup {
    const KIND: &str = "wallet backup";
    /// Over a million payments.
    const MAX_BYTES: u64 = 2 << 30;
}

/// The home's [`Zone`] follows it, except in the first release's backups.
#[derive(Encode, Decode)]
struct Contents {
    keys: Vec<u8>,
    /// Each one's file name and bytes.
    journals: Vec<(String, Vec<u8>)>,
    /// In JSON, where a contact can gain fields.
    contacts: Vec<u8>,
}

impl Home {
    /// A backup of the wallet `name`, whose `keys` these are.
    pub fn export(&self, name: &str, keys: &Keys, passphrase: &str) -> Result<Backup> {
        self.pack(name, keys, false, passphrase)
    }

    fn pack(
        &self,
        name: &str,
        keys: &Keys,
        is_for_another: bool,
        passphrase: &str,
    ) -> Result<Backup> {
        if passphrase.is_empty() {
            return Err(Error::Invalid("a backup needs a passphrase".into()));
        }
        let (folder, mut journals) = (self.wallet_folder(name)?, Vec::new());
        for file in fs::read_dir(&folder).map_err(files::at(&folder))? {
            let path = file.map_err(files::at(&folder))?.path();
            if let Some(name) =
                path.file_name().and_then(|it| it.to_str()).filter(|it| journal::is_file_name(it))
            {
                journals.push((name.into(), journal::copy(&path, is_for_another)?));
            }
        }
        let (contacts, zone) = match is_for_another {
            true => (Vec::new(), Zone::default()),
            false => (self.contacts()?, Zone::of(self)?),
        };
        let contacts = serde_json::to_vec(&contacts).expect("a contact is plain data");
        let mut contents = Contents { keys: keys.to_bytes().to_vec(), journals, contacts };
        let plain = Zeroizing::new((&contents, zone).encode());
        zeroize::Zeroize::zeroize(&mut contents.keys);
        if 2 * plain.len() as u64 + 1024 > Backup::MAX_BYTES {
            return Err(Error::Invalid(
                "the journals are over the 1 GiB that a backup holds".into(),
            ));
        }
        Ok(Backup(Locked::new(&plain, CONTEXT, passphrase)))
    }

    /// A backup of the `wallet` named `name` that reads its present keys' money and history, and cannot
    /// sign. It has no contacts and no time zone.
    pub async fn export_view(
        &self,
        name: &str,
        wallet: &Wallet,
        passphrase: &str,
    ) -> Result<Backup> {
        self.pack(name, &wallet.viewing_keys().await?, true, passphrase)
    }

    /// Makes the wallet `name` of an [`Opened`] backup. Returns it, and the contacts that were left out
    /// because their names mean other accounts here.
    pub fn import(
        &self,
        name: &str,
        backup: Opened,
        passphrase: &str,
    ) -> Result<(Keystore, Vec<Contact>)> {
        if self.has_wallet(name)? {
            return Err(Error::WalletExists(name.into()));
        }
        self.check_name_is_free(name, &backup.keys.address())?;
        // The zone is the whole home's, so a backup must not move the days of the wallets that are there.
        let is_new_home = self.wallets()?.is_empty() && self.chosen_time_zone()?.is_none();
        if let Some(zone) = backup.zone.chosen().filter(|_| is_new_home) {
            self.set_time_zone(zone)?;
        }
        // The keystore comes last, so that a wallet never stands without its journals.
        for (file, bytes) in &backup.journals {
            let path = self.wallet_folder(name)?.join(file);
            if !files::create_secret(&path, bytes)?
                && fs::read(&path).map_err(files::at(&path))? != *bytes
            {
                return Err(Error::Invalid(format!(
                    "{path:?} holds another journal; choose another name"
                )));
            }
        }
        let keystore = self.store_wallet(name, &backup.keys, passphrase)?;
        let mut left_out = Vec::new();
        if backup.contacts.is_empty() {
            return Ok((keystore, left_out));
        }
        self.change_contacts(|draft| {
            for contact in backup.contacts {
                match draft.add(&contact) {
                    Err(Error::Invalid(_) | Error::Untrusted(_)) => left_out.push(contact),
                    // The home has pinned a later key than the backup.
                    Ok(_) | Err(Error::OldKey(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            Ok(())
        })?;
        Ok((keystore, left_out))
    }
}

/// What a [`Backup`] holds.
pub struct Opened {
    keys: Keys,
    journals: Vec<(String, Vec<u8>)>,
    contacts: Vec<Contact>,
    zone: Zone,
}

impl Backup {
    /// Decrypts it.
    pub fn open(&self, passphrase: &str) -> Result<Opened> {
        let damaged = || Error::Invalid("the backup is damaged".into());
        let plain = self.0.open(CONTEXT, passphrase).map_err(|why| match why {
            Unopened::Inauthentic => {
                Error::Invalid("wrong passphrase, or the backup is damaged".into())
            }
            Unopened::TooCostly => damaged(),
        })?;
        let rest = &mut &plain[..];
        let Contents { keys, journals, contacts } = Decode::decode(rest).map_err(|_| damaged())?;
        let zone = match rest.is_empty() {
            true => Zone::default(),
            false => Zone::decode_all(rest).map_err(|_| damaged())?,
        };
        let are_journals = journals.iter().all(|(name, _)| journal::is_file_name(name));
        let keys =
            Keys::from_bytes(&Zeroizing::new(keys)).filter(|_| are_journals).ok_or_else(damaged)?;
        let contacts = serde_json::from_slice(&contacts).map_err(|_| damaged())?;
        Ok(Opened { keys, journals, contacts, zone })
    }
}

#[cfg(test)]
#[test]
fn a_backup_cannot_write_outside_its_wallet() {
    let keys = Keys::new(&crate::Phrase::generate()).to_bytes().to_vec();
    let opens = |name: &str| {
        let contents = Contents {
            keys: keys.clone(),
            journals: vec![(name.into(), vec![])],
            contacts: b"[]".into(),
        };
        Backup(Locked::new(&contents.encode(), CONTEXT, "")).open("").is_ok()
    };
    assert!(opens("journal-00ff.sqlite"));
    assert!(
        !["journal-/../../x.sqlite", "keystore.json", "/journal-0.sqlite"].into_iter().any(opens)
    );
}

#[cfg(test)]
#[test]
fn a_backup_gives_its_time_zone_only_to_a_new_home() {
    use crate::{Phrase, Tz};
    let folder = tempfile::tempdir().unwrap();
    let [lost, new, shared, zoned] =
        ["lost", "new", "shared", "zoned"].map(|name| Home::at(folder.path().join(name)));
    let phrase = Phrase::generate();
    lost.create_wallet("alice", &phrase, "").unwrap();
    lost.set_time_zone(Tz::Asia__Tokyo).unwrap();
    shared.create_wallet("bob", &Phrase::generate(), "").unwrap();
    zoned.set_time_zone(Tz::Europe__Berlin).unwrap();

    let backup = lost.export("alice", &Keys::new(&phrase), "safe").unwrap();
    for (home, zone) in [(new, Tz::Asia__Tokyo), (shared, Tz::UTC), (zoned, Tz::Europe__Berlin)] {
        home.import("alice", backup.open("safe").unwrap(), "").unwrap();
        assert_eq!(home.time_zone().unwrap(), zone);
    }
}
