//! The two files by which other parties bring rows to a run: an invitation, and a contribution.

use super::{ProgramInfo, Programs};
use crate::{Address, Client, Error, error::Result, files};
use rand::{Rng, rngs::OsRng};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{collections::BTreeSet, path::Path};
use subxt_signer::sr25519;
use tacit_client::depot::Blob;
use tacit_programs::{KeySalt, MAX_RUN_BYTES, Part, blob_hash};
use tacit_protocol::{Hash, Signature, hash};

const VERSION: u32 = 1;
/// The largest run, in base64.
const MAX_FILE_BYTES: u64 = MAX_RUN_BYTES / 2 * 3;

/// Which key rows are encrypted under.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Terms {
    #[serde(with = "hex")]
    genesis: Hash,
    program: String,
    #[serde(with = "hex")]
    digest: Hash,
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    reader: Address,
    #[serde(with = "hex")]
    salt: [u8; 16],
    #[serde(with = "hex")]
    key_hash: Hash,
}

impl Terms {
    fn signed(&self) -> Hash {
        let Self { genesis, program, digest, reader, salt, key_hash } = self;
        hash("tacit/invitation/v1", &(genesis, program, digest, reader, salt, key_hash))
    }
}

/// A reader's public key for one program, under its account's signature.
#[derive(Serialize, Deserialize)]
pub struct Invitation {
    version: u32,
    invitation: Terms,
    #[serde(with = "hex")]
    signature: Signature,
    key: Blob,
    /// The contributor's word, which no file can give.
    #[serde(skip)]
    allows_public_inputs: bool,
}

/// One party's rows, encrypted under an invitation. Its reader can read them.
#[derive(Serialize, Deserialize)]
pub struct Contribution {
    version: u32,
    contribution: Terms,
    rows: u32,
    blobs: Vec<Blob>,
    /// Shows damage on the way, which would otherwise pass for other numbers.
    #[serde(with = "hex")]
    checksum: Hash,
    /// What messages call it.
    #[serde(skip)]
    source: String,
}

fn checksum(rows: u32, blobs: &[Blob]) -> Hash {
    let hashes = Vec::from_iter(blobs.iter().map(|blob| blob_hash(&blob.0)));
    hash("tacit/contribution/v1", &(rows, hashes))
}

/// Reads a file that a user named, so that any fault in it is bad input.
fn read<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    let refusal =
        |why: &dyn std::fmt::Display| Error::Invalid(format!("cannot read {path:?}: {why}"));
    let facts = std::fs::metadata(path).map_err(|error| refusal(&error))?;
    if !facts.is_file() || facts.len() > MAX_FILE_BYTES {
        return Err(refusal(&format!("it is not a file of at most {} MiB", MAX_FILE_BYTES >> 20)));
    }
    match files::read_json(path, VERSION) {
        Ok(Some(value)) => Ok(value),
        Err(Error::Damaged(..)) | Ok(None) => {
            Err(refusal(&format!("it is not {what}, or is damaged")))
        }
        Err(error) => Err(Error::Invalid(error.to_string())),
    }
}

fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    let is_written = files::create_json(path, value)?;
    is_written.then_some(()).ok_or_else(|| Error::Invalid(format!("{path:?} exists already")))
}

impl Invitation {
    /// Reads one.
    pub fn read(path: &Path) -> Result<Self> {
        read(path, "an invitation")
    }

    /// Writes it to a new file.
    pub fn write(&self, path: &Path) -> Result<()> {
        write(path, self)
    }

    /// Checks that `reader` signed it for `client`'s chain, and returns its program.
    pub async fn check(&self, client: &Client, reader: Address) -> Result<ProgramInfo> {
        let Self { invitation: terms, signature, key, .. } = self;
        let is_signed = terms.key_hash == blob_hash(&key.0)
            && terms.reader == reader
            && sr25519::verify(
                &sr25519::Signature(*signature),
                terms.signed(),
                &sr25519::PublicKey(reader.0),
            );
        if !is_signed {
            return Err(Error::WrongKey(format!("{reader} did not sign this invitation")));
        }
        if terms.genesis != client.genesis() {
            return Err(Error::WrongKey("this invitation is for another network".into()));
        }
        let program = ProgramInfo::find(client, &terms.program).await?;
        if program.digest() != terms.digest {
            return Err(Error::WrongKey(format!(
                "this invitation is for another {}",
                program.name
            )));
        }
        program.check_live(client).await?;
        Ok(program)
    }

