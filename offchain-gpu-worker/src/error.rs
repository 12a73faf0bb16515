//! Why an executor fails.

use crate::backend::BackendError;
use std::{io, net::SocketAddr, path::PathBuf};

/// Why an executor could not start, or could not finish one round.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The backend cannot compute a batch.
    #[error(transparent)]
    Backend(#[from] BackendError),
    /// No node gives a useful answer.
    #[error(transparent)]
    Client(#[from] tacit_client::Error),
    /// The address is in use, or not this machine's.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, #[source] io::Error),
    /// A peer's URL does not parse.
    #[error("a peer's URL must look like http://HOST:PORT")]
    BadPeer,
    /// The depot has no URL that wallets could use.
    #[error("the depot needs a URL like https://HOST:PORT, of at most 200 bytes")]
    BadDepotUrl,
    /// The depot's folder cannot be made or read.
    #[error("cannot use {0:?}: {1}")]
    Folder(PathBuf, #[source] io::Error),
    /// The executor's key is not in the chain's set.
    #[error("this executor's key is not in the executor set")]
    NotMember,
}
