//! A member's own keys, which never leave its home.

use crate::{
    Error, Profile, Result, member_name,
    profile::{Contact, VERSION, ValidatorKeys},
    validator_keystore::{AURA, GRANDPA, ValidatorKeystore},
};
use rand::{RngCore, rngs::OsRng};
use std::{
    path::{Path, PathBuf},
    process::Command,
};
use tacit_client::Keypair;
use tacit_wallet::{Address, Home, Phrase, files};
use zeroize::Zeroizing;

/// Where a new member runs, and what.
pub struct Site {
    /// The name or address at which the other members reach it.
    pub host: String,
    /// Its node's port.
    pub node_port: u16,
    /// Its executor's port, if it has one.
    pub executor_port: Option<u16>,
    /// Whether its node is a validator.
    pub validates: bool,
}

/// The kinds of key that a member has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Member` documents each")]
pub enum KeyKind {
    Governor,
    Registrar,
    Executor,
    Validator,
    Node,
}

/// The member that a home belongs to. The first validator, executor and node in its profile are this
/// home's.
pub struct Organisation {
    home: Home,
    /// Its public file.
    pub profile: Profile,
}

fn profile_path(home: &Home) -> PathBuf {
    home.path().join("member.json")
}

pub fn spec_path(home: &Home) -> PathBuf {
    home.path().join("chain-spec.json")
}

fn node_key_path(home: &Home, key: &Address) -> PathBuf {
    home.path().join("node-keys").join(key.to_string())
}

fn seed() -> Zeroizing<[u8; 32]> {
    let mut seed = Zeroizing::new([0; 32]);
    OsRng.fill_bytes(&mut *seed);
    seed
}

fn ed25519_key(seed: &[u8; 32]) -> Address {
    let public = ed25519_zebra::VerificationKey::from(&ed25519_zebra::SigningKey::from(*seed));
    Address::from(<[u8; 32]>::from(public))
}

fn new_node_key(home: &Home) -> Result<Address> {
    let seed = seed();
    let key = ed25519_key(&seed);
    files::create_secret(
        &node_key_path(home, &key),
        Zeroizing::new(hex::encode(*seed)).as_bytes(),
    )?;
    Ok(key)
}

fn new_validator_keys(home: &Home, passphrase: &str) -> Result<ValidatorKeys> {
    let keystore = ValidatorKeystore::of(home);
    // The node is given one passphrase for all its keys.
    keystore.check(passphrase)?;
    let store = |purpose: &str, key: Address, seed: &[u8; 32]| {
        keystore.add(purpose, &key, seed, passphrase).map(|()| key)
    };
    let (aura, grandpa) = (seed(), seed());
    let author = Keypair::from_secret_key(*aura).expect("any 32 bytes are a seed");
    Ok(ValidatorKeys {
        aura: store(AURA, author.public_key().to_account_id(), &aura)?,
        grandpa: store(GRANDPA, ed25519_key(&grandpa), &grandpa)?,
    })
}

/// A wallet named `role`, or else `role-2` and so on.
fn new_wallet(home: &Home, role: &str, passphrase: &str) -> Result<Address> {
    let mut name = String::from(role);
    for number in 2.. {
        if !home.has_wallet(&name)? {
            break;
        }
        name = format!("{role}-{number}");
    }
    Ok(home.create_wallet(&name, &Phrase::generate(), passphrase)?.address())
}

impl Organisation {
    /// Makes a member's keys in `home`. Its three wallets and its validator keys get `passphrase`.
    pub fn create(home: &Home, name: &str, site: &Site, passphrase: &str) -> Result<Self> {
        let contact = |key, port| Contact { key, host: site.host.clone(), port };
        member_name(name)?;
        for port in site.executor_port.into_iter().chain([site.node_port]) {
            contact([0; 32].into(), port).to_peer()?;
        }
        let taken = || Error::Invalid(format!("{:?} is a member's home already", home.path()));
        if profile_path(home).exists() {
            return Err(taken());
        }

        let executor =
            |port| Ok::<_, Error>(contact(new_wallet(home, "executor", passphrase)?, port));
        let profile = Profile {
            version: VERSION,
            name: name.into(),
            governor: new_wallet(home, "governor", passphrase)?,
            registrar: new_wallet(home, "registrar", passphrase)?,
            validators: Vec::from_iter(
                site.validates.then(|| new_validator_keys(home, passphrase)).transpose()?,
            ),
            executors: Vec::from_iter(site.executor_port.map(executor).transpose()?),
            nodes: vec![contact(new_node_key(home)?, site.node_port)],
        };
        match files::create_json(&profile_path(home), &profile)? {
            true => Ok(Self { home: home.clone(), profile }),
            false => Err(taken()),
        }
    }

    /// The member of `home`, if it has one.
    pub fn of(home: &Home) -> Result<Option<Self>> {
        let path = profile_path(home);
        let profile = path.exists().then(|| Profile::read(&path)).transpose()?;
        Ok(profile.map(|profile| Self { home: home.clone(), profile }))
    }