    /// Lets [`Self::contribute`] write the program's public inputs, which are not encrypted. Call it
    /// only once the user has seen [`ProgramInfo::public_inputs`] and agreed.
    pub fn allow_public_inputs(&mut self) {
        self.allows_public_inputs = true;
    }

    /// Encrypts `columns`, one for each input of the `program` that [`Self::check`] gave.
    pub fn contribute(&self, program: &ProgramInfo, columns: &[Vec<f64>]) -> Result<Contribution> {
        if !self.allows_public_inputs {
            program.check_confirmed(program.public_inputs())?;
        }
        let Part { rows, blobs } =
            tacit_programs::contribute(&program.plan, &self.key.0, columns).map_err(Error::Rows)?;
        let (contribution, blobs) =
            (self.invitation.clone(), Vec::from_iter(blobs.into_iter().map(Blob)));
        let (checksum, source) = (checksum(rows, &blobs), "a contribution".into());
        Ok(Contribution { version: VERSION, contribution, rows, blobs, checksum, source })
    }
}

impl Contribution {
    /// Reads one.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { source: format!("{path:?}"), ..read(path, "a contribution")? })
    }

    /// Writes it to a new file.
    pub fn write(&self, path: &Path) -> Result<()> {
        write(path, self)
    }

    fn is_whole(&self, ProgramInfo { plan, .. }: &ProgramInfo) -> bool {
        let chunks = plan.parameters().shape(&[self.rows]).chunks as usize;
        self.checksum == checksum(self.rows, &self.blobs)
            && self.blobs.len() == chunks * plan.program().inputs.len()
            && self.blobs.iter().enumerate().all(|(at, blob)| plan.read_input(at, &blob.0).is_ok())
    }
}

impl Programs<'_> {
    fn terms(&self, program: &ProgramInfo, salt: KeySalt) -> Result<(Terms, Blob)> {
        let key = self.run_reader(program, &salt)?.public_key();
        let terms = Terms {
            genesis: self.view.chain.genesis(),
            program: program.name.clone(),
            digest: program.digest(),
            reader: self.view.address(),
            salt: salt.0,
            key_hash: blob_hash(&key),
        };
        Ok((terms, Blob(key)))
    }

    pub fn invite(&self, program: &ProgramInfo) -> Result<Invitation> {
        let (invitation, key) = self.terms(program, KeySalt(OsRng.r#gen()))?;
        let signature = self.view.keys().signer()?.sign(&invitation.signed()).0;
        Ok(Invitation { version: VERSION, invitation, signature, key, allows_public_inputs: false })
    }

    /// Checks that `contributions` are whole, and all under one key of this wallet's.
    pub(super) fn accept(
        &self,
        program: &ProgramInfo,
        contributions: Vec<Contribution>,
    ) -> Result<(KeySalt, Vec<Part>)> {
        let Some(first) = contributions.first() else { return Ok(Default::default()) };
        let (salt, mut seen) = (KeySalt(first.contribution.salt), BTreeSet::new());
        let (own, _) = self.terms(program, salt)?;
        for found @ Contribution { contribution: terms, source, .. } in &contributions {
            let wrong_key = |why: String| Err(Error::WrongKey(format!("{source} {why}")));
            if terms.reader != own.reader {
                return wrong_key(format!(
                    "is encrypted for {}, not for this wallet",
                    terms.reader
                ));
            } else if terms.program != own.program {
                return wrong_key(format!("is for the program {:?}", terms.program));
            } else if terms.salt != own.salt {
                return wrong_key(format!("answers another invitation than {}", first.source));
            } else if *terms != own {
                return wrong_key("answers no invitation of this wallet on this network".into());
            } else if !found.is_whole(program) {
                return Err(Error::Invalid(format!("{source} is damaged")));
            } else if !seen.insert(found.checksum) {
                return Err(Error::Invalid(format!("{source} is given twice")));
            }
        }
        let part = |Contribution { rows, blobs, .. }| Part {
            rows,
            blobs: blobs.into_iter().map(|blob| blob.0).collect(),
        };
        Ok((salt, contributions.into_iter().map(part).collect()))
    }
}
