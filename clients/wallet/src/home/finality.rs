//! What a home knows of its network's finality: the voters that it has verified, and the checkpoints that its user
//! has confirmed.

use super::Home;
use crate::{Address, Client, Error, document::scale, error::Result, files};
use codec::{DecodeAll, Encode};
use serde::{Deserialize, Serialize};
use std::{fs, io::ErrorKind, path::PathBuf};
use tacit_client::{Trust, VoterSet};
use tacit_protocol::{Checkpoint, Hash};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Voters {
    version: u32,
    #[serde(with = "hex")]
    genesis: Hash,
    is_parachain: bool,
    #[serde(with = "scale")]
    sets: Vec<VoterSet>,
}

impl Home {
    fn voters_path(&self) -> PathBuf {
        self.0.join("voters.json")
    }

    fn checkpoint_folder(&self) -> PathBuf {
        self.0.join("checkpoints")
    }

    /// Notes that the chain `genesis` finalizes its own blocks, and which of its voters have been verified. From then
    /// on, no node's word is taken for finality.
    pub fn set_voters(&self, genesis: Hash, sets: Vec<VoterSet>) -> Result<()> {
        let voters = Voters { version: VERSION, genesis, is_parachain: false, sets };
        files::write_json(&self.voters_path(), &voters)
    }

    /// Notes that the chain `genesis` is a parachain, whose nodes are believed about finality.
    pub fn set_parachain(&self, genesis: Hash) -> Result<()> {
        if self.trust(genesis)?.is_parachain == Some(false) {
            return Err(Error::Invalid("this home's network is known to be no parachain".into()));
        }
        let voters = Voters { version: VERSION, genesis, is_parachain: true, sets: Vec::new() };
        files::write_json(&self.voters_path(), &voters)
    }

    /// What a client of the chain `genesis` starts from.
    pub fn trust(&self, genesis: Hash) -> Result<Trust> {
        let known = files::read_json::<Voters>(&self.voters_path(), VERSION)?;
        let known = known.filter(|it| it.genesis == genesis);
        let read = |path: PathBuf| {
            let bytes = fs::read(&path).map_err(files::at(&path))?;
            let damaged = |_| Error::Damaged(path, "it is no checkpoint".into());
            Checkpoint::<[u8; 32]>::decode_all(&mut &bytes[..]).map_err(damaged)
        };
        let mut checkpoints =
            self.checkpoint_files()?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        checkpoints.retain(|it| it.genesis == genesis);
        Ok(Trust {
            genesis: Some(genesis),
            is_parachain: known.as_ref().map(|it| it.is_parachain),
            voters: known.map_or_else(Vec::new, |it| it.sets),
            checkpoints,
        })
    }

    /// Connects, and keeps the voters that were verified on the way.
    pub(super) async fn follow(&self, nodes: &[String], trust: Trust) -> Result<Client> {
        let (known, is_parachain) = (trust.voters.len(), trust.is_parachain);
        let client = Client::connect_with(nodes, trust).await?;
        if client.voters().len() > known {
            self.set_voters(client.genesis(), client.voters())?;
        } else if is_parachain.is_none() && !client.verifies_finality() {
            self.set_parachain(client.genesis())?;
        }
        Ok(client)
    }

    /// Lets this home's wallets, node and executor follow the chain past `checkpoint`.
    pub fn confirm_checkpoint(&self, checkpoint: &Checkpoint<Address>) -> Result<()> {
        let name = format!("{}.scale", hex::encode(checkpoint.digest()));
        files::create_secret(&self.checkpoint_folder().join(name), &checkpoint.encode()).map(drop)
    }

    /// The file of each confirmed checkpoint, as a node takes it.
    pub fn checkpoint_files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.checkpoint_folder();
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect::<std::io::Result<Vec<_>>>),
        };
        let paths = entries.map_err(files::at(&folder))?.into_iter().map(|entry| entry.path());
        Ok(paths.filter(|path| path.extension().is_some_and(|it| it == "scale")).collect())
    }
}
