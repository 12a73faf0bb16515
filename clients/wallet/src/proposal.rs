//! The file in which a joint account's call goes from owner to owner.

use crate::{Address, Document, error::Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use tacit_protocol::{Hash, hash};

/// A joint account's call, for its owners to approve.
#[derive(Serialize, Deserialize)]
pub struct Proposal {
    #[serde(with = "hex")]
    pub(crate) genesis: Hash,
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    pub(crate) account: Address,
    #[serde(with = "hex")]
    pub(crate) call_data: Vec<u8>,
}

impl Document for Proposal {
    const KIND: &str = "proposal";
}

impl Proposal {
    /// Writes it into `folder`, under the `name` of its call, unless it is there.
    pub(crate) fn keep(&self, folder: &Path, name: &str) -> Result<PathBuf> {
        let digest = hex::encode(hash("tacit/proposal/v1", &self.call_data));
        let path = folder.join(format!("{name}-{digest:.12}.json"));
        if !path.exists() {
            self.write(&path)?;
        }
        Ok(path)
    }
}
