//! The public file that a member hands to the others.

use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;
use tacit_client::address;
use tacit_protocol::*;
use tacit_wallet::{Address, files};

pub const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 16;

/// A member's name, public keys and addresses. Each key is in SS58, whose checksum catches a slip.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub(crate) version: u32,
    pub(crate) name: String,
    #[serde(deserialize_with = "address::deserialize")]
    pub(crate) governor: Address,
    #[serde(deserialize_with = "address::deserialize")]
    pub(crate) registrar: Address,
    pub(crate) validators: Vec<ValidatorKeys>,
    pub(crate) executors: Vec<Contact>,
    pub(crate) nodes: Vec<Contact>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValidatorKeys {
    #[serde(deserialize_with = "address::deserialize")]
    pub aura: Address,
    #[serde(deserialize_with = "address::deserialize")]
    pub grandpa: Address,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contact {
    #[serde(deserialize_with = "address::deserialize")]
    pub key: Address,
    pub host: String,
    pub port: u16,
}

/// Checks the name of a member or of a network.
pub fn member_name(text: &str) -> Result<MemberName> {
    let name = MemberName::try_from(Vec::from(text)).ok().filter(|name| is_member_name(name));
    name.ok_or_else(|| {
        Error::Invalid(format!(
            "the name {text:?} must be up to {} lower-case letters, digits and dashes, and start with a letter",
            MemberName::bound()
        ))
    })
}

/// Reads a small text file in UTF-8 or, after its byte-order mark, UTF-16.
pub fn read_text(path: &Path) -> Result<String> {
    text_of(path, MAX_BYTES)
}

pub fn text_of(path: &Path, most: u64) -> Result<String> {
    match encoding_rs::UTF_8.decode(&files::read_given(path, most)?) {
        (text, _, false) => Ok(text.into()),
        _ => Err(Error::Invalid(format!("{path:?} is not UTF-8 or UTF-16 text"))),
    }
}

impl Contact {
    pub fn to_peer(&self) -> Result<Peer> {
        let Self { key, host, port } = self;
        match BoundedVec::try_from(Vec::from(host.as_str())) {
            Ok(host) if is_host(&host) && *port != 0 => Ok(Peer { key: key.0, host, port: *port }),
            _ => Err(Error::Invalid(format!(
                "{host:?} with port {port} is no address: give a DNS name or an IP address, and a port from 1"
            ))),
        }
    }

    fn of(peer: &Peer) -> Self {
        Self { key: peer.key.into(), host: peer.host.escape_ascii().to_string(), port: peer.port }
    }
}

fn bounded<T, const MOST: u32>(what: &str, items: Vec<T>) -> Result<BoundedVec<T, ConstU32<MOST>>> {
    items.try_into().or(Err(Error::Invalid(format!("a member has at most {MOST} {what}"))))
}

impl Profile {
    /// Reads a member's file.
    pub fn read(path: &Path) -> Result<Self> {
        let refuse =
            |why: String| Error::Invalid(format!("{path:?} is not a member's file: {why}"));
        let text = read_text(path)?;
        let json: serde_json::Value =
            serde_json::from_str(&text).map_err(|why| refuse(why.to_string()))?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(Error::Invalid(format!("{path:?} needs a newer Tacit")));
        }
        // From the text, so that a repeated field is seen.
        let profile: Self = serde_json::from_str(&text).map_err(|why| refuse(why.to_string()))?;
        profile
            .to_member(Quota { accounts: 0, calls: 0 })
            .map_err(|why| refuse(why.to_string()))?;
        Ok(profile)
    }

    /// Writes it for others to read.
    pub fn write(&self, path: &Path) -> Result<()> {
        files::write_public(path, format!("{:#}\n", serde_json::json!(self)).as_bytes())
    }

    /// The member that it describes.
    pub fn to_member(&self, quota: Quota) -> Result<Member<Address>> {
        let peers = |all: &[Contact]| all.iter().map(Contact::to_peer).collect::<Result<Vec<_>>>();
        let validator =
            |keys: &ValidatorKeys| Validator { aura: keys.aura.0, grandpa: keys.grandpa.0 };
        Ok(Member {
            name: member_name(&self.name)?,
            governor: self.governor,
            registrar: self.registrar,
            validators: bounded("validators", self.validators.iter().map(validator).collect())?,
            executors: bounded("executors", peers(&self.executors)?)?,
            nodes: bounded("nodes", peers(&self.nodes)?)?,
            quota,
        })
    }

    /// The description of `member`.
    pub fn of(member: &Member<Address>) -> Self {
        let validator = |keys: &Validator| ValidatorKeys {
            aura: keys.aura.into(),
            grandpa: keys.grandpa.into(),
        };
        Self {
            version: VERSION,
            name: member.name.escape_ascii().to_string(),
            governor: member.governor,
            registrar: member.registrar,
            validators: member.validators.iter().map(validator).collect(),
            executors: member.executors.iter().map(Contact::of).collect(),
            nodes: member.nodes.iter().map(Contact::of).collect(),
        }
    }

    /// The member's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A short hash of all that it says, for members to read out to each other.
    pub fn fingerprint(&self) -> Result<String> {
        let member = self.to_member(Quota { accounts: 0, calls: 0 })?;
        Ok(hex::encode(&hash("tacit/member/v1", &member)[..16]))
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::{Organisation, Site};

    pub fn profile(name: &str) -> Profile {
        let folder = tempfile::tempdir().unwrap();
        let site = Site {
            host: "node.example".into(),
            node_port: 1,
            executor_port: Some(2),
            validates: true,
        };
        Organisation::create(&tacit_wallet::Home::at(folder.path()), name, &site, "")
            .unwrap()
            .profile
    }

    fn read(bytes: impl AsRef<[u8]>) -> Result<Profile> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Profile::read(file.path())
    }

    #[test]
    fn a_file_reads_as_editors_save_it_and_a_slip_is_named() {
        let north = profile("north");
        let text = format!("{:#}", serde_json::json!(north));
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        for file in [text.clone().into_bytes(), windows.into_bytes(), utf16] {
            assert_eq!(read(file).unwrap().fingerprint().unwrap(), north.fingerprint().unwrap());
        }

        let governor = north.governor.to_string();
        let swapped =
            format!("{}{}", &governor[..47], if governor.ends_with('A') { 'B' } else { 'A' });
        for (old, new, cause) in [
            (&*governor, &*swapped, "hecksum"),
            ("\"north\"", "\"North\"", "lower-case"),
            ("\"north\"", "\"north\", \"name\": \"south\"", "duplicate field"),
            ("node.example", "node.example:1", "is no address"),
            ("\"validators\"", "\"validator\"", "unknown field"),
            ("\"version\": 1", "\"version\": 2", "newer"),
        ] {
            let refusal = read(text.replace(old, new)).err().unwrap().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