    /// Makes a new key of one kind. The old one is kept, and serves until a motion replaces it.
    pub fn rotate(&mut self, kind: KeyKind, passphrase: &str) -> Result<()> {
        let Self { home, profile } = self;
        let lacks = |what| Error::Invalid(format!("member.json lists no {what}"));
        match kind {
            KeyKind::Governor => profile.governor = new_wallet(home, "governor", passphrase)?,
            KeyKind::Registrar => profile.registrar = new_wallet(home, "registrar", passphrase)?,
            KeyKind::Executor => {
                let executor = profile.executors.first_mut().ok_or_else(|| lacks("executor"))?;
                executor.key = new_wallet(home, "executor", passphrase)?;
            }
            KeyKind::Node => {
                let node = profile.nodes.first_mut().ok_or_else(|| lacks("node"))?;
                node.key = new_node_key(home)?;
            }
            KeyKind::Validator => {
                profile.validators.splice(
                    ..profile.validators.len().min(1),
                    [new_validator_keys(home, passphrase)?],
                );
            }
        }
        files::write_json(&profile_path(home), profile)
    }

    /// The wallet that holds the key of one kind, if this home has it.
    pub fn wallet(&self, kind: KeyKind) -> Result<Option<String>> {
        let key = match kind {
            KeyKind::Governor => Some(self.profile.governor),
            KeyKind::Registrar => Some(self.profile.registrar),
            KeyKind::Executor => self.profile.executors.first().map(|executor| executor.key),
            KeyKind::Validator | KeyKind::Node => None,
        };
        let has_key =
            |name: &String| self.home.keystore(name).is_ok_and(|it| Some(it.address()) == key);
        Ok(self.home.wallets()?.into_iter().find(has_key))
    }

    /// Whether `passphrase` is that of one of the member's wallets in this home.
    fn opens_a_wallet(&self, passphrase: &str) -> Result<bool> {
        for kind in [KeyKind::Executor, KeyKind::Governor, KeyKind::Registrar] {
            let Some(name) = self.wallet(kind)? else { continue };
            let keystore = self.home.keystore(&name)?;
            if keystore.has_passphrase() && keystore.unlock(passphrase).is_ok() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes the node that `command` runs a validator, by piping this home's keys to it. Keys that had no
    /// passphrase get this one, if it is known to be the member's: a mistyped one would lock them for good.
    pub fn unlock_validator(&self, command: &mut Command, passphrase: &str) -> Result<()> {
        let keystore = ValidatorKeystore::of(&self.home);
        let keys = keystore.pipe(passphrase)?;
        if keystore.is_exposed()?
            && (keystore.has_passphrase()? || self.opens_a_wallet(passphrase)?)
        {
            keystore.change_passphrase(passphrase, passphrase)?;
        }
        command.args(["--validator", "--keys-from-stdin"]).stdin(keys);
        Ok(())
    }

    /// The command that runs this home's node, with `program` as `tacit-node`. A validator also needs
    /// [`Self::unlock_validator`].
    pub fn node_command(&self, program: &Path) -> Result<Command> {
        let Self { home, profile } = self;
        let is_here = |node: &&Contact| node_key_path(home, &node.key).exists();
        let node = profile.nodes.iter().find(is_here);
        let node =
            node.ok_or(Error::Invalid("this home has the key of no node in member.json".into()))?;
        if !spec_path(home).exists() {
            return Err(Error::Invalid(
                "this home has no network yet; run `tacit network join`".into(),
            ));
        }
        let mut command = Command::new(program);
        command.arg("--chain").arg(spec_path(home));
        command.arg("--base-path").arg(home.path().join("node"));
        command.arg("--node-key-file").arg(node_key_path(home, &node.key));
        for any in ["ip4/0.0.0.0", "ip6/::"] {
            command.arg(format!("--listen-addr=/{any}/tcp/{}", node.port));
        }
        command.arg("--no-telemetry");
        Ok(command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn north(home: &Home, passphrase: &str) -> Organisation {
        let site = Site {
            host: "north.example".into(),
            node_port: 1,
            executor_port: None,
            validates: true,
        };
        Organisation::create(home, "north", &site, passphrase).unwrap()
    }

    #[test]
    fn exposed_keys_take_only_a_passphrase_that_opens_a_wallet() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let (north, keystore) = (north(&home, ""), ValidatorKeystore::of(&home));
        home.keystore("governor").unwrap().change_passphrase("", "right").unwrap();
        let start = |passphrase| north.unlock_validator(&mut Command::new("node"), passphrase);
        for (passphrase, is_exposed) in [("", true), ("mistyped", true), ("right", false)] {
            start(passphrase).unwrap();
            assert_eq!(keystore.is_exposed().unwrap(), is_exposed);
        }
        assert!(matches!(start("mistyped"), Err(Error::WrongPassphrase)));
    }

    #[test]
    fn a_new_validator_key_takes_the_passphrase_of_the_old_one() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let mut north = north(&home, "right");
        assert!(matches!(north.rotate(KeyKind::Validator, ""), Err(Error::WrongPassphrase)));
        north.rotate(KeyKind::Validator, "right").unwrap();
        let keys = ValidatorKeystore::of(&home).pipe("right").unwrap();
        assert_eq!(std::io::read_to_string(keys).unwrap().lines().count(), 4);
    }
}
